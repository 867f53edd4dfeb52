// Copies the caller's terms to the flat graph, and so does away with their loops.
#ifndef UR_CHECK_PROVER_FLATTEN_H
#define UR_CHECK_PROVER_FLATTEN_H

#include "check/prover/state.h"

typedef struct {
  // Each loop is unrolled for this many turns, and the copies are exact where `assumed` holds.
  // With 0 it is summarised by new inputs: every run then has values of those for which `assumed`
  // holds and the copies are right. The variables of a loop around a root are new inputs too.
  uint32_t turns;
  bool looks_back; // A summary knows that its turn is the first or follows another.
  ur_term assumed; // Set by ur_flatten.
  bool has_loops;  // The same.
} ur_flattening;

// The copies are UR_NO_TERM if they would be too large.
ur_status ur_flatten(ur_term *copies, ur_flattening *how, ur_prover *prover, const ur_term *roots,
                     size_t count, ur_diag *diag);

// The copy of a bool, and all that it assumes.
ur_status ur_flatten_condition(ur_term *copy, ur_flattening *how, ur_prover *prover, ur_term holds,
                               ur_diag *diag);

#endif
