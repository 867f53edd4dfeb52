// Round numbers for an axis.
#ifndef UR_CHART_TICKS_H
#define UR_CHART_TICKS_H

#include <stddef.h>

typedef struct {
  double first, step;
  size_t count;
} ur_ticks;

typedef struct {
  char text[40];
} ur_tick_label;

// The smallest of 1, 2 or 5 times a power of ten that is at least `least`, which is positive.
double ur_round_step(double least);

// The multiples of `step` from `low` to `high`.
ur_ticks ur_ticks_within(double low, double high, double step);

static inline double ur_tick_at(ur_ticks ticks, size_t index) {
  return ticks.first + ticks.step * (double)index;
}

// With the digits that tell multiples of `step` apart: "0.25", "12,500", "1.5e-09".
ur_tick_label ur_tick_spell(double value, double step, const char *unit);

#endif
