// Traces each subject, runs the passes, and keeps what they find.
#include "check/passes.h"

typedef ur_status (*pass)(ur_checker *checker);

static const pass passes[] = {ur_check_faults,    ur_check_loops, ur_check_yields, ur_check_maxima,
                              ur_check_dead_code, ur_check_bias,  ur_check_order};

static bool is_at(const ur_bug *bug, ur_bug_kind kind, ur_span span) {
  return bug->kind == kind && bug->span.source == span.source && bug->span.offset == span.offset &&
         bug->span.length == span.length;
}

static ur_bug *find_bug(ur_bug *bugs, size_t count, ur_bug_kind kind, ur_span span) {
  for (size_t i = 0; i < count; i++)
    if (is_at(&bugs[i], kind, span))
      return &bugs[i];
  return NULL;
}

bool ur_check_has_found(const ur_checker *checker, ur_bug_kind kind, ur_span span) {
  return find_bug(checker->result->findings.items, checker->result->findings.count, kind, span);
}

static bool keep_text(ur_arena *arena, const char **text) {
  if (!*text)
    return true;
  *text = ur_arena_string(arena, *text, strlen(*text));
  return *text;
}

static bool keep_texts(ur_arena *arena, ur_bug *bug) {
  return keep_text(arena, &bug->message) && keep_text(arena, &bug->detail);
}

ur_status ur_check_report(ur_checker *checker, ur_bug bug) {
  ur_check_result *result = checker->result;
  if (ur_check_has_found(checker, bug.kind, bug.span))
    return UR_OK;
  ur_bug *open = find_bug(result->undecided.items, result->undecided.count, bug.kind, bug.span);
  if (open)
    *open = result->undecided.items[--result->undecided.count];
  bool is_kept = keep_texts(&result->arena, &bug) && UR_LIST_PUSH(&result->findings, bug);
  return is_kept ? UR_OK : ur_fail_memory(checker->diag);
}

ur_status ur_check_report_text(ur_checker *checker, ur_bug bug, ur_buf *message) {
  bug.message = message->text;
  ur_status status =
      message->failed ? ur_fail_memory(checker->diag) : ur_check_report(checker, bug);
  ur_buf_free(message);
  return status;
}

ur_status ur_check_leave_open(ur_checker *checker, ur_bug bug) {
  ur_check_result *result = checker->result;
  if (ur_check_has_found(checker, bug.kind, bug.span) ||
      find_bug(result->undecided.items, result->undecided.count, bug.kind, bug.span))
    return UR_OK;
  bool is_kept = keep_texts(&result->arena, &bug) && UR_LIST_PUSH(&result->undecided, bug);
  return is_kept ? UR_OK : ur_fail_memory(checker->diag);
}

// Nothing is known of a subject that is too large. Some kind must stand for all of them.
static ur_status leave_untraced(ur_checker *checker, const ur_subject *subject, const char *why) {
  const ur_function *function =
      subject->expr->kind == UR_EXPR_CALL ? subject->expr->function : NULL;
  ur_buf text = {0};
  ur_buf_printf(&text, "nothing in %s was checked, for any kind of bug: %s", subject->text, why);
  ur_bug bug = {UR_BUG_ENDLESS, subject, function, function ? function->span : subject->expr->span,
                .message = text.text};
  ur_status status =
      text.failed ? ur_fail_memory(checker->diag) : ur_check_leave_open(checker, bug);
  ur_buf_free(&text);
  return status;
}

static bool is_open(const ur_check_result *result, const ur_subject *subject) {
  for (size_t i = 0; i < result->undecided.count; i++)
    if (result->undecided.items[i].subject == subject)
      return true;
  return false;
}

// Ideal draws within an opened call cannot be replayed, so a fault there needs a real state.
static ur_status retry_on_real_draws(const ur_checker *checker, const ur_traced *ideal) {
  if (!ideal->watch.opened || !ideal->watch.draw_count || !is_open(checker->result, ideal->subject))
    return UR_OK;
  ur_traced real;
  ur_checker again = *checker;
  again.traced = &real;
  again.traced_count = 1;
  size_t proved = checker->result->proved;
  ur_status status = ur_traced_init(&real, checker->question, ideal->subject, false, checker->diag);
  if (status == UR_OK)
    status = ur_check_faults(&again);
  if (status == UR_OK)
    status = ur_check_loops(&again);
  checker->result->proved = proved;
  ur_traced_release(&real);
  return status == UR_ERR_LIMIT ? UR_OK : status;
}

static ur_status trace_and_check(ur_checker *checker) {
  for (size_t i = 0; i < checker->traced_count; i++) {
    const ur_subject *subject = &checker->question->subjects[i];
    ur_diag why = {0};
    ur_status status = ur_traced_init(&checker->traced[i], checker->question, subject, true, &why);
    if (status == UR_ERR_LIMIT)
      status = leave_untraced(checker, subject, why.message);
    else if (status != UR_OK && checker->diag)
      *checker->diag = why;
    UR_TRY(status);
  }
  for (size_t i = 0; i < UR_COUNT_OF(passes); i++)
    UR_TRY(passes[i](checker));
  for (size_t i = 0; i < checker->traced_count; i++)
    UR_TRY(retry_on_real_draws(checker, &checker->traced[i]));
  return UR_OK;
}

static int by_place(const void *left, const void *right) {
  const ur_bug *a = left;
  const ur_bug *b = right;
  int order = strcmp(a->span.source ? a->span.source->name : "",
                     b->span.source ? b->span.source->name : "");
  if (order)
    return order;
  if (a->span.offset != b->span.offset)
    return a->span.offset < b->span.offset ? -1 : 1;
  if (a->span.length != b->span.length)
    return a->span.length < b->span.length ? -1 : 1;
  return (int)a->kind - (int)b->kind;
}

static void sort_bugs(ur_bug *bugs, size_t count) {
  if (count)
    qsort(bugs, count, sizeof *bugs, by_place);
}

ur_status ur_check_run(ur_check_result *out, const ur_check_question *question, ur_diag *diag) {
  *out = (ur_check_result){0};
  ur_checker checker = {question, question->start->program, out, .diag = diag};
  checker.traced = calloc(question->subject_count + 1, sizeof *checker.traced);
  if (!checker.traced)
    return ur_fail_memory(diag);
  checker.traced_count = question->subject_count;
  ur_status status = trace_and_check(&checker);
  for (size_t i = 0; i < checker.traced_count; i++)
    ur_traced_release(&checker.traced[i]);
  free(checker.traced);
  sort_bugs(out->findings.items, out->findings.count);
  sort_bugs(out->undecided.items, out->undecided.count);
  return status;
}

void ur_check_result_release(ur_check_result *result) {
  UR_LIST_FREE(&result->findings);
  UR_LIST_FREE(&result->undecided);
  ur_arena_release(&result->arena);
  *result = (ur_check_result){0};
}
