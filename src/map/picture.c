#include "map/picture.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "chart/letters.h"
#include "chart/ticks.h"
#include "map/drawing.h"

enum { PLOT_WIDTH = 1040, PLOT_HEIGHT = 720, LEAST_WIDTH = 560, TICK = 4 };
enum { KEY_GAP = 28, KEY_LINE = 22, SWATCH = 16, KEY_INDENT = 24, LONGEST_NAME = 380 };
enum { MOST_KEYED_WINDOWS = 10, LEAST_LETTERED = 11, LETTER_REACH = 5, LONGEST_ENLARGED = 320 };

static const ur_lettering figure = {.size = 11, .colour = UR_SOFT_INK, .align = UR_ALIGN_END};
static const ur_lettering key_name = {.size = 13, .colour = UR_INK, .room = LONGEST_NAME};

typedef struct {
  enum { KEY_CLASS, KEY_LAYER, KEY_WINDOW } kind;
  size_t index;
  char name[160];
  uint64_t squares, out_of;
} key_line;

typedef struct {
  ur_map_drawing drawing;
  const ur_map_picture *picture;
  ur_area area;
  double side; // Of a square.
  ur_box plot;
  key_line key[UR_MOST_MAP_CLASSES + UR_MOST_MAP_LAYERS + MOST_KEYED_WINDOWS];
  size_t key_count;
  double name_width, count_width; // The key's columns.
} layout;

static ur_tick_label spell_coordinate(int64_t first, uint32_t index) {
  ur_tick_label label;
  (void)snprintf(label.text, sizeof label.text, "%" PRId64, first + index);
  return label;
}

static double widest_coordinate(int64_t first, uint32_t count) {
  ur_tick_label low = spell_coordinate(first, 0), high = spell_coordinate(first, count - 1);
  return ceil(fmax(ur_letters_width(low.text, figure), ur_letters_width(high.text, figure)));
}

// Ticks stand at the middle of their squares. An axis too short for a round one labels its start.
static void draw_axis(layout *l, bool is_x) {
  ur_canvas *canvas = &l->drawing.canvas;
  int64_t first = is_x ? l->area.x : l->area.y;
  uint32_t count = is_x ? l->area.width : l->area.height;
  double room = is_x ? fmax(widest_coordinate(first, count) + 16, 30) : 28;
  int64_t step = (int64_t)ur_round_step(fmax(room / l->side, 1));
  uint32_t start = (uint32_t)((step - first % step) % step);
  ur_lettering lettering = figure;
  lettering.align = is_x ? UR_ALIGN_MIDDLE : UR_ALIGN_END;
  for (uint32_t i = start < count ? start : 0; i < count; i += (uint32_t)step) {
    double along = (i + 0.5) * l->side, x = l->plot.x, y = l->plot.y;
    ur_box tick = is_x ? (ur_box){x + along - 0.5, y - 1 - TICK, 1, TICK}
                       : (ur_box){x - 1 - TICK, y + along - 0.5, TICK, 1};
    ur_xy at = is_x ? (ur_xy){x + along, y - TICK - 5} : (ur_xy){x - TICK - 5, y + along + 4};
    ur_tick_label label = spell_coordinate(first, i);
    ur_canvas_rectangle(canvas, tick, UR_SOFT_INK);
    ur_canvas_text(canvas, at, label.text, lettering);
  }
  ur_xy at = is_x ? (ur_xy){l->plot.x + l->plot.width / 2, l->plot.y - 27}
                  : (ur_xy){UR_MAP_MARGIN + 4, l->plot.y + l->plot.height / 2 + 4};
  ur_canvas_text(canvas, at, is_x ? "x" : "y",
                 (ur_lettering){.size = 13, .colour = UR_INK, .align = UR_ALIGN_MIDDLE});
}

// Past the palette's own colours, not everyone can tell shades apart, so squares get letters too.
static bool is_lettered(const layout *l) {
  const ur_map_scale *scale = l->picture->scale;
  size_t shades = scale->class_count;
  for (size_t i = 0; i < scale->class_count; i++)
    for (size_t hue = 0; hue < UR_CATEGORY_COLOURS; hue++)
      shades -= scale->classes[i].colour == ur_category_colour(hue);
  return scale->kind == UR_SCALE_CATEGORIES && shades > 1 && l->side >= LEAST_LETTERED;
}

static void draw_letter(ur_canvas *canvas, ur_box square, const ur_map_class *class) {
  ur_lettering lettering = {.size = round(square.width * 0.66),
                            .colour =
                                ur_colour_mix(class->colour, ur_map_ink_on(class->colour), 0.6),
                            .align = UR_ALIGN_MIDDLE};
  ur_canvas_text(canvas, (ur_xy){square.x + square.width / 2, square.y + square.width * 0.74},
                 (char[]){class->symbol, 0}, lettering);
}

// Whether a square of the same class, just above or to the left, has a letter. `lettered` holds one
// more than the class of each square that does.
static bool is_letter_near(const uint8_t *lettered, int width, int column, int row, size_t class) {
  for (int y = row > LETTER_REACH ? row - LETTER_REACH : 0; y <= row; y++)
    for (int x = column - LETTER_REACH; x <= column + LETTER_REACH; x++)
      if (x >= 0 && x < width && lettered[y * width + x] == class + 1)
        return true;
  return false;
}

static bool is_marked(const ur_map_picture *picture, size_t square) {
  for (size_t i = 0; i < picture->layer_count; i++)
    if (ur_map_layer_marks(picture->layers[i].grid, square))
      return true;
  return false;
}

// A few to each patch: a letter in every square would drown the map.
static void draw_letters(layout *l) {
  const ur_map_picture *p = l->picture;
  int width = (int)l->area.width, height = (int)l->area.height;
  uint8_t *lettered = ur_arena_array(&l->drawing.arena, l->area.width, l->area.height);
  l->drawing.canvas.failed |= !lettered;
  for (int i = 0; lettered && i < width * height; i++) {
    int column = i % width, row = i / width;
    size_t class = ur_map_scale_class(p->scale, p->grid->values[i]);
    if (is_marked(p, (size_t)i) || is_letter_near(lettered, width, column, row, class))
      continue;
    lettered[i] = (uint8_t)(class + 1);
    ur_box square = {l->plot.x + column * l->side, l->plot.y + row * l->side, l->side, l->side};
    draw_letter(&l->drawing.canvas, square, &p->scale->classes[class]);
  }
}

static void draw_window(layout *l, size_t index) {
  ur_canvas *canvas = &l->drawing.canvas;
  ur_area window = l->picture->windows[index].area;
  ur_box box = {l->plot.x + (double)(window.x - l->area.x) * l->side,
                l->plot.y + (double)(window.y - l->area.y) * l->side, window.width * l->side,
                window.height * l->side};
  if (l->picture->scale->kind != UR_SCALE_FLAG)
    ur_map_draw_frame(canvas, box, 3.5, UR_PAPER);
  ur_map_draw_frame(canvas, box, 2.5, UR_MAP_ACCENT);
  double tab_y = box.y - l->plot.y >= 18 ? box.y - 17 : box.y + box.height + 1;
  ur_map_draw_badge(canvas, (ur_xy){box.x - 2.5, tab_y}, index + 1);
}

static void add_key_line(layout *l, key_line line, const char *name) {
  (void)snprintf(line.name, sizeof line.name, "%s", name ? name : "");
  ur_tick_label count = ur_tick_spell((double)line.squares, 1, "");
  l->name_width = fmax(l->name_width, fmin(ur_letters_width(line.name, key_name), LONGEST_NAME));
  l->count_width = fmax(l->count_width, ur_letters_width(count.text, figure));
  l->key[l->key_count++] = line;
}

static void list_key(layout *l) {
  const ur_map_picture *p = l->picture;
  uint64_t all = (uint64_t)l->area.width * l->area.height, in_scale = 0;
  size_t numbers = p->scale->class_count - p->scale->has_nan;
  for (size_t i = 0; i < p->scale->class_count; i++)
    in_scale += p->scale->classes[i].squares;
  for (size_t i = 0; i < p->scale->class_count; i++) {
    size_t at = p->scale->kind != UR_SCALE_CATEGORIES && i < numbers ? numbers - 1 - i : i;
    const ur_map_class *class = &p->scale->classes[at];
    add_key_line(l, (key_line){KEY_CLASS, at, "", class->squares, in_scale}, class->label);
  }
  for (size_t i = 0; i < p->layer_count; i++) {
    uint64_t marked = 0;
    for (size_t square = 0; square < all; square++)
      marked += ur_map_layer_marks(p->layers[i].grid, square);
    add_key_line(l, (key_line){KEY_LAYER, i, "", marked, all}, p->layers[i].name);
  }
  for (size_t i = 0; i < p->window_count && i < MOST_KEYED_WINDOWS; i++) {
    ur_area area = p->windows[i].area;
    char name[112];
    (void)snprintf(name, sizeof name, "x %" PRId64 "..%" PRId64 ", y %" PRId64 "..%" PRId64, area.x,
                   area.x + (area.width - 1), area.y, area.y + (area.height - 1));
    uint64_t size = (uint64_t)area.width * area.height;
    add_key_line(l, (key_line){KEY_WINDOW, i, "", p->windows[i].squares, size}, name);
  }
}

static double key_width(const layout *l) {
  return ceil(KEY_INDENT + l->name_width + 14 + l->count_width + 54);
}

// Only none and all are rounded to 0% and 100%.
static ur_tick_label spell_share(const key_line *line) {
  double percent = 100 * (double)line->squares / (double)line->out_of;
  if (percent > 0 && percent < 0.1)
    return (ur_tick_label){"<0.1%"};
  if (percent > 99.9 && percent < 100)
    return (ur_tick_label){">99.9%"};
  return ur_tick_spell(percent, 0.1, "%");
}

static void draw_key_line(layout *l, const key_line *line, ur_xy at) {
  ur_canvas *canvas = &l->drawing.canvas;
  ur_box swatch = {at.x, at.y, SWATCH, SWATCH};
  if (line->kind == KEY_CLASS) {
    const ur_map_class *class = &l->picture->scale->classes[line->index];
    ur_map_draw_frame(canvas, swatch, 0.5, UR_MAP_RULE);
    ur_canvas_rectangle(canvas, swatch, class->colour);
    if (is_lettered(l))
      draw_letter(canvas, swatch, class);
  } else if (line->kind == KEY_LAYER) {
    ur_map_draw_layer_sample(&l->drawing, swatch, line->index, l->picture->layer_count);
  } else {
    ur_map_draw_badge(canvas, at, line->index + 1);
  }
  double y = at.y + 12.5, right = at.x + key_width(l);
  ur_tick_label count = ur_tick_spell((double)line->squares, 1, ""), share = spell_share(line);
  ur_canvas_text(canvas, (ur_xy){at.x + KEY_INDENT, y}, line->name, key_name);
  ur_canvas_text(canvas, (ur_xy){right - 54, y}, count.text, figure);
  ur_canvas_text(canvas, (ur_xy){right, y}, share.text, figure);
}

// Gives the y below it.
static double draw_key(layout *l) {
  ur_xy at = {l->plot.x + l->plot.width + KEY_GAP, l->plot.y};
  for (size_t i = 0; i < l->key_count; i++) {
    at.y += i > 0 && l->key[i].kind != l->key[i - 1].kind ? 12 : 0;
    draw_key_line(l, &l->key[i], at);
    at.y += KEY_LINE;
  }
  return at.y;
}

ur_status ur_map_picture_render(ur_buf *out, const ur_map_picture *picture,
                                ur_picture_format format, ur_diag *diag) {
  ur_area area = picture->grid->area;
  UR_TRY(ur_map_picture_check(format, area, 1, 1, diag));
  UR_TRY(ur_map_check_layers(picture->layer_count, diag));
  layout l = {.drawing.scale = picture->scale, .picture = picture, .area = area};
  ur_canvas *canvas = &l.drawing.canvas;
  l.side = ur_map_square_side(area, PLOT_WIDTH, PLOT_HEIGHT);
  if (picture->layer_count && area.width <= LONGEST_ENLARGED && area.height <= LONGEST_ENLARGED)
    l.side = fmax(l.side, UR_LEAST_INSET_SIDE);
  list_key(&l);
  double left = fmax(widest_coordinate(area.y, area.height) + 26,
                     ceil(widest_coordinate(area.x, area.width) / 2));
  l.plot = (ur_box){UR_MAP_MARGIN + left, 0, area.width * l.side, area.height * l.side};
  canvas->width = (unsigned)fmax(l.plot.x + l.plot.width + KEY_GAP + key_width(&l) + UR_MAP_MARGIN,
                                 LEAST_WIDTH);
  l.plot.y = ur_map_draw_heading(&l.drawing, picture->title, picture->subtitle) + 52;

  ur_map_draw_squares(&l.drawing, l.plot, picture->grid, picture->layers, picture->layer_count);
  if (is_lettered(&l))
    draw_letters(&l);
  ur_map_draw_frame(canvas, l.plot, 1, UR_MAP_RULE);
  draw_axis(&l, true);
  draw_axis(&l, false);
  for (size_t i = picture->window_count; i-- > 0;)
    draw_window(&l, i);
  canvas->height = (unsigned)fmax(draw_key(&l), l.plot.y + l.plot.height) + UR_MAP_MARGIN;
  return ur_map_drawing_finish(out, &l.drawing, format, diag);
}
