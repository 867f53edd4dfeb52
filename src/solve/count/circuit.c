#include "solve/count/circuit.h"

typedef ur_bdd_word word;

static const word zero;

word ur_bdd_word_constant(ur_value value) {
  word out = zero;
  for (unsigned i = 0; value; i++, value >>= 1)
    out.bits[i] = value & 1;
  return out;
}

word ur_bdd_word_choice(ur_bdds *b, ur_bdd test, const word *yes, const word *no) {
  word out = *no;
  for (unsigned i = 0; i < UR_COUNT_OF(out.bits); i++)
    if (yes->bits[i] != no->bits[i])
      out.bits[i] = ur_bdd_if(b, test, yes->bits[i], no->bits[i]);
  return out;
}

static ur_bdd sign_of(ur_scalar type, const word *x) {
  return type.kind == UR_SIGNED ? x->bits[type.bits - 1] : 0;
}

ur_bdd ur_bdd_word_less(ur_bdds *b, ur_scalar type, const word *x, const word *y) {
  ur_bdd less = 0;
  for (unsigned i = 0; i < type.bits; i++) {
    bool is_sign = type.kind == UR_SIGNED && i + 1 == type.bits;
    ur_bdd left = (is_sign ? y : x)->bits[i];
    ur_bdd right = (is_sign ? x : y)->bits[i];
    less = ur_bdd_if(b, left, ur_bdd_and(b, right, less), ur_bdd_or(b, right, less));
  }
  return less;
}

static ur_bdd equal(ur_bdds *b, unsigned bits, const word *x, const word *y) {
  ur_bdd same = 1;
  for (unsigned i = 0; i < bits; i++)
    same = ur_bdd_if(b, ur_bdd_xor(b, x->bits[i], y->bits[i]), 0, same);
  return same;
}

static word add(ur_bdds *b, unsigned bits, const word *x, const word *y, bool subtract) {
  word out = zero;
  ur_bdd carry = 0;
  for (unsigned i = 0; i < bits; i++) {
    ur_bdd differ = ur_bdd_xor(b, x->bits[i], y->bits[i]);
    out.bits[i] = ur_bdd_xor(b, differ, carry);
    if (i + 1 < bits)
      carry = subtract ? ur_bdd_if(b, differ, y->bits[i], carry)
                       : ur_bdd_if(b, differ, carry, y->bits[i]);
  }
  return out;
}

static word negate_if(ur_bdds *b, unsigned bits, ur_bdd test, const word *x) {
  if (test == 0)
    return *x;
  word negative = add(b, bits, &zero, x, true);
  return ur_bdd_word_choice(b, test, &negative, x);
}

static word shift_by(ur_op op, ur_scalar type, const word *x, unsigned by) {
  word out = zero;
  unsigned bits = type.bits;
  for (unsigned i = 0; i < bits; i++) {
    if (op == UR_OP_SHL)
      out.bits[i] = i >= by ? x->bits[i - by] : 0;
    else if (op == UR_OP_SHR)
      out.bits[i] = i + by < bits ? x->bits[i + by] : sign_of(type, x);
    else
      out.bits[i] = x->bits[(op == UR_OP_ROTR ? i + by : i + bits - by % bits) % bits];
  }
  return out;
}

static word shift(ur_bdds *b, ur_op op, ur_scalar type, const word *x, const word *count) {
  word out = *x;
  for (unsigned i = 0; 1U << i <= ur_shift_mask(type); i++) {
    if (count->bits[i] == 0)
      continue;
    word moved = shift_by(op, type, &out, 1U << i);
    out = ur_bdd_word_choice(b, count->bits[i], &moved, &out);
  }
  return out;
}

static word multiply(ur_bdds *b, ur_scalar type, const word *x, const word *y) {
  word out = zero;
  for (unsigned i = 0; i < type.bits && !b->failed; i++) {
    if (y->bits[i] == 0)
      continue;
    word part = shift_by(UR_OP_SHL, type, x, i);
    part = ur_bdd_word_choice(b, y->bits[i], &part, &zero);
    out = add(b, type.bits, &out, &part, false);
  }
  return out;
}

// Long division of the magnitudes. What is left is never more than the bits brought down so far.
static word divide(ur_bdds *b, ur_op op, ur_scalar type, const word *x, const word *y) {
  ur_scalar plain = UR_UINT_TYPE(type.bits);
  word dividend = negate_if(b, type.bits, sign_of(type, x), x);
  word divisor = negate_if(b, type.bits, sign_of(type, y), y);
  word quotient = zero;
  word left = zero;
  for (unsigned i = type.bits; i-- > 0 && !b->failed;) {
    left = shift_by(UR_OP_SHL, plain, &left, 1);
    left.bits[0] = dividend.bits[i];
    quotient.bits[i] = ur_bdd_not(b, ur_bdd_word_less(b, plain, &left, &divisor));
    word taken = ur_bdd_word_choice(b, quotient.bits[i], &divisor, &zero);
    left = add(b, type.bits, &left, &taken, true);
  }
  word out =
      op == UR_OP_REM
          ? negate_if(b, type.bits, sign_of(type, x), &left)
          : negate_if(b, type.bits, ur_bdd_xor(b, sign_of(type, x), sign_of(type, y)), &quotient);
  return ur_bdd_word_choice(b, equal(b, type.bits, y, &zero), &zero, &out);
}

static word count_ones(ur_bdds *b, unsigned bits, const word *x) {
  word out = zero;
  for (unsigned i = 0; i < bits; i++)
    out = add(b, ur_bit_length(bits), &out, &(word){{x->bits[i]}}, false);
  return out;
}

static word count_zeros(ur_bdds *b, unsigned bits, const word *x, bool leading) {
  word out = ur_bdd_word_constant(bits);
  for (unsigned zeros = bits; zeros-- > 0;) {
    word here = ur_bdd_word_constant(zeros);
    out = ur_bdd_word_choice(b, x->bits[leading ? bits - 1 - zeros : zeros], &here, &out);
  }
  return out;
}

static ur_bdd one_bit(ur_bdds *b, ur_op op, ur_bdd x, ur_bdd y) {
  switch (op) {
  case UR_OP_AND: return ur_bdd_and(b, x, y);
  case UR_OP_OR: return ur_bdd_or(b, x, y);
  case UR_OP_XOR: return ur_bdd_xor(b, x, y);
  default: return ur_bdd_not(b, x);
  }
}

word ur_bdd_word_op(ur_bdds *b, ur_op op, ur_scalar type, ur_scalar result, const word *x,
                    const word *y) {
  word out = zero;
  switch (op) {
  case UR_OP_ADD:
  case UR_OP_SUB: return add(b, type.bits, x, y, op == UR_OP_SUB);
  case UR_OP_MUL: return multiply(b, type, x, y);
  case UR_OP_DIV:
  case UR_OP_REM: return divide(b, op, type, x, y);
  case UR_OP_SHL:
  case UR_OP_SHR:
  case UR_OP_ROTL:
  case UR_OP_ROTR: return shift(b, op, type, x, y);
  case UR_OP_MIN: return ur_bdd_word_choice(b, ur_bdd_word_less(b, type, x, y), x, y);
  case UR_OP_MAX: return ur_bdd_word_choice(b, ur_bdd_word_less(b, type, x, y), y, x);
  case UR_OP_EQ: return (word){{equal(b, type.bits, x, y)}};
  case UR_OP_LT: return (word){{ur_bdd_word_less(b, type, x, y)}};
  case UR_OP_NEG: return negate_if(b, type.bits, 1, x);
  case UR_OP_ABS: return negate_if(b, type.bits, sign_of(type, x), x);
  case UR_OP_POPCOUNT: return count_ones(b, type.bits, x);
  case UR_OP_CLZ:
  case UR_OP_CTZ: return count_zeros(b, type.bits, x, op == UR_OP_CLZ);
  case UR_OP_AND:
  case UR_OP_OR:
  case UR_OP_XOR:
  case UR_OP_NOT:
    for (unsigned i = 0; i < type.bits; i++)
      out.bits[i] = one_bit(b, op, x->bits[i], y->bits[i]);
    return out;
  case UR_OP_CONVERT:
    for (unsigned i = 0; i < result.bits; i++)
      out.bits[i] = i < type.bits ? x->bits[i] : sign_of(type, x);
    return out;
  default: b->failed = true; return out;
  }
}
