// Traces entries into what they need of a candidate.
#ifndef UR_SWEEP_WALK_NEEDS_H
#define UR_SWEEP_WALK_NEEDS_H

#include "solve/method.h"
#include "sweep/walk/sampler.h"
#include "term/trace.h"

// Where this holds, later terms may be wrong or never be reached, so the interpreter must decide:
// the trace left out a rare path, or a loop runs past the step budget.
typedef struct {
  ur_term holds;
  ur_term guard; // A bool that `holds` implies.
  double chance;
} ur_escape;

// Holds for every candidate that fits or uses up the budget, unless one of the first `escapes`
// does.
typedef struct {
  ur_term holds;
  size_t escapes;
} ur_need;

// Set the first three and zero the rest. The tracer's `turns` must count from 0.
typedef struct {
  const ur_problem *problem;
  ur_tracer *tracer;
  ur_sampler *sampler;
  UR_LIST(ur_escape) escapes; // Of the whole trace.
  UR_LIST(ur_need) list;      // The caller empties it.
  unsigned trials;
  // UR_NO_TERM, or an escape of an earlier trace on this graph, which this one assumes instead.
  ur_term followed;
  // When not 0, a loop escapes at this many turns, rather than at the step budget.
  uint64_t most_turns;
} ur_needs;

// Adds the needs of what the tracer has run since the last call: that the model did not stop.
ur_status ur_needs_of_run(ur_needs *needs, ur_diag *diag);

// Runs the expression, and adds the one need that it did not stop. *out is its value.
ur_status ur_needs_of_value(ur_term *out, ur_needs *needs, const ur_expr *expr, ur_diag *diag);

// Runs the entry, and adds its needs. UR_ERR_LIMIT or UR_ERR_BUDGET when it cannot be traced.
ur_status ur_needs_of_entry(ur_needs *needs, const ur_entry *entry, ur_diag *diag);

// The same, but adds neither needs nor escapes for an idle entry: one that tells little and leaves
// the cells as they were.
ur_status ur_needs_unless_idle(ur_needs *needs, const ur_entry *entry, ur_diag *diag);

void ur_needs_release(ur_needs *needs);

#endif
