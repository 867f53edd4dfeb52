// Interval arithmetic on keys.
#ifndef UR_TERM_RANGE_H
#define UR_TERM_RANGE_H

#include "base/op.h"

static inline ur_range ur_range_hull(ur_range x, ur_range y) {
  return (ur_range){x.low < y.low ? x.low : y.low, x.high > y.high ? x.high : y.high};
}

// Whether an integer type has only values from 0 up in `range`.
static inline bool ur_range_is_natural(ur_scalar type, ur_range range) {
  return range.low >= ur_key(type, 0);
}

// Holds every result of ur_op_eval on operands from `a` and `b`.
ur_range ur_op_range(ur_op op, ur_scalar type, ur_scalar result, ur_range a, ur_range b);

// Whether converting between two integer types keeps every value in `range`.
bool ur_range_fits(ur_scalar from, ur_range range, ur_scalar to);

#endif
