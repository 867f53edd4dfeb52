// Division by a constant as multiplication (Granlund and Montgomery, "Division by invariant
// integers using multiplication", 1994), with the smallest multiplier that the range allows.
#include "base/modular.h"
#include "sweep/lower/build.h"
#include "sweep/lower/product.h"
#include "sweep/lower/rules.h"

// x / d is (x * multiplier + increment) >> shift.
typedef struct {
  ur_u128 multiplier, increment;
  unsigned shift;
} reciprocal;

// For x up to `most`, which has at most `bits` bits; so has the multiplier. Where rounding it up
// is too coarse, rounding down is not (Robison, "N-bit unsigned division via N-bit multiply-add",
// 2005). `d` is below `most` and no power of two.
static reciprocal find_reciprocal(ur_u128 d, ur_u128 most, unsigned bits, unsigned least_shift) {
  ur_u128 worst = most - (most + 1) % d;
  unsigned last_shift = bits + ur_bit_length(d) - 1;
  for (unsigned shift = least_shift; shift <= last_shift; shift++) {
    ur_u128 power = (ur_u128)1 << shift;
    if ((d - power % d) * worst < power)
      return (reciprocal){power / d + 1, 0, shift};
  }
  ur_u128 multiplier = ((ur_u128)1 << last_shift) / d;
  return (reciprocal){multiplier, multiplier, last_shift};
}

static unsigned width_of(const ur_graph *graph, ur_term x) {
  return ur_node_of(graph, x)->type.bits;
}

static ur_term multiply_add(ur_graph *graph, ur_term x, ur_u128 factor, ur_u128 addend) {
  return ur_term_with(graph, UR_OP_ADD, ur_term_with(graph, UR_OP_MUL, x, factor), addend);
}

static ur_term scale(ur_graph *graph, ur_term x, reciprocal r) {
  return ur_term_with(graph, UR_OP_SHR, multiply_add(graph, x, r.multiplier, r.increment), r.shift);
}

// `scale` for a u64 whose product has 128 bits.
static ur_term scale_in_halves(ur_graph *graph, ur_term x, reciprocal r) {
  ur_term multiplier = ur_term_constant(graph, UR_UINT_TYPE(64), r.multiplier);
  ur_term high = ur_lower_high_product(graph, x, multiplier, (uint64_t)r.increment);
  return ur_term_with(graph, UR_OP_SHR, high, r.shift - 64);
}

// From here on `x` is a u32 or a u64, and so are the results.

static ur_term in_fewest_bits(ur_graph *graph, ur_term x) {
  return ur_as_unsigned(graph, ur_greatest(graph, x) >> 32 ? 64 : 32, x);
}

static ur_term at_most(ur_pass *pass, ur_term x, ur_u128 most) {
  return ur_pass_bound(pass, x, (ur_range){0, most});
}

static ur_term quotient(ur_pass *pass, ur_term x, ur_u128 d) {
  ur_graph *graph = pass->graph;
  ur_u128 most = ur_greatest(graph, x);
  unsigned bits = width_of(graph, x);
  if (most < d)
    return ur_term_constant(graph, UR_UINT_TYPE(32), 0);
  if (ur_is_power_of_two(d))
    return ur_term_with(graph, UR_OP_SHR, x, ur_trailing_zeros(d));
  if (most < 2 * d)
    return ur_as_unsigned(graph, 32, ur_term_with(graph, UR_OP_GE, x, d));
  reciprocal r = find_reciprocal(d, most, bits, 1);
  if (r.shift < bits && !((r.multiplier * most + r.increment) >> bits))
    return at_most(pass, scale(graph, x, r), most / d);
  r = find_reciprocal(d, most, bits, bits);
  ur_term result = bits == 64
                       ? scale_in_halves(graph, x, r)
                       : ur_as_unsigned(graph, 32, scale(graph, ur_as_unsigned(graph, 64, x), r));
  return at_most(pass, result, most / d);
}

// x - d where that is not negative, else x.
static ur_term subtract_if_able(ur_pass *pass, ur_term x, ur_u128 d) {
  ur_graph *graph = pass->graph;
  ur_u128 most = ur_greatest(graph, x);
  if (most < d)
    return x;
  x = in_fewest_bits(graph, x);
  ur_term less = ur_term_apply(graph, UR_OP_MIN, x, ur_term_with(graph, UR_OP_SUB, x, d));
  return at_most(pass, less, most < 2 * d ? d - 1 : most - d);
}

// x - q * d, which is known to be at most `most`.
static ur_term left_over(ur_pass *pass, ur_term x, ur_term q, ur_u128 d, ur_u128 most) {
  ur_graph *graph = pass->graph;
  unsigned bits = most >> 32 ? 64 : 32;
  ur_term taken = ur_term_with(graph, UR_OP_MUL, ur_as_unsigned(graph, bits, q), d);
  return at_most(pass, ur_term_apply(graph, UR_OP_SUB, ur_as_unsigned(graph, bits, x), taken),
                 most);
}

// For d = 2^k - c, x has the residue of (x >> k) * c + its low k bits. Gives UR_NO_TERM unless
// `folds` of those bring it under 2d.
static ur_term folded_remainder(ur_pass *pass, ur_term x, ur_u128 d, int folds) {
  ur_graph *graph = pass->graph;
  unsigned k = ur_bit_length(d);
  ur_u128 c = ur_mask(k) + 1 - d;
  for (; ur_greatest(graph, x) >= 2 * d; folds--) {
    ur_u128 most = (ur_greatest(graph, x) >> k) * c + ur_mask(k);
    if (folds == 0 || most >= ur_greatest(graph, x))
      return UR_NO_TERM;
    ur_term high = ur_term_with(graph, UR_OP_MUL, ur_term_with(graph, UR_OP_SHR, x, k), c);
    x = ur_term_apply(graph, UR_OP_ADD, high, ur_term_with(graph, UR_OP_AND, x, ur_mask(k)));
    x = in_fewest_bits(graph, at_most(pass, x, most));
  }
  return subtract_if_able(pass, x, d);
}

// (y * a + c) % d for a 32-bit y, by Shoup's method: a / d and c / d as 32-bit fractions give the
// quotient or one less.
static ur_term product_remainder(ur_pass *pass, ur_term x, ur_u128 d) {
  ur_graph *graph = pass->graph;
  ur_term y = ur_is_integer_cast(graph, x) ? ur_node_of(graph, x)->a : x;
  ur_value a = 0;
  ur_value c = 0;
  ur_match_with(graph, y, UR_OP_ADD, &y, &c);
  if (d >> 31 || !ur_match_with(graph, y, UR_OP_MUL, &y, &a) || width_of(graph, y) != 64 ||
      !ur_term_fits(graph, y, UR_UINT_TYPE(32)) || (ur_greatest(graph, y) * a + c) >> 64)
    return UR_NO_TERM;
  a %= d;
  c %= d;
  ur_term q =
      scale(graph, ur_as_unsigned(graph, 64, y), (reciprocal){(a << 32) / d, (c << 32) / d, 32});
  ur_term low = multiply_add(graph, ur_as_unsigned(graph, 32, y), a, c);
  return subtract_if_able(pass, left_over(pass, low, q, d, 2 * d - 1), d);
}

// Barrett's method: the top 32 bits of a u64 give the quotient, or up to two less.
static ur_term estimated_remainder(ur_pass *pass, ur_term x, ur_u128 d) {
  ur_graph *graph = pass->graph;
  unsigned dropped = ur_bit_length(ur_greatest(graph, x) >> 32);
  if (!(d >> dropped) || (3 * d) >> 32)
    return UR_NO_TERM;
  reciprocal r = {((ur_u128)1 << (32 + dropped)) / d, 0, 32};
  ur_term q = scale(graph, ur_term_with(graph, UR_OP_SHR, x, dropped), r);
  return subtract_if_able(pass, subtract_if_able(pass, left_over(pass, x, q, d, 3 * d - 1), d), d);
}

static ur_term remainder_of(ur_pass *pass, ur_term x, ur_u128 d) {
  ur_graph *graph = pass->graph;
  if (ur_greatest(graph, x) < d)
    return x;
  if (ur_is_power_of_two(d))
    return ur_term_with(graph, UR_OP_AND, x, d - 1);
  bool wide = width_of(graph, x) == 64;
  // A fold by 2^k - 1 needs no multiply.
  ur_term result = folded_remainder(pass, x, d, ur_is_power_of_two(d + 1) ? 1 + wide : 0);
  if (!result && wide)
    result = product_remainder(pass, x, d);
  if (!result && wide)
    result = estimated_remainder(pass, x, d);
  if (!result && wide)
    result = folded_remainder(pass, x, d, 2);
  return result ? result : left_over(pass, x, quotient(pass, x, d), d, d - 1);
}

static ur_term divide_natural(ur_pass *pass, ur_op op, ur_term x, ur_u128 d) {
  x = in_fewest_bits(pass->graph, x);
  return op == UR_OP_DIV ? quotient(pass, x, d) : remainder_of(pass, x, d);
}

// Divides the magnitude and puts the sign back.
static ur_term divide_signed(ur_pass *pass, ur_op op, ur_term x, ur_u128 d) {
  ur_graph *graph = pass->graph;
  ur_scalar type = UR_INT_TYPE(ur_term_fits(graph, x, UR_INT_TYPE(32)) ? 32 : 64);
  x = ur_term_convert(graph, type, x);
  ur_term size = ur_as_unsigned(graph, type.bits, ur_term_apply(graph, UR_OP_ABS, x, UR_NO_TERM));
  size = at_most(pass, size, ur_sign_bit(type));
  ur_term result = ur_term_convert(graph, type, divide_natural(pass, op, size, d));
  ur_term sign = ur_term_with(graph, UR_OP_SHR, x, type.bits - 1U);
  return ur_term_apply(graph, UR_OP_SUB, ur_term_apply(graph, UR_OP_XOR, result, sign), sign);
}

static ur_term rewrite(ur_pass *pass, __attribute__((unused)) ur_term old, ur_term copy) {
  ur_graph *graph = pass->graph;
  ur_node node = ur_node_at(graph, copy);
  if (!(ur_is_op(graph, copy, UR_OP_DIV) || ur_is_op(graph, copy, UR_OP_REM)) ||
      !ur_is_integer(node.type) || !ur_is_constant(graph, node.b))
    return UR_NO_TERM;
  bool natural = ur_is_natural(graph, node.a);
  if (!ur_term_fits(graph, node.a, natural ? UR_UINT_TYPE(64) : UR_INT_TYPE(64)))
    return UR_NO_TERM;
  ur_u128 d = ur_op_eval(UR_OP_ABS, node.type, node.type, ur_constant_of(graph, node.b), 0);
  if (d == 0)
    return node.b;
  ur_term result = (natural ? divide_natural : divide_signed)(pass, node.op, node.a, d);
  result = ur_term_convert(graph, node.type, result);
  bool negate = node.op == UR_OP_DIV && !ur_is_natural(graph, node.b);
  return negate ? ur_term_apply(graph, UR_OP_NEG, result, UR_NO_TERM) : result;
}

ur_rule ur_divide_rule(void) { return (ur_rule){.rewrite = rewrite}; }
