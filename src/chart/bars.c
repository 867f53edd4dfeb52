#include "chart/bars.h"

#include <math.h>
#include <stdio.h>

#include "chart/legend.h"
#include "chart/letters.h"
#include "chart/palette.h"
#include "chart/slot_labels.h"
#include "chart/ticks.h"

enum { WIDTH = 880, MARGIN = 28, PLOT_HEIGHT = 340, WIDEST_BAR = 96, MOST_BARS = 256 };

static const ur_lettering axis_title = {.size = 13, .colour = UR_INK, .align = UR_ALIGN_MIDDLE};
static const ur_lettering figure = {.size = 11, .colour = UR_INK, .align = UR_ALIGN_MIDDLE};

typedef struct {
  double height, low, high;
  bool has_interval;
} bar;

typedef struct {
  ur_canvas *canvas;
  const ur_bar_chart *chart;
  ur_slots slots;
  bar bars[MOST_BARS]; // Slot by slot, and within a slot by series.
  size_t bar_count;
  double ceiling; // The height at the top of the plot.
  ur_box plot;
} drawing;

static void gather_bars(drawing *d) {
  const ur_bar_chart *chart = d->chart;
  d->slots = ur_slots_plan(chart, MOST_BARS / chart->series_count);
  d->bar_count = d->slots.count * chart->series_count;
  for (size_t i = 0; i < chart->count; i++) {
    bar *b = &d->bars[ur_slot_of_bar(&d->slots, i) * chart->series_count];
    for (const ur_bar_series *s = chart->series; s < chart->series + chart->series_count; s++, b++)
      if (s->low && s->high && !d->slots.is_binned)
        *b = (bar){s->heights[i], s->low[i], s->high[i], true};
      else
        b->height += s->heights[i];
  }
}

static ur_colour mean_colour(size_t series) {
  return ur_colour_mix(ur_category_colour(series), 0, series == 0 ? 0.55 : 0.3);
}

// Gives the y below it.
static double draw_heading(const drawing *d) {
  const ur_bar_chart *chart = d->chart;
  double y = MARGIN - 8, room = WIDTH - 2 * MARGIN;
  ur_lettering title = {19, UR_INK, .is_bold = true, .room = room};
  ur_lettering subtitle = {13, UR_SOFT_INK, .room = room};
  y += chart->title ? 22 : 0;
  ur_canvas_text(d->canvas, (ur_xy){MARGIN, y}, chart->title,
                 ur_letters_shrink(chart->title, title, 13));
  y += chart->subtitle ? 23 : 0;
  ur_canvas_text(d->canvas, (ur_xy){MARGIN, y}, chart->subtitle,
                 ur_letters_shrink(chart->subtitle, subtitle, 10));
  ur_legend legend = {.area = {MARGIN, y + 6, room, 0}};
  for (size_t s = 0; s < chart->series_count; s++)
    ur_legend_add(d->canvas, &legend,
                  (ur_legend_entry){chart->series[s].name, chart->series[s].mean_label,
                                    ur_category_colour(s), mean_colour(s)});
  return legend.area.y + legend.area.height;
}

static double y_at(const drawing *d, double height) {
  return d->plot.y + d->plot.height * (1 - fmin(fmax(height / d->ceiling, 0), 1));
}

static void draw_rule(const drawing *d, double y, ur_colour colour) {
  ur_canvas_line(d->canvas, (ur_xy){d->plot.x, y + 0.5}, (ur_xy){WIDTH - MARGIN, y + 0.5},
                 (ur_pen){colour, .width = 1});
}

static ur_tick_label spell_tick(const drawing *d, ur_ticks ticks, size_t index) {
  double factor = d->chart->as_percent ? 100 : 1;
  return ur_tick_spell(ur_tick_at(ticks, index) * factor, ticks.step * factor,
                       d->chart->as_percent ? "%" : "");
}

static ur_ticks height_ticks(const drawing *d) {
  double tallest = 0;
  for (size_t i = 0; i < d->bar_count; i++)
    tallest = fmax(tallest, fmax(d->bars[i].height, d->bars[i].high));
  tallest = tallest > 0 ? fmax(tallest, 1e-300) : 1;
  double step = ur_round_step(tallest / 7);
  return ur_ticks_within(0, tallest + step * 0.999999, step);
}

// Also places the plot, whose left edge depends on these labels.
static void draw_height_axis(drawing *d, double top) {
  ur_lettering number = {.size = 12, .colour = UR_SOFT_INK, .align = UR_ALIGN_END};
  ur_ticks ticks = height_ticks(d);
  double widest = 0;
  for (size_t i = 0; i < ticks.count; i++)
    widest = fmax(widest, ur_letters_width(spell_tick(d, ticks, i).text, number));
  double left = ceil(MARGIN + (d->chart->y_title ? 26 : 0) + widest + 8);
  d->plot = (ur_box){left, top, WIDTH - MARGIN - left, PLOT_HEIGHT};
  d->ceiling = ur_tick_at(ticks, ticks.count - 1);
  for (size_t i = 0; i < ticks.count; i++) {
    double y = round(y_at(d, ur_tick_at(ticks, i)));
    draw_rule(d, y, i == 0 ? UR_SOFT_INK : UR_FAINT_INK);
    ur_canvas_text(d->canvas, (ur_xy){left - 8, y + 4}, spell_tick(d, ticks, i).text, number);
  }
  ur_lettering upward = axis_title;
  upward.is_upward = true;
  upward.room = PLOT_HEIGHT;
  ur_canvas_text(d->canvas, (ur_xy){MARGIN + 11, top + PLOT_HEIGHT / 2.0}, d->chart->y_title,
                 upward);
}

static double slot_width(const drawing *d) { return d->plot.width / (double)d->slots.count; }

// Thin bars fill their slots, since gaps of under a pixel would show as stripes. A bar that is not
// zero is never too low to see.
static ur_box box_of(const drawing *d, size_t index) {
  size_t series_count = d->chart->series_count, slot = index / series_count;
  double each = slot_width(d) / (double)series_count;
  double width = each < 6 ? each : fmin(each * 0.8, WIDEST_BAR);
  double middle = d->plot.x + slot_width(d) * ((double)slot + 0.5);
  double x = middle + width * ((double)(index % series_count) - (double)series_count / 2);
  double base = y_at(d, 0), height = d->bars[index].height;
  double length = height > 0 ? fmax(base - y_at(d, height), 1) : 0;
  return (ur_box){x, base - length, width, length};
}

static void draw_interval(const drawing *d, const bar *b, ur_box box) {
  ur_pen pen = {UR_INK, .width = box.width < 6 ? 0.5 : 1};
  double x = box.x + box.width / 2, cap = fmin(box.width / 4, 6);
  double low = y_at(d, b->low), high = y_at(d, b->high);
  ur_canvas_line(d->canvas, (ur_xy){x, low}, (ur_xy){x, high}, pen);
  ur_canvas_line(d->canvas, (ur_xy){x - cap, low}, (ur_xy){x + cap, low}, pen);
  ur_canvas_line(d->canvas, (ur_xy){x - cap, high}, (ur_xy){x + cap, high}, pen);
}

static void draw_bars(const drawing *d) {
  for (size_t i = 0; i < d->bar_count; i++)
    if (d->bars[i].height > 0)
      ur_canvas_rectangle(d->canvas, box_of(d, i), ur_category_colour(i % d->chart->series_count));
  for (size_t i = 0; i < d->bar_count; i++)
    if (d->bars[i].has_interval && d->bars[i].high > 0)
      draw_interval(d, &d->bars[i], box_of(d, i));
}

static void draw_means(const drawing *d) {
  for (size_t s = 0; s < d->chart->series_count; s++) {
    double place = ur_slots_place(&d->slots, d->chart->series[s].mean);
    if (!d->chart->series[s].mean_label || isnan(place))
      continue;
    double x = d->plot.x + place * slot_width(d);
    ur_canvas_line(d->canvas, (ur_xy){x, y_at(d, 0)}, (ur_xy){x, d->plot.y},
                   (ur_pen){mean_colour(s), .width = 1.5, .dash = 4});
  }
}

// What is neither impossible nor certain is never rounded to look so.
static ur_tick_label spell_height(const drawing *d, double height) {
  if (!d->chart->as_percent)
    return ur_tick_spell(height, height == floor(height) ? 1 : height / 100, "");
  double margin = fmin(height, 1 - height);
  if (margin > 0 && margin < 0.001) {
    if (margin >= 1e-6 && d->bar_count <= 8) // Few bars leave room for more digits.
      return ur_tick_spell(height * 100, margin * 10, "%");
    return height < 0.5 ? (ur_tick_label){"<0.1%"} : (ur_tick_label){">99.9%"};
  }
  return ur_tick_spell(height * 100, height == 1 ? 1 : 0.1, "%");
}

// Writes its height over every bar, or if one does not fit, over none.
static void draw_figures(const drawing *d) {
  for (size_t i = 0; i < d->bar_count; i++) {
    double room = d->chart->series_count == 1 ? slot_width(d) : box_of(d, i).width;
    if (ur_letters_width(spell_height(d, d->bars[i].height).text, figure) + 2 > room)
      return;
  }
  for (size_t i = 0; i < d->bar_count; i++) {
    ur_box box = box_of(d, i);
    ur_tick_label label = spell_height(d, d->bars[i].height);
    ur_xy at = {box.x + box.width / 2, fmin(box.y, y_at(d, d->bars[i].high)) - 6};
    double width = ur_letters_width(label.text, figure);
    // Paper behind it, so that no rule or mean line strikes it out.
    ur_canvas_rectangle(d->canvas, (ur_box){at.x - width / 2, at.y - 11, width, 14}, UR_PAPER);
    ur_canvas_text(d->canvas, at, label.text, figure);
  }
}

// Says whatever about the axis could mislead. False if nothing could.
static bool write_note(char *note, size_t size, const ur_slots *slots) {
  const char *ending = slots->is_last_short ? "; the last covers less." : ".";
  if (slots->is_binned)
    return snprintf(note, size, "Each bar is the sum over %s %.12g%s%s",
                    slots->is_numeric ? "a range of" : "a run of", slots->width,
                    slots->is_numeric ? "" : " outcomes", ending) > 0;
  return !slots->is_numeric && slots->chart->values && slots->count > 2 &&
         snprintf(note, size, "The values are spaced evenly, not to scale.") > 0;
}

// Gives the y below it.
static double draw_footing(const drawing *d, double y) {
  ur_lettering level = axis_title;
  level.room = d->plot.width;
  y += d->chart->x_title ? 20 : 0;
  ur_canvas_text(d->canvas, (ur_xy){d->plot.x + d->plot.width / 2, y}, d->chart->x_title, level);
  char note[128];
  if (!write_note(note, sizeof note, &d->slots))
    return y;
  ur_canvas_text(d->canvas, (ur_xy){MARGIN, y + 20}, note,
                 (ur_lettering){.size = 11, .colour = UR_SOFT_INK});
  return y + 20;
}

void ur_bar_chart_draw(ur_canvas *canvas, const ur_bar_chart *chart) {
  drawing d = {.canvas = canvas, .chart = chart};
  canvas->width = WIDTH;
  gather_bars(&d);
  draw_height_axis(&d, draw_heading(&d) + 28);
  draw_bars(&d);
  draw_means(&d);
  draw_figures(&d);
  double bottom = draw_footing(&d, ur_slot_labels_draw(canvas, &d.slots, d.plot));
  canvas->height = (unsigned)ceil(bottom) + MARGIN - 6;
}

static bool is_height(double height) { return height >= 0 && height < 1e200; }

static ur_status check_chart(const ur_bar_chart *chart, ur_diag *diag) {
  if (chart->series_count < 1 || chart->series_count > UR_MAX_SERIES)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "a chart shows from 1 to %d series, not %zu",
                   UR_MAX_SERIES, chart->series_count);
  for (const ur_bar_series *s = chart->series; s < chart->series + chart->series_count; s++)
    for (size_t i = 0; i < chart->count; i++)
      if (!is_height(s->heights[i]) || (s->high && !is_height(s->high[i])))
        return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                       "the bar for %s is negative, too tall or not a number", chart->labels[i]);
  return UR_OK;
}

ur_status ur_bar_chart_render(ur_buf *out, const ur_bar_chart *chart, ur_picture_format format,
                              ur_diag *diag) {
  UR_TRY(check_chart(chart, diag));
  ur_canvas canvas = {0};
  ur_bar_chart_draw(&canvas, chart);
  ur_status status = ur_picture_render(out, &canvas, format, diag);
  ur_canvas_free(&canvas);
  return status;
}
