// Instructions for conversions between types.
#include <math.h>

#include "sweep/emit/parts.h"
#include "term/range.h"

// In a double from 2^52 up to 2^53, the low bits are the integer's. So an integer is converted by
// putting it under this exponent and subtracting, with no instruction that crosses lanes.
#define SHELF 0x1p52
#define MID_SHELF 0x1.8p52

static ur_parts one(ur_reg reg) { return (ur_parts){{reg}}; }

static ur_parts number(ur_code *code, double value) {
  return ur_parts_constant(code, UR_FLOAT_TYPE(64), ur_from_double(UR_FLOAT_TYPE(64), value));
}

// `natural` is below 2^52. Gives it less `bias`.
static ur_parts from_shelf(ur_code *code, ur_parts natural, double bias) {
  ur_parts shelved = ur_parts_each(code, UR_DO_OR, natural, number(code, SHELF));
  return ur_parts_each(code, UR_DO_FSUB64, shelved, number(code, SHELF + bias));
}

ur_parts ur_parts_to_double(ur_code *code, ur_reg integer, bool is_signed) {
  if (is_signed)
    integer = ur_do(code, UR_DO_XOR, integer, ur_do_constant(code, 32, 0x80000000));
  ur_reg exponent =
      ur_do_constant(code, 32, (uint64_t)ur_from_double(UR_FLOAT_TYPE(64), SHELF) >> 32);
  return ur_parts_each(code, UR_DO_FSUB64, ur_parts_join(code, integer, exponent),
                       number(code, SHELF + (is_signed ? 0x1p31 : 0)));
}

ur_reg ur_parts_from_double(ur_code *code, ur_parts whole) {
  return ur_parts_low(code, ur_parts_each(code, UR_DO_FADD64, whole, number(code, MID_SHELF)));
}

static bool is_natural_below(const ur_operand *x, unsigned bits) {
  return ur_range_is_natural(x->type, x->range) &&
         ur_from_key(x->type, x->range.high) <= ur_mask(bits);
}

static ur_parts resize(ur_code *code, const ur_operand *x, ur_scalar to) {
  bool is_signed = !ur_range_is_natural(x->type, x->range);
  ur_parts parts = x->parts;
  if (to.bits <= 32) {
    ur_reg low = x->type.bits > 32 ? ur_parts_low(code, parts) : parts.at[0];
    return one(ur_range_fits(x->type, x->range, to) ? low : ur_reg_wrap(code, low, to));
  }
  if (x->type.bits <= 32)
    parts = ur_parts_extend(code, parts.at[0], is_signed);
  for (unsigned i = 0; i < 2; i++) {
    if (to.bits == 64)
      parts.at[2 + i] = 0;
    else if (x->type.bits <= 64)
      parts.at[2 + i] =
          is_signed ? ur_do_by(code, UR_DO_SAR64, parts.at[i], 63) : ur_do_constant(code, 64, 0);
  }
  return parts;
}

static ur_parts integer_to_double(ur_code *code, const ur_operand *x) {
  bool is_signed = !ur_range_is_natural(x->type, x->range);
  if (x->type.bits <= 32)
    return ur_parts_to_double(code, x->parts.at[0], is_signed);
  if (is_natural_below(x, 52))
    return from_shelf(code, x->parts, 0);
  // Both halves are exact, so only their sum rounds.
  ur_parts high = ur_parts_to_double(code, ur_parts_high(code, x->parts), is_signed);
  high = ur_parts_each(code, UR_DO_FMUL64, high, number(code, 0x1p32));
  ur_parts low = ur_parts_each(code, UR_DO_AND, x->parts,
                               ur_parts_constant(code, UR_UINT_TYPE(64), UINT32_MAX));
  return ur_parts_each(code, UR_DO_FADD64, high, from_shelf(code, low, 0));
}

static ur_parts narrow(ur_code *code, ur_parts x) {
  return one(ur_do(code, UR_DO_NARROW, x.at[0], x.at[1]));
}

static ur_parts as_double(ur_code *code, const ur_operand *x) {
  if (x->type.bits == 64)
    return x->parts;
  ur_reg even = ur_do_by(code, UR_DO_WIDEN, x->parts.at[0], 0);
  return (ur_parts){{even, ur_do_by(code, UR_DO_WIDEN, x->parts.at[0], 1)}};
}

static ur_parts integer_to_float(ur_code *code, const ur_operand *x, ur_scalar to) {
  if (x->type.bits > 64)
    return UR_NO_PARTS;
  if (to.bits == 64)
    return integer_to_double(code, x);
  if (ur_range_fits(x->type, x->range, UR_INT_TYPE(32)))
    return one(ur_do(code, UR_DO_INT_TO_FLOAT, resize(code, x, UR_INT_TYPE(32)).at[0], 0));
  // A double that had to round would round twice.
  return is_natural_below(x, 53) ? narrow(code, integer_to_double(code, x)) : UR_NO_PARTS;
}

// False when it can be a NaN.
static bool lies_between(const ur_operand *x, double below, double above) {
  return ur_as_double(x->type, ur_from_key(x->type, x->range.low)) > below &&
         ur_as_double(x->type, ur_from_key(x->type, x->range.high)) < above;
}

static ur_parts truncated(ur_code *code, const ur_operand *x) {
  return ur_parts_each(code, UR_DO_TRUNC64, as_double(code, x), UR_NO_PARTS);
}

// To a signed type of up to 32 bits, from any float.
static ur_parts truncate_checked(ur_code *code, const ur_operation *o) {
  ur_scalar to = o->result;
  ur_parts whole = truncated(code, &o->a);
  ur_parts bound = number(code, ldexp(1, to.bits - 1));
  ur_parts size = ur_parts_each(code, UR_DO_AND_NOT, whole, number(code, -0.0));
  ur_reg fits = ur_parts_compare(code, UR_DO_FLT64, size, bound);
  ur_reg outside = ur_parts_constant(code, to, ur_sign_bit(to)).at[0];
  if (o->op == UR_OP_SATURATE) {
    // Flipping the least integer gives the greatest; a NaN gives 0.
    outside = ur_do(code, UR_DO_XOR, outside, ur_parts_compare(code, UR_DO_FLE64, bound, whole));
    outside = ur_do(code, UR_DO_AND, outside, ur_parts_compare(code, UR_DO_FEQ64, whole, whole));
  }
  return one(ur_do_select(code, fits, ur_parts_from_double(code, whole), outside));
}

static ur_parts float_to_integer(ur_code *code, const ur_operation *o) {
  ur_scalar to = o->result;
  bool is_signed = to.kind == UR_SIGNED;
  double bound = fmin(ldexp(1, to.bits - is_signed), 0x1p51);
  if (to.bits > 64)
    return UR_NO_PARTS;
  if (!lies_between(&o->a, is_signed ? -bound : -1, bound))
    return is_signed && to.bits <= 32 ? truncate_checked(code, o) : UR_NO_PARTS;
  if (o->a.type.bits == 32 && to.bits <= 32 && lies_between(&o->a, -0x1p31, 0x1p31))
    return one(ur_do(code, UR_DO_FLOAT_TO_INT, o->a.parts.at[0], 0));
  if (to.bits <= 32)
    return one(ur_parts_from_double(code, truncated(code, &o->a)));
  ur_parts shelf = number(code, MID_SHELF);
  return ur_parts_each(code, UR_DO_SUB64,
                       ur_parts_each(code, UR_DO_FADD64, truncated(code, &o->a), shelf), shelf);
}

static ur_parts from_float(ur_code *code, const ur_operation *o) {
  const ur_operand *x = &o->a;
  if (o->result.kind == UR_FLOAT)
    return o->result.bits == 64 ? as_double(code, x) : narrow(code, x->parts);
  if (o->result.kind != UR_BOOL)
    return float_to_integer(code, o);
  ur_reg is_zero = ur_parts_compare(code, ur_of_width(UR_DO_FEQ32, x->type.bits), x->parts,
                                    ur_parts_constant(code, x->type, 0));
  return one(ur_do(code, UR_DO_NOT, is_zero, 0));
}

ur_parts ur_select_conversion(ur_code *code, const ur_operation *o) {
  ur_scalar to = o->result;
  if (o->op == UR_OP_BITCAST)
    return to.bits >= 32 ? o->a.parts : UR_NO_PARTS;
  if (o->a.type.kind == UR_FLOAT)
    return from_float(code, o);
  if (o->a.type.kind == UR_BOOL) {
    ur_parts unit = ur_parts_constant(code, to, to.kind == UR_FLOAT ? ur_from_double(to, 1) : 1);
    return ur_parts_select(code, o->a.parts.at[0], unit, ur_parts_constant(code, to, 0));
  }
  if (to.kind == UR_BOOL)
    return UR_NO_PARTS;
  return to.kind == UR_FLOAT ? integer_to_float(code, &o->a, to) : resize(code, &o->a, to);
}
