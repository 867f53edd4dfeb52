// Complete depth-first search for the lattice points in a box.
#ifndef UR_SOLVE_LATTICE_ENUMERATE_H
#define UR_SOLVE_LATTICE_ENUMERATE_H

#include "solve/lattice/target.h"

// Reports each x of a point in the target's box that satisfies all the rows of `filter`. Those must
// include the lattice's own, since the box is widened against rounding.
ur_status ur_enumerate(double *nodes, const ur_basis *basis, const ur_target *target,
                       const ur_lattice_problem *filter, const ur_lattice_sink *sink,
                       ur_diag *diag);

#endif
