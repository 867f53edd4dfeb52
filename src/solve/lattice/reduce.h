// Lattice reduction. The fast kind works in doubles and may go wrong, so whoever relies on its
// result checks it with ur_basis_condition and falls back on the exact kind.
//
// FLINT is only the fallback because most solves take less time than loading it does. On an AMD
// EPYC, FLINT 2.9 took 3.8 ms to load, and 2.6 and 7.6 ms for 20 and 32 rows modulo 2^48, which
// the fast kind reduces in 0.11 and 0.25 ms.
#ifndef UR_SOLVE_LATTICE_REDUCE_H
#define UR_SOLVE_LATTICE_REDUCE_H

#include "solve/lattice/basis.h"

// Adds an axis to a reduced basis and restores LLL reduction. False when precision ran out, which
// leaves the axes right and the vectors useless.
bool ur_reduce_with(ur_basis *basis, ur_basis_axis axis);

// Strengthens the reduction by deep insertions (Schnorr and Euchner, 1994) of about `swaps` swaps.
// Sets *finished when none is left to make. False as above.
bool ur_reduce_deeply(ur_basis *basis, bool *finished, unsigned swaps);

// LLL-reduces the vectors before `end`, given that those before `first` are. False as above.
bool ur_reduce_range(ur_basis *basis, unsigned first, unsigned end);

// Changes `count` vectors from `first` on, so that the first of them is the sum of `times` each,
// less any common factor. Leaves them unreduced, and spoils `times`.
void ur_reduce_insert(ur_basis *basis, unsigned first, double *times, unsigned count);

// Rebuilds the vectors from the axes alone, and reduces them with FLINT, which it loads.
ur_status ur_reduce_exactly(ur_basis *basis, ur_diag *diag);

#endif
