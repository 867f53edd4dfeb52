// The option "o": the odds as a chart or a spreadsheet.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "api/odds/figures.h"
#include "api/odds/report.h"
#include "api/out_file.h"
#include "chart/bars.h"

_Static_assert((int)UR_MOST_COMPARED <= (int)UR_MAX_SERIES, "each case is a series");

typedef struct {
  double *heights, *low, *high;
  char mean_label[sizeof(ur_figure) + 8];
} series_data;

typedef struct {
  ur_arena *arena;
  size_t cases, count;
  const char **labels;
  double *values;
  bool is_numeric; // The values can lie on an axis.
  series_data series[UR_MOST_COMPARED];
} bars;

static bool make_room(bars *to, const ur_odds_report *report) {
  size_t room = 1;
  for (size_t i = 0; i < to->cases; i++)
    room += report->cases[i].odds.outcomes.count;
  to->labels = ur_arena_array(to->arena, room, sizeof *to->labels);
  to->values = ur_arena_array(to->arena, room, sizeof *to->values);
  for (series_data *data = to->series; data < to->series + to->cases; data++) {
    data->heights = ur_arena_array(to->arena, room, (report->samples ? 3 : 1) * sizeof(double));
    if (!data->heights)
      return false;
    data->low = report->samples ? data->heights + room : NULL;
    data->high = report->samples ? data->low + room : NULL;
  }
  return to->labels && to->values;
}

static double as_real(ur_scalar type, ur_value value) {
  if (type.kind == UR_FLOAT)
    return ur_as_double(type, value);
  return type.kind == UR_SIGNED ? (double)ur_as_integer(type, value) : (double)value;
}

static ur_status add_bar(void *context, const ur_odds_row *row) {
  bars *to = context;
  size_t at = to->count++;
  ur_odds_label label = ur_odds_row_label(row);
  to->labels[at] = ur_arena_string(to->arena, label.text, strlen(label.text));
  to->values[at] = as_real(row->report->expr->type->scalar, row->first);
  to->is_numeric &= isfinite(to->values[at]) && (at == 0 || to->values[at] > to->values[at - 1]);
  for (size_t i = 0; i < to->cases; i++) {
    const ur_odds_case *of = &row->report->cases[i];
    to->series[i].heights[at] = ur_ratio(row->weight[i], of->whole);
    if (!of->odds.samples)
      continue;
    ur_confidence interval = ur_odds_interval(of, ur_odds_hits(of, row->weight[i], of->whole));
    to->series[i].low[at] = interval.low;
    to->series[i].high[at] = interval.high;
  }
  return to->labels[at] ? UR_OK : ur_fail_memory(row->report->session->diag);
}

static ur_bar_series series_of(bars *from, const ur_odds_case *of, series_data *data) {
  ur_bar_series series = {.name = from->cases > 1 ? of->title : NULL,
                          .heights = data->heights,
                          .low = data->low,
                          .high = data->high};
  if (of->has_mean && from->is_numeric) {
    snprintf(data->mean_label, sizeof data->mean_label, "mean %s",
             ur_figure_of(mpq_numref(of->mean), mpq_denref(of->mean), 4).text);
    series.mean_label = data->mean_label;
    series.mean = mpq_get_d(of->mean);
  }
  return series;
}

static void note_mass(ur_buf *out, mpq_srcptr mass, const char *fate, const char *title) {
  if (mpq_sgn(mass))
    ur_buf_printf(out, "; %s%s%s %s", title, *title ? ": " : "",
                  ur_percent_of(mpq_numref(mass), mpq_denref(mass)).text, fate);
}

// A picture travels alone, so it says itself what it is over and what it leaves out.
static void write_subtitle(ur_buf *out, const ur_odds_report *report, size_t cases) {
  const ur_query *query = report->session->query;
  bool is_exact = true;
  for (size_t i = 0; i < cases; i++)
    is_exact &= ur_odds_is_exact(&report->cases[i].odds);
  ur_buf_printf(out, "%s", ur_text_of(query, "model"));
  for (const ur_setting *at = NULL; (at = ur_next_setting(query, "read", at));)
    ur_buf_printf(out, ", %s", at->value);
  for (const ur_setting *at = NULL; (at = ur_next_setting(query, "set", at));)
    ur_buf_printf(out, ", %s", at->value);
  if (report->samples)
    ur_buf_printf(out, ": estimates from %" PRIu64 " runs, with %.0f%% intervals,", report->samples,
                  100 * UR_CONFIDENCE);
  else
    ur_buf_puts(out, is_exact ? ": exact odds" : ": odds");
  ur_buf_printf(out, " over %s", report->cases[0].over);
  if (report->has_other && cases > 1)
    ur_buf_printf(out, " and over %s", report->cases[1].over);
  for (const ur_odds_case *of = report->cases; of < report->cases + cases; of++) {
    note_mass(out, of->odds.error_mass, "end in an error", cases > 1 ? of->title : "");
    note_mass(out, of->odds.left_out, "left out", cases > 1 ? of->title : "");
  }
}

static ur_status render_chart(ur_buf *out, const ur_odds_report *report, size_t cases,
                              ur_picture_format format) {
  ur_query *query = report->session->query;
  const ur_type *type = report->expr->type;
  bars data = {.arena = &query->work, .cases = cases};
  data.is_numeric = type->scalar.kind != UR_BOOL && !type->enumerators;
  if (!make_room(&data, report))
    return ur_fail_memory(&query->diag);
  UR_TRY(ur_odds_rows(report, cases, false, add_bar, &data));
  ur_bar_series series[UR_MOST_COMPARED];
  for (size_t i = 0; i < cases; i++)
    series[i] = series_of(&data, &report->cases[i], &data.series[i]);
  ur_buf title = {0}, subtitle = {0};
  ur_buf_puts(&title, ur_text_of(query, "expr"));
  if (report->given)
    ur_buf_printf(&title, ", given %s", ur_text_of(query, "given"));
  write_subtitle(&subtitle, report, cases);
  ur_bar_chart chart = {.title = title.text,
                        .subtitle = subtitle.text,
                        .x_title = "value",
                        .y_title = "chance",
                        .count = data.count,
                        .labels = data.labels,
                        .values = data.is_numeric ? data.values : NULL,
                        .series = series,
                        .series_count = cases,
                        .as_percent = true};
  ur_status status = title.failed || subtitle.failed
                         ? ur_fail_memory(&query->diag)
                         : ur_bar_chart_render(out, &chart, format, &query->diag);
  ur_buf_free(&title);
  ur_buf_free(&subtitle);
  return status;
}

ur_status ur_odds_write_file(const ur_odds_report *report, size_t cases) {
  ur_query *query = report->session->query;
  const char *path = ur_text_of(query, "o");
  ur_buf bytes = {0};
  ur_picture_format format;
  ur_status status = ur_picture_format_of(&format, path)
                         ? render_chart(&bytes, report, cases, format)
                         : ur_odds_render_csv(&bytes, report, cases);
  if (status == UR_OK)
    status = ur_save_output(query, NULL, &bytes);
  ur_buf_free(&bytes);
  return status;
}
