// The odds as text for a front end to lay out, so that it needs no big numbers of its own.
#include <stdio.h>

#include "api/odds/figures.h"
#include "api/odds/report.h"

enum { SHORT_FRACTION = 23, MOMENT_DIGITS = 6 };

typedef struct {
  ur_node *rows;
  size_t cases;
  bool is_folded;
  mpq_t ratio; // For any use.
} table;

static void add_percent(ur_node *parent, const char *key, mpq_srcptr share) {
  ur_add_string(parent, key, ur_percent_of(mpq_numref(share), mpq_denref(share)).text);
}

static void add_if_short(ur_node *parent, const char *key, mpq_srcptr fraction) {
  char text[2 * SHORT_FRACTION];
  if (ur_fraction_size(fraction) <= sizeof text &&
      strlen(mpq_get_str(text, 10, fraction)) <= SHORT_FRACTION)
    ur_add_string(parent, key, text);
}

static void add_interval(ur_node *cell, ur_confidence interval, mpq_t spare) {
  mpq_set_d(spare, interval.low);
  ur_figure low = ur_percent_of(mpq_numref(spare), mpq_denref(spare));
  mpq_set_d(spare, interval.high);
  ur_figure high = ur_percent_of(mpq_numref(spare), mpq_denref(spare));
  char text[2 * sizeof(ur_figure) + 4];
  snprintf(text, sizeof text, "%s to %s", low.text, high.text);
  ur_add_string(cell, "interval", text);
}

// In percentage points, from the first case.
static void add_change(ur_node *cell, const ur_odds_row *row, size_t index, mpq_t spare) {
  const ur_odds_case *cases = row->report->cases;
  mpz_ptr top = mpq_numref(spare), bottom = mpq_denref(spare);
  mpz_mul(top, row->weight[index], cases[0].whole);
  mpz_submul(top, row->weight[0], cases[index].whole);
  mpz_mul(bottom, cases[0].whole, cases[index].whole);
  char text[sizeof(ur_figure) + 1];
  const char *sign = mpz_sgn(top) > 0 ? "+" : "-";
  mpz_abs(top, top);
  ur_figure size = ur_percent_of(top, bottom);
  snprintf(text, sizeof text, "%s%s", sign, *size.text == '>' ? size.text + 1 : size.text);
  if (mpz_sgn(top))
    ur_add_string(cell, "change", text);
}

static void add_cumulative(ur_node *cell, const ur_odds_row *row, size_t index, mpz_t spare) {
  const ur_odds_case *of = &row->report->cases[index];
  mpz_sub(spare, of->weight, row->below[index]);
  ur_add_string(cell, "at_least", ur_percent_of(spare, of->whole).text);
  mpz_add(spare, row->below[index], row->weight[index]);
  ur_add_string(cell, "at_most", ur_percent_of(spare, of->whole).text);
}

static void add_cell(ur_node *cell, table *to, const ur_odds_row *row, size_t index) {
  const ur_odds_case *of = &row->report->cases[index];
  mpz_srcptr weight = row->weight[index];
  ur_add_measure(cell, "share", ur_ratio(weight, of->whole));
  ur_add_string(cell, "chance", ur_percent_of(weight, of->whole).text);
  if (mpz_sgn(weight))
    ur_add_string(cell, "one_in", ur_figure_of(of->whole, weight, 3).text);
  if (of->odds.type->scalar.kind != UR_BOOL)
    add_cumulative(cell, row, index, mpq_numref(to->ratio));
  if (index)
    add_change(cell, row, index, to->ratio);
  if (of->odds.samples) {
    add_interval(cell, ur_odds_interval(of, ur_odds_hits(of, weight, of->whole)), to->ratio);
    return;
  }
  mpq_set_num(to->ratio, weight);
  mpq_set_den(to->ratio, of->whole);
  mpq_canonicalize(to->ratio);
  add_if_short(cell, "fraction", to->ratio);
}

static ur_status add_row(void *context, const ur_odds_row *row) {
  table *to = context;
  to->is_folded |= row->values > 1;
  ur_node *node = ur_add_node(to->rows, NULL, UR_NODE_OBJECT);
  ur_add_string(node, "value", ur_odds_row_label(row).text);
  ur_node *cells = ur_add_node(node, "cells", UR_NODE_LIST);
  for (size_t i = 0; i < to->cases; i++)
    add_cell(ur_add_node(cells, NULL, UR_NODE_OBJECT), to, row, i);
  ur_query *query = row->report->session->query;
  return ur_tree_status(&query->tree, &query->diag);
}

static void add_summary(ur_node *node, const ur_odds_report *report, const ur_odds_case *of) {
  ur_add_string(node, "title", of->title);
  if (of->has_mean) {
    ur_add_string(node, "mean",
                  ur_figure_of(mpq_numref(of->mean), mpq_denref(of->mean), MOMENT_DIGITS).text);
    if (ur_odds_is_exact(&of->odds) && mpz_cmp_ui(mpq_denref(of->mean), 1) != 0)
      add_if_short(node, "mean_fraction", of->mean);
    ur_add_string(node, "deviation", ur_root_figure(of->variance, MOMENT_DIGITS).text);
  }
  if (report->given)
    add_percent(node, "given", of->odds.given);
  if (mpq_sgn(of->odds.error_mass))
    add_percent(node, "error_mass", of->odds.error_mass);
  if (mpq_sgn(of->odds.left_out))
    add_percent(node, "left_out", of->odds.left_out);
}

ur_status ur_odds_add_table(ur_node *answer, const ur_odds_report *report) {
  const ur_query *query = report->session->query;
  ur_node *node = ur_add_node(answer, "table", UR_NODE_OBJECT);
  ur_add_string(node, "expr", ur_text_of(query, "expr"));
  ur_add_string(node, "given", ur_text_of(query, "given"));
  table to = {.cases = report->has_other && !ur_odds_differ(report) ? 1 : report->count};
  ur_node *summaries = ur_add_node(node, "summaries", UR_NODE_LIST);
  for (size_t i = 0; i < to.cases; i++)
    add_summary(ur_add_node(summaries, NULL, UR_NODE_OBJECT), report, &report->cases[i]);
  to.rows = ur_add_node(node, "rows", UR_NODE_LIST);
  mpq_init(to.ratio);
  ur_status status = ur_odds_rows(report, to.cases, !ur_has(query, "all"), add_row, &to);
  mpq_clear(to.ratio);
  ur_add_bool(node, "folded", to.is_folded);
  return status;
}
