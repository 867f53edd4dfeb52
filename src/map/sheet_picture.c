#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "chart/legend.h"
#include "chart/letters.h"
#include "chart/raster.h"
#include "map/drawing.h"

enum { SHEET_WIDTH = 1400, SHEET_HEIGHT = 1400, LARGEST_PANEL = 480, LEAST_WIDTH = 560 };
enum { LEAST_CELL = 64, GAP = 14, LINE = 18, LONGEST_LABEL = 140, MOST_AROUND = 1024 };

static const ur_lettering axis_name = {
    .size = 14, .colour = UR_INK, .align = UR_ALIGN_MIDDLE, .is_bold = true};
static const ur_lettering axis_label = {
    .size = 13, .colour = UR_INK, .align = UR_ALIGN_END, .room = LONGEST_LABEL};

// A cell holds a panel and its caption, and if the panels flow, a label above.
typedef struct {
  size_t count, columns, rows;
  bool flows;
  double panel_width, panel_height, cell_width, cell_height;
} arrangement;

// For a page a little wider than tall; one fewer if that fills the last line.
static size_t flowing_columns(ur_area area, size_t count) {
  double shape = (area.height + 20.0) / (area.width + 10.0);
  size_t columns = (size_t)fmin(ceil(sqrt((double)count * shape * 1.4)), (double)count);
  return count % columns && count % (columns - 1) == 0 ? columns - 1 : columns;
}

static arrangement arrange(ur_area area, size_t columns, size_t rows, bool flows) {
  arrangement a = {.count = columns * rows, .columns = columns, .rows = rows, .flows = flows};
  if (flows) {
    a.columns = flowing_columns(area, a.count);
    a.rows = (a.count + a.columns - 1) / a.columns;
  }
  unsigned side = ur_map_square_side(area, fmin(SHEET_WIDTH / (double)a.columns, LARGEST_PANEL),
                                     fmin(SHEET_HEIGHT / (double)a.rows, LARGEST_PANEL));
  a.panel_width = area.width * side;
  a.panel_height = area.height * side;
  a.cell_width = fmax(a.panel_width, LEAST_CELL) + GAP;
  a.cell_height = a.panel_height + (flows ? 2 * LINE : LINE) + GAP - 2;
  return a;
}

// Whether the panels, with all that may stand around them, fit in a PNG.
static bool fits_png(ur_area area, size_t columns, size_t rows) {
  arrangement a = arrange(area, columns, rows, rows == 1);
  return ur_raster_check_size((unsigned)((double)a.columns * a.cell_width) + MOST_AROUND,
                              (unsigned)((double)a.rows * a.cell_height) + MOST_AROUND,
                              NULL) == UR_OK;
}

ur_status ur_map_picture_check(ur_picture_format format, ur_area area, uint64_t columns,
                               uint64_t rows, ur_diag *diag) {
  rows += rows == 0;
  ur_u128 panels = (ur_u128)columns * rows;
  if (panels == 0 || area.width == 0 || area.height == 0)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "a picture needs at least one square");
  if (panels > UR_MOST_PANELS)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                   "a contact sheet has at most %d panels; this one would have %" PRIu64
                   " by %" PRIu64,
                   UR_MOST_PANELS, columns, rows);
  bool is_png = format == UR_PICTURE_PNG;
  ur_u128 squares = panels * area.width * area.height;
  if (squares <= (is_png ? UR_MOST_PNG_SQUARES : UR_MOST_SVG_SQUARES) &&
      area.width <= UR_LONGEST_MAP_SIDE && area.height <= UR_LONGEST_MAP_SIDE) {
    if (!is_png || fits_png(area, columns, rows))
      return UR_OK;
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                   "this contact sheet is too large: a PNG has at most %d pixels, and %d a side",
                   UR_MOST_PIXELS, UR_LONGEST_SIDE);
  }
  char panel_text[32] = "";
  if (panels > 1)
    (void)snprintf(panel_text, sizeof panel_text, "%d panels of ", (int)panels);
  ur_diag_set(diag, UR_NOWHERE,
              "%s%" PRIu32 " by %" PRIu32 " squares are too many to draw: the limit for %s squares "
              "in all, and %d a side",
              panel_text, area.width, area.height,
              is_png ? "a PNG is 4096 by 4096" : "an SVG is 1024 by 1024", UR_LONGEST_MAP_SIDE);
  ur_diag_hint(diag, "narrow --x and --y%s",
               !is_png && squares <= UR_MOST_PNG_SQUARES ? ", or write a .png" : "");
  return UR_ERR_INPUT;
}

// Gives the y below it.
static double draw_legend(ur_map_drawing *drawing, const ur_map_sheet *sheet, double y) {
  ur_canvas *canvas = &drawing->canvas;
  ur_legend legend = {.area = {UR_MAP_MARGIN, y + 4, canvas->width - 2.0 * UR_MAP_MARGIN, 0}};
  for (size_t i = 0; i < sheet->scale->class_count; i++)
    ur_legend_add(canvas, &legend,
                  (ur_legend_entry){.square_text = sheet->scale->classes[i].label,
                                    .square_colour = sheet->scale->classes[i].colour});
  for (size_t i = 0; i < sheet->layer_count; i++)
    ur_legend_add(canvas, &legend,
                  (ur_legend_entry){.square_text = sheet->panels->layers[i].name,
                                    .square_colour = ur_map_layer_colour(i)});
  y = legend.area.y + legend.area.height;
  if (!sheet->caption_title)
    return y;
  char note[256];
  (void)snprintf(note, sizeof note, "Under each map: %s", sheet->caption_title);
  ur_canvas_text(canvas, (ur_xy){UR_MAP_MARGIN, y + 24}, note,
                 (ur_lettering){.size = 13, .colour = UR_SOFT_INK, .room = legend.area.width});
  return y + 24;
}

static void draw_centred(ur_canvas *canvas, ur_xy at, const char *text, ur_lettering lettering,
                         double room) {
  lettering.align = UR_ALIGN_MIDDLE;
  lettering.room = room;
  ur_canvas_text(canvas, at, text, ur_letters_shrink(text, lettering, 8));
}

static void draw_panel(ur_map_drawing *drawing, const ur_map_sheet *sheet, const arrangement *a,
                       size_t index, ur_xy corner) {
  ur_canvas *canvas = &drawing->canvas;
  const ur_sheet_panel *panel = &sheet->panels[index];
  size_t row = index / a->columns, column = index % a->columns;
  double room = a->cell_width - GAP, left = corner.x + (double)column * a->cell_width;
  ur_box box = {left + floor((room - a->panel_width) / 2),
                corner.y + (double)row * a->cell_height + (a->flows ? LINE : 0), a->panel_width,
                a->panel_height};
  ur_map_draw_squares(drawing, box, panel->grid, panel->layers, sheet->layer_count);
  ur_map_draw_frame(canvas, box, panel->rank ? 3 : 0.5, panel->rank ? UR_MAP_ACCENT : UR_MAP_RULE);
  if (a->flows || row == 0)
    draw_centred(canvas, (ur_xy){left + room / 2, box.y - 7}, sheet->columns.labels[index],
                 axis_label, room + GAP / 2.0);
  if (!a->flows && column == 0)
    ur_canvas_text(canvas, (ur_xy){left - 10, box.y + box.height / 2 + 4}, sheet->rows.labels[row],
                   axis_label);
  ur_lettering caption = {.size = room > 150 ? 13 : 11,
                          .colour = panel->rank ? UR_INK : UR_SOFT_INK,
                          .is_bold = panel->rank > 0};
  double indent = panel->rank ? 16 : 0, below = box.y + box.height;
  if (panel->rank)
    ur_map_draw_badge(canvas, (ur_xy){left - 3, below + 2}, panel->rank);
  draw_centred(canvas, (ur_xy){left + (room + indent) / 2, below + 16}, panel->caption, caption,
               room - indent + GAP / 2.0);
}

static double row_label_width(const ur_sheet_axis *rows) {
  double widest = 0;
  for (size_t i = 0; i < rows->count; i++)
    widest = fmax(widest, ur_letters_width(rows->labels[i], axis_label));
  return ceil(fmin(widest, LONGEST_LABEL)) + 34;
}

ur_status ur_map_sheet_render(ur_buf *out, const ur_map_sheet *sheet, ur_picture_format format,
                              ur_diag *diag) {
  size_t rows = sheet->rows.name ? sheet->rows.count : 1;
  ur_area area = sheet->panels->grid->area;
  UR_TRY(ur_map_picture_check(format, area, sheet->columns.count, rows, diag));
  UR_TRY(ur_map_check_layers(sheet->layer_count, diag));
  arrangement a = arrange(area, sheet->columns.count, rows, !sheet->rows.name);
  ur_map_drawing drawing = {.scale = sheet->scale};
  ur_canvas *canvas = &drawing.canvas;
  ur_box all = {UR_MAP_MARGIN + (a.flows ? 0 : row_label_width(&sheet->rows)), 0,
                (double)a.columns * a.cell_width - GAP, (double)a.rows * a.cell_height};
  canvas->width = (unsigned)fmax(all.x + all.width + UR_MAP_MARGIN, LEAST_WIDTH);
  double y = ur_map_draw_heading(&drawing, sheet->title, sheet->subtitle);
  y = draw_legend(&drawing, sheet, y) + 32;
  ur_canvas_text(canvas, (ur_xy){all.x + all.width / 2, y}, sheet->columns.name, axis_name);
  all.y = y + (a.flows ? 10 : 10 + LINE);
  ur_lettering upward = axis_name;
  upward.is_upward = true;
  ur_canvas_text(canvas, (ur_xy){UR_MAP_MARGIN + 10, all.y + (all.height - LINE - GAP) / 2},
                 sheet->rows.name, upward);
  for (size_t i = 0; i < a.count; i++)
    draw_panel(&drawing, sheet, &a, i, (ur_xy){all.x, all.y});
  canvas->height = (unsigned)(all.y + all.height) + UR_MAP_MARGIN - GAP;
  return ur_map_drawing_finish(out, &drawing, format, diag);
}
