// The operations on integers, as formulas.
#include "check/prover/formula.h"
#include "term/range.h"

static Z3_ast number(ur_smt *s, const ur_smt_operation *o, ur_u128 value) {
  return ur_smt_number(s, o->type.bits, value);
}

static Z3_ast is_negative(ur_smt *s, ur_scalar type, Z3_ast a, ur_range range) {
  bool natural = ur_range_is_natural(type, range);
  return natural ? ur_smt_bit_is_set(s, ur_smt_number(s, 1, 0), 0)
                 : ur_smt_bit_is_set(s, a, type.bits - 1U);
}

static Z3_ast negate_if(ur_smt *s, Z3_ast truth, Z3_ast a) {
  return UR_Z3(s, ite, truth, UR_Z1(s, bvneg, a), a);
}

static unsigned magnitude_bits(ur_scalar type, ur_range range) {
  ur_u128 zero = ur_key(type, 0);
  return ur_bit_length((range.low < zero ? zero - range.low : 0) |
                       (range.high > zero ? range.high - zero : 0) | 1);
}

// The solver is told outright that a small dividend is its own remainder.
static Z3_ast divide_naturals(ur_smt *s, ur_op op, unsigned bits, Z3_ast n, Z3_ast d) {
  Z3_ast zero = ur_smt_number(s, bits, 0);
  if (op == UR_OP_DIV)
    return UR_Z3(s, ite, UR_Z2(s, eq, d, zero), zero, UR_Z2(s, bvudiv, n, d));
  return UR_Z3(s, ite, UR_Z2(s, bvult, n, d), n,
               UR_Z3(s, ite, UR_Z2(s, eq, d, zero), zero, UR_Z2(s, bvurem, n, d)));
}

// A divider's size is the square of its width, so it is no wider than the operands' ranges.
static Z3_ast divide(ur_smt *s, const ur_smt_operation *o) {
  unsigned a_bits = magnitude_bits(o->type, o->a_range);
  unsigned b_bits = magnitude_bits(o->type, o->b_range);
  unsigned bits = a_bits > b_bits ? a_bits : b_bits;
  Z3_ast a_negative = is_negative(s, o->type, o->a, o->a_range);
  Z3_ast b_negative = is_negative(s, o->type, o->b, o->b_range);
  Z3_ast size =
      divide_naturals(s, o->op, bits, ur_smt_resize(s, negate_if(s, a_negative, o->a), bits, false),
                      ur_smt_resize(s, negate_if(s, b_negative, o->b), bits, false));
  Z3_ast negative =
      o->op == UR_OP_REM ? a_negative : UR_Z1(s, not, UR_Z2(s, eq, a_negative, b_negative));
  return negate_if(s, negative, ur_smt_resize(s, size, o->type.bits, false));
}

static Z3_ast shift(ur_smt *s, const ur_smt_operation *o) {
  Z3_ast count = UR_Z2(s, bvand, o->b, number(s, o, ur_shift_mask(o->type)));
  if (o->op == UR_OP_SHL)
    return UR_Z2(s, bvshl, o->a, count);
  return o->type.kind == UR_SIGNED ? UR_Z2(s, bvashr, o->a, count) : UR_Z2(s, bvlshr, o->a, count);
}

static Z3_ast rotate_left(ur_smt *s, const ur_smt_operation *o, Z3_ast count) {
  Z3_ast by = UR_Z2(s, bvand, count, number(s, o, o->type.bits - 1U));
  return UR_Z2(s, bvor, UR_Z2(s, bvshl, o->a, by),
               UR_Z2(s, bvlshr, o->a, UR_Z2(s, bvsub, number(s, o, o->type.bits), by)));
}

static Z3_ast count_bits(ur_smt *s, const ur_smt_operation *o) {
  unsigned bits = o->type.bits;
  Z3_ast count = ur_smt_number(s, 8, o->op == UR_OP_POPCOUNT ? 0 : bits);
  for (unsigned i = 0; i < bits; i++) {
    if (o->op == UR_OP_POPCOUNT)
      count = UR_Z2(s, bvadd, count, ur_smt_resize(s, ur_smt_field(s, o->a, i, 1), 8, false));
    else
      count = UR_Z3(s, ite, ur_smt_bit_is_set(s, o->a, o->op == UR_OP_CLZ ? i : bits - 1 - i),
                    ur_smt_number(s, 8, bits - 1 - i), count);
  }
  return ur_smt_resize(s, count, bits, false);
}

static Z3_ast less(ur_smt *s, const ur_smt_operation *o, Z3_ast a, Z3_ast b) {
  return o->type.kind == UR_SIGNED ? UR_Z2(s, bvslt, a, b) : UR_Z2(s, bvult, a, b);
}

static Z3_ast compare(ur_smt *s, const ur_smt_operation *o) {
  switch (o->op) {
  case UR_OP_EQ: return UR_Z2(s, eq, o->a, o->b);
  case UR_OP_NE: return UR_Z1(s, not, UR_Z2(s, eq, o->a, o->b));
  case UR_OP_LT: return less(s, o, o->a, o->b);
  case UR_OP_LE: return UR_Z1(s, not, less(s, o, o->b, o->a));
  case UR_OP_GT: return less(s, o, o->b, o->a);
  default: return UR_Z1(s, not, less(s, o, o->a, o->b));
  }
}

static Z3_ast convert(ur_smt *s, const ur_smt_operation *o) {
  if (o->result.kind == UR_BOOL)
    return ur_smt_bit_of(s, UR_Z1(s, not, UR_Z2(s, eq, o->a, number(s, o, 0))));
  return ur_smt_resize(s, o->a, o->result.bits, o->type.kind == UR_SIGNED);
}

Z3_ast ur_smt_integer_op(ur_smt *s, const ur_smt_operation *o) {
  if (ur_op_compares(o->op))
    return ur_smt_bit_of(s, compare(s, o));
  switch (o->op) {
  case UR_OP_ADD: return UR_Z2(s, bvadd, o->a, o->b);
  case UR_OP_SUB: return UR_Z2(s, bvsub, o->a, o->b);
  case UR_OP_MUL: return UR_Z2(s, bvmul, o->a, o->b);
  case UR_OP_DIV:
  case UR_OP_REM: return ur_smt_confine(s, o->type, divide(s, o), o->range);
  case UR_OP_AND: return UR_Z2(s, bvand, o->a, o->b);
  case UR_OP_OR: return UR_Z2(s, bvor, o->a, o->b);
  case UR_OP_XOR: return UR_Z2(s, bvxor, o->a, o->b);
  case UR_OP_SHL:
  case UR_OP_SHR: return shift(s, o);
  case UR_OP_ROTL: return rotate_left(s, o, o->b);
  case UR_OP_ROTR: return rotate_left(s, o, UR_Z1(s, bvneg, o->b));
  case UR_OP_MIN: return UR_Z3(s, ite, less(s, o, o->a, o->b), o->a, o->b);
  case UR_OP_MAX: return UR_Z3(s, ite, less(s, o, o->a, o->b), o->b, o->a);
  case UR_OP_NEG: return UR_Z1(s, bvneg, o->a);
  case UR_OP_NOT: return UR_Z1(s, bvnot, o->a);
  case UR_OP_ABS: return negate_if(s, is_negative(s, o->type, o->a, o->a_range), o->a);
  case UR_OP_POPCOUNT:
  case UR_OP_CLZ:
  case UR_OP_CTZ: return count_bits(s, o);
  case UR_OP_CONVERT: return convert(s, o);
  default: return o->a;
  }
}
