// Inverts a function by cutting its operand's range into stretches over which it is monotone.
#include <math.h>

#include "solve/preimage/rules.h"

// The system's pow, exp and log are not promised to be monotone. Any that errs by less than half
// this many units in the last place cannot come back across the margin.
enum { LIBM_MARGIN = 64 };

enum { MAX_CUTS = 12 };

typedef enum { MONOTONE, NEARLY_MONOTONE, SOME_NAN, UNKNOWN } shape;

typedef struct {
  ur_u128 (*at)(const void *function, ur_u128 key);
  const void *function;
  bool falls;
} search;

// The last key before the function passes `level`, given that range.low is and range.high is not.
static ur_u128 last_before(const search *s, ur_range range, ur_u128 level) {
  while (range.high - range.low > 1) {
    ur_u128 middle = range.low + (range.high - range.low) / 2;
    ur_u128 result = s->at(s->function, middle);
    if (s->falls ? result >= level : result <= level)
      range.low = middle;
    else
      range.high = middle;
  }
  return range.low;
}

void ur_bisect(ur_set *out, ur_u128 (*at)(const void *function, ur_u128 key), const void *function,
               ur_range range, const ur_set *results) {
  ur_u128 start = at(function, range.low);
  ur_u128 end = at(function, range.high);
  search s = {at, function, end < start};
  ur_set reached = ur_set_clip(results, s.falls ? (ur_range){end, start} : (ur_range){start, end});
  out->widened |= reached.widened;
  for (uint32_t i = 0; i < reached.count; i++) {
    ur_u128 first = s.falls ? reached.pieces[i].high : reached.pieces[i].low;
    ur_u128 last = s.falls ? reached.pieces[i].low : reached.pieces[i].high;
    ur_range keys = range;
    if (first != start)
      keys.low = last_before(&s, range, s.falls ? first + 1 : first - 1) + 1;
    if (last != end)
      keys.high = last_before(&s, range, last);
    if (keys.low <= keys.high)
      ur_set_add(out, keys);
  }
}

static ur_u128 unary_at(const void *f, ur_u128 key) { return ur_unary_at(f, key); }

static ur_u128 key_of(ur_scalar type, double real) {
  return ur_key(type, ur_from_double(type, real));
}

static double real_at(ur_scalar type, ur_u128 key) {
  return ur_as_double(type, ur_from_key(type, key));
}

// The least float that is too large for an integer type.
static double integer_bound(ur_scalar type) {
  return ldexp(1, type.bits - (type.kind == UR_SIGNED));
}

static bool truncates(const ur_unary *f) {
  return f->op == UR_OP_CONVERT && (f->result.kind == UR_SIGNED || f->result.kind == UR_UNSIGNED);
}

// The keys at which a stretch begins, in no order.
static uint32_t find_cuts(ur_u128 *cuts, const ur_unary *f) {
  uint32_t count = 0;
  ur_u128 zero = ur_key(f->type, 0);
  cuts[count++] = zero;
  cuts[count++] = zero + 1;
  if (f->type.kind != UR_FLOAT) {
    cuts[count++] = f->op == UR_OP_BITCAST ? ur_sign_bit(f->type) : 1;
    return count;
  }
  const double alone[] = {-INFINITY, INFINITY, -0.0, ur_as_double(f->type, f->constant)};
  for (size_t i = 0; i < UR_COUNT_OF(alone) - !ur_op_compares(f->op); i++) {
    cuts[count++] = key_of(f->type, alone[i]);
    cuts[count++] = key_of(f->type, alone[i]) + 1;
  }
  if (truncates(f)) {
    cuts[count++] = key_of(f->type, -1) + 1;
    cuts[count++] = key_of(f->type, integer_bound(f->result));
  }
  return count;
}

static shape integer_shape(const ur_unary *f) {
  switch (f->op) {
  case UR_OP_CONVERT:
  case UR_OP_BITCAST: return f->result.kind == UR_FLOAT ? MONOTONE : UNKNOWN;
  case UR_OP_SHR: return f->constant_first ? UNKNOWN : MONOTONE;
  case UR_OP_DIV: // The least integer over -1 wraps.
    return f->constant_first && f->constant == ur_key_bias(f->type) ? UNKNOWN : MONOTONE;
  case UR_OP_MIN:
  case UR_OP_MAX:
  case UR_OP_ABS:
  case UR_OP_CLZ: return MONOTONE;
  default: return ur_op_compares(f->op) ? MONOTONE : UNKNOWN;
  }
}

static shape float_shape(const ur_unary *f, ur_range stretch) {
  double x = real_at(f->type, stretch.low);
  double constant = ur_as_double(f->type, f->constant);
  if (f->op == UR_OP_NEG || f->op == UR_OP_ABS || f->op == UR_OP_BITCAST)
    return MONOTONE;
  if (truncates(f) && f->result.kind == UR_UNSIGNED)
    return isnan(x) || (x > -1 && x < integer_bound(f->result)) ? MONOTONE : UNKNOWN;
  if (f->result.kind != UR_FLOAT)
    return MONOTONE;
  bool may_be_nan = isnan(x) || isnan(constant);
  switch (f->op) {
  case UR_OP_REM:
  case UR_OP_SIN:
  case UR_OP_COS: return UNKNOWN;
  case UR_OP_LDEXP: return may_be_nan ? UNKNOWN : MONOTONE;
  case UR_OP_POW:
    return !may_be_nan && (f->constant_first ? constant : x) > 0 ? NEARLY_MONOTONE : UNKNOWN;
  case UR_OP_EXP: return may_be_nan ? SOME_NAN : NEARLY_MONOTONE;
  case UR_OP_LOG: return x > 0 ? NEARLY_MONOTONE : SOME_NAN;
  default: return may_be_nan ? SOME_NAN : MONOTONE;
  }
}

// Which NaN an operation gives is up to the machine.
static void add_nan_stretch(ur_set *out, const ur_unary *f, ur_range stretch,
                            const ur_set *results) {
  ur_range below = {0, key_of(f->result, -INFINITY) - 1};
  ur_range above = {key_of(f->result, INFINITY) + 1, ur_mask(f->result.bits)};
  if (!ur_set_meets(results, below) && !ur_set_meets(results, above))
    return;
  ur_set_add(out, stretch);
  out->widened |= !ur_set_covers(results, below) || !ur_set_covers(results, above);
}

static ur_set with_margin(const ur_set *results) {
  ur_set wider = {.widened = true};
  for (uint32_t i = 0; i < results->count; i++) {
    ur_range piece = results->pieces[i];
    ur_set_add(&wider, (ur_range){piece.low > LIBM_MARGIN ? piece.low - LIBM_MARGIN : 0,
                                  piece.high + LIBM_MARGIN});
  }
  return wider;
}

static void add_stretch(ur_set *out, const ur_unary *f, ur_range stretch, const ur_set *results) {
  shape kind = f->type.kind == UR_FLOAT ? float_shape(f, stretch) : integer_shape(f);
  if (kind == MONOTONE || stretch.low == stretch.high) {
    ur_bisect(out, unary_at, f, stretch, results);
  } else if (kind == NEARLY_MONOTONE) {
    ur_set wider = with_margin(results);
    ur_bisect(out, unary_at, f, stretch, &wider);
  } else if (kind == SOME_NAN) {
    add_nan_stretch(out, f, stretch, results);
  } else {
    ur_set_add(out, stretch);
    out->widened = true;
  }
}

bool ur_invert_monotone(ur_set *out, const ur_unary *f, const ur_set *results) {
  if (f->type.kind != UR_FLOAT && integer_shape(f) == UNKNOWN)
    return false;
  ur_u128 cuts[MAX_CUTS];
  uint32_t count = find_cuts(cuts, f);
  *out = (ur_set){0};
  for (ur_range stretch = f->range;; stretch = (ur_range){stretch.high + 1, f->range.high}) {
    for (uint32_t i = 0; i < count; i++)
      if (cuts[i] > stretch.low && cuts[i] <= stretch.high)
        stretch.high = cuts[i] - 1;
    add_stretch(out, f, stretch, results);
    if (stretch.high == f->range.high)
      return true;
  }
}
