// Carries out the cheapest plan, and turns to the next when one does not work out.
#ifndef UR_SEARCH_EXECUTE_H
#define UR_SEARCH_EXECUTE_H

#include "search/cover.h"
#include "search/planner.h"
#include "search/solutions.h"

// A search that would take longer is refused.
#define UR_LONGEST_SECONDS 3600

typedef struct {
  ur_coverage coverage;
  size_t most_fitted;  // The most entries that any candidate got through,
  bool all_replayed;   // and whether none was ruled out unseen.
  uint64_t unfinished; // Candidates that used up the step budget.
  ur_diag first_unfinished;
} ur_outcome;

// Adds every solution to the tally, and notes the method in its result. Refuses any plan that would
// take too long. With no plans, it is known that nothing fits.
ur_status ur_execute(ur_outcome *out, ur_plans *plans, ur_tally *tally, ur_diag *diag);

// Costs the methods that scan for just this `part` of what they were costed for. One that cannot
// jump must still step through to where the part ends, which is at `reach`.
void ur_plans_narrow(ur_plans *plans, const ur_space *space, double part, double reach);

// As ur_execute, for observations with gaps or errors. `most_fitted` is then only a lower bound.
ur_status ur_execute_cover(ur_outcome *out, const ur_cover *cover, const ur_doubts *doubts,
                           ur_tally *tally, ur_diag *diag);

#endif
