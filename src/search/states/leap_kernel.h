// A leap as a kernel.
#ifndef UR_SEARCH_STATES_LEAP_KERNEL_H
#define UR_SEARCH_STATES_LEAP_KERNEL_H

#include "search/states/leaper.h"

// An exact kernel whose value is the ur_leap of `steps` steps. Its inputs are a rank, and what a
// round adds to it. UR_ERR_LIMIT if the step does not fit. The caller frees *out whatever the
// status.
ur_status ur_leap_kernel(ur_kernel **out, const ur_ranks *ranks, unsigned steps,
                         const ur_host *host, ur_diag *diag);

#endif
