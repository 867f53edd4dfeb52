// Sparse elimination, for states of a chain that can all reach one another.
#ifndef UR_ODDS_ELIMINATE_H
#define UR_ODDS_ELIMINATE_H

#include "odds/absorb.h"

typedef struct {
  uint32_t from, to; // Places in `states`.
  mpq_srcptr chance;
} ur_inner_transition;

// Turns the mass that enters at each of `states` into its visits. Some of them must have a way out.
// `work` is what has been spent so far; UR_ERR_LIMIT when it passes some seconds' worth.
ur_status ur_eliminate_states(mpq_t *visits, const uint32_t *states, uint32_t count,
                              const ur_inner_transition *transitions, size_t transition_count,
                              uint64_t *work, const ur_host *host, ur_diag *diag);

#endif
