#include "sweep/emit/parts.h"

ur_parts ur_parts_constant(ur_code *code, ur_scalar type, ur_value value) {
  ur_value extended = type.kind == UR_BOOL ? -value : (ur_value)ur_as_integer(type, value);
  ur_parts parts = UR_NO_PARTS;
  for (unsigned i = 0; i < ur_register_count(type); i++)
    parts.at[i] = ur_do_constant(code, type.bits, (uint64_t)(extended >> 64 * (i / 2)));
  return parts;
}

ur_parts ur_parts_each(ur_code *code, ur_primitive primitive, ur_parts a, ur_parts b) {
  for (unsigned i = 0; i < 4 && a.at[i]; i++)
    a.at[i] = ur_do(code, primitive, a.at[i], b.at[i]);
  return a;
}

ur_parts ur_parts_each_by(ur_code *code, ur_primitive primitive, ur_parts a, unsigned immediate) {
  for (unsigned i = 0; i < 4 && a.at[i]; i++)
    a.at[i] = ur_do_by(code, primitive, a.at[i], immediate);
  return a;
}

static bool compares_64_bits(const ur_code *code, ur_reg reg) {
  switch (ur_instruction_of(code, reg)->primitive) {
  case UR_DO_EQ64:
  case UR_DO_LESS64:
  case UR_DO_BELOW64:
  case UR_DO_FEQ64:
  case UR_DO_FLT64:
  case UR_DO_FLE64: return true;
  default: return false;
  }
}

// The mask for the register that holds a wide value's even lanes (side 0) or odd ones (1).
static ur_reg wide_mask(ur_code *code, ur_reg mask, unsigned side) {
  if (ur_code_is(code, mask, UR_DO_BLEND) &&
      compares_64_bits(code, ur_operand_of(code, mask, side)))
    return ur_operand_of(code, mask, side);
  return ur_do(code, side ? UR_DO_TWICE_ODD : UR_DO_TWICE_EVEN, mask, 0);
}

ur_parts ur_parts_select(ur_code *code, ur_reg mask, ur_parts yes, ur_parts no) {
  bool is_wide = yes.at[1];
  for (unsigned i = 0; i < 4 && yes.at[i]; i++)
    yes.at[i] =
        ur_do_select(code, is_wide ? wide_mask(code, mask, i & 1) : mask, yes.at[i], no.at[i]);
  return yes;
}

ur_reg ur_parts_compare(ur_code *code, ur_primitive primitive, ur_parts a, ur_parts b) {
  ur_parts masks = ur_parts_each(code, primitive, a, b);
  return masks.at[1] ? ur_do(code, UR_DO_BLEND, masks.at[0], masks.at[1]) : masks.at[0];
}

ur_parts ur_parts_extend(ur_code *code, ur_reg narrow, bool is_signed) {
  ur_reg odd = ur_do_by(code, UR_DO_SHR64, narrow, 32);
  if (is_signed)
    return ur_parts_each(code, UR_DO_EXTEND_SIGN, (ur_parts){{narrow, odd}}, UR_NO_PARTS);
  return (ur_parts){{ur_do(code, UR_DO_AND, narrow, ur_do_constant(code, 64, UINT32_MAX)), odd}};
}

ur_parts ur_parts_join(ur_code *code, ur_reg low, ur_reg high) {
  ur_reg even = ur_do(code, UR_DO_BLEND, low, ur_do(code, UR_DO_TWICE_EVEN, high, 0));
  return (ur_parts){{even, ur_do(code, UR_DO_BLEND, ur_do(code, UR_DO_TWICE_ODD, low, 0), high)}};
}

// A register whose high halves are the low halves of `reg`. A shift before it does the move too.
static ur_reg raise_low_halves(ur_code *code, ur_reg reg) {
  if (!ur_code_is(code, reg, UR_DO_SHR64))
    return ur_do(code, UR_DO_TWICE_EVEN, reg, 0);
  uint64_t count = ur_instruction_of(code, reg)->immediate;
  ur_reg shifted = ur_operand_of(code, reg, 0);
  return count >= 32 ? ur_do_by(code, UR_DO_SHR64, shifted, count - 32)
                     : ur_do_by(code, UR_DO_SHL64, shifted, 32 - count);
}

ur_reg ur_parts_low(ur_code *code, ur_parts wide) {
  return ur_do(code, UR_DO_BLEND, wide.at[0], raise_low_halves(code, wide.at[1]));
}

ur_reg ur_parts_high(ur_code *code, ur_parts wide) {
  return ur_do(code, UR_DO_BLEND, ur_do(code, UR_DO_TWICE_ODD, wide.at[0], 0), wide.at[1]);
}

ur_reg ur_reg_wrap(ur_code *code, ur_reg reg, ur_scalar type) {
  if (type.bits >= 32)
    return reg;
  if (type.kind != UR_SIGNED)
    return ur_do(code, UR_DO_AND, reg, ur_do_constant(code, 32, (uint64_t)ur_mask(type.bits)));
  return ur_do_by(code, UR_DO_SAR32, ur_do_by(code, UR_DO_SHL32, reg, 32U - type.bits),
                  32U - type.bits);
}
