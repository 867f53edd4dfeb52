#include "chart/svg.h"

#include <math.h>

// Not by "%f", which follows the locale of the program that embeds the library.
static void add_number(ur_buf *out, double value) {
  long long hundredths = llround(fabs(value) * 100);
  ur_buf_printf(out, "%s%lld", value < 0 ? "-" : "", hundredths / 100);
  if (hundredths % 100)
    ur_buf_printf(out, ".%02lld", hundredths % 100);
}

static void add_length(ur_buf *out, const char *name, double value) {
  ur_buf_printf(out, " %s=\"", name);
  add_number(out, value);
  ur_buf_puts(out, "\"");
}

static void add_colour(ur_buf *out, const char *name, ur_colour colour) {
  ur_buf_printf(out, " %s=\"#%06x\"", name, colour);
}

// Rounds both edges, not the length, so that neighbours leave no seam.
static double length_between(double from, double to) {
  return (round(to * 100) - round(from * 100)) / 100;
}

static void open_box(ur_buf *out, const char *element, ur_box box) {
  ur_buf_printf(out, "<%s", element);
  add_length(out, "x", box.x);
  add_length(out, "y", box.y);
  add_length(out, "width", length_between(box.x, box.x + box.width));
  add_length(out, "height", length_between(box.y, box.y + box.height));
}

static void add_rectangle(ur_buf *out, ur_box box, ur_colour fill) {
  open_box(out, "rect", box);
  add_colour(out, "fill", fill);
  ur_buf_puts(out, " shape-rendering=\"crispEdges\"/>\n");
}

static void add_line(ur_buf *out, ur_box box, ur_pen pen) {
  ur_buf_puts(out, "<line");
  add_length(out, "x1", box.x);
  add_length(out, "y1", box.y);
  add_length(out, "x2", box.x + box.width);
  add_length(out, "y2", box.y + box.height);
  add_colour(out, "stroke", pen.colour);
  add_length(out, "stroke-width", pen.width);
  if (pen.dash > 0)
    add_length(out, "stroke-dasharray", pen.dash);
  ur_buf_puts(out, "/>\n");
}

static void add_escaped(ur_buf *out, const char *text) {
  for (; *text; text++)
    switch (*text) {
    case '&': ur_buf_puts(out, "&amp;"); break;
    case '<': ur_buf_puts(out, "&lt;"); break;
    case '>': ur_buf_puts(out, "&gt;"); break;
    default: ur_buf_add(out, text, 1);
    }
}

static void add_text(ur_buf *out, ur_box at, const char *text, ur_lettering lettering) {
  ur_buf_puts(out, lettering.is_upward ? "<text transform=\"rotate(-90)\"" : "<text");
  add_length(out, "x", lettering.is_upward ? -at.y : at.x);
  add_length(out, "y", lettering.is_upward ? at.x : at.y);
  add_length(out, "font-size", lettering.size);
  add_colour(out, "fill", lettering.colour);
  if (lettering.align != UR_ALIGN_START)
    ur_buf_printf(out, " text-anchor=\"%s\"", lettering.align == UR_ALIGN_END ? "end" : "middle");
  ur_buf_puts(out, lettering.is_bold ? " font-weight=\"bold\">" : ">");
  add_escaped(out, text);
  ur_buf_puts(out, "</text>\n");
}

// One stroke along the middle of a row for each run of cells, moving on from the last.
static void add_runs(ur_buf *out, const ur_cell_grid *grid, size_t colour) {
  for (size_t row = 0; row < grid->rows; row++) {
    const uint8_t *cells = grid->cells + row * grid->columns;
    for (size_t column = 0, pen = 0; column < grid->columns; column++) {
      if (cells[column] != colour)
        continue;
      size_t start = column;
      while (column < grid->columns && cells[column] == colour)
        column++;
      if (pen == 0)
        ur_buf_printf(out, "M%zu %zuh%zu", start, row, column - start);
      else
        ur_buf_printf(out, "m%zu 0h%zu", start - pen, column - start);
      pen = column;
    }
  }
}

// Dashes, which start anew with each run, cut a narrowed stroke into inset squares.
static void add_inset(ur_buf *out, double inset) {
  inset = round(inset * 200) / 200; // So that a dash and a gap, as written, add up to one cell.
  add_length(out, "stroke-width", 1 - 2 * inset);
  ur_buf_puts(out, " stroke-dasharray=\"");
  add_number(out, 1 - 2 * inset);
  ur_buf_puts(out, " ");
  add_number(out, 2 * inset);
  ur_buf_puts(out, "\"");
  add_length(out, "stroke-dashoffset", 1 - inset);
}

static void add_grid(ur_buf *out, ur_box box, const ur_cell_grid *grid) {
  bool is_used[UINT8_MAX + 1] = {0};
  for (size_t i = 0; i < grid->columns * grid->rows; i++)
    is_used[grid->cells[i]] = true;
  open_box(out, "svg", box);
  ur_buf_printf(out, " viewBox=\"0 -.5 %zu %zu\" preserveAspectRatio=\"none\"", grid->columns,
                grid->rows);
  if (grid->inset > 0)
    add_inset(out, grid->inset);
  ur_buf_puts(out, " fill=\"none\" shape-rendering=\"crispEdges\">\n");
  for (size_t colour = 0; colour < grid->colour_count && colour <= UINT8_MAX; colour++) {
    if (!is_used[colour])
      continue;
    ur_buf_printf(out, "<path stroke=\"#%06x\" d=\"", grid->colours[colour]);
    add_runs(out, grid, colour);
    ur_buf_puts(out, "\"/>\n");
  }
  ur_buf_puts(out, "</svg>\n");
}

void ur_svg_render(ur_buf *out, const ur_canvas *canvas) {
  ur_buf_printf(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" "
                "viewBox=\"0 0 %u %u\" font-family=\"DejaVu Sans, Verdana, sans-serif\">\n",
                canvas->width, canvas->height, canvas->width, canvas->height);
  add_rectangle(out, (ur_box){0, 0, canvas->width, canvas->height}, 0xffffff);
  for (size_t i = 0; i < canvas->shapes.count; i++) {
    const ur_drawn *shape = &canvas->shapes.items[i];
    switch (shape->kind) {
    case UR_DRAW_RECTANGLE: add_rectangle(out, shape->box, shape->fill); break;
    case UR_DRAW_LINE: add_line(out, shape->box, shape->pen); break;
    case UR_DRAW_GRID: add_grid(out, shape->box, &shape->grid); break;
    case UR_DRAW_TEXT:
      add_text(out, shape->box, canvas->texts.text + shape->text, shape->lettering);
      break;
    }
  }
  ur_buf_puts(out, "</svg>\n");
}
