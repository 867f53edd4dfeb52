// Instructions for operations on floats.
#include <math.h>

#include "sweep/emit/parts.h"

static ur_parts number(ur_code *code, ur_scalar type, double value) {
  return ur_parts_constant(code, type, ur_from_double(type, value));
}

static ur_parts apply(ur_code *code, ur_primitive narrow, ur_parts a, ur_parts b) {
  return ur_parts_each(code, ur_of_width(narrow, a.at[1] ? 64 : 32), a, b);
}

static ur_parts compare(ur_code *code, ur_primitive narrow, ur_parts a, ur_parts b) {
  return (ur_parts){{ur_parts_compare(code, ur_of_width(narrow, a.at[1] ? 64 : 32), a, b)}};
}

static ur_parts with_sign_bit(ur_code *code, ur_primitive primitive, const ur_operand *x) {
  return ur_parts_each(code, primitive, x->parts, number(code, x->type, -0.0));
}

// Gives `size`, which is not negative, the sign of x.
static ur_parts signed_as(ur_code *code, ur_parts size, const ur_operand *x) {
  return ur_parts_each(code, UR_DO_OR, size, with_sign_bit(code, UR_DO_AND, x));
}

static ur_parts round_half_up(ur_code *code, ur_scalar type, ur_parts x) {
  ur_parts below = apply(code, UR_DO_FLOOR32, x, UR_NO_PARTS);
  ur_parts fraction = apply(code, UR_DO_FSUB32, x, below);
  ur_parts goes_up = compare(code, UR_DO_FLE32, number(code, type, 0.5), fraction);
  return ur_parts_select(code, goes_up.at[0],
                         apply(code, UR_DO_FADD32, below, number(code, type, 1)), below);
}

// By a power of two every step is exact.
static ur_parts remainder_by_constant(ur_code *code, const ur_operand *x, double divisor) {
  int exponent = 0;
  if (frexp(divisor, &exponent) != 0.5 || exponent < 1 || exponent > 64)
    return UR_NO_PARTS;
  bool is_natural = x->range.low >= ur_key(x->type, 0);
  ur_parts size = is_natural ? x->parts : with_sign_bit(code, UR_DO_AND_NOT, x);
  ur_parts whole = size;
  if (divisor > 1)
    whole = apply(code, UR_DO_FMUL32, whole, number(code, x->type, 1 / divisor));
  whole = apply(code, UR_DO_TRUNC32, whole, UR_NO_PARTS);
  if (divisor > 1)
    whole = apply(code, UR_DO_FMUL32, whole, number(code, x->type, divisor));
  ur_parts rest = apply(code, UR_DO_FSUB32, size, whole);
  return is_natural ? rest : signed_as(code, rest, x);
}

static ur_parts with_constant(ur_code *code, const ur_operation *o) {
  if (!ur_operand_is_constant(&o->b))
    return UR_NO_PARTS;
  double constant = ur_as_double(o->b.type, ur_operand_value(&o->b));
  if (o->op == UR_OP_REM)
    return remainder_by_constant(code, &o->a, constant);
  if (!(fabs(constant) <= 126))
    return UR_NO_PARTS;
  return apply(code, UR_DO_FMUL32, o->a.parts, number(code, o->a.type, ldexp(1, (int)constant)));
}

ur_parts ur_select_real(ur_code *code, const ur_operation *o) {
  ur_parts a = o->a.parts;
  ur_parts b = o->b.parts;
  switch (o->op) {
  case UR_OP_ADD: return apply(code, UR_DO_FADD32, a, b);
  case UR_OP_SUB: return apply(code, UR_DO_FSUB32, a, b);
  case UR_OP_MUL: return apply(code, UR_DO_FMUL32, a, b);
  case UR_OP_DIV: return apply(code, UR_DO_FDIV32, a, b);
  case UR_OP_REM:
  case UR_OP_LDEXP: return with_constant(code, o);
  case UR_OP_EQ: return compare(code, UR_DO_FEQ32, a, b);
  case UR_OP_LT: return compare(code, UR_DO_FLT32, a, b);
  case UR_OP_LE: return compare(code, UR_DO_FLE32, a, b);
  case UR_OP_NEG: return with_sign_bit(code, UR_DO_XOR, &o->a);
  case UR_OP_ABS: return with_sign_bit(code, UR_DO_AND_NOT, &o->a);
  case UR_OP_FLOOR: return apply(code, UR_DO_FLOOR32, a, b);
  case UR_OP_CEIL: return apply(code, UR_DO_CEIL32, a, b);
  case UR_OP_TRUNC: return apply(code, UR_DO_TRUNC32, a, b);
  case UR_OP_ROUND_EVEN: return apply(code, UR_DO_RINT32, a, b);
  case UR_OP_SQRT: return apply(code, UR_DO_SQRT32, a, b);
  case UR_OP_ROUND_UP: return round_half_up(code, o->a.type, a);
  case UR_OP_ROUND:
    return signed_as(
        code, round_half_up(code, o->a.type, with_sign_bit(code, UR_DO_AND_NOT, &o->a)), &o->a);
  default: return UR_NO_PARTS;
  }
}
