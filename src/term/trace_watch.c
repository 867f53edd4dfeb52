// Events, calls and ideal draws in a watched trace.
#include "term/trace_code.h"

enum { MOST_EVENTS = 1 << 21 };

ur_term ur_trace_running(ur_tracer *tracer) {
  if (tracer->memory->flow != UR_FLOW_ON)
    return UR_FALSE;
  return ur_term_and(tracer->graph, ur_paths_guard(tracer),
                     ur_term_not(tracer->graph, tracer->stopped));
}

void ur_trace_record(ur_tracer *tracer, ur_event event) {
  ur_watch *watch = tracer->watch;
  if (watch->is_muted)
    return;
  event.guard = event.guard ? event.guard : ur_trace_running(tracer);
  event.frame = watch->frame;
  event.function = watch->function;
  if (event.guard == UR_FALSE)
    return;
  if (watch->events.count < MOST_EVENTS)
    ur_trace_allocated(tracer, UR_LIST_PUSH(&watch->events, event));
  else
    ur_trace_fail(tracer, UR_FAIL(tracer->memory->diag, UR_ERR_LIMIT, UR_NOWHERE,
                                  "this takes too many steps to analyse"));
}

ur_term ur_trace_draw(ur_tracer *tracer, const ur_expr *expr, ur_term low, ur_term high) {
  ur_graph *graph = tracer->graph;
  ur_scalar type = expr->type->scalar;
  if (tracer->memory->flow != UR_FLOW_ON || graph->status != UR_OK)
    return ur_term_constant(graph, type, 0);
  ur_range range = {ur_node_of(graph, low)->range.low, ur_node_of(graph, high)->range.high};
  range.high = range.high < range.low ? range.low : range.high;
  ur_term input = ur_term_input(graph, type, range);
  ur_term value = input;
  if (!ur_is_constant(graph, high))
    value = ur_term_op(graph, UR_OP_MIN, type, value, high);
  if (!ur_is_constant(graph, low) || !ur_is_constant(graph, high))
    value = ur_term_op(graph, UR_OP_MAX, type, value, low);
  tracer->watch->draw_count++;
  UR_NOTE(tracer, UR_EVENT_DRAW, .expr = expr, .a = low, .b = high, .c = input, .value = value);
  ur_paths_stop(tracer, ur_term_op(graph, UR_OP_GT, UR_BOOL_TYPE, low, high));
  return value;
}

static ur_event promise(ur_tracer *tracer, ur_event_kind kind, const ur_expr *call,
                        ur_bounds bounds) {
  ur_event event = {kind, .expr = call};
  if (!bounds.low)
    return event;
  bool was_muted = tracer->watch->is_muted;
  tracer->watch->is_muted = true;
  event.a = ur_trace_expr(tracer, bounds.low);
  event.b = ur_trace_expr(tracer, bounds.high);
  tracer->watch->is_muted = was_muted;
  return event;
}

static void trace_opening_asserts(ur_tracer *tracer, const ur_function *function) {
  for (const ur_stmt *stmt = function->body->body;
       stmt && stmt->kind == UR_STMT_EXPR && stmt->expr->kind == UR_EXPR_ASSERT &&
       !(ur_expr_effects(stmt->expr) & ~(unsigned)UR_READS_PARAMS);
       stmt = stmt->next)
    ur_trace_expr(tracer, stmt->expr);
}

static ur_term trace_callee(ur_tracer *tracer, const ur_expr *call) {
  const ur_function *function = call->function;
  bool is_draw = ur_is_ideal_call(tracer->watch, call);
  if (is_draw)
    trace_opening_asserts(tracer, function);
  ur_event bounds = promise(tracer, UR_EVENT_BOUNDS, call, function->draws);
  ur_event yields = promise(tracer, UR_EVENT_YIELDS, call, function->yields);
  ur_term value =
      is_draw ? ur_trace_draw(tracer, call, bounds.a, bounds.b) : ur_trace_body(tracer, function);
  bounds.value = yields.value = function->type->kind == UR_TYPE_SCALAR ? value : UR_NO_TERM;
  UR_NOTE(tracer, UR_EVENT_RETURN, .expr = call, .value = yields.value);
  if (yields.a)
    ur_trace_record(tracer, yields);
  if (bounds.a && !is_draw)
    ur_trace_record(tracer, bounds);
  return value;
}

ur_term ur_trace_watched_call(ur_tracer *tracer, const ur_expr *call) {
  ur_watch *watch = tracer->watch;
  uint32_t frame = watch->frame;
  const ur_function *caller = watch->function;
  bool was_muted = watch->is_muted;
  size_t count = watch->events.count;
  UR_NOTE(tracer, UR_EVENT_CALL, .expr = call);
  watch->is_muted = watch->events.count == count; // No run gets here, so it has no frame.
  watch->frame = (uint32_t)watch->events.count;
  watch->function = call->function;
  ur_term value = trace_callee(tracer, call);
  watch->frame = frame;
  watch->function = caller;
  watch->is_muted = was_muted;
  return value;
}
