// A key that flows over as many lines as it needs.
#ifndef UR_CHART_LEGEND_H
#define UR_CHART_LEGEND_H

#include "chart/canvas.h"

typedef enum { UR_KEY_SQUARE, UR_KEY_DASHES } ur_key_mark;

// Set `area` with no height. It grows as entries are added.
typedef struct {
  ur_box area;
  double used; // Of the last line.
} ur_legend;

// Does nothing if `text` is NULL.
void ur_legend_add(ur_canvas *canvas, ur_legend *legend, ur_key_mark mark, ur_colour colour,
                   const char *text);

#endif
