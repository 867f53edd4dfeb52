// Puts candidates on the interpreter.
#ifndef UR_SOLVE_CANDIDATE_H
#define UR_SOLVE_CANDIDATE_H

#include "solve/method.h"

// Sets the machine to where the candidate stands before the first observation. UR_ERR_MODEL and
// UR_ERR_BUDGET come from the model's set-up, seeding or steps.
ur_status ur_candidate_load(ur_machine *machine, const ur_problem *problem,
                            const ur_value *candidate, ur_diag *diag);

#endif
