#include "sweep/lower/between.h"

#include "base/modular.h"
#include "sweep/lower/build.h"

enum { MOST_VALUES = 4 };

// A signed comparison is cheap on every vector unit, and its bias joins the subtraction.
static ur_term subtract_and_compare(ur_graph *graph, ur_term x, ur_range keys) {
  ur_scalar type = ur_node_of(graph, x)->type;
  ur_value low = (ur_value)ur_as_integer(type, ur_from_key(type, keys.low));
  if (type.bits < 32 || ur_term_fits(graph, x, UR_UINT_TYPE(32)) ||
      ur_term_fits(graph, x, UR_INT_TYPE(32))) {
    type.bits = 32;
    x = ur_term_convert(graph, type, x);
  }
  ur_term offset = ur_term_with(graph, UR_OP_ADD, x, ur_sign_bit(type) - low);
  offset = ur_term_convert(graph, UR_INT_TYPE(type.bits), offset);
  return ur_term_with(graph, UR_OP_LT, offset, ur_sign_bit(type) + (keys.high - keys.low) + 1);
}

static ur_term compare_directly(ur_graph *graph, ur_term x, ur_range keys) {
  ur_node node = ur_node_at(graph, x);
  bool from_bottom = keys.low <= node.range.low;
  bool to_top = keys.high >= node.range.high;
  if (keys.high < node.range.low || keys.low > node.range.high)
    return UR_FALSE;
  if (from_bottom && to_top)
    return UR_TRUE;
  keys = (ur_range){from_bottom ? node.range.low : keys.low, to_top ? node.range.high : keys.high};
  if (keys.low == keys.high)
    return ur_term_with(graph, UR_OP_EQ, x, ur_from_key(node.type, keys.low));
  bool bias_is_free = ur_is_op(graph, x, UR_OP_ADD) && ur_is_constant(graph, node.b) &&
                      node.type.bits >= 32 && !ur_term_fits(graph, x, UR_INT_TYPE(node.type.bits));
  if (bias_is_free || !(from_bottom || to_top))
    return subtract_and_compare(graph, x, keys);
  return from_bottom ? ur_term_with(graph, UR_OP_LT, x, ur_from_key(node.type, keys.high + 1))
                     : ur_term_with(graph, UR_OP_GT, x, ur_from_key(node.type, keys.low - 1));
}

// Whether x is first + j * d for some j up to `last`. Multiplying by the inverse of d's odd part
// and rotating is a bijection that takes each such number to its j (Warren, "Hacker's Delight",
// 10-17).
static ur_term in_progression(ur_graph *graph, ur_term x, ur_u128 first, ur_u128 d, ur_u128 last) {
  unsigned twos = ur_trailing_zeros(d);
  ur_u128 inverse = 0;
  ur_mod_inverse(&inverse, d >> twos, 0);
  ur_term j = ur_term_with(graph, UR_OP_MUL, x, inverse);
  j = ur_term_with(graph, UR_OP_SUB, j, first * inverse);
  return compare_directly(graph, ur_term_with(graph, UR_OP_ROTR, j, twos), (ur_range){0, last});
}

static ur_term remainder_equals(ur_graph *graph, ur_term x, ur_i128 d, ur_i128 residue) {
  ur_node node = ur_node_at(graph, x);
  ur_i128 low = ur_as_integer(node.type, ur_from_key(node.type, node.range.low));
  ur_i128 high = ur_as_integer(node.type, ur_from_key(node.type, node.range.high));
  low = low < 0 ? low : 0;
  high = high > 0 ? high : 0;
  unsigned bits = (high - low) >> 32 || d >> 32 ? 64 : 32;
  // A remainder has the sign of its dividend.
  low = residue > 0 ? 0 : low;
  high = residue < 0 ? 0 : high;
  ur_i128 first = low + (ur_i128)ur_mod_signed(residue - low, (ur_u128)d);
  if (first > high || residue <= -d || residue >= d)
    return UR_FALSE;
  return in_progression(graph, ur_as_unsigned(graph, bits, x), (ur_u128)first, (ur_u128)d,
                        (ur_u128)((high - first) / d));
}

// For a small x, the 32-bit fraction of x / d tells the remainder (Lemire, Kaser and Kurz, "Faster
// remainder by direct computation", 2019).
static ur_term fraction_between(ur_graph *graph, ur_term x, ur_u128 d, ur_u128 low, ur_u128 high) {
  ur_u128 one = (ur_u128)1 << 32;
  ur_u128 multiplier = (one + d - 1) / d;
  if (d >= one || !ur_term_fits(graph, x, UR_UINT_TYPE(32)) ||
      (multiplier * d - one) * ur_greatest(graph, x) >= one || high >= d)
    return UR_NO_TERM;
  ur_term fraction = ur_term_with(graph, UR_OP_MUL, ur_as_unsigned(graph, 32, x), multiplier);
  return compare_directly(graph, fraction,
                          (ur_range){(low * one + d - 1) / d, ((high + 1) * one + d - 1) / d - 1});
}

static ur_term test_remainder(ur_graph *graph, ur_term term, ur_range keys) {
  ur_scalar type = ur_node_of(graph, term)->type;
  ur_term x = UR_NO_TERM;
  ur_value d = 0;
  if (type.bits > 64 || !ur_match_with(graph, term, UR_OP_REM, &x, &d) || d == 0)
    return UR_NO_TERM;
  d = ur_op_eval(UR_OP_ABS, type, type, d, 0);
  ur_i128 low = ur_as_integer(type, ur_from_key(type, keys.low));
  if (low == 0 && keys.low == keys.high && ur_is_power_of_two(d))
    return ur_term_with(graph, UR_OP_EQ, ur_term_with(graph, UR_OP_AND, x, d - 1), 0);
  ur_term test = low < 0
                     ? UR_NO_TERM
                     : fraction_between(graph, x, d, (ur_u128)low, ur_from_key(type, keys.high));
  return test || keys.low != keys.high ? test : remainder_equals(graph, x, (ur_i128)d, low);
}

static bool is_recast(const ur_graph *graph, ur_term term) {
  const ur_node *node = ur_node_of(graph, term);
  return ur_is_integer_cast(graph, term) &&
         ur_node_of(graph, node->a)->type.bits == node->type.bits;
}

// Whether `term` is x, masked perhaps, under exactly `shifts` shifts that bring in zeros.
static bool is_shift_of(const ur_graph *graph, ur_term term, ur_term x, int shifts) {
  const ur_node *node = ur_node_of(graph, term);
  if (term == x)
    return shifts == 0;
  if (node->kind != UR_TERM_OP || !ur_is_constant(graph, node->b))
    return false;
  if (node->op == UR_OP_SHL || (node->op == UR_OP_SHR && node->type.kind == UR_UNSIGNED))
    return shifts > 0 && is_shift_of(graph, node->a, x, shifts - 1);
  return (node->op == UR_OP_AND || is_recast(graph, term)) &&
         is_shift_of(graph, node->a, x, shifts);
}

// The value of such a term.
static ur_value shift_at(const ur_graph *graph, ur_term term, ur_term x, ur_value value) {
  const ur_node *node = ur_node_of(graph, term);
  if (term == x)
    return value;
  return ur_op_eval(node->op, ur_node_of(graph, node->a)->type, node->type,
                    shift_at(graph, node->a, x, value), ur_constant_of(graph, node->b));
}

// Solves x ^ shifted == *value. Each turn settles at least one more bit.
static ur_term undo_xor_shift(const ur_graph *graph, const ur_node *node, ur_value *value) {
  if (!is_shift_of(graph, node->b, node->a, 1))
    return UR_NO_TERM;
  ur_value result = *value;
  for (unsigned turn = 0; turn < node->type.bits; turn++)
    *value = result ^ shift_at(graph, node->b, node->a, *value);
  return node->a;
}

// If `term` is a bijection of another, gives that one and takes *value back to it.
static ur_term undo(const ur_graph *graph, ur_term term, ur_value *value) {
  const ur_node *node = ur_node_of(graph, term);
  if (node->kind != UR_TERM_OP)
    return UR_NO_TERM;
  if (!ur_is_constant(graph, node->b))
    return node->op == UR_OP_XOR ? undo_xor_shift(graph, node, value) : UR_NO_TERM;
  ur_value constant = ur_constant_of(graph, node->b);
  ur_op op = node->op;
  switch (op) {
  case UR_OP_CONVERT: return is_recast(graph, term) ? node->a : UR_NO_TERM;
  case UR_OP_ADD: op = UR_OP_SUB; break;
  case UR_OP_ROTL: op = UR_OP_ROTR; break;
  case UR_OP_ROTR: op = UR_OP_ROTL; break;
  case UR_OP_MUL:
    if (!ur_mod_inverse(&constant, constant, 0))
      return UR_NO_TERM;
    break;
  case UR_OP_XOR:
  case UR_OP_NOT:
  case UR_OP_NEG: break;
  default: return UR_NO_TERM;
  }
  *value = ur_op_eval(op, node->type, node->type, *value, constant);
  return node->a;
}

// Undoes every bijection, and counts the operations that this saves.
static ur_term undo_all(const ur_graph *graph, ur_term term, ur_value *value, unsigned *saved) {
  *saved = 0;
  for (ur_term before; (before = undo(graph, term, value)); term = before)
    if (!is_recast(graph, term))
      *saved += ur_is_constant(graph, ur_node_of(graph, term)->b) ? 1 : 2;
  return term;
}

// Compares with each value, before the bijections. Each after the first costs two operations.
static ur_term test_each_value(ur_graph *graph, ur_term x, ur_range keys) {
  ur_term any = UR_FALSE;
  if (keys.high - keys.low >= MOST_VALUES)
    return UR_NO_TERM;
  unsigned extra = (unsigned)(keys.high - keys.low);
  for (unsigned i = 0; i <= extra; i++) {
    ur_value value = ur_from_key(ur_node_of(graph, x)->type, keys.low + i);
    unsigned saved = 0;
    ur_term source = undo_all(graph, x, &value, &saved);
    if (saved < 2 * extra)
      return UR_NO_TERM;
    any = ur_term_or(graph, any, ur_term_with(graph, UR_OP_EQ, source, value));
  }
  return any;
}

ur_term ur_lower_between(ur_graph *graph, ur_term x, ur_range keys) {
  ur_term test = test_remainder(graph, x, keys);
  if (!test)
    test = test_each_value(graph, x, keys);
  return test ? test : compare_directly(graph, x, keys);
}
