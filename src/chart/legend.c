#include "chart/legend.h"

#include "chart/letters.h"
#include "chart/palette.h"

enum { LINE_HEIGHT = 22, MARK = 12, INDENT = 18, GAP = 16 };

void ur_legend_add(ur_canvas *canvas, ur_legend *legend, ur_key_mark mark, ur_colour colour,
                   const char *text) {
  if (!text)
    return;
  ur_lettering lettering = {.size = 13, .colour = UR_INK, .room = legend->area.width - INDENT};
  double width = INDENT + ur_letters_width(text, lettering);
  if (legend->area.height == 0 || legend->used + width > legend->area.width) {
    legend->area.height += LINE_HEIGHT;
    legend->used = 0;
  }
  double x = legend->area.x + legend->used, y = legend->area.y + legend->area.height;
  if (mark == UR_KEY_SQUARE)
    ur_canvas_rectangle(canvas, (ur_box){x, y + 1 - MARK, MARK, MARK}, colour);
  else
    ur_canvas_line(canvas, (ur_xy){x + MARK - 2, y - MARK}, (ur_xy){x + MARK - 2, y + 3},
                   (ur_pen){colour, .width = 2, .dash = 3});
  ur_canvas_text(canvas, (ur_xy){x + INDENT, y}, text, lettering);
  legend->used += width + GAP;
}
