// A canvas as the bytes of a picture file.
#ifndef UR_CHART_PICTURE_H
#define UR_CHART_PICTURE_H

#include "base/diag.h"
#include "chart/canvas.h"

typedef enum { UR_PICTURE_SVG, UR_PICTURE_PNG } ur_picture_format;

// By the path's ending, in either case. False if that is neither .svg nor .png.
bool ur_picture_format_of(ur_picture_format *out, const char *path);

// Appends the file's bytes. Fails if memory ran out, here or while the canvas was drawn.
ur_status ur_picture_render(ur_buf *out, const ur_canvas *canvas, ur_picture_format format,
                            ur_diag *diag);

#endif
