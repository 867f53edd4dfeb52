// Dates and times as people type them.
#ifndef UR_API_DATES_H
#define UR_API_DATES_H

#include "base/span.h"

// Unix times, both included.
typedef struct {
  int64_t first, last;
} ur_period;

// Whether `text` starts as a date does, and so is no number.
bool ur_is_date(ur_span text);

// Reads 2024-03-01, 2024-03-01T12:30 or "2024-03-01 12:30:59" as that whole day, minute or second.
// It is in UTC, unless a time ends in an offset such as +02:00.
ur_status ur_date_parse(ur_period *out, ur_span text, ur_diag *diag);

#endif
