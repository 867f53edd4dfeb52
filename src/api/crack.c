// The command "crack": every state that fits the observations.
#include "api/values.h"
#include "base/workers.h"
#include "search/search.h"

enum { DEFAULT_LIMIT = 100, MOST_LISTED = 10000000, MOST_PREDICTED = 1000000 };

static ur_status check_options(ur_query *query) {
  UR_TRY(ur_option_excludes(query, "file", "saw"));
  UR_TRY(ur_option_needs(query, "column", "of"));
  if (ur_has(query, "next") && !ur_has(query, "of") && !ur_has(query, "predict"))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "--next needs --predict EXPR, or --of, to know what to predict");
  if (ur_has(query, "file") || ur_has(query, "saw"))
    return UR_OK;
  ur_diag_set(&query->diag, UR_NOWHERE, "crack needs observations");
  ur_diag_hint(&query->diag, "give a file, - for standard input, or --saw 'TEXT'");
  return UR_ERR_INPUT;
}

static ur_status read_counts(ur_search *search, ur_query *query) {
  uint64_t next = ur_has(query, "predict"), limit = DEFAULT_LIMIT, threads = 0;
  UR_TRY(ur_option_count(&next, query, "next", 0, MOST_PREDICTED));
  UR_TRY(ur_option_count(&limit, query, "limit", 0, MOST_LISTED));
  UR_TRY(ur_option_count(&threads, query, "threads", 1, UR_MAX_WORKERS));
  search->next = next;
  search->limit = limit;
  search->threads = (unsigned)threads;
  return UR_OK;
}

static ur_status read_question(ur_search *search, ur_session *session) {
  const ur_expr *of = NULL;
  UR_TRY(ur_session_expression(&of, session, "of"));
  UR_TRY(ur_session_observe(session, "file", of));
  const ur_expr *predict = of;
  UR_TRY(ur_session_expression(&predict, session, "predict"));
  search->predict = search->next ? predict : NULL;
  if (search->predict && predict->type->kind != UR_TYPE_SCALAR)
    return UR_FAIL(session->diag, UR_ERR_INPUT, predict->span,
                   "a prediction must be one number or truth value, but this is %s",
                   predict->type->name);
  return UR_OK;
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
    ur_add_measure(cost, "seconds", plan->costs[i].seconds);
  }
  ur_add_string(node, "detail", plan->detail);
  ur_add_count(node, "candidates", plan->candidates);
  ur_add_measure(node, "seconds", plan->seconds);
}

static void add_solution(ur_session *session, const ur_solution *solution, const ur_expr *predict) {
  ur_node *node = ur_add_node(session->query->results, NULL, UR_NODE_OBJECT);
  ur_add_state(node, "state", session, solution->state);
  ur_add_state(node, "after", session, solution->after);
  if (!predict)
    return;
  ur_node *next = ur_add_node(node, "next", UR_NODE_LIST);
  for (size_t i = 0; i < solution->next_count; i++)
    ur_add_value(next, NULL, predict->type, &solution->next[i], 10);
}

static ur_status add_result(ur_session *session, const ur_search_result *result,
                            const ur_expr *predict) {
  ur_query *query = session->query;
  ur_add_count(query->answer, "count", result->count);
  ur_add_bool(query->answer, "complete", result->complete);
  if (!result->complete && result->miss_chance > 0)
    ur_add_measure(query->answer, "miss_chance", result->miss_chance);
  ur_add_string(query->answer, "method", result->method);
  if (ur_has(query, "explain") && result->explanation.structure)
    add_explanation(query->answer, &result->explanation);
  ur_results_begin(query, "solutions");
  for (size_t i = 0; i < result->listed; i++) {
    add_solution(session, &result->solutions[i], predict);
    UR_TRY(ur_results_flush(query));
  }
  return UR_OK;
}

static ur_status crack(ur_session *session) {
  ur_query *query = session->query;
  ur_search search = {.start = &session->machine,
                      .step = session->step,
                      .seen = &session->seen,
                      .exhaustive = ur_has(query, "exhaustive"),
                      .force = ur_has(query, "force"),
                      .explain = ur_has(query, "explain"),
                      .host = &query->host};
  UR_TRY(read_counts(&search, query));
  UR_TRY(read_question(&search, session));
  UR_TRY(ur_session_start(session));
  ur_search_result result = {0};
  ur_status searched = ur_search_run(&result, &search, session->diag);
  ur_status added = add_result(session, &result, search.predict);
  ur_search_result_release(&result);
  return added == UR_OK ? searched : added;
}

ur_status ur_answer_crack(ur_query *query) {
  UR_TRY(check_options(query));
  return ur_with_session(query, crack);
}
