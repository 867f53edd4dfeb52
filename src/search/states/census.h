// Finds every cycle by walking from every state.
#ifndef UR_SEARCH_STATES_CENSUS_H
#define UR_SEARCH_STATES_CENSUS_H

#include "search/states/tally.h"

// The ranks below a bound are landmarks. Each has the way to the next landmark on its path.
typedef struct {
  uint32_t next;
  uint32_t steps; // 0 if the path meets none.
} ur_landmark;

typedef struct {
  ur_leaper *leaper;
  ur_landmark *landmarks;
  uint32_t landmark_count;
  ur_cycle_tally tally;
  bool some_leave; // A step leads to a state that has no rank.
} ur_census;

// Release the census whatever the status.
ur_status ur_census_take(ur_census *census, ur_leaper *leaper, size_t limit, ur_diag *diag);
void ur_census_release(ur_census *census);

// These two give UR_NO, with no diagnostic, if the path stops or leaves the ranks.
ur_status ur_census_period(uint64_t *length, uint64_t *tail, const ur_census *census, uint32_t rank,
                           ur_diag *diag);
ur_status ur_census_advance(uint32_t *rank, const ur_census *census, uint64_t steps, ur_diag *diag);

#endif
