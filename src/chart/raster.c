#include "chart/raster.h"

#include <math.h>
#include <string.h>

#include "chart/font.h"
#include "chart/letters.h"

enum { MOST_DOUBLED = 1 << 22 }; // The area of the largest canvas that is drawn at twice its size.

// From `first` up to, and without, `end`.
typedef struct {
  long first, end;
} extent;

// Pixels are cut to the picture.
static extent pixels_between(double from, double to, unsigned size) {
  return (extent){lround(fmin(fmax(from, 0), size)), lround(fmin(fmax(to, 0), size))};
}

// `cover` is from 0 to 255.
static void blend(const ur_raster *raster, long x, long y, ur_colour colour, unsigned cover) {
  if (x < 0 || y < 0 || x >= (long)raster->width || y >= (long)raster->height)
    return;
  uint8_t *pixel = raster->rgb + 3 * (y * raster->width + x);
  for (unsigned i = 0; i < 3; i++)
    pixel[i] =
        (uint8_t)((pixel[i] * (255 - cover) + (colour >> (16 - 8 * i) & 0xff) * cover) / 255);
}

// Edges snap to pixels, so that neighbours leave no seam.
static void paint_rectangle(const ur_raster *raster, ur_box box, ur_colour fill) {
  extent xs = pixels_between(box.x, box.x + box.width, raster->width);
  extent ys = pixels_between(box.y, box.y + box.height, raster->height);
  const uint8_t rgb[3] = {(uint8_t)(fill >> 16), (uint8_t)(fill >> 8), (uint8_t)fill};
  for (long y = ys.first; y < ys.end; y++)
    for (long x = xs.first; x < xs.end; x++)
      memcpy(raster->rgb + 3 * (y * raster->width + x), rgb, 3);
}

// How much of a pixel's width, centred on `at`, lies between `from` and `to`.
static double overlap(double at, double from, double to) {
  return fmax(fmin(at + 0.5, to) - fmax(at - 0.5, from), 0);
}

static void paint_line(const ur_raster *raster, ur_box line, ur_pen pen) {
  double length = hypot(line.width, line.height);
  double half = pen.width * raster->scale / 2, dash = pen.dash * raster->scale;
  if (length == 0)
    return;
  extent xs = pixels_between(line.x + fmin(line.width, 0) - half - 1,
                             line.x + fmax(line.width, 0) + half + 1, raster->width);
  extent ys = pixels_between(line.y + fmin(line.height, 0) - half - 1,
                             line.y + fmax(line.height, 0) + half + 1, raster->height);
  for (long y = ys.first; y < ys.end; y++)
    for (long x = xs.first; x < xs.end; x++) {
      double dx = (double)x + 0.5 - line.x, dy = (double)y + 0.5 - line.y;
      double along = (dx * line.width + dy * line.height) / length;
      double across = (dx * line.height - dy * line.width) / length;
      double cover = overlap(along, 0, length) * overlap(across, -half, half);
      if (dash == 0 || fmod(along, 2 * dash) < dash)
        blend(raster, x, y, pen.colour, (unsigned)lround(cover * 255));
    }
}

static void paint_grid(const ur_raster *raster, ur_box box, const ur_cell_grid *grid) {
  double width = box.width / (double)grid->columns, height = box.height / (double)grid->rows;
  double filled = 1 - 2 * grid->inset;
  for (size_t row = 0; row < grid->rows; row++)
    for (size_t column = 0; column < grid->columns; column++) {
      size_t colour = grid->cells[row * grid->columns + column];
      ur_box cell = {box.x + ((double)column + grid->inset) * width,
                     box.y + ((double)row + grid->inset) * height, width * filled, height * filled};
      if (colour < grid->colour_count)
        paint_rectangle(raster, cell, grid->colours[colour]);
    }
}

// The glyph starts `along` the baseline from the anchor.
static void paint_glyph(const ur_raster *raster, ur_box anchor, double along, ur_glyph glyph,
                        ur_lettering lettering) {
  long x = lround(anchor.x), y = lround(anchor.y), start = lround(along) + glyph.left;
  for (long row = 0; row < glyph.rows; row++)
    for (long column = 0; column < glyph.columns; column++) {
      long forward = start + column, down = row - glyph.top;
      unsigned cover = glyph.cover[row * glyph.pitch + column];
      if (lettering.is_upward)
        blend(raster, x + down, y - forward - 1, lettering.colour, cover);
      else
        blend(raster, x + forward, y + down, lettering.colour, cover);
    }
}

static ur_status paint_text(const ur_raster *raster, ur_font *font, ur_box anchor, const char *text,
                            ur_lettering lettering, ur_diag *diag) {
  static const double share_before[] = {
      [UR_ALIGN_START] = 0, [UR_ALIGN_MIDDLE] = 0.5, [UR_ALIGN_END] = 1};
  UR_TRY(ur_font_choose(font, lettering.size * raster->scale, lettering.is_bold, diag));
  ur_glyph glyph;
  double along = 0;
  for (const char *rest = text; *rest;) {
    UR_TRY(ur_font_glyph(&glyph, font, ur_letters_next(&rest), diag));
    along -= glyph.advance * share_before[lettering.align];
  }
  while (*text) {
    UR_TRY(ur_font_glyph(&glyph, font, ur_letters_next(&text), diag));
    paint_glyph(raster, anchor, along, glyph, lettering);
    along += glyph.advance;
  }
  return UR_OK;
}

static ur_status paint_shapes(const ur_raster *raster, ur_font *font, const ur_canvas *canvas,
                              ur_diag *diag) {
  double scale = raster->scale;
  for (size_t i = 0; i < canvas->shapes.count; i++) {
    const ur_drawn *shape = &canvas->shapes.items[i];
    ur_box box = {shape->box.x * scale, shape->box.y * scale, shape->box.width * scale,
                  shape->box.height * scale};
    switch (shape->kind) {
    case UR_DRAW_RECTANGLE: paint_rectangle(raster, box, shape->fill); break;
    case UR_DRAW_LINE: paint_line(raster, box, shape->pen); break;
    case UR_DRAW_GRID: paint_grid(raster, box, &shape->grid); break;
    case UR_DRAW_TEXT:
      UR_TRY(
          paint_text(raster, font, box, canvas->texts.text + shape->text, shape->lettering, diag));
      break;
    }
  }
  return UR_OK;
}

ur_status ur_raster_check_size(unsigned width, unsigned height, ur_diag *diag) {
  uint64_t area = (uint64_t)width * height;
  if (area > 0 && area <= UR_MOST_PIXELS && width <= UR_LONGEST_SIDE && height <= UR_LONGEST_SIDE)
    return UR_OK;
  return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                 "a PNG has from 1 to %d pixels, and at most %d a side; this one would be %u by %u",
                 UR_MOST_PIXELS, UR_LONGEST_SIDE, width, height);
}

ur_status ur_raster_paint(ur_raster *out, const ur_canvas *canvas, ur_diag *diag) {
  *out = (ur_raster){0};
  UR_TRY(ur_raster_check_size(canvas->width, canvas->height, diag));
  unsigned scale = canvas->width * canvas->height <= MOST_DOUBLED ? 2 : 1;
  size_t size = (size_t)3 * canvas->width * scale * canvas->height * scale;
  *out = (ur_raster){canvas->width * scale, canvas->height * scale, scale, malloc(size)};
  if (!out->rgb)
    return ur_fail_memory(diag);
  memset(out->rgb, 0xff, size);
  ur_font *font = NULL;
  UR_TRY(ur_font_open(&font, diag));
  ur_status status = paint_shapes(out, font, canvas, diag);
  ur_font_close(font);
  return status;
}
