// When an operation gives an integer other than its true result.
#ifndef UR_CHECK_OVERFLOW_H
#define UR_CHECK_OVERFLOW_H

#include "eval/watcher.h"
#include "term/watch.h"

// Whether it converts a float to an integer, as C does.
bool ur_is_truncation(const ur_expr *operation);

// Whether an operation of this sort ever can. `user` has it as an operand, and may be NULL.
bool ur_can_overflow(const ur_expr *operation, const ur_expr *user);

// Holds where the operation overflows. A shift by a bad count does not.
ur_term ur_overflow_term(ur_graph *graph, const ur_event *operation);

// The same on values, with unbounded integers.
bool ur_overflows(const ur_sight *operation);

// Says what an overflow should have given and what it gave; `bits` gets both in binary, if both are
// integers.
void ur_overflow_describe(ur_buf *message, ur_buf *bits, const ur_sight *operation);

#endif
