// A list of shapes on a white page, which picture.h turns into SVG or PNG.
#ifndef UR_CHART_CANVAS_H
#define UR_CHART_CANVAS_H

#include <stdint.h>

#include "base/buf.h"
#include "base/list.h"

typedef uint32_t ur_colour; // 0xRRGGBB.

// Lengths are in CSS pixels, from the top left corner.
typedef struct {
  double x, y, width, height;
} ur_box;

typedef struct {
  double x, y;
} ur_xy;

typedef struct {
  ur_colour colour;
  double width;
  double dash; // The length of each dash and each gap; 0 for a solid line.
} ur_pen;

typedef enum { UR_ALIGN_START, UR_ALIGN_MIDDLE, UR_ALIGN_END } ur_anchor;

typedef struct {
  double size;
  ur_colour colour;
  ur_anchor align;
  bool is_bold;
  bool is_upward; // Turned to read from bottom to top.
  double room;    // Longer text is cut short with "…"; 0 for no limit.
} ur_lettering;

// The canvas borrows both arrays until it has been rendered.
typedef struct {
  size_t columns, rows;
  const uint8_t *cells; // Indices into `colours`, row by row from the top; any past it are clear.
  const ur_colour *colours;
  size_t colour_count;
  double inset; // The share of a cell left clear on each side, so that a layer below shows.
} ur_cell_grid;

typedef struct {
  enum { UR_DRAW_RECTANGLE, UR_DRAW_LINE, UR_DRAW_TEXT, UR_DRAW_GRID } kind;
  ur_box box; // A line runs from (x, y) by (width, height). Text has its anchor at (x, y).
  union {
    ur_colour fill;
    ur_pen pen;
    ur_cell_grid grid;
    struct {
      ur_lettering lettering;
      size_t text; // An offset into the canvas's `texts`.
    };
  };
} ur_drawn;

// Zero-initialise, and set the size. `failed` sticks once memory has run out.
typedef struct {
  unsigned width, height;
  UR_LIST(ur_drawn) shapes; // From back to front.
  ur_buf texts;             // Printable, well-formed UTF-8 strings, end to end.
  bool failed;
} ur_canvas;

void ur_canvas_rectangle(ur_canvas *canvas, ur_box box, ur_colour fill);
void ur_canvas_line(ur_canvas *canvas, ur_xy from, ur_xy to, ur_pen pen);
// `at` lies on the baseline. Copies `text`, which may be any bytes, or NULL to draw nothing.
void ur_canvas_text(ur_canvas *canvas, ur_xy at, const char *text, ur_lettering lettering);
void ur_canvas_grid(ur_canvas *canvas, ur_box box, ur_cell_grid grid);
void ur_canvas_free(ur_canvas *canvas);

#endif
