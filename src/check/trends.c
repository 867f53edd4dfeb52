// What still holds beyond a cut: a cell that no turn takes below its value at the cut stays at or
// above it, and likewise downwards. Failing that, it may keep clear of its type's end, as hit
// points do in a loop that is left once they run out.
#include "check/traced.h"

enum { MOST_CELLS = 32 };

// That `term` has not passed the cell's value at the cut, or else lies in `also`, if not NULL.
static ur_term keeps(ur_graph *graph, const ur_event *carry, ur_term term, ur_op op,
                     const ur_range *also) {
  ur_term holds = ur_term_op(graph, op, UR_BOOL_TYPE, term, carry->value);
  return also ? ur_term_or(graph, holds, ur_term_within(graph, term, *also)) : holds;
}

static ur_status try_bound(ur_traced *traced, const ur_event *carry, ur_op op, const ur_range *also,
                           ur_diag *diag) {
  ur_graph *graph = &traced->graph;
  ur_term assumed = ur_term_and(graph, traced->trends, keeps(graph, carry, carry->a, op, also));
  ur_term after = keeps(graph, carry, carry->b, op, also);
  ur_term broken = ur_term_and(graph, carry->guard, ur_term_not(graph, after));
  ur_verdict verdict = UR_GAVE_UP;
  UR_TRY(ur_traced_find(&verdict, NULL, traced, ur_term_and(graph, assumed, broken), diag));
  if (verdict == UR_PROVED_IMPOSSIBLE)
    traced->trends = assumed;
  return UR_OK;
}

static ur_status try_trend(ur_traced *traced, const ur_event *carry, ur_op op, ur_diag *diag) {
  ur_term known = traced->trends;
  UR_TRY(try_bound(traced, carry, op, NULL, diag));
  ur_range clear = ur_node_of(&traced->graph, carry->a)->range;
  ur_u128 quarter = (clear.high - clear.low) / 4;
  if (traced->trends != known || !quarter)
    return UR_OK;
  if (op == UR_OP_GE)
    clear.low += quarter;
  else
    clear.high -= quarter;
  return try_bound(traced, carry, op, &clear, diag);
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
