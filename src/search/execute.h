// Carries out the cheapest plan, and turns to the next when one does not work out.
#ifndef UR_SEARCH_EXECUTE_H
#define UR_SEARCH_EXECUTE_H

#include "search/planner.h"
#include "search/solutions.h"

typedef struct {
  ur_coverage coverage;
  size_t most_fitted;  // The most entries that any candidate got through,
  bool all_replayed;   // and whether none was ruled out unseen.
  uint64_t unfinished; // Candidates that used up the step budget.
  ur_diag first_unfinished;
} ur_outcome;

// Adds every solution to the tally, and notes the method in its result. Refuses any plan that would
// take too long.
ur_status ur_execute(ur_outcome *out, ur_plans *plans, ur_tally *tally, ur_diag *diag);

#endif
