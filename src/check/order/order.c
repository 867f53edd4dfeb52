// The kind `order`: operands that move the state, in an order that C leaves to the compiler.
#include "base/span.h"
#include "check/order/compare.h"
#include "check/order/races.h"
#include "check/passes.h"
#include "check/walk.h"
#include "observe/value_text.h"

typedef struct {
  ur_checker *checker;
  const ur_subject *subject;
  const ur_function *function;
  UR_LIST(const ur_function *) functions; // All that the subject can call.
  const ur_expr *assigned;                // The place of the latest assignment.
  ur_arena arena;
  ur_status status;
} search;

static void describe(ur_buf *out, const ur_comparison *c, const ur_reordering *race,
                     const ur_subject *subject) {
  ur_buf_printf(out, "C does not say whether '%.*s' on the right runs first or last: ",
                UR_QUOTED(race->early[0]->span));
  if (c->second_stops) {
    ur_buf_puts(out, "left to right the run ends well, but right to left it stops with an error");
    return;
  }
  bool is_part = (c->variable ? c->variable->type : subject->expr->type) != c->type;
  ur_buf_printf(out, "left to right, %s%s %s ", is_part ? "a part of " : "",
                c->variable ? c->variable->name : subject->text, c->variable ? "ends as" : "is");
  ur_value_print(out, c->type, c->values[0], 10);
  ur_buf_puts(out, ", but right to left, ");
  ur_value_print(out, c->type, c->values[1], 10);
}

static ur_status report(search *s, ur_bug bug, const ur_comparison *c, const ur_reordering *race) {
  ur_arena *arena = &s->checker->result->arena;
  ur_witness witness = {ur_arena_copy(arena, c->start, c->program->param_end * sizeof(ur_value)),
                        .uses_state = true};
  bug.witness = ur_arena_copy(arena, &witness, sizeof witness);
  if (!witness.cells || !bug.witness)
    return ur_fail_memory(s->checker->diag);
  ur_buf message = {0};
  describe(&message, c, race, s->subject);
  bug.detail = "The replay runs left to right. To fix the order, give each draw its own statement.";
  return ur_check_report_text(s->checker, bug, &message);
}

static ur_status try_race(search *s, const ur_reordering *race) {
  ur_checker *checker = s->checker;
  ur_program wider;
  ur_comparison c = {checker, &wider, .exprs = {s->subject->expr}};
  c.start = ur_arena_array(&s->arena, checker->program->param_end + 1, sizeof *c.start);
  if (!c.start)
    return ur_fail_memory(checker->diag);
  UR_TRY(ur_reorder(&c.exprs[1], &wider, checker->program, c.exprs[0], race, &s->arena,
                    checker->diag));
  bool differ = false;
  ur_verdict verdict = UR_FOUND_POSSIBLE;
  UR_TRY(ur_compare_samples(&differ, &c));
  if (!differ)
    UR_TRY(ur_compare_all(&verdict, &c));
  ur_bug bug = {UR_BUG_ORDER, s->subject, s->function, race->whole->span,
                .message = "cannot tell whether the order of these draws matters"};
  checker->result->proved += verdict == UR_PROVED_IMPOSSIBLE;
  if (verdict == UR_PROVED_IMPOSSIBLE)
    return UR_OK;
  return verdict == UR_GAVE_UP ? ur_check_leave_open(checker, bug) : report(s, bug, &c, race);
}

static ur_status note_function(search *s, const ur_function *function) {
  for (size_t i = 0; i < s->functions.count; i++)
    if (s->functions.items[i] == function)
      return UR_OK;
  return UR_LIST_PUSH(&s->functions, function) ? UR_OK : ur_fail_memory(s->checker->diag);
}

// One finding is enough for a nest of operands.
static bool lies_in_finding(const search *s, ur_span at) {
  const ur_check_result *result = s->checker->result;
  for (size_t i = 0; i < result->findings.count; i++) {
    ur_span found = result->findings.items[i].span;
    if (result->findings.items[i].kind == UR_BUG_ORDER && found.source == at.source &&
        found.offset <= at.offset && at.offset < found.offset + found.length)
      return true;
  }
  return false;
}

static bool visit(void *context, const ur_expr *expr) {
  search *s = context;
  if (expr->kind == UR_EXPR_CALL && (s->status = note_function(s, expr->function)) != UR_OK)
    return true;
  bool is_assigned = expr == s->assigned; // Its indices have raced with the value.
  s->assigned = expr->kind == UR_EXPR_ASSIGN ? expr->a : NULL;
  ur_reordering race;
  if (is_assigned || !ur_program_is_c(s->checker->program, expr->span) ||
      !ur_find_race(&race, expr) || lies_in_finding(s, expr->span))
    return false;
  if (ur_is_symmetric(expr))
    s->checker->result->proved++;
  else
    s->status = try_race(s, &race);
  ur_arena_release(&s->arena);
  return s->status != UR_OK;
}

ur_status ur_check_order(ur_checker *checker) {
  ur_status status = UR_OK;
  for (size_t i = 0; i < checker->question->subject_count && status == UR_OK; i++) {
    search s = {checker, .subject = &checker->question->subjects[i]};
    ur_walk_expr(s.subject->expr, visit, &s);
    for (size_t next = 0; next < s.functions.count && s.status == UR_OK; next++) {
      s.function = s.functions.items[next];
      ur_walk_list(s.function->body, visit, &s);
    }
    UR_LIST_FREE(&s.functions);
    status = s.status;
  }
  return status;
}
