// A key that flows over as many lines as it needs.
#ifndef UR_CHART_LEGEND_H
#define UR_CHART_LEGEND_H

#include "chart/canvas.h"

// A coloured square, a dashed line, or both side by side: each is drawn if its text is not NULL.
typedef struct {
  const char *square_text, *line_text;
  ur_colour square_colour, line_colour;
} ur_legend_entry;

// Set `area` with no height. It grows as entries are added.
typedef struct {
  ur_box area;
  double used; // Of the last line.
} ur_legend;

void ur_legend_add(ur_canvas *canvas, ur_legend *legend, ur_legend_entry entry);

#endif
