// A canvas as pixels.
#ifndef UR_CHART_RASTER_H
#define UR_CHART_RASTER_H

#include "base/diag.h"
#include "chart/canvas.h"

enum { UR_MOST_PIXELS = 1 << 26, UR_LONGEST_SIDE = 1 << 16 };

typedef struct {
  unsigned width, height;
  unsigned scale; // Pixels to a unit of the canvas: 2, to look sharp, unless the canvas is large.
  uint8_t *rgb;   // Row by row from the top.
} ur_raster;

// Refuses a canvas that is empty or past the limits above.
ur_status ur_raster_check_size(unsigned width, unsigned height, ur_diag *diag);

// The caller frees `rgb`, whatever the status.
ur_status ur_raster_paint(ur_raster *out, const ur_canvas *canvas, ur_diag *diag);

#endif
