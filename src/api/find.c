// The command "find": where a condition holds, in order.
#include "api/columns.h"
#include "api/searching.h"
#include "api/unknowns.h"

typedef struct {
  ur_session *session;
  const ur_search *search;
} reporter;

// As in C, an integer holds when it is not zero.
static ur_status read_condition(ur_session *session) {
  ur_span text;
  UR_TRY(ur_option_span(&text, session->query, "cond"));
  const ur_expr *condition = NULL;
  UR_TRY(ur_program_expression(&condition, session->program, text, &session->query->host,
                               session->diag));
  const ur_type *type = condition->type;
  if (type->kind != UR_TYPE_SCALAR || type->scalar.kind == UR_FLOAT || type->enumerators) {
    ur_diag_set(session->diag, text, "a condition must be true or false, but this is %s",
                type->name);
    ur_diag_hint(session->diag, "compare it with what you want, using == or <");
    return UR_ERR_INPUT;
  }
  bool is_bool = type->scalar.kind == UR_BOOL;
  ur_u128 key = ur_key(type->scalar, is_bool);
  ur_entry entry = {UR_ENTRY_SEEN, condition, {key, key}, .excluded = !is_bool, .span = text};
  session->seen.source = text.source;
  return UR_LIST_PUSH(&session->seen.entries, entry) ? UR_OK : ur_fail_memory(session->diag);
}

static ur_status read_shown(ur_search *search, ur_session *session) {
  ur_query *query = session->query;
  const ur_expr **shown = ur_arena_array(&query->work, query->settings.count, sizeof(ur_expr *));
  if (!shown)
    return ur_fail_memory(session->diag);
  search->show = shown;
  for (const ur_setting *at = NULL; (at = ur_next_setting(query, "show", at));) {
    const ur_expr **expr = &shown[search->show_count++];
    ur_span text;
    UR_TRY(ur_setting_span(&text, query, at));
    UR_TRY(ur_program_expression(expr, session->program, text, &query->host, session->diag));
    UR_TRY(ur_needs_scalar(*expr, "a column", session->diag));
  }
  return UR_OK;
}

static ur_status report(void *context, const ur_solution *solution) {
  const reporter *to = context;
  return ur_add_solution(to->session, to->search, solution);
}

static ur_status run_search(ur_session *session, ur_search *search) {
  ur_add_columns(session, search);
  ur_add_count(session->query->answer, "limit", search->limit);
  ur_results_begin(session->query, "solutions");
  ur_search reporting = *search;
  reporting.report = report;
  reporting.report_context = &(reporter){session, search};
  ur_search_result result = {0};
  ur_status status = ur_search_run(&result, &reporting, session->diag);
  ur_add_summary(session->query, &result);
  ur_search_result_release(&result);
  return status;
}

static ur_status find(ur_session *session) {
  ur_search search;
  UR_TRY(ur_search_options(&search, session));
  search.finds = true;
  UR_TRY(read_condition(session));
  UR_TRY(read_shown(&search, session));
  UR_TRY(ur_session_expression(&search.best, session, "best"));
  UR_TRY(ur_needs_scalar(search.best, "a score", session->diag));
  return ur_with_space(session, &search, run_search);
}

ur_status ur_answer_find(ur_query *query) {
  if (ur_names_unknowns(query))
    return ur_with_session(query, find);
  ur_diag_set(&query->diag, UR_NOWHERE, "find needs to know what to search");
  ur_diag_hint(&query->diag, "give --seeds A..B, --within A..B, --unknown NAME or --all-states");
  return UR_ERR_INPUT;
}
