#include "chart/png_file.h"

#include <png.h>

#include "base/loader.h"
#include "chart/raster.h"

#define LIBPNG_FUNCTIONS(X) X(png_image_write_to_memory)

typedef struct {
  LIBPNG_FUNCTIONS(UR_AS_FUNCTION_POINTER)
} png_calls;

static ur_status load(png_calls *calls, ur_diag *diag) {
  void *library = ur_open_library(UR_PNG_SONAME);
  if (library LIBPNG_FUNCTIONS(UR_AS_LOOK_UP))
    return UR_OK;
  return ur_fail_load(diag, UR_PNG_SONAME, "a PNG needs libpng",
                      "install libpng-dev, or write an .svg");
}

static ur_status encode(ur_buf *out, const png_calls *png, const ur_raster *raster, ur_diag *diag) {
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = raster->width,
                     .height = raster->height,
                     .format = PNG_FORMAT_RGB,
                     .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  void *bytes = malloc(size);
  if (!bytes)
    return ur_fail_memory(diag);
  bool is_written = png->png_image_write_to_memory(&image, bytes, &size, 0, raster->rgb, 0, NULL);
  if (is_written)
    ur_buf_add(out, bytes, size);
  free(bytes);
  return is_written ? UR_OK
                    : UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "libpng failed: %s", image.message);
}

ur_status ur_png_render(ur_buf *out, const ur_canvas *canvas, ur_diag *diag) {
  png_calls png;
  UR_TRY(load(&png, diag));
  ur_raster raster;
  ur_status status = ur_raster_paint(&raster, canvas, diag);
  if (status == UR_OK)
    status = encode(out, &png, &raster, diag);
  free(raster.rgb);
  return status;
}
