// The command "check": a model's bugs, each with the command that shows it.

#include "api/replay_command.h"
#include "api/sarif.h"

#define DEFAULT_SECONDS 10.0

#define AS_NAME(name, text) text,
static const char *const kind_names[] = {UR_BUG_KINDS(AS_NAME)};

static ur_status compile_call(ur_subject *out, ur_session *session, const ur_function *function) {
  ur_query *query = session->query;
  size_t length = strlen(function->name);
  char *text = ur_arena_alloc(&query->work, length + sizeof "()");
  ur_source *source = ur_arena_alloc(&query->work, sizeof *source);
  if (!text || !source)
    return ur_fail_memory(session->diag);
  memcpy(text, function->name, length);
  memcpy(text + length, "()", sizeof "()");
  *source = (ur_source){.name = "EXPR", .text = text, .length = strlen(text)};
  out->text = text;
  return ur_program_expression(&out->expr, session->program, ur_span_all(source), &query->host,
                               session->diag);
}

static void warn_of_nothing(const ur_session *session) {
  ur_diag warning;
  ur_diag_set(&warning, UR_NOWHERE, "%s has no function without arguments, so nothing was checked",
              session->program->name);
  ur_diag_hint(&warning, "give a call to check as EXPR, such as 'f(uniform(0, 99))'");
  ur_host_warn(&session->query->host, &warning);
}

static ur_status read_subjects(ur_check_question *question, ur_session *session) {
  const ur_program *program = session->program;
  ur_query *query = session->query;
  uint32_t function_count = program->function_count;
  ur_subject *subjects = ur_arena_array(&query->work, function_count + 1, sizeof *subjects);
  if (!subjects)
    return ur_fail_memory(session->diag);
  question->subjects = subjects;
  if (ur_has(query, "expr")) {
    subjects[question->subject_count++].text = ur_text_of(query, "expr");
    return ur_session_expression(&subjects->expr, session, "expr");
  }
  for (uint32_t i = 0; i < function_count; i++) {
    const ur_function *function = program->functions[i];
    if (function->in_root && !function->argument_count && function != program->setup)
      UR_TRY(compile_call(&subjects[question->subject_count++], session, function));
  }
  if (!question->subject_count)
    warn_of_nothing(session);
  return UR_OK;
}

static ur_status add_bug(ur_node *list, const ur_session *session, const ur_bug *bug) {
  ur_diag place;
  ur_diag_set(&place, bug->span, "%s", bug->message);
  ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
  ur_add_string(node, "kind", kind_names[bug->kind]);
  ur_add_string(node, "function", bug->function ? bug->function->name : NULL);
  ur_add_string(node, "file", place.file);
  ur_add_count(node, "line", place.line);
  ur_add_count(node, "column", place.column);
  ur_add_string(node, "message", place.message);
  ur_add_string(node, "detail", bug->detail);
  ur_add_string(node, "subject", bug->subject ? bug->subject->text : NULL);
  ur_add_string(node, "excerpt", place.excerpt);
  ur_add_count(node, "caret", place.caret);
  ur_add_count(node, "width", place.width);
  ur_buf replay = {0};
  if (bug->witness)
    ur_write_replay(&replay, session, bug);
  ur_add_string(node, "replay", replay.text);
  ur_status status = replay.failed ? ur_fail_memory(session->diag) : UR_OK;
  ur_buf_free(&replay);
  return status;
}

static ur_status add_bugs(const ur_session *session, const char *key, const ur_bug *bugs,
                          size_t count) {
  ur_node *list = ur_add_node(session->query->answer, key, UR_NODE_LIST);
  for (size_t i = 0; i < count; i++)
    UR_TRY(add_bug(list, session, &bugs[i]));
  return UR_OK;
}

static ur_status conclude(const ur_check_result *result, ur_diag *diag) {
  size_t found = result->findings.count, open = result->undecided.count;
  if (found)
    return UR_FAIL(diag, UR_NO, UR_NOWHERE, "found %zu bug%s", found, found == 1 ? "" : "s");
  if (!open)
    return UR_OK;
  ur_diag_set(diag, UR_NOWHERE, "found no bug, but gave up on %zu question%s", open,
              open == 1 ? "" : "s");
  ur_diag_hint(diag, "fix some params with --set, or allow more time with --timeout");
  return UR_ERR_LIMIT;
}

static ur_status report(const ur_session *session, const ur_check_question *question,
                        const ur_check_result *result) {
  ur_node *answer = session->query->answer;
  ur_node *subjects = ur_add_node(answer, "subjects", UR_NODE_LIST);
  for (size_t i = 0; i < question->subject_count; i++)
    ur_add_string(subjects, NULL, question->subjects[i].text);
  ur_add_count(answer, "proved", result->proved);
  UR_TRY(add_bugs(session, "findings", result->findings.items, result->findings.count));
  UR_TRY(add_bugs(session, "undecided", result->undecided.items, result->undecided.count));
  if (ur_has(session->query, "sarif"))
    UR_TRY(ur_add_sarif(answer, session->diag));
  return conclude(result, session->diag);
}

static ur_status check(ur_session *session) {
  ur_check_question question = {.start = &session->machine, .host = &session->query->host};
  question.seconds = DEFAULT_SECONDS;
  UR_TRY(ur_option_seconds(&question.seconds, session->query, "timeout"));
  UR_TRY(read_subjects(&question, session));
  UR_TRY(ur_session_start(session));
  question.is_fixed = session->is_given;
  ur_check_result result = {0};
  ur_status status = ur_check_run(&result, &question, session->diag);
  if (status == UR_OK)
    status = report(session, &question, &result);
  ur_check_result_release(&result);
  return status;
}

ur_status ur_answer_check(ur_query *query) {
  UR_TRY(ur_option_excludes(query, "sarif", "json"));
  return ur_with_session(query, check);
}
