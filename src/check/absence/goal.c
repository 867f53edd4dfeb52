#include "check/absence/goal.h"

static bool is_at(const ur_event *event, const ur_goal *goal) {
  if (!goal->branch)
    return event->kind == UR_EVENT_RETURN && event->expr->function == goal->function;
  return event->kind == UR_EVENT_BRANCH && event->stmt == goal->branch->stmt &&
         event->expr == goal->branch->expr;
}

// A cut within a function's bounds leaves no event.
static bool has_unseen_cut(ur_traced *traced) {
  ur_term seen = UR_FALSE;
  for (size_t i = 0; i < traced->watch.events.count; i++)
    if (traced->watch.events.items[i].kind == UR_EVENT_BEYOND)
      seen = ur_term_or(&traced->graph, seen, traced->watch.events.items[i].guard);
  return seen != traced->watch.beyond;
}

// With `is_real`, only before the run passes a cut. What it does afterwards does not matter.
static ur_term meets(ur_traced *traced, const ur_goal *goal, bool takes_any_value, bool is_real) {
  ur_graph *graph = &traced->graph;
  ur_term any = UR_FALSE;
  ur_term uncut =
      is_real && has_unseen_cut(traced) ? ur_term_not(graph, traced->watch.beyond) : UR_TRUE;
  for (size_t i = 0; i < traced->watch.events.count && any != UR_TRUE; i++) {
    const ur_event *event = &traced->watch.events.items[i];
    if (is_real && event->kind == UR_EVENT_BEYOND)
      uncut = ur_term_and(graph, uncut, ur_term_not(graph, event->guard));
    if (!is_at(event, goal))
      continue;
    ur_term here =
        takes_any_value
            ? UR_TRUE
            : ur_term_with(graph, UR_OP_EQ, goal->branch ? event->a : event->value, goal->value);
    any = ur_term_or(graph, any, ur_term_and(graph, uncut, ur_term_and(graph, event->guard, here)));
  }
  return any;
}

static ur_status find_and_note(ur_verdict *out, ur_taken *taken, ur_traced *traced, ur_term holds,
                               ur_diag *diag) {
  ur_value *inputs = NULL;
  UR_TRY(ur_traced_find(out, &inputs, traced, holds, diag));
  ur_status status = inputs ? ur_taken_note(taken, traced, inputs, diag) : UR_OK;
  free(inputs);
  return status;
}

// Beyond a cut, only "impossible" can be trusted.
static ur_status decide_in(ur_verdict *out, ur_taken *taken, ur_traced *traced, const ur_goal *goal,
                           bool takes_any_value, ur_diag *diag) {
  *out = UR_GAVE_UP;
  if (!traced->prover)
    return UR_OK;
  ur_graph *graph = &traced->graph;
  ur_term holds = meets(traced, goal, takes_any_value, false);
  ur_term real = meets(traced, goal, takes_any_value, true);
  UR_TRY(find_and_note(out, taken, traced, real, diag));
  if (*out != UR_PROVED_IMPOSSIBLE || real == holds)
    return UR_OK;
  ur_term trends = UR_TRUE;
  UR_TRY(ur_traced_trends(&trends, traced, diag));
  UR_TRY(ur_traced_find(out, NULL, traced, ur_term_and(graph, holds, trends), diag));
  *out = *out == UR_PROVED_IMPOSSIBLE ? *out : UR_GAVE_UP;
  return UR_OK;
}

static ur_status decide(ur_verdict *out, ur_loose *loose, const ur_goal *goal, bool is_loose,
                        bool takes_any_value) {
  ur_checker *checker = loose->checker;
  *out = UR_PROVED_IMPOSSIBLE;
  for (size_t i = 0; i < checker->traced_count && *out != UR_FOUND_POSSIBLE; i++) {
    ur_traced *traced = &checker->traced[i];
    if (!traced->prover) // No function that it calls is covered.
      continue;
    if (is_loose)
      UR_TRY(ur_loose_trace(&traced, loose, i));
    ur_verdict verdict = UR_GAVE_UP;
    UR_TRY(decide_in(&verdict, &loose->taken, traced, goal, takes_any_value, checker->diag));
    *out = verdict == UR_PROVED_IMPOSSIBLE ? *out : verdict;
  }
  return UR_OK;
}

ur_status ur_goal_decide(ur_verdict *out, ur_loose *loose, const ur_goal *goal) {
  *out = UR_FOUND_POSSIBLE;
  if (goal->branch && ur_taken_has(&loose->taken, goal->branch, goal->value))
    return UR_OK;
  UR_TRY(decide(out, loose, goal, false, false));
  if (*out != UR_FOUND_POSSIBLE && loose->effects)
    UR_TRY(decide(out, loose, goal, true, false));
  if (*out != UR_PROVED_IMPOSSIBLE)
    return UR_OK;
  ur_verdict arrives = UR_GAVE_UP;
  UR_TRY(decide(&arrives, loose, goal, true, true));
  *out = arrives == UR_PROVED_IMPOSSIBLE ? UR_FOUND_POSSIBLE : UR_PROVED_IMPOSSIBLE;
  return UR_OK;
}
