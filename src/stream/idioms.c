// Sums whose parts come from one term. Their ranges are far narrower than the parts' suggest.
#include "stream/reader.h"

// Splits a term into *base * factor.
static ur_value split_product(ur_term *base, const ur_linear *linear, ur_term term) {
  const ur_graph *graph = linear->graph;
  bool is_product = term != linear->x && ur_is_op_with(graph, term, UR_OP_MUL);
  *base = is_product ? ur_node_of(graph, term)->a : term;
  return is_product ? ur_constant_of(graph, ur_node_of(graph, term)->b) : 1;
}

static bool is_natural(const ur_linear *linear, ur_term term) {
  return !ur_can_be_negative(ur_node_of(linear->graph, term)->type,
                             ur_linear_range_of(linear, term));
}

// A remainder, or Schrage's method, as a compiler leaves it:
// a * t + b * (t / q) = a * (t % q) + (a * q + b) * (t / q).
static bool read_divided(ur_reading *out, const ur_linear *linear, const ur_node *sum, ur_term left,
                         ur_term right) {
  const ur_graph *graph = linear->graph;
  ur_u128 m = linear->modulus;
  ur_term whole;
  ur_term quotient;
  ur_value a = split_product(&whole, linear, left);
  ur_value b = split_product(&quotient, linear, right);
  const ur_node *division = ur_node_of(graph, quotient);
  if (!ur_is_op_with(graph, quotient, UR_OP_DIV) || division->a != whole ||
      !is_natural(linear, whole) || ur_constant_of(graph, division->b) == 0 ||
      !is_natural(linear, division->b))
    return false;
  ur_value q = ur_constant_of(graph, division->b);
  ur_spread rest = {.width = q - 1};
  ur_form part;
  ur_linear_value_of(&rest.offset, linear, whole);
  ur_linear_value_of(&part, linear, quotient);
  ur_form_add(&rest.offset, &part, ur_mod_negate(ur_mod(q, m), m), m);
  ur_spread_multiply(&rest, UR_INT_TYPE(sum->type.bits), a, m);
  ur_spread turns;
  ur_linear_spread_of(&turns, linear, quotient, true);
  ur_spread_multiply(&turns, UR_INT_TYPE(sum->type.bits), a * q + (sum->op == UR_OP_SUB ? -b : b),
                     m);
  ur_spread_add(&rest, &turns, m);
  return ur_spread_fits(&rest, sum->type) && ur_linear_settle(out, &rest, sum->type, m);
}

// (t & (2^k - 1)) + (t >> k) is greatest at the greatest t, or just before t >> k last rose.
static void bound_fold(ur_reading *out, const ur_linear *linear, ur_term left, ur_term right) {
  const ur_graph *graph = linear->graph;
  unsigned bits = ur_low_mask_bits(graph, left);
  const ur_node *shift = ur_node_of(graph, right);
  if (!bits || !ur_is_op_with(graph, right, UR_OP_SHR) || ur_constant_of(graph, shift->b) != bits ||
      shift->a != ur_node_of(graph, left)->a || !is_natural(linear, shift->a))
    return;
  ur_value most = ur_from_key(shift->type, ur_linear_range_of(linear, shift->a).high);
  ur_value low_part = most & ur_mask(bits);
  most = (most >> bits) + ur_mask(bits) - (low_part != ur_mask(bits));
  if (most < ur_sign_bit(shift->type) && ur_key(shift->type, most) < out->range.high)
    out->range.high = ur_key(shift->type, most);
}

// t + ((t >> 31) & m), which is t < 0 ? t + m : t without a branch.
static bool read_sign_mask(ur_reading *out, const ur_linear *linear, ur_term left, ur_term right) {
  const ur_graph *graph = linear->graph;
  const ur_node *masked = ur_node_of(graph, right);
  if (masked->type.kind != UR_SIGNED || !ur_is_op_with(graph, right, UR_OP_AND) ||
      !ur_is_op_with(graph, masked->a, UR_OP_SHR))
    return false;
  const ur_node *shift = ur_node_of(graph, masked->a);
  return shift->a == left && ur_constant_of(graph, shift->b) == shift->type.bits - 1U &&
         ur_linear_read_correction(out, linear, left, ur_constant_of(graph, masked->b));
}

bool ur_linear_read_idiom(ur_reading *out, const ur_linear *linear, const ur_node *node) {
  if (node->op != UR_OP_ADD)
    return node->op == UR_OP_SUB && read_divided(out, linear, node, node->a, node->b);
  bound_fold(out, linear, node->a, node->b);
  bound_fold(out, linear, node->b, node->a);
  return read_divided(out, linear, node, node->a, node->b) ||
         read_divided(out, linear, node, node->b, node->a) ||
         read_sign_mask(out, linear, node->a, node->b) ||
         read_sign_mask(out, linear, node->b, node->a);
}
