// The command "crack": every unknown that fits the observations.
#include "api/live.h"

enum { MOST_PREDICTED = 1000000, LIVE_PREDICTED = 10 };

static ur_status check_options(ur_query *query) {
  UR_TRY(ur_option_excludes(query, "file", "saw"));
  UR_TRY(ur_option_needs(query, "column", "of"));
  if (ur_has(query, "next") && !ur_has(query, "of") && !ur_has(query, "predict"))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "--next needs --predict EXPR, or --of, to know what to predict");
  UR_TRY(ur_option_excludes(query, "live", "journal"));
  UR_TRY(ur_option_excludes(query, "live", "shard"));
  if (ur_has(query, "live") && !query->on_line)
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "--live has nothing to give it lines");
  if (ur_has(query, "file") || ur_has(query, "saw") || ur_has(query, "live"))
    return UR_OK;
  ur_diag_set(&query->diag, UR_NOWHERE, "crack needs observations");
  ur_diag_hint(&query->diag, "give a file, - for standard input, or --saw 'TEXT'");
  return UR_ERR_INPUT;
}

static ur_status read_question(ur_search *search, ur_session *session) {
  uint64_t next =
      ur_has(session->query, "live") ? LIVE_PREDICTED : ur_has(session->query, "predict");
  UR_TRY(ur_option_count(&next, session->query, "next", 0, MOST_PREDICTED));
  uint64_t errors = 0;
  UR_TRY(ur_option_count(&errors, session->query, "errors", 0, UR_MAX_ERRORS));
  search->errors = errors;
  const ur_expr *of = NULL;
  UR_TRY(ur_session_expression(&of, session, "of"));
  session->of = of;
  if (ur_has(session->query, "file") || ur_has(session->query, "saw"))
    UR_TRY(ur_session_observe(session, "file", of));
  const ur_expr *predict = of;
  UR_TRY(ur_session_expression(&predict, session, "predict"));
  search->next = next;
  search->predict = next ? predict : NULL;
  return ur_needs_scalar(search->predict, "a prediction", session->diag);
}

static ur_status crack(ur_session *session) {
  ur_search search;
  UR_TRY(ur_search_options(&search, session));
  UR_TRY(read_question(&search, session));
  return ur_with_space(session, &search,
                       ur_has(session->query, "live") ? ur_answer_live : ur_answer_search);
}

ur_status ur_answer_crack(ur_query *query) {
  UR_TRY(check_options(query));
  return ur_with_session(query, crack);
}
