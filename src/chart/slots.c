#include "chart/slots.h"

#include <math.h>

#include "chart/ticks.h"

enum {
  FEW_BARS = 32, // So many can each have a label, however far apart their values are.
  MOST_BINS = 120,
};

// Whether doubles are fine enough to place the values on an axis.
static bool fits_an_axis(const double *values, size_t count) {
  if (!values || count < 2)
    return false;
  for (size_t i = 1; i < count; i++)
    if (!(values[i] >= values[i - 1]))
      return false;
  double span = values[count - 1] - values[0];
  return span > 1e-200 && span < 1e200 && span > fabs(values[0]) * 1e-12;
}

static bool are_whole(const double *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (values[i] != floor(values[i]))
      return false;
  return true;
}

// The greatest step of which every gap is a multiple, or 0. Fractions only try their least gap.
static double common_step(const double *values, size_t count, bool is_whole) {
  double step = INFINITY;
  for (size_t i = 1; i < count; i++)
    step = fmin(step, values[i] - values[i - 1]);
  for (size_t i = 1; i < count && step > 0; i++) {
    double gap = values[i] - values[i - 1];
    if (!is_whole && fabs(remainder(gap, step)) > step * 1e-4)
      return 0;
    while (is_whole && gap > 0) {
      double rest = fmod(step, gap);
      step = gap;
      gap = rest;
    }
  }
  return step;
}

static ur_slots by_index(const ur_bar_chart *chart, size_t most) {
  size_t each = 1;
  if (chart->count > most)
    each = (size_t)ur_round_step((double)chart->count / fmin((double)most, MOST_BINS));
  return (ur_slots){chart,
                    (chart->count + each - 1) / each,
                    .is_binned = each > 1,
                    .is_last_short = chart->count % each != 0,
                    .start = -0.5,
                    .width = (double)each};
}

// A bin spans a whole number of steps: otherwise some would hold one value more, and stand out.
static void bin(ur_slots *slots, double step, size_t most) {
  double first = slots->chart->values[0], last = slots->chart->values[slots->chart->count - 1];
  double least = (last - first) / (fmin((double)most, MOST_BINS) - 2);
  slots->width = step > 0 ? step * ur_round_step(fmax(least / step, 2)) : ur_round_step(least);
  slots->start = step > 0 ? first - step / 2 : floor(first / slots->width) * slots->width;
  slots->count = (size_t)((last - slots->start) / slots->width) + 1;
  slots->is_binned = true;
  slots->is_last_short =
      step > 0 && last + step - slots->start < slots->width * (double)slots->count;
}

ur_slots ur_slots_plan(const ur_bar_chart *chart, size_t most) {
  const double *values = chart->values;
  if (!fits_an_axis(values, chart->count))
    return by_index(chart, most);
  ur_slots slots = {chart, .is_numeric = true, .is_whole = are_whole(values, chart->count)};
  double span = values[chart->count - 1] - values[0];
  double roomy = fmin(3.0 * (double)chart->count + 12, (double)most); // More would be mostly gaps.
  double step = common_step(values, chart->count, slots.is_whole);
  if (slots.is_whole && span < roomy) // Every integer that is skipped then shows as a gap.
    step = fmin(step, 1);
  double needed = step > 0 ? round(span / step) + 1 : INFINITY;
  if (chart->count <= FEW_BARS && needed > roomy)
    return by_index(chart, most);
  if (needed > (double)most) {
    bin(&slots, step, most);
    return slots;
  }
  slots.count = (size_t)needed;
  slots.width = span / (needed - 1);
  slots.start = values[0] - slots.width / 2;
  return slots;
}

size_t ur_slot_of_bar(const ur_slots *slots, size_t bar) {
  double value = slots->is_numeric ? slots->chart->values[bar] : (double)bar;
  return (size_t)fmin(fmax((value - slots->start) / slots->width, 0), (double)slots->count - 1);
}

// Between the indices of the two values around it.
static double index_of(const double *values, size_t count, double value) {
  for (size_t i = 0; i < count; i++) {
    if (values[i] == value)
      return (double)i;
    if (i > 0 && values[i - 1] < value && value < values[i])
      return (double)i - (values[i] - value) / (values[i] - values[i - 1]);
  }
  return NAN;
}

double ur_slots_place(const ur_slots *slots, double value) {
  if (!slots->is_numeric && slots->chart->values)
    value = index_of(slots->chart->values, slots->chart->count, value);
  double place = (value - slots->start) / slots->width;
  return place >= 0 && place <= (double)slots->count ? place : NAN;
}
