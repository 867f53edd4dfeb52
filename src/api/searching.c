#include "api/searching.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "api/sharing.h"
#include "api/unknowns.h"
#include "api/values.h"
#include "base/workers.h"

enum { DEFAULT_LIMIT = 100, MOST_LISTED = 10000000, QUOTED_BYTES = 256 };

ur_status ur_search_options(ur_search *out, ur_session *session) {
  ur_query *query = session->query;
  uint64_t limit = DEFAULT_LIMIT, threads = 0;
  UR_TRY(ur_option_count(&limit, query, "limit", 1, MOST_LISTED));
  UR_TRY(ur_option_count(&threads, query, "threads", 1, UR_MAX_WORKERS));
  *out = (ur_search){.start = &session->machine,
                     .step = session->step,
                     .seen = &session->seen,
                     .limit = limit,
                     .threads = (unsigned)threads,
                     .exhaustive = ur_has(query, "exhaustive"),
                     .force = ur_has(query, "force"),
                     .explain = ur_has(query, "explain"),
                     .host = &query->host,
                     .cluster = ur_has(query, "live") ? NULL : query->cluster,
                     .member = query->member,
                     .offload = query->offload,
                     .journal = ur_text_of(query, "journal")};
  return ur_option_shard(&out->shard, query);
}

ur_status ur_needs_scalar(const ur_expr *expr, const char *role, ur_diag *diag) {
  if (!expr || expr->type->kind == UR_TYPE_SCALAR)
    return UR_OK;
  return UR_FAIL(diag, UR_ERR_INPUT, expr->span,
                 "%s must be one number or truth value, but this is %s", role, expr->type->name);
}

ur_status ur_with_space(ur_session *session, ur_search *search,
                        ur_status (*work)(ur_session *session, ur_search *search)) {
  UR_TRY(ur_session_start(session));
  if (search->journal)
    UR_TRY(ur_journal_prepare(&search->fingerprint, session));
  ur_space space;
  ur_status status = ur_unknowns_read(&space, session);
  search->space = &space;
  if (status == UR_OK)
    status = work(session, search);
  search->space = NULL;
  ur_space_release(&space);
  return status;
}

static void add_explanation(ur_node *answer, const ur_explanation *plan) {
  ur_node *node = ur_add_node(answer, "explain", UR_NODE_OBJECT);
  ur_add_string(node, "structure", plan->structure);
  ur_add_measure(node, "bits_observed", plan->bits_observed);
  ur_add_measure(node, "bits_unknown", plan->bits_unknown);
  ur_node *costs = ur_add_node(node, "costs", UR_NODE_LIST);
  for (size_t i = 0; i < plan->cost_count; i++) {
    ur_node *cost = ur_add_node(costs, NULL, UR_NODE_OBJECT);
    ur_add_string(cost, "method", plan->costs[i].name);
    ur_add_measure(cost, "seconds", fmin(plan->costs[i].seconds, DBL_MAX)); // JSON has no infinity.
  }
  ur_add_string(node, "detail", plan->detail);
  ur_add_count(node, "candidates", plan->candidates);
  ur_add_measure(node, "seconds", plan->seconds);
}

void ur_add_summary(ur_query *query, const ur_search_result *result) {
  ur_add_count(query->answer, "count", result->count);
  ur_shard shard = {0};
  bool is_shard = ur_has(query, "shard") && ur_option_shard(&shard, query) == UR_OK;
  ur_add_bool(query->answer, "complete", result->complete && !is_shard);
  if (is_shard)
    ur_add_shard(query, shard, &result->place, result->complete);
  if (!result->complete && result->miss_chance > 0)
    ur_add_measure(query->answer, "miss_chance", result->miss_chance);
  ur_add_string(query->answer, "method", result->method);
  if (ur_has(query, "explain") && result->explanation.structure)
    add_explanation(query->answer, &result->explanation);
}

static void add_gaps(ur_node *node, const ur_search *search, const ur_solution *solution) {
  ur_node *gaps = ur_add_node(node, "gaps", UR_NODE_LIST);
  ur_node *lines = ur_add_node(node, "gap_lines", UR_NODE_LIST);
  for (const ur_gap *gap = solution->gaps; gap < solution->gaps + solution->gap_count; gap++)
    ur_add_gap(gaps, lines, &search->seen->entries.items[gap->entry], gap->length);
}

static void add_wrong(ur_node *node, const ur_search *search, const ur_solution *solution) {
  ur_node *numbers = ur_add_node(node, "wrong", UR_NODE_LIST);
  ur_node *corrections = ur_add_node(node, "corrections", UR_NODE_LIST);
  for (size_t i = 0; i < solution->wrong_count; i++) {
    const ur_correction *wrong = &solution->wrong[i];
    const ur_entry *entry = &search->seen->entries.items[wrong->entry];
    char text[QUOTED_BYTES];
    snprintf(text, sizeof text, "%.*s", ur_span_quoted_length(entry->span),
             ur_span_text(entry->span));
    ur_add_count(numbers, NULL, wrong->entry + 1);
    ur_node *correction = ur_add_node(corrections, NULL, UR_NODE_OBJECT);
    ur_add_count(correction, "entry", wrong->entry + 1);
    ur_add_count(correction, "line", ur_span_line(entry->span));
    ur_add_string(correction, "saw", text);
    ur_add_value(correction, "got", entry->expr->type, &wrong->value, 10);
  }
}

ur_status ur_add_solution(ur_session *session, const ur_search *search,
                          const ur_solution *solution) {
  ur_node *node = ur_add_node(session->query->results, NULL, UR_NODE_OBJECT);
  ur_add_unknowns(node, session, search->space, solution->candidate);
  ur_add_state(node, "state", session, solution->state);
  ur_add_state(node, "after", session, solution->after);
  if (solution->gap_count)
    add_gaps(node, search, solution);
  if (ur_has(session->query, "errors"))
    add_wrong(node, search, solution);
  if (search->best)
    ur_add_value(node, "best", search->best->type, &solution->best, session->radix);
  ur_node *show = search->show_count ? ur_add_node(node, "show", UR_NODE_LIST) : NULL;
  for (size_t i = 0; i < search->show_count; i++)
    ur_add_value(show, NULL, search->show[i]->type, &solution->show[i], session->radix);
  ur_node *next = search->predict ? ur_add_node(node, "next", UR_NODE_LIST) : NULL;
  for (size_t i = 0; search->predict && i < solution->next_count; i++)
    ur_add_value(next, NULL, search->predict->type, &solution->next[i], 10);
  return ur_results_flush(session->query);
}

ur_status ur_answer_search(ur_session *session, ur_search *search) {
  ur_search_result result = {0};
  ur_status searched = ur_search_run(&result, search, session->diag);
  ur_add_summary(session->query, &result);
  ur_results_begin(session->query, "solutions");
  ur_status added = UR_OK;
  for (size_t i = 0; added == UR_OK && i < result.listed; i++)
    added = ur_add_solution(session, search, &result.solutions[i]);
  ur_search_result_release(&result);
  return added == UR_OK ? searched : added;
}
