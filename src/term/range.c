#include "term/range.h"

#include <math.h>

typedef struct {
  ur_op op;
  ur_scalar type, result;
  ur_range a, b;
} operation;

static ur_u128 least(ur_u128 x, ur_u128 y) { return x < y ? x : y; }
static ur_range one_key(ur_u128 key) { return (ur_range){key, key}; }

// For an operation that is monotone in each operand.
static ur_range corners(const operation *o) {
  ur_range range = {~(ur_u128)0, 0};
  for (int corner = 0; corner < (o->b.low == o->b.high ? 2 : 4); corner++) {
    ur_value a = ur_from_key(o->type, corner & 1 ? o->a.high : o->a.low);
    ur_value b = ur_from_key(o->type, corner & 2 ? o->b.high : o->b.low);
    ur_value value = ur_op_eval(o->op, o->type, o->result, a, b);
    range = ur_range_hull(range, one_key(ur_key(o->result, value)));
  }
  return range;
}

// False for a u128 too large for an i128.
static bool integer_at(ur_i128 *out, ur_scalar type, ur_u128 key) {
  *out = ur_as_integer(type, ur_from_key(type, key));
  return type.kind == UR_SIGNED || *out >= 0;
}

// The keys that the integers from `low` to `high` wrap to.
static ur_range wrapped(ur_scalar type, ur_i128 low, ur_i128 high) {
  ur_u128 mask = ur_mask(type.bits);
  ur_range range = {ur_key(type, (ur_u128)low & mask), ur_key(type, (ur_u128)high & mask)};
  return (ur_u128)high - (ur_u128)low <= mask && range.low <= range.high ? range
                                                                         : ur_full_range(type);
}

static bool exact_result(ur_i128 *out, const operation *o, ur_i128 a, ur_i128 b) {
  switch (o->op) {
  case UR_OP_ADD: return !__builtin_add_overflow(a, b, out);
  case UR_OP_SUB: return !__builtin_sub_overflow(a, b, out);
  case UR_OP_NEG: return !__builtin_sub_overflow(0, a, out);
  case UR_OP_SHL:
    if (b < 0 || b > ur_shift_mask(o->type) || b > 126)
      return false;
    b = (ur_i128)1 << b;
    break;
  case UR_OP_MUL: break;
  default: *out = a; return true;
  }
  ur_u128 size_a = a < 0 ? -(ur_u128)a : (ur_u128)a;
  ur_u128 size_b = b < 0 ? -(ur_u128)b : (ur_u128)b;
  *out = (ur_i128)((ur_u128)a * (ur_u128)b);
  return ur_bit_length(size_a) + ur_bit_length(size_b) <= 127;
}

// For an operation that is monotone in each operand until it wraps.
static ur_range wrapping_corners(const operation *o) {
  ur_i128 low = 0;
  ur_i128 high = 0;
  for (int corner = 0; corner < (o->b.low == o->b.high ? 2 : 4); corner++) {
    ur_i128 a = 0;
    ur_i128 b = 0;
    ur_i128 value = 0;
    if (!integer_at(&a, o->type, corner & 1 ? o->a.high : o->a.low) ||
        !integer_at(&b, o->type, corner & 2 ? o->b.high : o->b.low) ||
        !exact_result(&value, o, a, b))
      return ur_full_range(o->result);
    low = corner == 0 || value < low ? value : low;
    high = corner == 0 || value > high ? value : high;
  }
  return wrapped(o->result, low, high);
}

static ur_range naturals_to(ur_scalar type, ur_u128 most) {
  return (ur_range){ur_key(type, 0), ur_key(type, most)};
}

static ur_range bitwise(const operation *o) {
  bool a_natural = ur_range_is_natural(o->type, o->a);
  bool b_natural = ur_range_is_natural(o->type, o->b);
  ur_u128 a_most = a_natural ? ur_from_key(o->type, o->a.high) : ~(ur_u128)0;
  ur_u128 b_most = b_natural ? ur_from_key(o->type, o->b.high) : ~(ur_u128)0;
  if (o->op == UR_OP_AND && (a_natural || b_natural))
    return naturals_to(o->type, least(a_most, b_most));
  if (!a_natural || !b_natural)
    return ur_full_range(o->type);
  // Where one operand has bits that the other cannot, the result's are no higher.
  ur_u128 shared = ur_mask(ur_bit_length(least(a_most, b_most)));
  ur_range range = naturals_to(o->type, a_most | b_most | shared);
  if (o->op == UR_OP_OR)
    range.low = o->a.low > o->b.low ? o->a.low : o->b.low;
  return range;
}

static ur_range remainder_range(const operation *o) {
  ur_u128 zero = ur_key(o->type, 0);
  ur_u128 above = o->b.high > zero ? o->b.high - zero : 0;
  ur_u128 below = o->b.low < zero ? zero - o->b.low : 0;
  ur_u128 most = above > below ? above : below;
  most -= most > 0;
  return (ur_range){o->a.low < zero ? zero - least(zero - o->a.low, most) : zero,
                    o->a.high > zero ? zero + least(o->a.high - zero, most) : zero};
}

static ur_range absolute(const operation *o) {
  if (ur_range_is_natural(o->type, o->a))
    return o->a;
  if (o->a.low == 0) // The least integer is its own negative.
    return ur_full_range(o->type);
  return (ur_range){ur_key(o->type, 0), corners(o).high};
}

static ur_range equality(ur_range a, ur_range b) {
  if (a.high < b.low || b.high < a.low)
    return one_key(false);
  return (ur_range){a.low == a.high && b.low == b.high, true};
}

static ur_range integer_range(const operation *o) {
  ur_u128 zero = ur_key(o->type, 0);
  switch (o->op) {
  case UR_OP_CONVERT:
    if (o->result.kind == UR_BOOL)
      return (ur_range){!ur_range_has(o->a, zero), true};
    return o->result.kind == UR_FLOAT ? corners(o) : wrapping_corners(o);
  case UR_OP_BITCAST:
    if (o->result.kind != UR_FLOAT)
      return wrapping_corners(o);
    return o->a.low >= zero && ur_from_key(o->type, o->a.high) < ur_sign_bit(o->type)
               ? corners(o)
               : ur_full_range(o->result);
  case UR_OP_ADD:
  case UR_OP_SUB:
  case UR_OP_MUL:
  case UR_OP_SHL:
  case UR_OP_NEG: return wrapping_corners(o);
  case UR_OP_DIV:
    if (o->b.low > zero)
      return corners(o);
    return o->a.low >= zero && o->b.low == zero ? (ur_range){zero, o->a.high}
                                                : ur_full_range(o->type);
  case UR_OP_REM: return remainder_range(o);
  case UR_OP_AND:
  case UR_OP_OR:
  case UR_OP_XOR: return bitwise(o);
  case UR_OP_SHR:
    if (o->b.low >= zero && o->b.high - zero <= ur_shift_mask(o->type))
      return corners(o);
    return ur_range_hull(o->a, one_key(zero));
  case UR_OP_MIN:
  case UR_OP_MAX:
  case UR_OP_NOT:
  case UR_OP_LT:
  case UR_OP_LE:
  case UR_OP_GT:
  case UR_OP_GE: return corners(o);
  case UR_OP_EQ: return equality(o->a, o->b);
  case UR_OP_ABS: return absolute(o);
  case UR_OP_POPCOUNT:
  case UR_OP_CLZ:
  case UR_OP_CTZ: return naturals_to(o->type, least(o->type.bits, ur_mask(o->type.bits)));
  default: return ur_full_range(o->result);
  }
}

static double real_at(ur_scalar type, ur_u128 key) {
  return ur_as_double(type, ur_from_key(type, key));
}

static bool is_finite(ur_scalar type, ur_range range) {
  return isfinite(real_at(type, range.low)) && isfinite(real_at(type, range.high));
}

static bool truncates_within(const operation *o) {
  bool is_signed = o->result.kind == UR_SIGNED;
  double bound = ldexp(1, o->result.bits - is_signed);
  return real_at(o->type, o->a.low) > (is_signed ? -bound : -1) &&
         real_at(o->type, o->a.high) < bound;
}

static ur_range float_range(const operation *o) {
  ur_range full = ur_full_range(o->result);
  if (!is_finite(o->type, o->a) || !is_finite(o->type, o->b))
    return full;
  ur_u128 zero = ur_key(o->type, 0);
  switch (o->op) {
  case UR_OP_DIV: return o->b.low > zero || real_at(o->type, o->b.high) < 0 ? corners(o) : full;
  case UR_OP_REM:
    return o->a.low >= zero && o->b.low > zero ? (ur_range){zero, least(o->a.high, o->b.high - 1)}
                                               : full;
  case UR_OP_SQRT: return o->a.low >= zero ? corners(o) : full;
  case UR_OP_ABS: return (ur_range){zero, corners(o).high};
  case UR_OP_CONVERT:
    if (o->result.kind == UR_BOOL)
      return full;
    return o->result.kind == UR_FLOAT || truncates_within(o) ? corners(o) : full;
  case UR_OP_ADD:
  case UR_OP_SUB:
  case UR_OP_MUL:
  case UR_OP_MIN:
  case UR_OP_MAX:
  case UR_OP_LDEXP:
  case UR_OP_NEG:
  case UR_OP_FLOOR:
  case UR_OP_CEIL:
  case UR_OP_TRUNC:
  case UR_OP_ROUND:
  case UR_OP_ROUND_EVEN:
  case UR_OP_SATURATE:
  case UR_OP_LT:
  case UR_OP_LE:
  case UR_OP_GT:
  case UR_OP_GE: return corners(o);
  case UR_OP_ROUND_UP: return o->a.low >= zero ? corners(o) : full;
  case UR_OP_EQ:
    return (ur_range){false, real_at(o->type, o->a.high) >= real_at(o->type, o->b.low) &&
                                 real_at(o->type, o->b.high) >= real_at(o->type, o->a.low)};
  default: return full;
  }
}

ur_range ur_op_range(ur_op op, ur_scalar type, ur_scalar result, ur_range a, ur_range b) {
  operation o = {op, type, result, a, ur_op_operands(op) == 2 ? b : one_key(ur_key(type, 0))};
  if (o.a.low == o.a.high && o.b.low == o.b.high)
    return corners(&o);
  return type.kind == UR_FLOAT ? float_range(&o) : integer_range(&o);
}

bool ur_range_fits(ur_scalar from, ur_range range, ur_scalar to) {
  ur_u128 zero = ur_key(from, 0);
  ur_u128 below = range.low < zero ? zero - range.low : 0;
  ur_u128 above = range.high > zero ? range.high - zero : 0;
  return below <= ur_key(to, 0) && above <= ur_mask(to.bits) - ur_key(to, 0);
}
