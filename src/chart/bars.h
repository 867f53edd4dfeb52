// A labelled bar chart of one or several series.
#ifndef UR_CHART_BARS_H
#define UR_CHART_BARS_H

#include "chart/picture.h"

enum { UR_MAX_SERIES = 8 };

typedef struct {
  const char *name;         // For the legend; may be NULL.
  const double *heights;    // One for each label: finite, and not negative.
  const double *low, *high; // An interval around each height, or both NULL.
  const char *mean_label;   // Such as "mean 10.5"; NULL for no mean line.
  double mean;              // In the units of `values`; without those, an index into the labels.
} ur_bar_series;

// All text is UTF-8, and any but a label may be NULL. What does not fit is cut short with "…".
typedef struct {
  const char *title, *subtitle, *x_title, *y_title;
  size_t count;
  const char *const *labels;
  // The number that each label stands for, ascending; NULL for names, which are spaced evenly.
  // Numbers lie on a true axis, with gaps where one is missing, unless they are few and uneven.
  const double *values;
  const ur_bar_series *series;
  size_t series_count; // From 1 to UR_MAX_SERIES.
  bool as_percent;     // Heights are shares of 1, to be shown as percentages.
} ur_bar_chart;

// Appends the picture's bytes. Bars too many to see are summed into bins, which the picture
// says; bins have no intervals.
ur_status ur_bar_chart_render(ur_buf *out, const ur_bar_chart *chart, ur_picture_format format,
                              ur_diag *diag);

// The same chart on a zeroed canvas, which the caller frees. The chart must be as described above.
void ur_bar_chart_draw(ur_canvas *canvas, const ur_bar_chart *chart);

#endif
