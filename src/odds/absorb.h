// Solves a loop that comes back to its states: an absorbing Markov chain.
#ifndef UR_ODDS_ABSORB_H
#define UR_ODDS_ABSORB_H

#include <gmp.h>

#include "base/host.h"

// One turn takes state `from` to state `to` with this chance. Each pair appears once.
typedef struct {
  uint32_t from, to;
  mpq_t chance;
} ur_transition;

// What a state's transitions leave of 1 is its chance of leaving the loop.
//
// `visits` has, for each of `count` states, the mass that starts there. It gets the expected number
// of turns that begin there; but 0 for a state from which the loop can never be left, and what ends
// up among those is added to `trapped`. Transitions are sorted by `from`. UR_ERR_LIMIT, with no
// diagnostic, when the work would pass some seconds.
ur_status ur_absorb(mpq_t *visits, mpq_t trapped, uint32_t count, const ur_transition *transitions,
                    size_t transition_count, const ur_host *host, ur_diag *diag);

#endif
