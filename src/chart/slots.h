// Puts a chart's bars in a row of equally wide slots, several to a slot if they are too many.
#ifndef UR_CHART_SLOTS_H
#define UR_CHART_SLOTS_H

#include "chart/bars.h"

typedef struct {
  const ur_bar_chart *chart;
  size_t count;
  bool is_numeric;    // Slots cover ranges of `values`. Otherwise they cover ranges of indices.
  bool is_whole;      // Numeric, and every value is an integer.
  bool is_binned;     // A slot may hold more than one bar.
  bool is_last_short; // The last bin has room for bars past the last.
  double start;       // Of the first slot's range.
  double width;       // Of each slot's range.
} ur_slots;

// No more than `most` slots, which is at least 4.
ur_slots ur_slots_plan(const ur_bar_chart *chart, size_t most);

size_t ur_slot_of_bar(const ur_slots *slots, size_t bar);

// Where a number in the units of a mean lies, in slots from the left edge. NaN if nowhere.
double ur_slots_place(const ur_slots *slots, double value);

#endif
