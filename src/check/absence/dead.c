// The kind `unreachable`, for branches and enum results that no setting reaches.
#include "base/row_set.h"
#include "base/span.h"
#include "check/absence/goal.h"
#include "check/absence/wording.h"
#include "check/passes.h"
#include "check/walk.h"

typedef struct {
  ur_loose loose;
  ur_checker *checker;
  ur_row_set done; // The addresses of branches and functions.
} pass;

// Goto and loops are lowered to IFs as well, but only a case's test stands after that word.
static bool is_case(const ur_stmt *stmt) {
  ur_span label = stmt->expr->span;
  if (!label.source || !stmt->body || stmt->expr->kind != UR_EXPR_OP)
    return false;
  ur_span before = ur_span_trim((ur_span){label.source, 0, label.offset});
  return before.length >= 4 && ur_span_is(ur_span_from(before, before.length - 4), "case");
}

static bool is_failure(void *unused, const ur_expr *expr) {
  (void)unused;
  return expr->kind == UR_EXPR_ASSERT && expr->a->kind == UR_EXPR_CONSTANT;
}

// Code that throws is meant never to run.
static bool is_wanted(const ur_stmt *list) {
  return list && !(list->kind == UR_STMT_EXPR && is_failure(NULL, list->expr));
}

static bool leaves(const ur_stmt *list) {
  while (list && list->next)
    list = list->next;
  return list && list->kind == UR_STMT_BREAK;
}

static bool is_settled(const ur_expr *side) {
  return side->is_implicit && side->kind == UR_EXPR_CONSTANT;
}

// Whether the user wrote code that runs only when the test has this value.
static bool has_side(const ur_event *branch, bool value) {
  const ur_stmt *stmt = branch->stmt;
  const ur_expr *expr = branch->expr;
  if ((stmt ? stmt->expr : expr->a)->kind == UR_EXPR_CONSTANT)
    return false;
  if (!stmt)
    return !expr->is_implicit && !is_settled(expr->b) && !is_settled(expr->c);
  if (stmt->is_implicit)
    return value && is_case(stmt) && is_wanted(stmt->body);
  if (value)
    return is_wanted(stmt->body);
  return is_wanted(stmt->otherwise) || (leaves(stmt->body) && is_wanted(stmt->next));
}

static ur_status judge_side(pass *p, const ur_traced *traced, const ur_event *branch, bool value) {
  ur_verdict verdict = UR_GAVE_UP;
  UR_TRY(ur_goal_decide(&verdict, &p->loose, &(ur_goal){branch->function, branch, value}));
  p->checker->result->proved += verdict == UR_FOUND_POSSIBLE;
  if (verdict == UR_FOUND_POSSIBLE)
    return UR_OK;
  const ur_expr *test = branch->stmt ? branch->stmt->expr : branch->expr->a;
  ur_bug bug = {UR_BUG_UNREACHABLE, traced->subject, branch->function, test->span,
                .message = "cannot tell whether this test can go both ways"};
  if (verdict == UR_GAVE_UP)
    return ur_check_leave_open(p->checker, bug);
  ur_buf message = {0};
  if (branch->stmt && branch->stmt->is_implicit)
    ur_buf_printf(&message, "no setting or draw reaches case %.*s", UR_QUOTED(test->span));
  else
    ur_buf_printf(&message, "'%.*s' is %s for every setting and draw, so the %sbranch never runs",
                  UR_QUOTED(test->span), value ? "false" : "true", value ? "" : "other ");
  return ur_check_report_text(p->checker, bug, &message);
}

typedef struct {
  const ur_function *function;
  ur_value value;
} enum_use;

static bool is_literal(const ur_expr *expr) {
  expr = ur_without_conversions(expr);
  return expr->kind == UR_EXPR_CONSTANT ||
         (expr->kind == UR_EXPR_CHOICE && is_literal(expr->b) && is_literal(expr->c));
}

static bool computes_result(void *context, const ur_expr *expr) {
  const enum_use *use = context;
  return expr->kind == UR_EXPR_ASSIGN && expr->a->variable == use->function->result &&
         !is_literal(expr->b);
}

static bool names_value(void *context, const ur_expr *expr) {
  const enum_use *use = context;
  return expr->kind == UR_EXPR_CONSTANT && expr->type == use->function->type &&
         expr->value == use->value;
}

// A function that names its results one by one may leave some to another function.
static bool is_left_to_another(const ur_program *program, enum_use use) {
  if (ur_walk_list(use.function->body, computes_result, &use))
    return false;
  for (uint32_t i = 0; i < program->function_count; i++) {
    const ur_function *other = program->functions[i];
    if (other != use.function && other->type == use.function->type &&
        ur_walk_list(other->body, names_value, &use))
      return !ur_walk_list(use.function->body, names_value, &use);
  }
  return false;
}

// Lists in `missing` the enumerators that never come out.
static ur_status find_missing(ur_buf *missing, pass *p, const ur_traced *traced, ur_bug bug) {
  const ur_type *type = bug.function->type;
  const ur_expr *cause = NULL;
  for (uint32_t i = 0; i < type->count; i++) {
    const ur_enumerator *each = &type->enumerators[i];
    if ((i + 1 == type->count && ur_names_count(each->name)) ||
        is_left_to_another(p->checker->program, (enum_use){bug.function, each->value}))
      continue;
    ur_verdict verdict = UR_GAVE_UP;
    UR_TRY(ur_goal_decide(&verdict, &p->loose, &(ur_goal){bug.function, .value = each->value}));
    p->checker->result->proved += verdict == UR_FOUND_POSSIBLE;
    if (verdict == UR_GAVE_UP)
      UR_TRY(ur_check_leave_open(p->checker, bug));
    if (verdict != UR_PROVED_IMPOSSIBLE)
      continue;
    if (!missing->length)
      ur_buf_printf(missing, "no setting or draw makes %s() give %s", bug.function->name,
                    each->name);
    else
      ur_buf_printf(missing, " or %s", each->name);
    if (!cause)
      cause = ur_remainder_below(missing, traced, bug.function,
                                 ur_as_integer(type->scalar, each->value), NULL);
  }
  if (cause)
    ur_blame_remainder(missing, cause);
  return UR_OK;
}

static ur_status judge_results(pass *p, const ur_traced *traced, const ur_function *function) {
  ur_bug bug = {UR_BUG_UNREACHABLE, traced->subject, function, function->span,
                .message = "cannot tell whether each value of its enum can come out"};
  ur_buf missing = {0};
  ur_status status = find_missing(&missing, p, traced, bug);
  if (status == UR_OK && (missing.length || missing.failed))
    return ur_check_report_text(p->checker, bug, &missing);
  ur_buf_free(&missing);
  return status;
}

static bool passes_variable(void *function, const ur_expr *expr) {
  if (expr->kind != UR_EXPR_CALL || expr->function != *(const ur_function **)function)
    return false;
  for (uint32_t i = 0; i < expr->function->argument_count; i++)
    if (ur_without_conversions(expr->arguments[i])->kind != UR_EXPR_CONSTANT)
      return true;
  return false;
}

// A function that only ever gets constants is a tool, of which the file needs a part.
static bool is_in_use(const ur_checker *checker, const ur_function *function) {
  bool varies = !function->argument_count;
  for (uint32_t i = 0; i < checker->program->function_count && !varies; i++)
    varies = ur_walk_list(checker->program->functions[i]->body, passes_variable, &function);
  return varies && ur_is_covered(checker, function);
}

static ur_status judge_event(pass *p, const ur_traced *traced, const ur_event *event) {
  bool is_branch = event->kind == UR_EVENT_BRANCH;
  const ur_function *function = event->function;
  if (!function || !function->in_root ||
      !(is_branch || (event->kind == UR_EVENT_RETURN && function->type->enumerators &&
                      !function->yields.low && !function->draws.low)))
    return UR_OK;
  const void *place = !is_branch    ? (const void *)function
                      : event->stmt ? (const void *)event->stmt
                                    : event->expr;
  ur_value address = (uintptr_t)place;
  if (ur_row_set_find(&p->done, &address) < p->done.count)
    return UR_OK;
  if (!ur_row_set_add(&p->done, &address))
    return ur_fail_memory(p->checker->diag);
  if (!is_in_use(p->checker, function))
    return UR_OK;
  if (!is_branch)
    return judge_results(p, traced, function);
  if (has_side(event, true))
    UR_TRY(judge_side(p, traced, event, true));
  return has_side(event, false) ? judge_side(p, traced, event, false) : UR_OK;
}

ur_status ur_check_dead_code(ur_checker *checker) {
  pass p = {.checker = checker, .done.width = 1};
  ur_status status = ur_loose_init(&p.loose, checker, true);
  for (size_t i = 0; i < checker->traced_count; i++) {
    const ur_traced *traced = &checker->traced[i];
    for (size_t k = 0; k < traced->watch.events.count && status == UR_OK; k++)
      status = judge_event(&p, traced, &traced->watch.events.items[k]);
  }
  ur_loose_release(&p.loose);
  ur_row_set_release(&p.done);
  return status;
}
