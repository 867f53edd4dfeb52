// Proposes only those candidates of a coset that pass a kernel of the problem's first entries.
#ifndef UR_SWEEP_COSET_SWEEPER_H
#define UR_SWEEP_COSET_SWEEPER_H

#include "solve/method.h"

// What is kept from one coset of a problem to the next.
typedef struct ur_coset_sweeper ur_coset_sweeper;

// As ur_sink_propose_each, which it falls back on until a kernel pays, or if there can be none.
// *sweeper starts as NULL, and the caller frees it. Sets no diagnostic.
ur_status ur_sweep_coset(ur_coset_sweeper **sweeper, const ur_problem *problem,
                         const ur_coset *coset, const ur_sink *sink);
void ur_coset_sweeper_free(ur_coset_sweeper *sweeper);

#endif
