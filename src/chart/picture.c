#include "chart/picture.h"

#include <string.h>
#include <strings.h>

#include "chart/png_file.h"
#include "chart/svg.h"

bool ur_picture_format_of(ur_picture_format *out, const char *path) {
  const char *ending = strrchr(path, '.');
  if (!ending)
    return false;
  *out = strcasecmp(ending, ".png") == 0 ? UR_PICTURE_PNG : UR_PICTURE_SVG;
  return *out == UR_PICTURE_PNG || strcasecmp(ending, ".svg") == 0;
}

ur_status ur_picture_render(ur_buf *out, const ur_canvas *canvas, ur_picture_format format,
                            ur_diag *diag) {
  if (canvas->failed || canvas->texts.failed)
    return ur_fail_memory(diag);
  if (format == UR_PICTURE_PNG)
    UR_TRY(ur_png_render(out, canvas, diag));
  else
    ur_svg_render(out, canvas);
  return out->failed ? ur_fail_memory(diag) : UR_OK;
}
