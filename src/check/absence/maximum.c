// The kind `unreachable`, for `draw % max`, where a param's name promises what it cannot give.
#include "check/absence/scope.h"
#include "check/absence/wording.h"
#include "check/passes.h"
#include "check/terms.h"
#include "check/walk.h"
#include "lang/cells.h"

static ur_term without_conversions(const ur_graph *graph, ur_term term) {
  while (ur_is_op(graph, term, UR_OP_CONVERT))
    term = ur_node_of(graph, term)->a;
  return term;
}

// The param that a remainder divides by, if it is named like a maximum.
static const ur_variable *maximum_of(const ur_program *program, const ur_traced *traced,
                                     const ur_event *event) {
  if (event->kind != UR_EVENT_OP || event->expr->op != UR_OP_REM ||
      event->expr->type->scalar.kind == UR_FLOAT)
    return NULL;
  ur_term divisor = without_conversions(&traced->graph, event->b);
  for (uint32_t cell = program->state_end; cell < program->param_end; cell++)
    if (traced->cells[cell] == divisor && ur_names_maximum(ur_cell_variable(program, cell)->name))
      return ur_cell_variable(program, cell);
  return NULL;
}

// Whether the dividend comes from a draw or the state.
static bool is_random(ur_traced *traced, const ur_event *remainder) {
  const ur_graph *graph = &traced->graph;
  ur_terms terms = {.graph = &traced->graph};
  ur_term_list sources = {0};
  for (const ur_event *event = traced->watch.events.items; event < remainder; event++) {
    bool is_draw = event->kind == UR_EVENT_DRAW ||
                   (event->kind == UR_EVENT_RETURN && event->function->effects & UR_WRITES_STATE);
    if (is_draw && event->value && !ur_is_constant(graph, event->value))
      ur_list_add(&terms, &sources, event->value);
  }
  bool reads = ur_expr_effects(remainder->expr->a) & (UR_DRAWS | UR_READS_STATE) ||
               ur_reads_any(&terms, remainder->a, &sources, UR_NO_TERM);
  UR_LIST_FREE(&sources);
  ur_terms_release(&terms);
  return reads;
}

static bool compares_with_constant(const ur_event *event) {
  return (event->expr->op == UR_OP_EQ || event->expr->op == UR_OP_NE) &&
         ur_without_conversions(event->expr->b)->kind == UR_EXPR_CONSTANT;
}

// Whether the remainder is shifted to its place, picks an element, or is a chance of one in so
// many. A sum that collects it shifts nothing.
static bool is_used_otherwise(const ur_traced *traced, const ur_event *remainder) {
  const ur_graph *graph = &traced->graph;
  ur_term value = without_conversions(graph, remainder->value);
  const ur_event *end = traced->watch.events.items + traced->watch.events.count;
  for (const ur_event *event = remainder + 1; event < end; event++) {
    bool is_left = without_conversions(graph, event->a) == value;
    if (!is_left && without_conversions(graph, event->b) != value)
      continue;
    if (event->kind == UR_EVENT_INDEX)
      return true;
    if (event->kind != UR_EVENT_OP)
      continue;
    ur_term other = is_left ? event->b : event->a;
    bool is_direct = ur_without_conversions(event->expr->a) == remainder->expr;
    bool adds_nothing = other && ur_is_constant(graph, other) && !ur_constant_of(graph, other);
    bool collects = ur_without_conversions(event->expr->a)->kind == UR_EXPR_OLD && !is_left;
    if (((event->expr->op == UR_OP_ADD || event->expr->op == UR_OP_SUB) && !adds_nothing &&
         !collects) ||
        (is_direct && (event->expr->op == UR_OP_CONVERT ? event->expr->type->scalar.kind == UR_BOOL
                                                        : compares_with_constant(event))))
      return true;
  }
  return false;
}

// Holds where the function that takes the remainder gives the maximum in some other way.
static ur_term gives_maximum(ur_traced *traced, const ur_event *remainder) {
  ur_graph *graph = &traced->graph;
  const ur_event *end = traced->watch.events.items + traced->watch.events.count;
  const ur_event *exit = remainder;
  while (exit < end && !(exit->kind == UR_EVENT_RETURN && exit->frame == remainder->frame))
    exit++;
  ur_term result = !remainder->frame ? traced->value : exit < end ? exit->value : UR_NO_TERM;
  if (!result || ur_node_of(graph, result)->type.kind == UR_BOOL)
    return UR_FALSE;
  ur_scalar type = ur_node_of(graph, remainder->b)->type;
  ur_term equal =
      ur_term_op(graph, UR_OP_EQ, UR_BOOL_TYPE, ur_term_convert(graph, type, result), remainder->b);
  // A small maximum may come out by accident, so the question is put for the largest.
  ur_u128 top = ur_node_of(graph, remainder->b)->range.high;
  return ur_term_and(graph, equal, ur_term_within(graph, remainder->b, (ur_range){top, top}));
}

static ur_status judge(ur_checker *checker, ur_traced *traced, const ur_event *event,
                       const ur_variable *maximum) {
  ur_verdict verdict = UR_GAVE_UP;
  UR_TRY(ur_traced_find(&verdict, NULL, traced, event->guard, checker->diag));
  if (verdict == UR_PROVED_IMPOSSIBLE)
    return UR_OK;
  UR_TRY(ur_traced_find(&verdict, NULL, traced, gives_maximum(traced, event), checker->diag));
  checker->result->proved += verdict == UR_FOUND_POSSIBLE;
  if (verdict == UR_FOUND_POSSIBLE)
    return UR_OK;
  ur_bug bug = {UR_BUG_UNREACHABLE, traced->subject, event->function, event->expr->span,
                .message = "cannot tell whether the maximum can come out"};
  if (verdict == UR_GAVE_UP)
    return ur_check_leave_open(checker, bug);
  ur_buf message = {0};
  ur_buf_printf(&message, "%s is named like a maximum, but can never come out", maximum->name);
  ur_blame_remainder(&message, event->expr);
  bug.detail = "If that is meant, say so with `yields`.";
  return ur_check_report_text(checker, bug, &message);
}

// A function with `yields` says for itself what it should give.
static bool is_promised(const ur_traced *traced, const ur_event *event) {
  for (; event; event = ur_event_caller(traced, event))
    if (event->function && (event->function->yields.low || event->function->draws.low))
      return true;
  return false;
}

static ur_status check_subject(ur_checker *checker, ur_traced *traced) {
  UR_LIST(const ur_expr *) done = {0};
  ur_status status = UR_OK;
  for (size_t i = 0; i < traced->watch.events.count && status == UR_OK; i++) {
    const ur_event *event = &traced->watch.events.items[i];
    const ur_variable *maximum = maximum_of(checker->program, traced, event);
    for (size_t k = 0; maximum && k < done.count; k++)
      maximum = done.items[k] == event->expr ? NULL : maximum;
    if (!maximum || is_promised(traced, event))
      continue;
    if (!UR_LIST_PUSH(&done, event->expr))
      status = ur_fail_memory(checker->diag);
    else if (is_random(traced, event) && !is_used_otherwise(traced, event))
      status = judge(checker, traced, event, maximum);
  }
  UR_LIST_FREE(&done);
  return status;
}

static bool has_maximum(const ur_program *program) {
  for (uint32_t i = 0; i < program->variable_count; i++)
    if (program->variables[i]->storage == UR_STORAGE_PARAM &&
        ur_names_maximum(program->variables[i]->name))
      return true;
  return false;
}

ur_status ur_check_maxima(ur_checker *checker) {
  if (!has_maximum(checker->program))
    return UR_OK;
  ur_loose loose;
  ur_status status = ur_loose_init(&loose, checker, true);
  for (size_t i = 0; i < checker->traced_count && status == UR_OK; i++) {
    ur_traced *traced = NULL;
    status = ur_loose_trace(&traced, &loose, i);
    if (status == UR_OK)
      status = check_subject(checker, traced->prover ? traced : &checker->traced[i]);
  }
  ur_loose_release(&loose);
  return status;
}
