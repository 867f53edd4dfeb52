// What still holds beyond a cut: a cell that no turn takes below its value at the cut stays at or
// above it, and likewise downwards.
#include "check/traced.h"

enum { MOST_CELLS = 32 };

static ur_status try_trend(ur_traced *traced, const ur_event *carry, ur_op op, ur_diag *diag) {
  ur_graph *graph = &traced->graph;
  ur_term before = ur_term_op(graph, op, UR_BOOL_TYPE, carry->a, carry->value);
  ur_term after = ur_term_op(graph, op, UR_BOOL_TYPE, carry->b, carry->value);
  ur_term assumed = ur_term_and(graph, traced->trends, before);
  ur_term broken = ur_term_and(graph, carry->guard, ur_term_not(graph, after));
  ur_verdict verdict = UR_GAVE_UP;
  UR_TRY(ur_traced_find(&verdict, NULL, traced, ur_term_and(graph, assumed, broken), diag));
  if (verdict == UR_PROVED_IMPOSSIBLE)
    traced->trends = assumed;
  return UR_OK;
}

static ur_status find_trends(ur_traced *traced, ur_diag *diag) {
  traced->trends = UR_TRUE;
  for (size_t i = 0, asked = 0; i < traced->watch.events.count && asked < MOST_CELLS; i++) {
    const ur_event *event = &traced->watch.events.items[i];
    if (event->kind != UR_EVENT_CARRY ||
        ur_node_of(&traced->graph, event->a)->type.kind == UR_FLOAT)
      continue;
    UR_TRY(try_trend(traced, event, UR_OP_GE, diag));
    UR_TRY(try_trend(traced, event, UR_OP_LE, diag));
    asked++;
  }
  return UR_OK;
}

ur_status ur_traced_trends(ur_term *out, ur_traced *traced, ur_diag *diag) {
  if (!traced->trends)
    UR_TRY(find_trends(traced, diag));
  *out = traced->trends;
  return UR_OK;
}
