// Shorter forms of single operations.
#include <math.h>

#include "base/modular.h"
#include "sweep/lower/build.h"
#include "sweep/lower/rules.h"

// Exact, since both round the same real number.
static ur_term multiply_by_reciprocal(ur_graph *graph, ur_node node) {
  int exponent = 0;
  double divisor = ur_as_double(node.type, ur_constant_of(graph, node.b));
  if (fabs(frexp(divisor, &exponent)) != 0.5 || exponent < -120 || exponent > 120)
    return UR_NO_TERM;
  return ur_term_with(graph, UR_OP_MUL, node.a, ur_from_double(node.type, 1 / divisor));
}

static ur_term shift_for_product(ur_graph *graph, ur_node node) {
  ur_value factor = ur_constant_of(graph, node.b);
  if (factor && ur_is_power_of_two(factor))
    return ur_term_with(graph, UR_OP_SHL, node.a, ur_trailing_zeros(factor));
  // A shift and an add beat only a multiply that takes several instructions.
  if (node.type.bits != 64 || ur_term_fits(graph, node.a, UR_UINT_TYPE(32)) || factor >> 63)
    return UR_NO_TERM;
  bool adds = ur_is_power_of_two(factor - 1);
  if (!factor || (!adds && !ur_is_power_of_two(factor + 1)))
    return UR_NO_TERM;
  unsigned count = ur_trailing_zeros(adds ? factor - 1 : factor + 1);
  return ur_term_apply(graph, adds ? UR_OP_ADD : UR_OP_SUB,
                       ur_term_with(graph, UR_OP_SHL, node.a, count), node.a);
}

// x < y ? x : y, its mirror, and x < c ? x : x - c.
static ur_term choice_as_extreme(ur_graph *graph, ur_node node) {
  ur_node test = ur_node_at(graph, node.a);
  if (!ur_is_op(graph, node.a, UR_OP_LT))
    return UR_NO_TERM;
  if (test.a == node.b && test.b == node.c)
    return ur_term_apply(graph, UR_OP_MIN, node.b, node.c);
  if (test.a == node.c && test.b == node.b)
    return ur_term_apply(graph, UR_OP_MAX, node.b, node.c);
  if (test.a != node.b || !ur_is_constant(graph, test.b) || !ur_is_natural(graph, test.a) ||
      node.c != ur_term_apply(graph, UR_OP_SUB, test.a, test.b))
    return UR_NO_TERM;
  ur_term kept = ur_as_unsigned(graph, 32, node.b);
  ur_term less = ur_term_apply(graph, UR_OP_MIN, kept, ur_as_unsigned(graph, 32, node.c));
  return ur_term_convert(graph, node.type, less);
}

// (x & bit) == 0 ? 0 : c, where the bit can be moved to c's one bit, or spread by negating it.
static ur_term choice_as_mask(ur_graph *graph, ur_node node) {
  ur_term tested = UR_NO_TERM;
  ur_term x = UR_NO_TERM;
  ur_value compared = 0;
  ur_value bit = 0;
  if (!ur_match_with(graph, node.a, UR_OP_EQ, &tested, &compared) ||
      !ur_match_with(graph, tested, UR_OP_AND, &x, &bit) || !ur_is_power_of_two(bit) ||
      ur_node_of(graph, x)->type.bits != 32 || (compared && compared != bit))
    return UR_NO_TERM;
  ur_term clear = compared ? node.c : node.b;
  ur_term set = compared ? node.b : node.c;
  if (!ur_is_constant(graph, clear) || ur_constant_of(graph, clear) || !ur_is_constant(graph, set))
    return UR_NO_TERM;
  ur_value c = ur_constant_of(graph, set);
  tested = ur_as_unsigned(graph, 32, tested);
  ur_term result = UR_NO_TERM;
  if (ur_is_power_of_two(c))
    result = c > bit ? ur_term_with(graph, UR_OP_SHL, tested, ur_trailing_zeros(c / bit))
                     : ur_term_with(graph, UR_OP_SHR, tested, ur_trailing_zeros(bit / c));
  else if (c % bit == 0)
    result = ur_term_with(graph, UR_OP_AND, ur_term_apply(graph, UR_OP_NEG, tested, UR_NO_TERM), c);
  return result ? ur_term_convert(graph, node.type, result) : UR_NO_TERM;
}

static ur_term rewrite(ur_pass *pass, __attribute__((unused)) ur_term old, ur_term copy) {
  ur_graph *graph = pass->graph;
  ur_node node = ur_node_at(graph, copy);
  bool by_constant = ur_is_constant(graph, node.b);
  if (node.type.kind == UR_FLOAT && ur_is_op(graph, copy, UR_OP_DIV) && by_constant)
    return multiply_by_reciprocal(graph, node);
  if (!ur_is_integer(node.type))
    return UR_NO_TERM;
  if (ur_is_op(graph, copy, UR_OP_MUL) && by_constant)
    return shift_for_product(graph, node);
  if (node.kind != UR_TERM_CHOICE || node.type.bits != 32)
    return UR_NO_TERM;
  ur_term extreme = choice_as_extreme(graph, node);
  return extreme ? extreme : choice_as_mask(graph, node);
}

ur_rule ur_cheapen_rule(void) { return (ur_rule){.rewrite = rewrite}; }
