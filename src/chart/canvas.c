#include "chart/canvas.h"

#include "chart/letters.h"

static void add(ur_canvas *canvas, ur_drawn shape) {
  if (!UR_LIST_PUSH(&canvas->shapes, shape))
    canvas->failed = true;
}

void ur_canvas_rectangle(ur_canvas *canvas, ur_box box, ur_colour fill) {
  add(canvas, (ur_drawn){UR_DRAW_RECTANGLE, box, .fill = fill});
}

void ur_canvas_line(ur_canvas *canvas, ur_xy from, ur_xy to, ur_pen pen) {
  add(canvas, (ur_drawn){UR_DRAW_LINE, {from.x, from.y, to.x - from.x, to.y - from.y}, .pen = pen});
}

void ur_canvas_text(ur_canvas *canvas, ur_xy at, const char *text, ur_lettering lettering) {
  if (!text || !*text)
    return;
  size_t start = canvas->texts.length;
  ur_letters_fit(&canvas->texts, text, lettering);
  ur_buf_add(&canvas->texts, "", 1);
  add(canvas, (ur_drawn){UR_DRAW_TEXT, {at.x, at.y, 0, 0}, .lettering = lettering, .text = start});
}

void ur_canvas_grid(ur_canvas *canvas, ur_box box, ur_cell_grid grid) {
  if (grid.columns && grid.rows)
    add(canvas, (ur_drawn){UR_DRAW_GRID, box, .grid = grid});
}

void ur_canvas_free(ur_canvas *canvas) {
  UR_LIST_FREE(&canvas->shapes);
  ur_buf_free(&canvas->texts);
}
