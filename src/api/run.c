// The command "run": an expression's next values, or a replay of observations.

#include "api/assign.h"
#include "api/start.h"
#include "api/values.h"
#include "observe/align.h"
#include "observe/value_text.h"

enum { VALUES_BETWEEN_POLLS = 256, WIDEST_GAP = 1000000000 };

static ur_status check_options(ur_query *query) {
  UR_TRY(ur_option_needs(query, "of", "against"));
  UR_TRY(ur_option_needs(query, "column", "against"));
  UR_TRY(ur_option_excludes(query, "n", "against"));
  UR_TRY(ur_option_excludes(query, "expr", "of"));
  if (!ur_has(query, "expr"))
    UR_TRY(ur_option_needs(query, "column", "of"));
  if (ur_has(query, "expr") || ur_has(query, "against"))
    return UR_OK;
  ur_diag_set(&query->diag, UR_NOWHERE, "run needs an expression, or --against FILE");
  ur_diag_hint(&query->diag, "'unroll show %s' shows the functions that it can call",
               ur_text_of(query, "model"));
  return UR_ERR_INPUT;
}

static ur_status read_draws(ur_script *out, ur_query *query) {
  ur_span rest;
  UR_TRY(ur_option_span(&rest, query, "draws"));
  ur_i128 *values = ur_arena_array(&query->work, rest.length + 1, sizeof *values);
  if (!values)
    return ur_fail_memory(&query->diag);
  *out = (ur_script){.values = values};
  const ur_type number = {.kind = UR_TYPE_SCALAR, .name = "a draw", .scalar = UR_INT_TYPE(128)};
  while (rest.source && rest.length) {
    ur_value value = 0;
    UR_TRY(ur_value_parse(&value, ur_next_item(&rest), &number, &query->diag));
    values[out->count++] = (ur_i128)value;
  }
  return UR_OK;
}

static ur_status skip(ur_session *session) {
  ur_integer steps = {0};
  UR_TRY(ur_option_integer(&steps, session->query, "skip"));
  if (steps.magnitude == 0)
    return UR_OK;
  ur_states states;
  ur_status status = ur_start_moved(&states, session, steps);
  if (status == UR_OK && states.count == 1)
    memcpy(session->machine.cells, states.cells, session->program->state_end * sizeof(ur_value));
  free(states.cells);
  if (status != UR_OK || states.count == 1)
    return status;
  ur_diag_set(session->diag, UR_NOWHERE,
              "the step loses information, so --skip could lead to any of %zu states",
              states.count);
  ur_diag_hint(session->diag, "list them with 'jump --by %s', and give one as --state",
               ur_text_of(session->query, "skip"));
  return UR_ERR_INPUT;
}

static ur_status list_values(ur_session *session, const ur_expr *expr) {
  ur_query *query = session->query;
  uint64_t count = 1;
  UR_TRY(ur_option_count(&count, query, "n", 0, UINT64_MAX));
  bool is_compound = expr->type->kind == UR_TYPE_ARRAY || expr->type->kind == UR_TYPE_STRUCT;
  ur_results_begin(query, "values");
  for (uint64_t i = 0; i < count; i++) {
    ur_value value = 0;
    UR_TRY(ur_eval(&value, &session->machine, expr, session->diag));
    const ur_value *cells = is_compound ? session->machine.cells + (uint32_t)value : &value;
    ur_add_value(query->results, NULL, expr->type, cells, 10);
    UR_TRY(ur_results_flush(query));
    if ((i + 1) % VALUES_BETWEEN_POLLS == 0)
      UR_TRY(ur_host_poll(&query->host, (ur_work){"running", (double)i, (double)count, i + 1},
                          session->diag));
  }
  return UR_OK;
}

static ur_status report_difference(ur_session *session, ur_replay replay) {
  const ur_entry *entry = &session->seen.entries.items[replay.fitted];
  ur_node *answer = session->query->answer;
  ur_add_count(answer, "first_difference", ur_span_line(entry->span));
  ur_add_value(answer, "got", entry->expr->type, &replay.got, 10);
  ur_diag_set(session->diag, entry->span, "observation %zu differs: the model gives %s",
              replay.fitted + 1, ur_node_text(ur_node_get(answer, "got")));
  return UR_NO;
}

static bool has_skip(const ur_observations *seen) {
  for (size_t i = 0; i < seen->entries.count; i++)
    if (seen->entries.items[i].kind == UR_ENTRY_SKIP)
      return true;
  return false;
}

static ur_status report_gaps(ur_session *session, const ur_aligner *aligner) {
  ur_query *query = session->query;
  ur_value *lengths = ur_arena_array(&query->work, aligner->gap_count, sizeof *lengths);
  if (!lengths)
    return ur_fail_memory(session->diag);
  ur_aligner_lengths(lengths, aligner, 0);
  memcpy(session->machine.cells, ur_row_set_at(&aligner->ends.cells, 0),
         aligner->ends.cells.width * sizeof(ur_value));
  ur_node *gaps = ur_add_node(query->answer, "gaps", UR_NODE_LIST);
  ur_node *lines = ur_add_node(query->answer, "gap_lines", UR_NODE_LIST);
  for (size_t i = 0; i < session->seen.entries.count; i++)
    if (ur_entry_is_gap(&session->seen.entries.items[i]))
      ur_add_gap(gaps, lines, &session->seen.entries.items[i], *lengths++);
  ur_add_count(query->answer, "ends", aligner->ends.cells.count);
  return UR_OK;
}

static ur_status check_gap_widths(ur_session *session) {
  const ur_entry *entries = session->seen.entries.items;
  for (size_t i = 0; i < session->seen.entries.count; i++) {
    if (entries[i].kind != UR_ENTRY_SKIP ||
        entries[i].most_steps - entries[i].least_steps <= WIDEST_GAP)
      continue;
    ur_diag_set(session->diag, entries[i].span, "this gap has over %d lengths, and run tries each",
                WIDEST_GAP);
    ur_diag_hint(session->diag,
                 "narrow it, or crack what follows it and measure the way there with 'jump --to'");
    return UR_ERR_LIMIT;
  }
  return UR_OK;
}

// As ur_replay_entries, with the first gap lengths that fit, or else those that get furthest.
static ur_status replay_gaps(ur_replay *out, ur_session *session) {
  size_t count = session->seen.entries.count;
  if (session->machine.script)
    return UR_FAIL(session->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "--draws cannot script a gap of unknown length");
  UR_TRY(check_gap_widths(session));
  ur_aligner aligner = {0};
  ur_status status = ur_align(&aligner, &session->machine, session->stream,
                              session->seen.entries.items, count, 0, session->diag);
  *out = status == UR_OK ? (ur_replay){.fitted = count} : aligner.furthest;
  if (status == UR_OK)
    status = report_gaps(session, &aligner);
  else if (status == UR_NO && !aligner.has_differed)
    status = UR_ERR_MODEL; // The model stopped on every try, and the diagnostic tells of the last.
  ur_aligner_release(&aligner);
  return status;
}

static ur_status replay_observations(ur_session *session) {
  ur_node *answer = session->query->answer;
  size_t count = session->seen.entries.count;
  ur_replay replay = {0};
  const ur_entry *entries = session->seen.entries.items;
  ur_status status = ur_next_gap(entries, 0, count) < count
                         ? replay_gaps(&replay, session)
                         : ur_replay_entries(&replay, &session->machine, session->stream, entries,
                                             count, session->diag);
  ur_add_count(answer, "entries", count);
  ur_add_count(answer, "fitted", replay.fitted);
  if (status == UR_OK)
    ur_add_node(answer, "first_difference", UR_NODE_NULL);
  return status == UR_NO ? report_difference(session, replay) : status;
}

static void warn_of_spare_draws(const ur_query *query, const ur_script *script) {
  if (script->used == script->count)
    return;
  ur_diag warning;
  ur_diag_set(&warning, UR_NOWHERE, "only %zu of the %zu scripted draws were used", script->used,
              script->count);
  ur_host_warn(&query->host, &warning);
}

// Scripted draws leave the generator alone.
static bool needs_state(const ur_query *query, const ur_expr *expr) {
  if (ur_has(query, "draws"))
    return false;
  return !expr || ur_has(query, "skip") || (ur_expr_effects(expr) & UR_READS_STATE);
}

static ur_status run(ur_session *session) {
  ur_query *query = session->query;
  bool replays = ur_has(query, "against");
  const ur_expr *expr = NULL;
  UR_TRY(ur_session_expression(&expr, session, ur_has(query, "of") ? "of" : "expr"));
  if (replays)
    UR_TRY(ur_session_observe(session, "against", expr));
  UR_TRY(ur_session_start(session));
  UR_TRY(ur_start_point(session, needs_state(query, expr)));
  UR_TRY(skip(session));
  if (has_skip(&session->seen))
    UR_TRY(ur_session_stream(session));
  ur_script script = {0};
  if (ur_has(query, "draws")) {
    UR_TRY(read_draws(&script, query));
    session->machine.script = &script;
  }
  ur_status status = expr && !replays ? list_values(session, expr) : replay_observations(session);
  session->machine.script = NULL;
  UR_TRY(status);
  warn_of_spare_draws(query, &script);
  ur_add_state(query->answer, "state", session, session->machine.cells);
  return UR_OK;
}

ur_status ur_answer_run(ur_query *query) {
  UR_TRY(check_options(query));
  return ur_with_session(query, run);
}
