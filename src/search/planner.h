// Costs every method that applies to a problem.
#ifndef UR_SEARCH_PLANNER_H
#define UR_SEARCH_PLANNER_H

#include "search/confirm.h"

enum { UR_MOST_METHODS = 8 };

typedef struct {
  const ur_method *method;
  ur_plan plan;
  double share; // The part of the space that it is expected to scan; 1 unless it may end early.
  bool ready;   // It scans, and its `run` has been called.
  ur_coverage coverage;
} ur_option;

typedef struct {
  ur_option options[UR_MOST_METHODS]; // Cheapest first. Trying every candidate always applies.
  size_t count;
  unsigned threads;
  bool prefers_device;
  double bits_observed; // The most that any method vouches for.
  char structure[160];  // What the first method that found any read from the code; may be empty.
} ur_plans;

// The caller releases *out, even on failure.
ur_status ur_plans_make(ur_plans *out, const ur_problem *problem, ur_diag *diag);
void ur_plans_release(ur_plans *plans);

// Estimated seconds on the clock for `threads` to get through `share` of the space.
double ur_plan_seconds(const ur_plan *plan, double share, unsigned threads);

// Whoever names a device wants it used, so its sweep takes the interpreter's place however small
// the space, and the time that it takes to get ready does not count against it. Warns if a scan
// must run on the CPU instead.
void ur_plans_prefer_device(ur_plans *plans, const ur_problem *problem);

// Costs the methods that scan as far as `share` of the space only.
void ur_plans_shorten(ur_plans *plans, double share);
// Puts the cheapest first again, after a share has changed.
void ur_plans_sort(ur_plans *plans);
// Gives up the cheapest.
void ur_plans_drop(ur_plans *plans);

// Calls the method's `run`, unless it is ready already. Leaves what the confirmer found sorted.
ur_status ur_option_run(ur_option *option, ur_confirmer *confirmer, ur_diag *diag);

// Runs the cheapest that works here into the confirmer, once, and leaves what was found sorted.
// UR_ERR_LIMIT when the confirmer has no room for more.
ur_status ur_plans_run(ur_coverage *coverage, ur_plans *plans, ur_confirmer *confirmer,
                       ur_diag *diag);

#endif
