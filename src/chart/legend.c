#include "chart/legend.h"

#include <math.h>

#include "chart/letters.h"
#include "chart/palette.h"

enum { LINE_HEIGHT = 22, SQUARE = 12, INDENT = 18, LINE_INDENT = 10, PAIR_GAP = 8, GAP = 32 };

void ur_legend_add(ur_canvas *canvas, ur_legend *legend, ur_legend_entry entry) {
  if (!entry.square_text && !entry.line_text)
    return;
  ur_lettering first = {.size = 13, .colour = UR_INK}, second = first;
  double room = legend->area.width - INDENT - PAIR_GAP - LINE_INDENT;
  second.room = fmin(ur_letters_width(entry.line_text, second), room / 2);
  first.room = fmin(ur_letters_width(entry.square_text, first), room - second.room);
  double line_at = entry.square_text ? INDENT + first.room + PAIR_GAP : 1;
  double width = entry.line_text ? line_at + LINE_INDENT + second.room : INDENT + first.room;
  if (legend->area.height == 0 || legend->used + width > legend->area.width) {
    legend->area.height += LINE_HEIGHT;
    legend->used = 0;
  }
  double x = legend->area.x + legend->used, y = legend->area.y + legend->area.height;
  legend->used += width + GAP;
  if (entry.square_text)
    ur_canvas_rectangle(canvas, (ur_box){x, y + 1 - SQUARE, SQUARE, SQUARE}, entry.square_colour);
  ur_canvas_text(canvas, (ur_xy){x + INDENT, y}, entry.square_text, first);
  x = round(x + line_at);
  if (entry.line_text)
    ur_canvas_line(canvas, (ur_xy){x, y - SQUARE}, (ur_xy){x, y + 3},
                   (ur_pen){entry.line_colour, .width = 2, .dash = 3});
  ur_canvas_text(canvas, (ur_xy){x + LINE_INDENT, y}, entry.line_text, second);
}
