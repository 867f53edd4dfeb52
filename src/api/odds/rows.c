// Lines up the outcomes of several distributions, and groups them when they are many.
#include <math.h>
#include <stdio.h>

#include "api/odds/report.h"
#include "observe/value_text.h"

enum { MOST_ROWS = 100, BINS = 50 };
enum { TAIL_ONE_IN = 10000 }; // A far tail holds at most this share.

// Keys outside `body` are in the tails. Inside, a bin is `width` keys or, for floats, `real_width`.
typedef struct {
  ur_scalar type;
  ur_range body;
  ur_u128 width;
  double real_start, real_width; // The width is 0 for no bins.
} grouping;

typedef struct {
  const ur_odds_report *report;
  size_t cases, next[UR_MOST_COMPARED];
} cursor;

static const ur_chance *upcoming(const cursor *at, size_t index) {
  const ur_distribution *odds = &at->report->cases[index].odds;
  return at->next[index] < odds->outcomes.count ? &odds->outcomes.items[at->next[index]] : NULL;
}

// The least key that any case has left; false at the end.
static bool peek(ur_u128 *key, const cursor *at) {
  bool found = false;
  for (size_t i = 0; i < at->cases; i++) {
    const ur_chance *outcome = upcoming(at, i);
    ur_u128 its = outcome ? ur_key(at->report->expr->type->scalar, outcome->value) : 0;
    if (outcome && (!found || its < *key))
      *key = its;
    found |= outcome != NULL;
  }
  return found;
}

// The case's outcome with this key, which it then moves past; or NULL.
static const ur_chance *take(cursor *at, size_t index, ur_u128 key) {
  const ur_chance *outcome = upcoming(at, index);
  if (!outcome || ur_key(at->report->expr->type->scalar, outcome->value) != key)
    return NULL;
  at->next[index]++;
  return outcome;
}

static size_t count_within(cursor at, ur_range keys) {
  size_t count = 0;
  for (ur_u128 key = 0; peek(&key, &at); count += ur_range_has(keys, key))
    for (size_t i = 0; i < at.cases; i++)
      take(&at, i, key);
  return count;
}

// The key of the first outcome, from one end, that is not in the far tail.
static ur_u128 tail_end(const ur_odds_case *of, bool from_top) {
  const ur_chance *outcome = NULL;
  size_t count = of->odds.outcomes.count;
  mpz_t room, weight;
  mpz_inits(room, weight, NULL);
  mpz_fdiv_q_ui(room, of->weight, TAIL_ONE_IN);
  size_t i = 0;
  do {
    outcome = &of->odds.outcomes.items[from_top ? count - 1 - i : i];
    ur_odds_weigh(weight, of, outcome->chance);
    mpz_sub(room, room, weight);
  } while (++i < count && mpz_sgn(room) >= 0);
  mpz_clears(room, weight, NULL);
  return ur_key(of->odds.type->scalar, outcome->value);
}

static ur_range joined(ur_range a, ur_u128 low, ur_u128 high) {
  return (ur_range){low < a.low ? low : a.low, high > a.high ? high : a.high};
}

// A tail that is shorter than a bin stays in the body.
static ur_range find_body(const cursor *at) {
  ur_scalar type = at->report->expr->type->scalar;
  ur_range body = {~(ur_u128)0, 0}, all = body;
  for (const ur_odds_case *of = at->report->cases; of < at->report->cases + at->cases; of++) {
    if (!of->odds.outcomes.count)
      continue;
    const ur_chance *first = of->odds.outcomes.items, *last = first + of->odds.outcomes.count - 1;
    all = joined(all, ur_key(type, first->value), ur_key(type, last->value));
    body = joined(body, tail_end(of, false), tail_end(of, true));
  }
  ur_u128 bin = (body.high - body.low) / BINS;
  return (ur_range){body.low - all.low < bin ? all.low : body.low,
                    all.high - body.high < bin ? all.high : body.high};
}

static double real_at(ur_scalar type, ur_u128 key) {
  return ur_as_double(type, ur_from_key(type, key));
}

static void set_real_bins(grouping *groups, cursor at) {
  double low = INFINITY, high = -INFINITY;
  for (ur_u128 key = 0; peek(&key, &at);) {
    double real = real_at(groups->type, key);
    if (ur_range_has(groups->body, key) && isfinite(real)) {
      low = fmin(low, real);
      high = real;
    }
    for (size_t i = 0; i < at.cases; i++)
      take(&at, i, key);
  }
  groups->real_start = low;
  // A little wider than a share, so that the greatest value gets no bin of its own.
  groups->real_width = (high / BINS - low / BINS) * (1 + 1e-9);
}

static grouping choose_grouping(const cursor *at, bool may_fold) {
  const ur_type *type = at->report->expr->type;
  grouping groups = {.type = type->scalar, .body = ur_full_range(type->scalar), .width = 1};
  if (type->enumerators || !may_fold || count_within(*at, groups.body) <= MOST_ROWS)
    return groups;
  groups.body = find_body(at);
  if (count_within(*at, groups.body) <= MOST_ROWS)
    return groups;
  if (groups.type.kind == UR_FLOAT)
    set_real_bins(&groups, *at);
  else
    groups.width = (groups.body.high - groups.body.low) / BINS + 1;
  return groups;
}

static double real_bin(const grouping *groups, double real) {
  return floor(real / groups->real_width - groups->real_start / groups->real_width);
}

// `first` is less than `later`.
static bool share_row(const grouping *groups, ur_u128 first, ur_u128 later) {
  ur_range body = groups->body;
  if (groups->type.kind == UR_FLOAT &&
      !(isfinite(real_at(groups->type, first)) && isfinite(real_at(groups->type, later))))
    return false;
  if (first < body.low || later > body.high)
    return later < body.low || first > body.high;
  if (groups->real_width > 0)
    return real_bin(groups, real_at(groups->type, first)) ==
           real_bin(groups, real_at(groups->type, later));
  return (first - body.low) / groups->width == (later - body.low) / groups->width;
}

// Takes the row that starts at `first`.
static void fill_row(ur_odds_row *row, cursor *at, const grouping *groups, ur_u128 first) {
  mpz_t weight;
  mpz_init(weight);
  for (size_t i = 0; i < at->cases; i++) {
    mpz_add(row->below[i], row->below[i], row->weight[i]);
    mpz_set_ui(row->weight[i], 0);
  }
  row->first = ur_from_key(groups->type, first);
  row->values = 0;
  ur_u128 key = first;
  do {
    row->last = ur_from_key(groups->type, key);
    row->values++;
    for (size_t i = 0; i < at->cases; i++) {
      const ur_chance *outcome = take(at, i, key);
      if (!outcome)
        continue;
      ur_odds_weigh(weight, &at->report->cases[i], outcome->chance);
      mpz_add(row->weight[i], row->weight[i], weight);
    }
  } while (peek(&key, at) && share_row(groups, first, key));
  mpz_clear(weight);
}

ur_status ur_odds_rows(const ur_odds_report *report, size_t cases, bool may_fold,
                       ur_odds_row_fn *visit, void *context) {
  cursor at = {.report = report, .cases = cases};
  grouping groups = choose_grouping(&at, may_fold);
  ur_odds_row row = {.report = report};
  for (size_t i = 0; i < cases; i++)
    mpz_inits(row.weight[i], row.below[i], NULL);
  ur_status status = UR_OK;
  for (ur_u128 key = 0; status == UR_OK && peek(&key, &at);) {
    fill_row(&row, &at, &groups, key);
    status = visit(context, &row);
  }
  for (size_t i = 0; i < cases; i++)
    mpz_clears(row.weight[i], row.below[i], NULL);
  return status;
}

static ur_number_text value_text(const ur_odds_report *report, ur_value value) {
  const ur_type *type = report->expr->type;
  return ur_number_format(type->scalar, value, report->session->radix);
}

ur_odds_label ur_odds_row_label(const ur_odds_row *row) {
  ur_odds_label out;
  const char *name = ur_enumerator_name(row->report->expr->type, row->first);
  if (row->values > 1)
    snprintf(out.text, sizeof out.text, "%.134s..%.134s", value_text(row->report, row->first).text,
             value_text(row->report, row->last).text);
  else
    snprintf(out.text, sizeof out.text, "%s",
             name ? name : value_text(row->report, row->first).text);
  return out;
}
