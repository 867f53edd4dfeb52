// Instructions for the operations on 128 bits that generators use.
#include "sweep/emit/parts.h"

static ur_parts low_half(ur_parts x) { return (ur_parts){{x.at[0], x.at[1]}}; }
static ur_parts high_half(ur_parts x) { return (ur_parts){{x.at[2], x.at[3]}}; }

static ur_parts whole(ur_parts low, ur_parts high) {
  return (ur_parts){{low.at[0], low.at[1], high.at[0], high.at[1]}};
}

static ur_parts plus(ur_code *code, ur_parts a, ur_parts b) {
  return ur_parts_each(code, UR_DO_ADD64, a, b);
}

static ur_parts upper_word(ur_code *code, ur_parts x) {
  return ur_parts_each_by(code, UR_DO_SHR64, x, 32);
}

static ur_parts add(ur_code *code, ur_parts a, ur_parts b) {
  ur_parts low = plus(code, low_half(a), low_half(b));
  ur_parts minus_carry = ur_parts_each(code, UR_DO_BELOW64, low, low_half(b));
  ur_parts high = plus(code, high_half(a), high_half(b));
  return whole(low, ur_parts_each(code, UR_DO_SUB64, high, minus_carry));
}

// The high 64 bits of the product of two 64-bit numbers.
static ur_parts product_carry(ur_code *code, ur_parts a, ur_parts b) {
  ur_parts a_upper = upper_word(code, a);
  ur_parts b_upper = upper_word(code, b);
  ur_parts lowest = upper_word(code, ur_parts_each(code, UR_DO_MUL_LOW, a, b));
  ur_parts first = plus(code, lowest, ur_parts_each(code, UR_DO_MUL_LOW, a_upper, b));
  ur_parts kept =
      ur_parts_each(code, UR_DO_AND, first, ur_parts_constant(code, UR_UINT_TYPE(64), UINT32_MAX));
  ur_parts second = plus(code, kept, ur_parts_each(code, UR_DO_MUL_LOW, a, b_upper));
  ur_parts sum = ur_parts_each(code, UR_DO_MUL_LOW, a_upper, b_upper);
  sum = plus(code, sum, upper_word(code, first));
  return plus(code, sum, upper_word(code, second));
}

static bool has_high_half(const ur_operand *x) {
  return x->type.kind == UR_SIGNED || x->range.high > UINT64_MAX;
}

static ur_parts multiply(ur_code *code, const ur_operand *a, const ur_operand *b) {
  ur_parts x = low_half(a->parts);
  ur_parts y = low_half(b->parts);
  ur_parts high = product_carry(code, x, y);
  if (has_high_half(a))
    high = plus(code, high, ur_parts_multiply(code, high_half(a->parts), true, y, true));
  if (has_high_half(b))
    high = plus(code, high, ur_parts_multiply(code, x, true, high_half(b->parts), true));
  return whole(ur_parts_multiply(code, x, true, y, true), high);
}

static ur_parts shift(ur_code *code, ur_parts x, bool left, unsigned count) {
  ur_primitive onward = left ? UR_DO_SHL64 : UR_DO_SHR64;
  ur_parts giver = left ? low_half(x) : high_half(x);
  ur_parts taker = left ? high_half(x) : low_half(x);
  if (count >= 64) {
    taker = ur_parts_each_by(code, onward, giver, count - 64);
    giver = ur_parts_constant(code, UR_UINT_TYPE(64), 0);
  } else if (count > 0) {
    ur_parts given = ur_parts_each_by(code, left ? UR_DO_SHR64 : UR_DO_SHL64, giver, 64 - count);
    taker = ur_parts_each(code, UR_DO_OR, ur_parts_each_by(code, onward, taker, count), given);
    giver = ur_parts_each_by(code, onward, giver, count);
  }
  return left ? whole(giver, taker) : whole(taker, giver);
}

ur_parts ur_select_wide(ur_code *code, const ur_operation *o) {
  bool is_logical = o->op == UR_OP_SHL || (o->op == UR_OP_SHR && o->a.type.kind == UR_UNSIGNED);
  if (is_logical && ur_operand_is_constant(&o->b))
    return shift(code, o->a.parts, o->op == UR_OP_SHL, (unsigned)ur_operand_value(&o->b) & 127);
  if (o->op == UR_OP_ADD)
    return add(code, o->a.parts, o->b.parts);
  return o->op == UR_OP_MUL ? multiply(code, &o->a, &o->b) : UR_NO_PARTS;
}
