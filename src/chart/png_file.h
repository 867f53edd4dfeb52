// The PNG back end.
#ifndef UR_CHART_PNG_FILE_H
#define UR_CHART_PNG_FILE_H

#include "base/diag.h"
#include "chart/canvas.h"

// Appends the file's bytes. raster.h says how large it is, and may be.
ur_status ur_png_render(ur_buf *out, const ur_canvas *canvas, ur_diag *diag);

#endif
