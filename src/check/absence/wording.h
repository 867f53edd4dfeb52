// What names and operations say of an absence.
#ifndef UR_CHECK_ABSENCE_WORDING_H
#define UR_CHECK_ABSENCE_WORDING_H

#include "check/traced.h"

// maxplanets, MAX_LEVEL, levelLimit, most.
bool ur_names_maximum(const char *name);

// COLOUR_COUNT, NUM_COLOURS, kMax: an enumerator that counts the others.
bool ur_names_count(const char *name);

// Appends ": 'x % n' is always below 'n'" for a REM.
void ur_blame_remainder(ur_buf *out, const ur_expr *remainder);

// The last remainder in `function` whose divisor is `bound`, for `inputs`; or NULL. Without
// `inputs`, only a constant divisor counts. A lack of memory fails the `message` that it is for.
const ur_expr *ur_remainder_below(ur_buf *message, const ur_traced *traced,
                                  const ur_function *function, ur_i128 bound,
                                  const ur_value *inputs);

#endif
