// The operations on floats, as formulas. Arithmetic uses Z3's theory of floats. Rounding to a whole
// number works on the bits, which takes fewer gates and leaves no case unspecified.
#include <math.h>

#include "check/prover/formula.h"

// Holds any double times 2^e for e within +-MOST_EXPONENT, which reaches from 0 to infinity.
enum { WIDE_EXPONENT_BITS = 14, MOST_EXPONENT = 4096 };

static unsigned fraction_bits(ur_scalar type) { return type.bits == 32 ? 23 : 52; }
static unsigned exponent_bits(ur_scalar type) { return type.bits - 1 - fraction_bits(type); }

static Z3_ast constant(ur_smt *s, ur_scalar type, double real) {
  return ur_smt_number(s, type.bits, ur_from_double(type, real));
}

static Z3_ast sign_of(ur_smt *s, ur_scalar type, Z3_ast a) {
  return UR_Z2(s, bvand, a, constant(s, type, -0.0));
}

static Z3_ast size_of(ur_smt *s, ur_scalar type, Z3_ast a) {
  return UR_Z2(s, bvand, a, ur_smt_number(s, type.bits, ur_mask(type.bits - 1U)));
}

static Z3_ast is_nan(ur_smt *s, ur_scalar type, Z3_ast a) {
  return UR_Z2(s, bvult, constant(s, type, INFINITY), size_of(s, type, a));
}

static Z3_sort sort_of(ur_smt *s, ur_scalar type) {
  return s->calls.Z3_mk_fpa_sort(s->context, exponent_bits(type), fraction_bits(type) + 1);
}

static Z3_ast nearest(ur_smt *s) { return s->calls.Z3_mk_fpa_rne(s->context); }

static Z3_ast real_in(ur_smt *s, Z3_sort sort, Z3_ast a) {
  return a && sort ? s->calls.Z3_mk_fpa_to_fp_bv(s->context, a, sort) : NULL;
}

static Z3_ast real_of(ur_smt *s, ur_scalar type, Z3_ast a) {
  return real_in(s, sort_of(s, type), a);
}

static Z3_ast rounded(ur_smt *s, Z3_ast (*make)(Z3_context, Z3_ast, Z3_ast, Z3_sort), Z3_ast a,
                      Z3_sort sort) {
  Z3_ast mode = nearest(s);
  return mode && a && sort ? make(s->context, mode, a, sort) : NULL;
}

static Z3_ast any_nan(ur_smt *s, ur_scalar type) {
  Z3_ast bits = ur_smt_unknown(s, type.bits);
  return UR_Z3(s, ite, is_nan(s, type, bits), bits, constant(s, type, NAN));
}

static Z3_ast bits_of(ur_smt *s, ur_scalar type, Z3_ast real) {
  return UR_Z3(s, ite, UR_Z1(s, fpa_is_nan, real), any_nan(s, type),
               UR_Z1(s, fpa_to_ieee_bv, real));
}

static Z3_ast compare(ur_smt *s, ur_op op, ur_scalar type, Z3_ast a, Z3_ast b) {
  Z3_ast x = real_of(s, type, a);
  Z3_ast y = real_of(s, type, b);
  switch (op) {
  case UR_OP_EQ: return UR_Z2(s, fpa_eq, x, y);
  case UR_OP_NE: return UR_Z1(s, not, UR_Z2(s, fpa_eq, x, y));
  case UR_OP_LT: return UR_Z2(s, fpa_lt, x, y);
  case UR_OP_LE: return UR_Z2(s, fpa_leq, x, y);
  case UR_OP_GT: return UR_Z2(s, fpa_lt, y, x);
  default: return UR_Z2(s, fpa_leq, y, x);
  }
}

static Z3_ast compare_with(ur_smt *s, ur_op op, ur_scalar type, Z3_ast a, double real) {
  return compare(s, op, type, a, constant(s, type, real));
}

// The power of two that the last place stands for, as `bits` signed bits.
static Z3_ast last_place(ur_smt *s, ur_scalar type, Z3_ast a, unsigned bits) {
  Z3_ast exponent = ur_smt_field(s, a, fraction_bits(type), exponent_bits(type));
  return UR_Z2(s, bvsub, ur_smt_resize(s, exponent, bits, false),
               ur_smt_number(s, bits, ur_mask(exponent_bits(type) - 1) + fraction_bits(type)));
}

// The whole part of a finite float, modulo 2^bits.
static Z3_ast whole_part(ur_smt *s, ur_scalar type, Z3_ast a, unsigned bits) {
  unsigned width = bits > type.bits ? bits : type.bits;
  Z3_ast fraction = ur_smt_field(s, a, 0, fraction_bits(type));
  Z3_ast digits =
      ur_smt_resize(s, UR_Z2(s, concat, ur_smt_number(s, 1, 1), fraction), width, false);
  Z3_ast place = last_place(s, type, a, width);
  Z3_ast size =
      UR_Z3(s, ite, ur_smt_bit_is_set(s, place, width - 1),
            UR_Z2(s, bvlshr, digits, UR_Z1(s, bvneg, place)), UR_Z2(s, bvshl, digits, place));
  size = ur_smt_resize(s, size, bits, false);
  return UR_Z3(s, ite, ur_smt_bit_is_set(s, a, type.bits - 1U), UR_Z1(s, bvneg, size), size);
}

static Z3_ast size_is_below(ur_smt *s, ur_scalar type, Z3_ast a, double bound) {
  return UR_Z2(s, bvult, size_of(s, type, a), constant(s, type, bound));
}

// What does not fit gives the least integer of the width that is converted to.
static Z3_ast to_integer(ur_smt *s, ur_scalar type, Z3_ast a, ur_scalar to) {
  unsigned bits = to.kind == UR_UNSIGNED && to.bits < 64 ? 64 : to.bits;
  double half = ldexp(1, (int)bits - 1);
  Z3_ast whole = whole_part(s, type, a, bits);
  Z3_ast value = UR_Z3(s, ite, size_is_below(s, type, a, half), whole,
                       ur_smt_number(s, bits, (ur_u128)1 << (bits - 1)));
  if (to.kind == UR_UNSIGNED && to.bits >= 64)
    value =
        UR_Z3(s, ite, compare_with(s, UR_OP_GE, type, a, half),
              UR_Z3(s, ite, size_is_below(s, type, a, 2 * half), whole, ur_smt_number(s, bits, 0)),
              value);
  return ur_smt_resize(s, value, to.bits, false);
}

static Z3_ast saturate(ur_smt *s, ur_scalar type, Z3_ast a, ur_scalar to) {
  bool is_signed = to.kind == UR_SIGNED;
  double bound = ldexp(1, to.bits - is_signed);
  Z3_ast value = whole_part(s, type, a, to.bits);
  value = UR_Z3(s, ite, compare_with(s, UR_OP_LE, type, a, is_signed ? -bound : 0),
                ur_smt_number(s, to.bits, ur_from_key(to, 0)), value);
  value = UR_Z3(s, ite, compare_with(s, UR_OP_GE, type, a, bound),
                ur_smt_number(s, to.bits, ur_from_key(to, ur_mask(to.bits))), value);
  return UR_Z3(s, ite, is_nan(s, type, a), ur_smt_number(s, to.bits, 0), value);
}

// Z3 wants more bits in the integer than the float has.
static Z3_ast from_integer(ur_smt *s, const ur_smt_operation *o) {
  unsigned bits = (o->type.bits > o->result.bits ? o->type.bits : o->result.bits) + 1U;
  Z3_ast wide = ur_smt_resize(s, o->a, bits, o->type.kind == UR_SIGNED);
  Z3_ast negative = ur_smt_bit_is_set(s, wide, bits - 1);
  Z3_ast size = UR_Z3(s, ite, negative, UR_Z1(s, bvneg, wide), wide);
  Z3_ast real = rounded(s, s->calls.Z3_mk_fpa_to_fp_unsigned, size, sort_of(s, o->result));
  return UR_Z2(s, concat, ur_smt_bit_of(s, negative),
               ur_smt_field(s, UR_Z1(s, fpa_to_ieee_bv, real), 0, o->result.bits - 1U));
}

static Z3_ast convert(ur_smt *s, const ur_smt_operation *o) {
  if (o->type.kind != UR_FLOAT)
    return from_integer(s, o);
  if (o->result.kind == UR_BOOL)
    return ur_smt_bit_of(s, compare_with(s, UR_OP_NE, o->type, o->a, 0));
  if (o->result.kind != UR_FLOAT)
    return to_integer(s, o->type, o->a, o->result);
  if (o->result.bits == o->type.bits)
    return o->a;
  return bits_of(
      s, o->result,
      rounded(s, s->calls.Z3_mk_fpa_to_fp_float, real_of(s, o->type, o->a), sort_of(s, o->result)));
}

// Whether rounding goes away from zero. `rest` and `half` sort as the sizes that they stand for.
static Z3_ast rounds_away(ur_smt *s, const ur_smt_operation *o, Z3_ast rest, Z3_ast half,
                          Z3_ast is_odd) {
  Z3_ast zero = ur_smt_number(s, o->type.bits, 0);
  Z3_ast negative = ur_smt_bit_is_set(s, o->a, o->type.bits - 1U);
  Z3_ast from_half = UR_Z2(s, bvule, half, rest);
  Z3_ast over_half = UR_Z2(s, bvult, half, rest);
  switch (o->op) {
  case UR_OP_FLOOR: return ur_smt_both(s, negative, UR_Z2(s, bvult, zero, rest));
  case UR_OP_CEIL: return ur_smt_both(s, UR_Z1(s, not, negative), UR_Z2(s, bvult, zero, rest));
  case UR_OP_ROUND: return from_half;
  case UR_OP_ROUND_EVEN: return UR_Z3(s, ite, is_odd, from_half, over_half);
  case UR_OP_ROUND_UP: return UR_Z3(s, ite, negative, over_half, from_half);
  default: return UR_Z2(s, bvult, zero, zero);
  }
}

// From 1 on, adding a unit to the bits carries into the exponent as it should.
static Z3_ast round_from_one(ur_smt *s, const ur_smt_operation *o) {
  Z3_ast one = ur_smt_number(s, o->type.bits, 1);
  Z3_ast unit = UR_Z2(s, bvshl, one, UR_Z1(s, bvneg, last_place(s, o->type, o->a, o->type.bits)));
  Z3_ast rest = UR_Z2(s, bvand, o->a, UR_Z2(s, bvsub, unit, one));
  Z3_ast whole = UR_Z2(s, bvxor, o->a, rest);
  Z3_ast is_odd = UR_Z2(s, eq, UR_Z2(s, bvand, o->a, unit), unit);
  return UR_Z3(s, ite, rounds_away(s, o, rest, UR_Z2(s, bvlshr, unit, one), is_odd),
               UR_Z2(s, bvadd, whole, unit), whole);
}

static Z3_ast round_below_one(ur_smt *s, const ur_smt_operation *o) {
  Z3_ast size = size_of(s, o->type, o->a);
  Z3_ast zero = constant(s, o->type, 0);
  Z3_ast sign = sign_of(s, o->type, o->a);
  Z3_ast away = rounds_away(s, o, size, constant(s, o->type, 0.5), UR_Z2(s, bvult, zero, zero));
  // Java's rounding adds 1 to a floor of -1, which gives +0.
  Z3_ast small =
      o->op == UR_OP_ROUND_UP ? UR_Z3(s, ite, UR_Z2(s, eq, size, zero), sign, zero) : sign;
  return UR_Z3(s, ite, away, UR_Z2(s, bvor, sign, constant(s, o->type, 1)), small);
}

static Z3_ast round_to_whole(ur_smt *s, const ur_smt_operation *o) {
  Z3_ast value = UR_Z3(s, ite, is_nan(s, o->type, o->a), any_nan(s, o->type), o->a);
  value = UR_Z3(s, ite, size_is_below(s, o->type, o->a, ldexp(1, (int)fraction_bits(o->type))),
                round_from_one(s, o), value);
  return UR_Z3(s, ite, size_is_below(s, o->type, o->a, 1), round_below_one(s, o), value);
}

static Z3_ast scale(ur_smt *s, const ur_smt_operation *o) {
  enum { BITS = WIDE_EXPONENT_BITS };
  Z3_ast exponent = UR_Z3(s, ite, size_is_below(s, o->type, o->b, MOST_EXPONENT),
                          whole_part(s, o->type, o->b, BITS),
                          UR_Z3(s, ite, compare_with(s, UR_OP_LT, o->type, o->b, 0),
                                ur_smt_number(s, BITS, -(ur_u128)MOST_EXPONENT),
                                ur_smt_number(s, BITS, MOST_EXPONENT)));
  Z3_ast biased = UR_Z2(s, bvadd, exponent, ur_smt_number(s, BITS, ur_mask(BITS - 1)));
  Z3_ast power = UR_Z2(s, concat, ur_smt_resize(s, biased, BITS + 1, false),
                       ur_smt_number(s, fraction_bits(o->type), 0));
  Z3_sort wide = s->calls.Z3_mk_fpa_sort(s->context, BITS, fraction_bits(o->type) + 1);
  Z3_ast real = rounded(s, s->calls.Z3_mk_fpa_to_fp_float, real_of(s, o->type, o->a), wide);
  real = UR_Z3(s, fpa_mul, nearest(s), real, real_in(s, wide, power));
  return bits_of(s, o->type, rounded(s, s->calls.Z3_mk_fpa_to_fp_float, real, sort_of(s, o->type)));
}

static Z3_ast extreme(ur_smt *s, const ur_smt_operation *o) {
  Z3_ast less = UR_Z2(s, bvult, ur_smt_key(s, o->type, o->a), ur_smt_key(s, o->type, o->b));
  Z3_ast value =
      o->op == UR_OP_MIN ? UR_Z3(s, ite, less, o->a, o->b) : UR_Z3(s, ite, less, o->b, o->a);
  return UR_Z3(s, ite, is_nan(s, o->type, o->a), o->a,
               UR_Z3(s, ite, is_nan(s, o->type, o->b), o->b, value));
}

static Z3_ast arithmetic(ur_smt *s, const ur_smt_operation *o) {
  Z3_ast x = real_of(s, o->type, o->a);
  Z3_ast y = real_of(s, o->type, o->b);
  switch (o->op) {
  case UR_OP_ADD: return UR_Z3(s, fpa_add, nearest(s), x, y);
  case UR_OP_SUB: return UR_Z3(s, fpa_sub, nearest(s), x, y);
  case UR_OP_MUL: return UR_Z3(s, fpa_mul, nearest(s), x, y);
  case UR_OP_DIV: return UR_Z3(s, fpa_div, nearest(s), x, y);
  default: return UR_Z2(s, fpa_sqrt, nearest(s), x);
  }
}

static Z3_ast apply(ur_smt *s, const ur_smt_operation *o) {
  if (ur_op_compares(o->op))
    return ur_smt_bit_of(s, compare(s, o->op, o->type, o->a, o->b));
  if (o->op >= UR_OP_FLOOR && o->op <= UR_OP_ROUND_UP)
    return round_to_whole(s, o);
  switch (o->op) {
  case UR_OP_ADD:
  case UR_OP_SUB:
  case UR_OP_MUL:
  case UR_OP_DIV:
  case UR_OP_SQRT: return bits_of(s, o->type, arithmetic(s, o));
  case UR_OP_MIN:
  case UR_OP_MAX: return extreme(s, o);
  case UR_OP_LDEXP: return scale(s, o);
  case UR_OP_NEG: return UR_Z2(s, bvxor, o->a, constant(s, o->type, -0.0));
  case UR_OP_ABS: return size_of(s, o->type, o->a);
  case UR_OP_CONVERT: return convert(s, o);
  case UR_OP_SATURATE: return saturate(s, o->type, o->a, o->result);
  case UR_OP_BITCAST: return o->a;
  default: return ur_smt_unknown(s, o->result.bits);
  }
}

Z3_ast ur_smt_float_op(ur_smt *s, const ur_smt_operation *o) {
  return ur_smt_confine(s, o->result, apply(s, o), o->range);
}
