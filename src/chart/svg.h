// The SVG back end.
#ifndef UR_CHART_SVG_H
#define UR_CHART_SVG_H

#include "chart/canvas.h"

// Appends a document that stands alone: no script, style sheet or link.
void ur_svg_render(ur_buf *out, const ur_canvas *canvas);

#endif
