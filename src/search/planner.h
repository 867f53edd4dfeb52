// Costs every method that applies to a problem.
#ifndef UR_SEARCH_PLANNER_H
#define UR_SEARCH_PLANNER_H

#include "search/confirm.h"

enum { UR_MOST_METHODS = 8 };

typedef struct {
  const ur_method *method;
  ur_plan plan;
} ur_option;

typedef struct {
  ur_option options[UR_MOST_METHODS]; // Cheapest first. Trying every candidate always applies.
  size_t count;
  double bits_observed; // The most that any method vouches for.
} ur_plans;

// The caller releases *out, even on failure.
ur_status ur_plans_make(ur_plans *out, const ur_problem *problem, ur_diag *diag);
void ur_plans_release(ur_plans *plans);

// Runs the cheapest into the confirmer, once, and leaves what was found sorted.
ur_status ur_plans_run(ur_coverage *coverage, ur_plans *plans, ur_confirmer *confirmer,
                       ur_diag *diag);

#endif
