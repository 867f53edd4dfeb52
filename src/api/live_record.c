// What a record of `crack --live` says.
#include <math.h>

#include "api/live.h"
#include "api/values.h"
#include "observe/reader.h"

enum { MOST_SHARES = 8, MOST_SOLUTIONS = 4 };

void ur_live_add_entry(ur_node *parent, const char *key, const ur_live *live, size_t index) {
  const ur_session *session = live->session;
  ur_span span = session->seen.entries.items[index].span;
  ur_take_repeat(&span);
  char *text = ur_arena_string(&session->query->work, ur_span_text(span), span.length);
  bool is_real = session->of && session->of->type->scalar.kind == UR_FLOAT;
  for (char *comma = text; is_real && comma && (comma = strchr(comma, ','));)
    *comma = '.';
  if (text)
    ur_add_string(parent, key, text);
  else if (parent)
    parent->tree->failure = UR_ERR_MEMORY;
}

void ur_live_add_error(ur_node *record, ur_status status, const ur_diag *why) {
  ur_node *error = ur_add_error(record, status, why);
  if (!why->excerpt[0])
    return;
  ur_add_string(error, "excerpt", why->excerpt);
  ur_add_count(error, "caret", why->caret);
  ur_add_count(error, "width", why->width);
}

// The entropy of the next value, or 0 if its shares are not known.
static double bits_in_next(const ur_live *live) {
  const ur_standing *standing = &live->standing;
  double bits = 0;
  if (live->status != UR_OK || live->narrowing.search->predict != live->session->of)
    return 0;
  for (size_t i = 0; i < standing->shares.count; i++) {
    double share = (double)standing->shares.items[i].count / (double)standing->result.count;
    bits -= share * log2(share);
  }
  return bits;
}

static double bits_in_each_so_far(const ur_live *live, double left) {
  const ur_observations *seen = &live->session->seen;
  size_t count = 0;
  for (size_t i = 0; i < seen->entries.count; i++)
    count += seen->entries.items[i].kind == UR_ENTRY_SEEN;
  return count ? (live->standing.result.explanation.bits_unknown - left) / (double)count : 0;
}

static void add_bits_left(ur_node *record, const ur_live *live, double left) {
  double each = bits_in_next(live);
  if (each == 0)
    each = bits_in_each_so_far(live, left);
  ur_add_measure(record, "bits_left", fmax(left, 0));
  if (left > 0 && each > 0 && !live->standing.locked)
    ur_add_measure(record, "more_entries", ceil((left + 1) / each));
}

static void add_forecast(ur_node *record, const ur_live *live) {
  const ur_standing *standing = &live->standing;
  const ur_type *type = live->narrowing.search->predict->type;
  ur_node *likeliest = ur_add_node(record, "likeliest", UR_NODE_LIST);
  for (size_t i = 0; i < standing->shares.count && i < MOST_SHARES; i++) {
    const ur_share *share = &standing->shares.items[i];
    ur_node *node = ur_add_node(likeliest, NULL, UR_NODE_OBJECT);
    ur_add_value(node, "value", type, &share->value, 10);
    ur_add_count(node, "count", share->count);
    ur_add_measure(node, "share", (double)share->count / (double)standing->result.count);
  }
  ur_add_count(record, "next_values", standing->shares.count);
  ur_node *next = ur_add_node(record, "next", UR_NODE_LIST);
  for (size_t i = 0; i < standing->agreed.count; i++)
    ur_add_value(next, NULL, type, &standing->agreed.items[i], 10);
}

static void add_found(ur_node *record, const ur_live *live) {
  const ur_search_result *result = &live->standing.result;
  ur_add_string(record, "status", live->standing.locked ? "locked" : "narrowing");
  ur_add_count(record, "count", result->count);
  ur_add_bool(record, "complete", result->complete);
  if (!result->complete && result->miss_chance > 0)
    ur_add_measure(record, "miss_chance", result->miss_chance);
  ur_add_string(record, "method", result->method);
  add_bits_left(record, live, log2((double)result->count));
  if (live->narrowing.search->predict)
    add_forecast(record, live);
}

static void add_not_found(ur_node *record, const ur_live *live) {
  const ur_search_result *result = &live->standing.result;
  double left = result->explanation.bits_unknown - result->explanation.bits_observed;
  bool is_limit = live->status == UR_ERR_LIMIT;
  if (live->status == UR_ERR_CANCELLED) {
    ur_add_string(record, "status", "cancelled");
  } else if (is_limit && (live->standing.ran_over || result->put_off_seconds > 0)) {
    ur_add_string(record, "status", "waiting");
    add_bits_left(record, live, left);
    if (result->put_off_seconds > 0)
      ur_add_measure(record, "seconds", fmin(result->put_off_seconds, 1e300));
  } else if (is_limit && result->too_few) {
    ur_add_string(record, "status", "open");
    add_bits_left(record, live, left);
  } else {
    ur_add_string(record, "status", "failed");
    if (result->culprit)
      ur_add_count(record, "culprit",
                   (size_t)(result->culprit - live->session->seen.entries.items) + 1);
    ur_live_add_error(record, live->status, &live->why);
  }
}

void ur_live_add_standing(ur_node *record, const ur_live *live) {
  size_t entries = live->session->seen.entries.count;
  ur_add_count(record, "entries", entries);
  if (entries == 0)
    ur_add_string(record, "status", "empty");
  else if (live->status == UR_OK)
    add_found(record, live);
  else
    add_not_found(record, live);
}

ur_status ur_live_add_solutions(ur_node *record, const ur_live *live) {
  ur_search search = ur_narrowing_search(&live->narrowing);
  if (live->status != UR_OK || !search.known || live->standing.result.count > MOST_SOLUTIONS)
    return UR_OK;
  ur_search_result result;
  ur_status status = ur_search_run(&result, &search, live->session->diag);
  search.predict = NULL; // The record has what they agree on.
  live->session->query->results = ur_add_node(record, "solutions", UR_NODE_LIST);
  for (size_t i = 0; status == UR_OK && i < result.listed; i++)
    status = ur_add_solution(live->session, &search, &result.solutions[i]);
  ur_search_result_release(&result);
  return status == UR_ERR_CANCELLED ? UR_OK : status;
}
