#include "chart/ticks.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define SLACK 1e-9 // Rounding may leave a number this share off the round one that it means.

double ur_round_step(double least) {
  double power = pow(10, floor(log10(least)));
  double lead = least / power * (1 - SLACK);
  if (lead <= 2)
    return lead <= 1 ? power : 2 * power;
  return lead <= 5 ? 5 * power : 10 * power;
}

ur_ticks ur_ticks_within(double low, double high, double step) {
  double first = ceil(low / step - SLACK), last = floor(high / step + SLACK);
  return (ur_ticks){first * step, step, last < first ? 0 : (size_t)(last - first) + 1};
}

static int exponent_of(double value) { return (int)floor(log10(fabs(value)) + SLACK); }

static void group_thousands(char *text) {
  char *digits = text + (*text == '-');
  size_t count = strspn(digits, "0123456789");
  if (count <= 4)
    return;
  while (count > 3) {
    count -= 3;
    memmove(digits + count + 1, digits + count, strlen(digits + count) + 1);
    digits[count] = ',';
  }
}

ur_tick_label ur_tick_spell(double value, double step, const char *unit) {
  ur_tick_label label;
  int place = exponent_of(step);
  if (fabs(value) < step / 2)
    (void)snprintf(label.text, sizeof label.text, "0%s", unit);
  else if (place < -5 || place > 9 || fabs(value) >= 1e16)
    (void)snprintf(label.text, sizeof label.text, "%.*g%s",
                   (int)fmin(exponent_of(value) - place + 1, 17), value, unit);
  else
    (void)snprintf(label.text, sizeof label.text, "%.*f%.4s", place < 0 ? -place : 0, value, unit);
  group_thousands(label.text);
  return label;
}
