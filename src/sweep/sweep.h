// The method that runs every candidate through a compiled filter.
#ifndef UR_SWEEP_SWEEP_H
#define UR_SWEEP_SWEEP_H

#include "solve/method.h"

extern const ur_method ur_method_sweep;

// Its `plan`, for vectors of a width that ur_kernel_new takes.
ur_status ur_sweep_plan(ur_plan *plan, const ur_problem *problem, unsigned vector_bits,
                        ur_diag *diag);

#endif
