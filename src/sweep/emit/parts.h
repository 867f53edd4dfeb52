// Values as the registers that hold them (see lanes.h), and moves between their widths.
#ifndef UR_SWEEP_EMIT_PARTS_H
#define UR_SWEEP_EMIT_PARTS_H

#include "sweep/emit/code.h"
#include "sweep/emit/lanes.h"

// All zero for none: a rule gives that when it does not apply.
typedef struct {
  ur_reg at[4];
} ur_parts;

#define UR_NO_PARTS ((ur_parts){{0}})

typedef struct {
  ur_parts parts;
  ur_scalar type;
  ur_range range;
} ur_operand;

// An operation whose operands are in registers. `b` is all zero if there is only one.
typedef struct {
  ur_op op;
  ur_scalar result;
  ur_operand a, b;
  bool wants_48_bits; // Only the result's low 48 are read, and its range is all of its type.
} ur_operation;

static inline bool ur_operand_is_constant(const ur_operand *x) {
  return x->range.low == x->range.high;
}

static inline ur_value ur_operand_value(const ur_operand *x) {
  return ur_from_key(x->type, x->range.low);
}

ur_parts ur_parts_constant(ur_code *code, ur_scalar type, ur_value value);
// The primitive on each register of `a`, and of `b` if it has any.
ur_parts ur_parts_each(ur_code *code, ur_primitive primitive, ur_parts a, ur_parts b);
ur_parts ur_parts_each_by(ur_code *code, ur_primitive primitive, ur_parts a, unsigned immediate);
ur_parts ur_parts_select(ur_code *code, ur_reg mask, ur_parts yes, ur_parts no);
// The mask from a primitive that compares values of 32 or 64 bits.
ur_reg ur_parts_compare(ur_code *code, ur_primitive primitive, ur_parts a, ur_parts b);

// From 32-bit lanes to 64-bit ones.
ur_parts ur_parts_extend(ur_code *code, ur_reg narrow, bool is_signed);
ur_parts ur_parts_join(ur_code *code, ur_reg low, ur_reg high);
// The low and the high halves of a value's first 64 bits.
ur_reg ur_parts_low(ur_code *code, ur_parts wide);
ur_reg ur_parts_high(ur_code *code, ur_parts wide);

// Cuts a 32-bit lane to an integer type of 8, 16 or 32 bits.
ur_reg ur_reg_wrap(ur_code *code, ur_reg reg, ur_scalar type);

// The rules for each kind of operation.
ur_parts ur_select_integer(ur_code *code, const ur_operation *operation);
ur_parts ur_select_wide(ur_code *code, const ur_operation *operation); // On 128 bits.
ur_parts ur_select_real(ur_code *code, const ur_operation *operation);
ur_parts ur_select_conversion(ur_code *code, const ur_operation *operation);

// A 32-bit lane as a double, and the low 32 bits of a whole double that is within 2^51 of zero.
ur_parts ur_parts_to_double(ur_code *code, ur_reg integer, bool is_signed);
ur_reg ur_parts_from_double(ur_code *code, ur_parts whole);

// The low 64 bits of a product. A factor that is not `wide` is below 2^32.
ur_parts ur_parts_multiply(ur_code *code, ur_parts a, bool a_is_wide, ur_parts b, bool b_is_wide);

#endif
