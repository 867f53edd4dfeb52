#include "base/op.h"

#include <math.h>

#define AS_ROW(name, symbol, operands) [UR_OP_##name] = {symbol, operands},
static const struct {
  char symbol[12];
  unsigned operands;
} ops[] = {UR_OPS(AS_ROW)};

const char *ur_op_symbol(ur_op op) { return ops[op].symbol; }
unsigned ur_op_operands(ur_op op) { return ops[op].operands; }

static bool is_negative(ur_scalar type, ur_value a) {
  return type.kind == UR_SIGNED && (a & ur_sign_bit(type));
}

static ur_u128 magnitude(ur_scalar type, ur_value a) {
  return is_negative(type, a) ? -a & ur_mask(type.bits) : a;
}

static ur_value divide(ur_op op, ur_scalar type, ur_value a, ur_value b) {
  if (b == 0)
    return 0;
  ur_u128 n = magnitude(type, a);
  ur_u128 d = magnitude(type, b);
  ur_u128 quotient = (n | d) >> 64 ? n / d : (uint64_t)n / (uint64_t)d;
  if (op == UR_OP_DIV)
    return is_negative(type, a) != is_negative(type, b) ? -quotient : quotient;
  return is_negative(type, a) ? quotient * d - n : n - quotient * d;
}

static ur_value rotate_left(ur_scalar type, ur_value a, ur_value count) {
  unsigned by = (unsigned)count & (type.bits - 1U);
  return by ? a << by | a >> (type.bits - by) : a;
}

// The caller cuts the result to the type's width.
static ur_value integer_op(ur_op op, ur_scalar type, ur_value a, ur_value b) {
  unsigned count = (unsigned)b & ur_shift_mask(type);
  switch (op) {
  case UR_OP_ADD: return a + b;
  case UR_OP_SUB: return a - b;
  case UR_OP_MUL: return a * b;
  case UR_OP_DIV:
  case UR_OP_REM: return divide(op, type, a, b);
  case UR_OP_AND: return a & b;
  case UR_OP_OR: return a | b;
  case UR_OP_XOR: return a ^ b;
  case UR_OP_SHL: return a << count;
  case UR_OP_SHR:
    return is_negative(type, a) ? ~(~(ur_u128)ur_as_integer(type, a) >> count) : a >> count;
  case UR_OP_ROTL: return rotate_left(type, a, b);
  case UR_OP_ROTR: return rotate_left(type, a, -b);
  case UR_OP_MIN: return ur_key(type, a) < ur_key(type, b) ? a : b;
  case UR_OP_MAX: return ur_key(type, a) > ur_key(type, b) ? a : b;
  case UR_OP_EQ: return a == b;
  case UR_OP_NE: return a != b;
  case UR_OP_LT: return ur_key(type, a) < ur_key(type, b);
  case UR_OP_LE: return ur_key(type, a) <= ur_key(type, b);
  case UR_OP_GT: return ur_key(type, a) > ur_key(type, b);
  case UR_OP_GE: return ur_key(type, a) >= ur_key(type, b);
  case UR_OP_NEG: return -a;
  case UR_OP_NOT: return ~a;
  case UR_OP_ABS: return magnitude(type, a);
  case UR_OP_POPCOUNT: return ur_popcount(a);
  case UR_OP_CLZ: return type.bits - ur_bit_length(a);
  case UR_OP_CTZ: return a ? ur_trailing_zeros(a) : type.bits;
  default: return a; // The rest take floats; rounding an integer leaves it as it is.
  }
}

static double scale(double x, double exponent) {
  return ldexp(x, (int)fmax(-100000, fmin(exponent, 100000)));
}

// Working in double and rounding once more gives the correctly rounded float for + - * / and sqrt,
// since 53 >= 2 * 24 + 2 (Figueroa, "When is double rounding innocuous?", 1995).
static double real_op(ur_op op, bool single, double x, double y) {
  switch (op) {
  case UR_OP_ADD: return x + y;
  case UR_OP_SUB: return x - y;
  case UR_OP_MUL: return x * y;
  case UR_OP_DIV: return x / y;
  case UR_OP_REM: return fmod(x, y);
  case UR_OP_POW: return single ? powf((float)x, (float)y) : pow(x, y);
  case UR_OP_LDEXP: return scale(x, y);
  case UR_OP_FLOOR: return floor(x);
  case UR_OP_CEIL: return ceil(x);
  case UR_OP_TRUNC: return trunc(x);
  case UR_OP_ROUND: return round(x);
  case UR_OP_ROUND_EVEN: return nearbyint(x);
  case UR_OP_ROUND_UP: return x - floor(x) >= 0.5 ? floor(x) + 1 : floor(x);
  case UR_OP_SQRT: return sqrt(x);
  case UR_OP_EXP: return single ? expf((float)x) : exp(x);
  case UR_OP_LOG: return single ? logf((float)x) : log(x);
  case UR_OP_SIN: return single ? sinf((float)x) : sin(x);
  case UR_OP_COS: return single ? cosf((float)x) : cos(x);
  default: return x;
  }
}

static ur_value float_op(ur_op op, ur_scalar type, ur_value a, ur_value b) {
  double x = ur_as_double(type, a);
  double y = ur_as_double(type, b);
  switch (op) {
  case UR_OP_EQ: return x == y;
  case UR_OP_NE: return x != y;
  case UR_OP_LT: return x < y;
  case UR_OP_LE: return x <= y;
  case UR_OP_GT: return x > y;
  case UR_OP_GE: return x >= y;
  case UR_OP_NEG: return a ^ ur_sign_bit(type);
  case UR_OP_ABS: return a & ~ur_sign_bit(type);
  case UR_OP_MIN:
  case UR_OP_MAX:
    if (isnan(x) || isnan(y))
      return isnan(x) ? a : b;
    return integer_op(op, type, a, b);
  default: return ur_from_double(type, real_op(op, type.bits == 32, x, y));
  }
}

// As cvttsd2si: what does not fit gives the least integer.
static ur_value truncate_signed(double x, unsigned bits) {
  double bound = (double)((ur_u128)1 << (bits - 1));
  double whole = trunc(x);
  return whole >= -bound && whole < bound ? (ur_value)(ur_i128)whole : ~ur_mask(bits - 1);
}

// Compilers for x86-64 reach unsigned types through the signed 64-bit conversion.
static ur_value float_to_integer(double x, ur_scalar to) {
  if (to.kind == UR_SIGNED)
    return truncate_signed(x, to.bits);
  if (to.bits < 64)
    return truncate_signed(x, 64);
  double half = (double)ur_sign_bit(to);
  return x >= half ? truncate_signed(x - half, to.bits) ^ ur_sign_bit(to)
                   : truncate_signed(x, to.bits);
}

static ur_value saturate(double x, ur_scalar to) {
  if (isnan(x))
    return 0;
  bool is_signed = to.kind == UR_SIGNED;
  double bound = ldexp(1, to.bits - is_signed);
  if (x >= bound)
    return ur_from_key(to, ur_mask(to.bits));
  return x <= (is_signed ? -bound : 0) ? ur_from_key(to, 0) : float_to_integer(x, to);
}

static ur_value integer_to_float(ur_scalar from, ur_scalar to, ur_value a) {
  ur_u128 size = magnitude(from, a);
  double real = to.bits == 32 ? (float)size : (double)size;
  return ur_from_double(to, is_negative(from, a) ? -real : real);
}

static ur_value convert(ur_scalar from, ur_scalar to, ur_value a) {
  if (from.kind != UR_FLOAT) {
    if (to.kind == UR_FLOAT)
      return integer_to_float(from, to, a);
    return to.kind == UR_BOOL ? a != 0 : (ur_value)ur_as_integer(from, a);
  }
  double x = ur_as_double(from, a);
  if (to.kind == UR_FLOAT)
    return to.bits == from.bits ? a : ur_from_double(to, x);
  return to.kind == UR_BOOL ? x != 0 : float_to_integer(x, to);
}

ur_value ur_op_eval(ur_op op, ur_scalar type, ur_scalar result, ur_value a, ur_value b) {
  ur_value value = a;
  if (op < UR_OP_CONVERT)
    value = type.kind == UR_FLOAT ? float_op(op, type, a, b) : integer_op(op, type, a, b);
  else if (op == UR_OP_CONVERT)
    value = convert(type, result, a);
  else if (op == UR_OP_SATURATE)
    value = saturate(ur_as_double(type, a), result);
  return value & ur_mask(result.bits);
}
