#include "api/dates.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

typedef struct {
  ur_span rest;
  bool failed; // Sticks.
} scanner;

static bool accept(scanner *in, const char *marks) {
  char c = ur_span_at(in->rest, 0);
  if (!c || !strchr(marks, c))
    return false;
  in->rest = ur_span_from(in->rest, 1);
  return true;
}

// One of `marks`, if there are any, and then a number of just so many digits.
static int64_t field(scanner *in, const char *marks, uint32_t digits, int64_t most) {
  in->failed |= (*marks && !accept(in, marks)) || ur_span_skip_digits(in->rest, 0) < digits;
  if (in->failed)
    return 0;
  int64_t value = 0;
  for (uint32_t i = 0; i < digits; i++)
    value = value * 10 + (ur_span_at(in->rest, i) - '0');
  in->rest = ur_span_from(in->rest, digits);
  in->failed = value > most;
  return value;
}

// From a fixed day long ago. Years are taken to start in March, so that a leap day comes last, and
// 400 years late, so that none is negative. `month` may be 13.
static int64_t days_to_month(int64_t year, int64_t month) {
  year += 400 - (month <= 2);
  int64_t since_march = (month + 9) % 12;
  return year * 365 + year / 4 - year / 100 + year / 400 + (153 * since_march + 2) / 5;
}

// day = YYYY "-" MM "-" DD
static int64_t scan_day(scanner *in) {
  int64_t year = field(in, "", 4, 9999);
  int64_t month = field(in, "-", 2, 12);
  int64_t start = days_to_month(year, month);
  int64_t day = field(in, "-", 2, days_to_month(year, month + 1) - start);
  in->failed |= month == 0 || day == 0;
  return (start + day - 1 - days_to_month(1970, 1)) * DAY;
}

// zone = ["Z" | ("+" | "-") HH [[":"] MM]]
static int64_t scan_zone(scanner *in) {
  if (accept(in, "Zz") || in->rest.length == 0)
    return 0;
  int64_t sign = ur_span_at(in->rest, 0) == '-' ? -1 : 1;
  int64_t offset = field(in, "+-", 2, 23) * HOUR;
  if (accept(in, ":") || in->rest.length)
    offset += field(in, "", 2, 59) * MINUTE;
  return sign * offset;
}

bool ur_is_date(ur_span text) {
  uint32_t digits = ur_span_skip_digits(text, 0);
  return digits && (ur_span_at(text, digits) == '-' || ur_span_at(text, digits) == '/');
}

// date = day [("T" | " ") HH ":" MM [":" SS] zone]
ur_status ur_date_parse(ur_period *out, ur_span text, ur_diag *diag) {
  scanner in = {.rest = text};
  int64_t first = scan_day(&in), length = DAY;
  if (in.rest.length) {
    first += field(&in, "Tt ", 2, 23) * HOUR;
    first += field(&in, ":", 2, 59) * MINUTE;
    length = accept(&in, ":") ? 1 : MINUTE;
    first += length == 1 ? field(&in, "", 2, 59) : 0;
    first -= scan_zone(&in);
  }
  *out = (ur_period){first, first + length - 1};
  if (!in.failed && in.rest.length == 0)
    return UR_OK;
  ur_diag_set(diag, text, "'%.*s' is not a date", UR_QUOTED(text));
  ur_diag_hint(diag, "write a day of the calendar like 2024-12-31, 2024-12-31T23:59 or "
                     "2024-12-31T23:59:59+02:00");
  return UR_ERR_INPUT;
}
