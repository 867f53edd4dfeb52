// Chooses the rows of the lattice, and builds a basis for them that has been checked.
#ifndef UR_SOLVE_LATTICE_CHOOSE_H
#define UR_SOLVE_LATTICE_CHOOSE_H

#include "solve/lattice/basis.h"

// The problem's rows must be tidy. The basis comes back refreshed, with its ur_basis_condition,
// which is small enough to search with. It depends on the multipliers and slacks only, so it serves
// any increments. Free it whatever the status.
ur_status ur_choose_basis(ur_basis *out, double *condition, const ur_lattice_problem *problem,
                          const ur_host *host, ur_diag *diag);

// Refreshes and checks a basis, and rebuilds it exactly if it is not good enough.
ur_status ur_certify_basis(ur_basis *basis, double *condition, ur_diag *diag);

#endif
