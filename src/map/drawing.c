#include "map/drawing.h"

#include <math.h>
#include <stdio.h>

#include "chart/letters.h"

// Sides of a square, in pixels.
enum { LARGEST_SQUARE = 32, LEAST_LINED = 7 };

ur_status ur_map_check_layers(size_t count, ur_diag *diag) {
  if (count <= UR_MOST_MAP_LAYERS)
    return UR_OK;
  return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "a picture has at most %d layers, not %zu",
                 UR_MOST_MAP_LAYERS, count);
}

unsigned ur_map_square_side(ur_area area, double width, double height) {
  return (unsigned)fmin(fmax(fmin(width / area.width, height / area.height), 1), LARGEST_SQUARE);
}

double ur_map_draw_heading(ur_map_drawing *drawing, const char *title, const char *subtitle) {
  double y = UR_MAP_MARGIN - 8, room = drawing->canvas.width - 2.0 * UR_MAP_MARGIN;
  ur_lettering large = {.size = 19, .colour = UR_INK, .is_bold = true, .room = room};
  ur_lettering small = {.size = 13, .colour = UR_SOFT_INK, .room = room};
  y += title && *title ? 22 : 0;
  ur_canvas_text(&drawing->canvas, (ur_xy){UR_MAP_MARGIN, y}, title,
                 ur_letters_shrink(title, large, 12));
  y += subtitle && *subtitle ? 23 : 0;
  ur_canvas_text(&drawing->canvas, (ur_xy){UR_MAP_MARGIN, y}, subtitle,
                 ur_letters_shrink(subtitle, small, 10));
  return y;
}

ur_colour ur_map_ink_on(ur_colour ground) {
  unsigned luma = 30 * (ground >> 16) + 59 * (ground >> 8 & 0xff) + 11 * (ground & 0xff);
  return luma > 12500 ? 0 : UR_PAPER;
}

void ur_map_draw_frame(ur_canvas *canvas, ur_box box, double thickness, ur_colour colour) {
  double left = box.x - thickness, across = box.width + 2 * thickness;
  ur_canvas_rectangle(canvas, (ur_box){left, box.y - thickness, across, thickness}, colour);
  ur_canvas_rectangle(canvas, (ur_box){left, box.y + box.height, across, thickness}, colour);
  ur_canvas_rectangle(canvas, (ur_box){left, box.y, thickness, box.height}, colour);
  ur_canvas_rectangle(canvas, (ur_box){box.x + box.width, box.y, thickness, box.height}, colour);
}

void ur_map_draw_badge(ur_canvas *canvas, ur_xy corner, size_t rank) {
  char text[24];
  double width = 9 + 7 * snprintf(text, sizeof text, "%zu", rank);
  ur_canvas_rectangle(canvas, (ur_box){corner.x, corner.y, width, 16}, UR_MAP_ACCENT);
  ur_canvas_text(
      canvas, (ur_xy){corner.x + width / 2, corner.y + 12}, text,
      (ur_lettering){.size = 11, .colour = UR_PAPER, .align = UR_ALIGN_MIDDLE, .is_bold = true});
}

static void *borrow(ur_map_drawing *drawing, size_t count, size_t size) {
  void *memory = ur_arena_array(&drawing->arena, count, size);
  drawing->canvas.failed |= !memory;
  return memory;
}

// A little under `pixels`, as a share of a square, so that an edge on half a pixel always rounds
// the same way.
static double inset_of(double pixels, double side) { return (pixels - 0.01) / side; }

// Large squares are inset in a tint of their own colour, which makes light grid lines.
static void draw_base(ur_map_drawing *drawing, ur_box box, const ur_grid *grid) {
  const ur_map_scale *scale = drawing->scale;
  size_t squares = (size_t)grid->area.width * grid->area.height;
  uint8_t *cells = borrow(drawing, squares, 1);
  ur_colour *colours = borrow(drawing, scale->class_count, sizeof *colours);
  ur_colour *tints = borrow(drawing, scale->class_count, sizeof *tints);
  if (!cells || !colours || !tints)
    return;
  for (size_t i = 0; i < scale->class_count; i++) {
    colours[i] = scale->classes[i].colour;
    tints[i] = ur_colour_mix(colours[i], ur_map_ink_on(colours[i]), 0.07);
  }
  for (size_t i = 0; i < squares; i++)
    cells[i] = (uint8_t)ur_map_scale_class(scale, grid->values[i]);
  ur_cell_grid drawn = {grid->area.width, grid->area.height, cells, tints, scale->class_count, 0};
  double side = box.width / grid->area.width;
  if (side >= LEAST_LINED) {
    ur_canvas_grid(&drawing->canvas, box, drawn);
    drawn.inset = inset_of(0.5, side);
  }
  drawn.colours = colours;
  ur_canvas_grid(&drawing->canvas, box, drawn);
}

// A lone layer marks the middle of a square. Several take a corner each, so none hides another. A
// rim keeps a mark clear on any ground.
static void draw_marks(ur_map_drawing *drawing, ur_box box, ur_cell_grid marks, size_t index,
                       size_t count) {
  static const ur_xy corners[UR_MOST_MAP_LAYERS] = {{-1, -1}, {1, 1}, {1, -1}, {-1, 1}};
  ur_colour *colours = borrow(drawing, 2, sizeof *colours);
  if (!colours)
    return;
  colours[0] = ur_map_layer_colour(index);
  colours[1] = ur_map_ink_on(colours[0]);
  marks.colour_count = 1;
  double side = box.width / (double)marks.columns;
  if (side >= UR_LEAST_INSET_SIDE) {
    double gap = round(side * (count == 1 ? 0.3 : count == 2 ? 0.35 : 0.5)) / 2;
    box.x += count > 1 ? corners[index].x * gap : 0;
    box.y += count > 1 ? corners[index].y * gap : 0;
    marks.colours = &colours[1];
    marks.inset = inset_of(gap, side);
    ur_canvas_grid(&drawing->canvas, box, marks);
    marks.inset += (side >= 12 ? 1 : 0.5) / side;
  }
  marks.colours = &colours[0];
  ur_canvas_grid(&drawing->canvas, box, marks);
}

static void draw_layer(ur_map_drawing *drawing, ur_box box, const ur_grid *grid, size_t index,
                       size_t count) {
  size_t squares = (size_t)grid->area.width * grid->area.height;
  uint8_t *is_clear = borrow(drawing, squares, 1);
  if (!is_clear)
    return;
  for (size_t i = 0; i < squares; i++)
    is_clear[i] = !ur_map_layer_marks(grid, i);
  ur_cell_grid marks = {.columns = grid->area.width, .rows = grid->area.height, .cells = is_clear};
  draw_marks(drawing, box, marks, index, count);
}

void ur_map_draw_squares(ur_map_drawing *drawing, ur_box box, const ur_grid *grid,
                         const ur_map_layer *layers, size_t layer_count) {
  draw_base(drawing, box, grid);
  for (size_t i = 0; i < layer_count; i++)
    draw_layer(drawing, box, layers[i].grid, i, layer_count);
}

void ur_map_draw_layer_sample(ur_map_drawing *drawing, ur_box box, size_t index, size_t count) {
  static const uint8_t marked = 0;
  ur_canvas_rectangle(&drawing->canvas, box, UR_FAINT_INK);
  draw_marks(drawing, box, (ur_cell_grid){.columns = 1, .rows = 1, .cells = &marked}, index, count);
}

ur_status ur_map_drawing_finish(ur_buf *out, ur_map_drawing *drawing, ur_picture_format format,
                                ur_diag *diag) {
  ur_status status = ur_picture_render(out, &drawing->canvas, format, diag);
  ur_canvas_free(&drawing->canvas);
  ur_arena_release(&drawing->arena);
  return status;
}
