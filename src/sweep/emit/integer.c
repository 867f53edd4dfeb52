// Instructions for operations on bools and on integers of up to 64 bits.
#include "base/modular.h"
#include "sweep/emit/parts.h"
#include "term/range.h"

static bool fits(const ur_operand *x, ur_scalar type) {
  return ur_range_fits(x->type, x->range, type);
}

static ur_parts one(ur_reg reg) { return (ur_parts){{reg}}; }

static ur_parts wrap(ur_code *code, ur_parts x, ur_scalar type) {
  return type.bits < 32 ? one(ur_reg_wrap(code, x.at[0], type)) : x;
}

static unsigned lane_bits(ur_scalar type) { return type.bits > 32 ? 64 : 32; }

static ur_parts lane_constant(ur_code *code, ur_scalar type, uint64_t value) {
  return ur_parts_constant(code, UR_UINT_TYPE(lane_bits(type)), value);
}

static ur_parts apply(ur_code *code, ur_primitive narrow, const ur_operation *o) {
  return ur_parts_each(code, ur_of_width(narrow, o->a.type.bits), o->a.parts, o->b.parts);
}

// Steps back over instructions that leave the low half of each 64-bit lane as it is.
static ur_parts low_halves(const ur_code *code, ur_parts x) {
  for (unsigned i = 0; i < 2; i++) {
    bool masks =
        ur_code_is(code, x.at[i], UR_DO_AND) &&
        ur_code_is(code, ur_operand_of(code, x.at[i], 1), UR_DO_CONSTANT) &&
        (uint32_t)ur_instruction_of(code, ur_operand_of(code, x.at[i], 1))->immediate == UINT32_MAX;
    if (masks || ur_code_is(code, x.at[i], UR_DO_EXTEND_SIGN))
      x.at[i] = ur_operand_of(code, x.at[i], 0);
  }
  return x;
}

// Adds (high half of `wide`) * (low half of `other`) * 2^32.
static ur_parts add_cross_product(ur_code *code, ur_parts sum, ur_parts wide, ur_parts other) {
  ur_parts raised = ur_parts_each_by(code, UR_DO_SHL64, low_halves(code, other), 32);
  return ur_parts_each(code, UR_DO_ADD64, sum, ur_parts_each(code, UR_DO_MUL32, wide, raised));
}

ur_parts ur_parts_multiply(ur_code *code, ur_parts a, bool a_is_wide, ur_parts b, bool b_is_wide) {
  bool has_instruction = code->lanes == 16;
  if (has_instruction && (a_is_wide || b_is_wide))
    return ur_parts_each(code, UR_DO_MUL64, a, b);
  ur_parts sum = ur_parts_each(code, UR_DO_MUL_LOW, low_halves(code, a), low_halves(code, b));
  if (a_is_wide)
    sum = add_cross_product(code, sum, a, b);
  return b_is_wide ? add_cross_product(code, sum, b, a) : sum;
}

// By a constant, as in a 48-bit generator: both cross products then take one instruction.
static ur_parts multiply_48(ur_code *code, const ur_operation *o) {
  uint64_t factor = (uint64_t)ur_operand_value(&o->b);
  ur_parts words = lane_constant(code, o->a.type, (factor & 0xffff00000000) | factor << 48);
  ur_parts low = ur_parts_multiply(code, o->a.parts, false, o->b.parts, false);
  return ur_parts_each(code, UR_DO_ADD64, low,
                       ur_parts_each(code, UR_DO_CROSS48, o->a.parts, words));
}

static ur_parts multiply(ur_code *code, const ur_operation *o) {
  ur_scalar type = o->a.type;
  ur_value factor = ur_operand_value(&o->b);
  if (ur_operand_is_constant(&o->b) && factor && ur_is_power_of_two(factor))
    return ur_parts_each_by(code, ur_of_width(UR_DO_SHL32, type.bits), o->a.parts,
                            ur_trailing_zeros(factor));
  if (type.bits <= 32)
    return apply(code, UR_DO_MUL32, o);
  bool a_is_wide = !fits(&o->a, UR_UINT_TYPE(32));
  bool b_is_wide = !fits(&o->b, UR_UINT_TYPE(32));
  if ((a_is_wide || b_is_wide) && fits(&o->a, UR_INT_TYPE(32)) && fits(&o->b, UR_INT_TYPE(32)))
    return ur_parts_each(code, UR_DO_MUL_LOW_SIGNED, low_halves(code, o->a.parts),
                         low_halves(code, o->b.parts));
  if (a_is_wide && b_is_wide && o->wants_48_bits && ur_operand_is_constant(&o->b) &&
      code->lanes == 8)
    return multiply_48(code, o);
  return ur_parts_multiply(code, o->a.parts, a_is_wide, o->b.parts, b_is_wide);
}

// A double's 53 bits leave the rounded quotient of two 32-bit numbers short of the next integer.
static ur_parts divide(ur_code *code, const ur_operation *o) {
  if (o->a.type.bits > 32)
    return UR_NO_PARTS;
  ur_reg a = o->a.parts.at[0];
  ur_reg b = o->b.parts.at[0];
  bool is_signed = o->a.type.kind == UR_SIGNED;
  ur_parts dividend = ur_parts_to_double(code, a, is_signed);
  ur_parts ratio =
      ur_parts_each(code, UR_DO_FDIV64, dividend, ur_parts_to_double(code, b, is_signed));
  ur_reg result =
      ur_parts_from_double(code, ur_parts_each(code, UR_DO_TRUNC64, ratio, UR_NO_PARTS));
  if (o->op == UR_OP_REM)
    result = ur_do(code, UR_DO_SUB32, a, ur_do(code, UR_DO_MUL32, result, b));
  if (ur_range_has(o->b.range, ur_key(o->b.type, 0)))
    result =
        ur_do(code, UR_DO_AND_NOT, result, ur_do(code, UR_DO_EQ32, b, ur_do_constant(code, 32, 0)));
  return wrap(code, one(result), o->result);
}

static ur_parts masked(ur_code *code, ur_parts count, ur_scalar type, unsigned mask) {
  return ur_parts_each(code, UR_DO_AND, count, lane_constant(code, type, mask));
}

static ur_parts shift(ur_code *code, const ur_operation *o) {
  ur_scalar type = o->a.type;
  ur_primitive right = ur_range_is_natural(type, o->a.range) ? UR_DO_SHR32 : UR_DO_SAR32;
  ur_primitive primitive = ur_of_width(o->op == UR_OP_SHL ? UR_DO_SHL32 : right, type.bits);
  if (ur_operand_is_constant(&o->b))
    return ur_parts_each_by(code, primitive, o->a.parts,
                            (unsigned)ur_operand_value(&o->b) & ur_shift_mask(type));
  return ur_parts_each(code, primitive + (UR_DO_SHL32_BY - UR_DO_SHL32), o->a.parts,
                       masked(code, o->b.parts, type, ur_shift_mask(type)));
}

static ur_parts rotate(ur_code *code, const ur_operation *o) {
  ur_scalar type = o->a.type;
  bool left = o->op == UR_OP_ROTL;
  if (ur_operand_is_constant(&o->b) && type.bits >= 32) {
    unsigned count = (unsigned)ur_operand_value(&o->b);
    return ur_parts_each_by(code, ur_of_width(UR_DO_ROTL32, type.bits), o->a.parts,
                            (left ? count : -count) & (type.bits - 1U));
  }
  ur_parts bits = wrap(code, o->a.parts, UR_UINT_TYPE(type.bits));
  ur_parts opposite = ur_parts_each(code, ur_of_width(UR_DO_SUB32, type.bits),
                                    lane_constant(code, type, 0), o->b.parts);
  ur_parts up = ur_parts_each(code, ur_of_width(UR_DO_SHL32_BY, type.bits), bits,
                              masked(code, left ? o->b.parts : opposite, type, type.bits - 1U));
  ur_parts down = ur_parts_each(code, ur_of_width(UR_DO_SHR32_BY, type.bits), bits,
                                masked(code, left ? opposite : o->b.parts, type, type.bits - 1U));
  return wrap(code, ur_parts_each(code, UR_DO_OR, up, down), type);
}

// Before AVX-512, x86 compares only signed lanes.
static ur_reg less(ur_code *code, const ur_operand *a, const ur_operand *b) {
  unsigned bits = lane_bits(a->type);
  if (fits(a, UR_INT_TYPE(bits)) && fits(b, UR_INT_TYPE(bits)))
    return ur_parts_compare(code, ur_of_width(UR_DO_LESS32, bits), a->parts, b->parts);
  if (code->lanes == 16)
    return ur_parts_compare(code, ur_of_width(UR_DO_BELOW32, bits), a->parts, b->parts);
  ur_parts sign = lane_constant(code, a->type, (uint64_t)1 << (bits - 1));
  ur_parts left = ur_parts_each(code, UR_DO_XOR, a->parts, sign);
  return ur_parts_compare(code, ur_of_width(UR_DO_LESS32, bits), left,
                          ur_parts_each(code, UR_DO_XOR, b->parts, sign));
}

static ur_parts extreme(ur_code *code, const ur_operation *o) {
  bool is_max = o->op == UR_OP_MAX;
  if (o->a.type.bits <= 32)
    return apply(code, (o->a.type.kind == UR_SIGNED ? UR_DO_MIN32 : UR_DO_UMIN32) + is_max, o);
  return ur_parts_select(code, is_max ? less(code, &o->b, &o->a) : less(code, &o->a, &o->b),
                         o->a.parts, o->b.parts);
}

static ur_parts negate(ur_code *code, const ur_operand *x) {
  ur_primitive subtract = ur_of_width(UR_DO_SUB32, x->type.bits);
  return wrap(code, ur_parts_each(code, subtract, lane_constant(code, x->type, 0), x->parts),
              x->type);
}

static ur_parts magnitude(ur_code *code, const ur_operand *x) {
  if (x->type.kind != UR_SIGNED)
    return x->parts;
  ur_reg negative = ur_parts_compare(code, ur_of_width(UR_DO_LESS32, x->type.bits), x->parts,
                                     lane_constant(code, x->type, 0));
  return ur_parts_select(code, negative, negate(code, x), x->parts);
}

// Adds up fields of 1, 2, 4... bits in pairs.
static ur_parts count_ones(ur_code *code, const ur_operand *x) {
  ur_scalar type = x->type;
  ur_parts sum = wrap(code, x->parts, UR_UINT_TYPE(type.bits));
  for (unsigned width = 1; width < type.bits; width *= 2) {
    ur_parts fields = lane_constant(code, type, UINT64_MAX / (((uint64_t)1 << width) + 1));
    ur_parts upper = ur_parts_each_by(code, ur_of_width(UR_DO_SHR32, type.bits), sum, width);
    ur_parts lower = ur_parts_each(code, UR_DO_AND, sum, fields);
    sum = ur_parts_each(code, ur_of_width(UR_DO_ADD32, type.bits), lower,
                        ur_parts_each(code, UR_DO_AND, upper, fields));
  }
  return sum;
}

static ur_parts select_arithmetic(ur_code *code, const ur_operation *o) {
  ur_scalar type = o->a.type;
  switch (o->op) {
  case UR_OP_ADD: return wrap(code, apply(code, UR_DO_ADD32, o), type);
  case UR_OP_SUB: return wrap(code, apply(code, UR_DO_SUB32, o), type);
  case UR_OP_MUL: return wrap(code, multiply(code, o), type);
  case UR_OP_DIV:
  case UR_OP_REM: return divide(code, o);
  case UR_OP_SHL: return wrap(code, shift(code, o), type);
  case UR_OP_SHR: return shift(code, o);
  case UR_OP_ROTL:
  case UR_OP_ROTR: return rotate(code, o);
  case UR_OP_MIN:
  case UR_OP_MAX: return extreme(code, o);
  case UR_OP_LT: return one(less(code, &o->a, &o->b));
  case UR_OP_NEG: return negate(code, &o->a);
  case UR_OP_ABS: return magnitude(code, &o->a);
  case UR_OP_POPCOUNT: return count_ones(code, &o->a);
  default: return UR_NO_PARTS;
  }
}

ur_parts ur_select_integer(ur_code *code, const ur_operation *o) {
  ur_scalar type = o->a.type;
  switch (o->op) {
  case UR_OP_AND: return ur_parts_each(code, UR_DO_AND, o->a.parts, o->b.parts);
  case UR_OP_OR: return ur_parts_each(code, UR_DO_OR, o->a.parts, o->b.parts);
  case UR_OP_XOR: return ur_parts_each(code, UR_DO_XOR, o->a.parts, o->b.parts);
  case UR_OP_NOT: {
    ur_parts flipped = ur_parts_each(code, UR_DO_NOT, o->a.parts, UR_NO_PARTS);
    return type.kind == UR_UNSIGNED ? wrap(code, flipped, type) : flipped;
  }
  default: break;
  }
  if (type.bits > 64)
    return ur_select_wide(code, o);
  if (o->op == UR_OP_EQ)
    return one(ur_parts_compare(code, ur_of_width(UR_DO_EQ32, type.bits), o->a.parts, o->b.parts));
  return type.kind == UR_BOOL ? UR_NO_PARTS : select_arithmetic(code, o);
}
