// Decimals exactly as they were written, and the floats that they stand for.
#ifndef UR_BASE_DECIMAL_H
#define UR_BASE_DECIMAL_H

#include "base/span.h"
#include "base/value.h"

enum { UR_MAX_DIGITS = 1100 }; // Any double, written out in full, has fewer.

// The number digits * 10^exponent. Trailing zeros are kept: they tell how precise it is.
typedef struct {
  bool negative;
  int exponent;
  int count;                  // 0 for zero.
  char digits[UR_MAX_DIGITS]; // ASCII, with no leading zero and no NUL.
} ur_decimal;

// Whether all of `text` is a decimal such as -1_000.50e3 or 0.5f, with `point` before its fraction.
bool ur_decimal_scan(ur_decimal *out, ur_span text, char point);

// `type` is a float type, here and below. A decimal too large for it gives an infinity.
ur_value ur_decimal_nearest(const ur_decimal *decimal, ur_scalar type);

// The keys of the values that round or truncate to `decimal` at its last digit, and of the value
// that it reads back as. False when it is too large for the type.
bool ur_decimal_keys(ur_range *out, const ur_decimal *decimal, ur_scalar type);

// The decimal of fewest digits that reads back as `value`, which is finite.
void ur_decimal_shortest(ur_decimal *out, ur_scalar type, ur_value value);

#endif
