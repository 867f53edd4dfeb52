// Distributions as members of an answer.
#include "api/odds/figures.h"
#include "api/odds/report.h"
#include "api/values.h"

enum { DEVIATION_DIGITS = 15 };

static void add_bounds(ur_node *parent, const char *key, ur_confidence interval) {
  ur_node *list = ur_add_node(parent, key, UR_NODE_LIST);
  ur_add_measure(list, NULL, interval.low);
  ur_add_measure(list, NULL, interval.high);
}

static void add_outcomes(ur_node *parent, const ur_odds_case *of, unsigned radix) {
  ur_node *list = ur_add_node(parent, "outcomes", UR_NODE_LIST);
  for (size_t i = 0; i < of->odds.outcomes.count; i++) {
    const ur_chance *outcome = &of->odds.outcomes.items[i];
    ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_value(node, "value", of->odds.type, &outcome->value, radix);
    ur_add_fraction(node, "probability", outcome->chance);
    if (!of->odds.samples)
      continue;
    uint64_t hits = ur_odds_hits(of, mpq_numref(outcome->chance), mpq_denref(outcome->chance));
    ur_add_count(node, "count", hits);
    add_bounds(node, "interval", ur_odds_interval(of, hits));
  }
}

static void add_moments(ur_node *parent, const ur_odds_case *of) {
  if (!of->has_mean) {
    ur_add_node(parent, "mean", UR_NODE_NULL);
    return;
  }
  ur_add_fraction(parent, "mean", of->mean);
  ur_add_fraction(parent, "variance", of->variance);
  ur_add_text(parent, "deviation", UR_NODE_NUMBER,
              ur_root_figure(of->variance, DEVIATION_DIGITS).text);
  ur_confidence interval;
  if (of->odds.samples && ur_confidence_of_mean(&interval, &of->odds))
    add_bounds(parent, "mean_interval", interval);
}

static void add_place(ur_node *node, const char *file, uint32_t line) {
  if (!*file)
    return;
  ur_add_string(node, "file", file);
  ur_add_count(node, "line", line);
}

static void add_missing_masses(ur_node *parent, const ur_distribution *odds) {
  ur_add_fraction(parent, "error_mass", odds->error_mass);
  if (mpq_sgn(odds->error_mass)) {
    ur_node *example = ur_add_node(parent, "error_example", UR_NODE_OBJECT);
    ur_add_string(example, "message", odds->first_error.message);
    add_place(example, odds->first_error.file, odds->first_error.line);
  }
  ur_add_fraction(parent, "left_out", odds->left_out);
  if (mpq_sgn(odds->left_out) && odds->endless_loop.source)
    add_place(ur_add_node(parent, "endless_loop", UR_NODE_OBJECT), odds->endless_loop.source->name,
              ur_span_line(odds->endless_loop));
}

static void add_case(ur_node *parent, const ur_odds_report *report, const ur_odds_case *of) {
  ur_add_string(parent, "basis", of->is_real ? "real" : "ideal");
  ur_add_string(parent, "over", of->over);
  ur_add_bool(parent, "exact", ur_odds_is_exact(&of->odds));
  if (of->odds.samples) {
    ur_add_count(parent, "samples", of->odds.samples);
    ur_add_wide(parent, "sample_seed", (ur_integer){.magnitude = report->sample_seed}, 10);
    ur_add_measure(parent, "confidence", UR_CONFIDENCE);
  }
  if (report->given)
    ur_add_fraction(parent, "given", of->odds.given);
  add_moments(parent, of);
  add_missing_masses(parent, &of->odds);
  add_outcomes(parent, of, report->session->radix);
}

void ur_odds_add_cases(ur_node *answer, const ur_odds_report *report) {
  add_case(answer, report, &report->cases[0]);
  if (report->has_other) {
    ur_node *other = ur_add_node(answer, "other", UR_NODE_OBJECT);
    ur_add_bool(other, "differs", ur_odds_differ(report));
    add_case(other, report, &report->cases[1]);
    return;
  }
  ur_node *list = report->count > 1 ? ur_add_node(answer, "versus", UR_NODE_LIST) : NULL;
  for (size_t i = 1; i < report->count; i++) {
    ur_node *variant = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_string(variant, "set", report->cases[i].title);
    add_case(variant, report, &report->cases[i]);
  }
}
