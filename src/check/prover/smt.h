// Z3, as a solver for slices of one graph.
#ifndef UR_CHECK_PROVER_SMT_H
#define UR_CHECK_PROVER_SMT_H

#include "check/prover.h"
#include "check/prover/slice.h"

// It keeps the terms that it has translated.
typedef struct ur_smt ur_smt;

// The caller frees *out, even on failure.
ur_status ur_smt_new(ur_smt **out, ur_diag *diag);
void ur_smt_free(ur_smt *smt);

// Whether a new one would be quicker: Z3 slows with all that its context has ever held.
bool ur_smt_is_crowded(const ur_smt *smt);

// Whether the slice can hold; gives up at `deadline`, by ur_seconds. A find is left in `values`,
// and is only a proposal: fmod, pow, exp, log, sin and cos may give anything in their ranges, and
// a NaN may be any NaN.
ur_status ur_smt_solve(ur_verdict *out, ur_smt *smt, ur_slice *slice, double deadline,
                       const ur_host *host, ur_diag *diag);

#endif
