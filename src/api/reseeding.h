// Whether seed() can be called again in place of a fresh start.
#ifndef UR_API_RESEEDING_H
#define UR_API_RESEEDING_H

#include "lang/program.h"

// Sets `*accumulates` if seed() may read what an earlier call left in a global. Otherwise a second
// call, from the same state and seed, changes no global and gives the same state.
ur_status ur_seed_accumulates(const ur_program *program, bool *accumulates, ur_diag *diag);

#endif
