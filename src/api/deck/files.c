// The option "o": a chart, or the deck in another format.
#include <strings.h>

#include "api/card_data.h"
#include "api/deck/report.h"
#include "api/out_file.h"
#include "base/save.h"
#include "chart/bars.h"

// NULL if neither "format" nor the ending gives one.
static const char *deck_format(const ur_query *query) {
  static const char *const by_ending[][2] = {{".txt", "arena"},
                                             {".dek", "dek"},
                                             {".dck", "forge"},
                                             {".cod", "cockatrice"},
                                             {".csv", "csv"}};
  if (ur_has(query, "format"))
    return ur_text_of(query, "format");
  const char *ending = strrchr(ur_text_of(query, "o"), '.');
  for (size_t i = 0; ending && i < UR_COUNT_OF(by_ending); i++)
    if (strcasecmp(ending, by_ending[i][0]) == 0)
      return by_ending[i][1];
  return NULL;
}

bool ur_deck_file_is_chart(const ur_query *query) {
  ur_picture_format format;
  return ur_has(query, "o") && ur_picture_format_of(&format, ur_text_of(query, "o"));
}

static ur_status check_chart(const ur_deck_report *report) {
  ur_query *query = report->query;
  if (ur_has(query, "format") || ur_has(query, "hand"))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "--%s does not go with a chart",
                   ur_has(query, "hand") ? "hand" : "format");
  if (ur_has(query, "want"))
    return UR_OK;
  if (ur_has(query, "vary") || ur_has(query, "keep"))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "--%s needs --want for a chart",
                   ur_has(query, "vary") ? "vary" : "keep");
  return ur_card_data_require(query, report->index, "a chart of the mana curve");
}

ur_status ur_deck_check_file(const ur_deck_report *report) {
  ur_query *query = report->query;
  const char *path = ur_text_of(query, "o"), *data = ur_card_index_source(report->index);
  if (!path)
    return UR_OK;
  UR_TRY(ur_check_output(query));
  if (data && ur_file_is_within(path, data))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "-o %s would overwrite the card data",
                   path);
  if (ur_deck_file_is_chart(query))
    return check_chart(report);
  if (!deck_format(query))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "-o needs --format, or a name that ends in .svg, .png, .txt, .dek, .dck, .cod "
                   "or .csv, not '%s'",
                   path);
  if (ur_has(query, "vary"))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "with --vary, -o writes only a chart (.svg, .png)");
  return UR_OK;
}

// A row of the answer, as a bar. A variant's is its chance at the last turn.
static double height_of(const ur_node *row) {
  const ur_node *turns = ur_node_get(row, "by_turn");
  if (turns)
    row = ur_node_at(turns, ur_node_count(turns) - 1);
  const char *text =
      ur_node_text(ur_node_get(row, ur_node_get(row, "cards") ? "cards" : "probability"));
  mpq_t height;
  mpq_init(height);
  mpq_set_str(height, text, 10);
  double value = mpq_get_d(height);
  mpq_clear(height);
  return value;
}

static ur_status render_rows(ur_buf *out, ur_query *query, ur_bar_chart chart, const char *list,
                             const char *label) {
  const ur_node *rows = ur_node_get(query->answer, list);
  chart.count = ur_node_count(rows);
  if (!chart.count)
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "the deck has no known spells, so there is no curve to chart");
  const char **labels = ur_arena_array(&query->work, chart.count, sizeof *labels);
  double *heights = ur_arena_array(&query->work, chart.count, sizeof *heights);
  if (!labels || !heights)
    return ur_fail_memory(&query->diag);
  for (size_t i = 0; i < chart.count; i++) {
    labels[i] = ur_node_text(ur_node_get(ur_node_at(rows, i), label));
    heights[i] = height_of(ur_node_at(rows, i));
  }
  chart.labels = labels;
  chart.series = &(ur_bar_series){.heights = heights};
  chart.series_count = 1;
  ur_picture_format format = UR_PICTURE_SVG;
  ur_picture_format_of(&format, ur_text_of(query, "o"));
  return ur_bar_chart_render(out, &chart, format, &query->diag);
}

// A picture travels alone, so it says itself what it is of and what it leaves out.
static void write_subtitle(ur_buf *out, const ur_deck_report *report) {
  const ur_draw_question *question = &report->question;
  const ur_deck *deck = question->deck;
  const char *path = ur_text_of(report->query, "file"), *slash = strrchr(path, '/');
  ur_buf_printf(out, "%s, %u cards",
                deck->title ? deck->title
                : slash     ? slash + 1
                            : path,
                ur_deck_size(deck, UR_ZONE_MAIN));
  uint32_t unknown = 0;
  for (size_t i = 0; i < deck->entries.count; i++)
    if (deck->entries.items[i].zone == UR_ZONE_MAIN && !deck->entries.items[i].card)
      unknown += deck->entries.items[i].count;
  if (question->want)
    ur_buf_printf(out, ": exact odds on the %s", question->on_draw ? "draw" : "play");
  else if (unknown)
    ur_buf_printf(out, ", of which %u are unknown and left out", unknown);
  if (ur_has(report->query, "vary"))
    ur_buf_printf(out, ", by turn %u", question->last_turn);
  if (question->keep)
    ur_buf_printf(out, ", keeping %s", ur_text_of(report->query, "keep"));
}

static ur_status render_titled(ur_buf *out, ur_query *query, const char *subtitle) {
  ur_bar_chart chart = {
      .title = "Mana curve", .subtitle = subtitle, .x_title = "mana value", .y_title = "spells"};
  if (!ur_has(query, "want"))
    return render_rows(out, query, chart, "curve", "mana_value");
  bool varies = ur_has(query, "vary");
  chart.title = ur_text_of(query, "want");
  chart.x_title = varies ? ur_node_text(ur_node_get(query->answer, "varied")) : "turn";
  chart.y_title = "chance";
  chart.as_percent = true;
  return render_rows(out, query, chart, varies ? "variants" : "by_turn", varies ? "count" : "turn");
}

static ur_status render_chart(ur_buf *out, const ur_deck_report *report) {
  ur_buf subtitle = {0};
  write_subtitle(&subtitle, report);
  ur_status status = subtitle.failed ? ur_fail_memory(&report->query->diag)
                                     : render_titled(out, report->query, subtitle.text);
  ur_buf_free(&subtitle);
  return status;
}

ur_status ur_deck_write_file(const ur_deck_report *report) {
  ur_query *query = report->query;
  ur_buf bytes = {0};
  ur_status status = ur_deck_file_is_chart(query) ? render_chart(&bytes, report)
                                                  : ur_deck_write(&bytes, report->question.deck,
                                                                  deck_format(query), &query->diag);
  if (status == UR_OK)
    status = ur_save_output(query, NULL, &bytes);
  ur_buf_free(&bytes);
  return status;
}
