#include "chart/slot_labels.h"

#include <math.h>

#include "chart/letters.h"
#include "chart/palette.h"
#include "chart/ticks.h"

enum { LINE_HEIGHT = 18, GAP = 6, NUMBER_GAP = 24, TICK_LENGTH = 4, LONGEST_UPWARD = 160 };

static const ur_lettering level = {.size = 12, .colour = UR_SOFT_INK, .align = UR_ALIGN_MIDDLE};

typedef struct {
  ur_canvas *canvas;
  const ur_slots *slots;
  double left, top, slot_width;
} axis;

static double x_at(const axis *a, double place) { return a->left + place * a->slot_width; }

static void draw_tick(const axis *a, double x, double length) {
  ur_canvas_line(a->canvas, (ur_xy){x, a->top}, (ur_xy){x, a->top + length},
                 (ur_pen){UR_SOFT_INK, .width = 1});
}

static void draw_level(const axis *a, double x, size_t row, const char *text) {
  double y = a->top + LINE_HEIGHT * (double)(row + 1);
  ur_lettering lettering = level;
  lettering.room = 2 * fmin(x, a->canvas->width - x);
  ur_canvas_text(a->canvas, (ur_xy){x, y}, text, lettering);
}

static double widest_tick(ur_ticks ticks) {
  double widest = 0;
  for (size_t i = 0; i < ticks.count; i++) {
    ur_tick_label label = ur_tick_spell(ur_tick_at(ticks, i), ticks.step, "");
    widest = fmax(widest, ur_letters_width(label.text, level));
  }
  return widest;
}

static ur_ticks roomy_ticks(const axis *a) {
  const ur_slots *slots = a->slots;
  double end = slots->start + slots->width * (double)slots->count;
  double scale = a->slot_width / slots->width;
  double step = ur_round_step(fmax(2 * NUMBER_GAP / scale, slots->is_whole));
  ur_ticks ticks = ur_ticks_within(slots->start, end, step);
  while (widest_tick(ticks) + NUMBER_GAP > ticks.step * scale)
    ticks = ur_ticks_within(slots->start, end, ur_round_step(ticks.step * 1.5));
  return ticks;
}

static void draw_numbers(const axis *a) {
  ur_ticks ticks = roomy_ticks(a);
  for (size_t i = 0; i < ticks.count; i++) {
    double value = ur_tick_at(ticks, i);
    double x = x_at(a, (value - a->slots->start) / a->slots->width);
    ur_tick_label label = ur_tick_spell(value, ticks.step, "");
    draw_tick(a, x, TICK_LENGTH);
    if (ur_letters_width(label.text, level) <= 2 * fmin(x, a->canvas->width - x))
      draw_level(a, x, 0, label.text);
  }
}

// An integer with no bar is labelled too: that it never comes up may be the point of the chart.
static void draw_each(const axis *a, size_t rows) {
  const ur_slots *slots = a->slots;
  for (size_t slot = 0, bar = 0; slot < slots->count; slot++) {
    double middle = (double)slot + 0.5, x = x_at(a, middle);
    if (bar < slots->chart->count && ur_slot_of_bar(slots, bar) == slot) {
      draw_level(a, x, slot % rows, slots->chart->labels[bar++]);
    } else if (slots->is_whole) {
      ur_tick_label label = ur_tick_spell(slots->start + middle * slots->width, 1, "");
      if (ur_letters_width(label.text, level) + GAP <= a->slot_width)
        draw_level(a, x, 0, label.text);
    }
    if (rows > 1)
      draw_tick(a, x, TICK_LENGTH + LINE_HEIGHT * (double)(slot % rows));
  }
}

// A bin has the label of its first bar.
static void draw_upward(const axis *a, double room) {
  ur_lettering upward = {level.size, level.colour, UR_ALIGN_END, .is_upward = true, .room = room};
  size_t stride = (size_t)ur_round_step(fmax((level.size + 3) / a->slot_width, 1));
  for (size_t slot = 0; slot < a->slots->count; slot += stride) {
    double x = x_at(a, (double)slot + 0.5);
    draw_tick(a, x, TICK_LENGTH);
    ur_canvas_text(a->canvas, (ur_xy){x + level.size / 3, a->top + TICK_LENGTH + GAP},
                   a->slots->chart->labels[slot * (size_t)a->slots->width], upward);
  }
}

double ur_slot_labels_draw(ur_canvas *canvas, const ur_slots *slots, ur_box plot) {
  axis a = {canvas, slots, plot.x, plot.y + plot.height,
            plot.width / fmax((double)slots->count, 1)};
  double widest = 0;
  for (size_t i = 0; i < slots->chart->count; i++)
    widest = fmax(widest, ur_letters_width(slots->chart->labels[i], level));
  double rows = ceil((widest + GAP) / a.slot_width);
  if (!slots->is_binned && rows <= (slots->is_numeric ? 1 : 2)) {
    draw_each(&a, (size_t)rows);
    return a.top + LINE_HEIGHT * rows + GAP;
  }
  if (slots->is_numeric) {
    draw_numbers(&a);
    return a.top + LINE_HEIGHT + GAP;
  }
  double room = fmin(widest, LONGEST_UPWARD);
  draw_upward(&a, room);
  return a.top + TICK_LENGTH + GAP + room;
}
