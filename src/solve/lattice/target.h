// Places the box of the rows' intervals in a lattice.
#ifndef UR_SOLVE_LATTICE_TARGET_H
#define UR_SOLVE_LATTICE_TARGET_H

#include "solve/lattice/basis.h"

// A lattice point near the centre of the box. Searching from it keeps all numbers small.
typedef struct {
  ur_u128 tag;
  double along[UR_BASIS_LIMIT]; // From the centre to the point, along the basis's directions.
  double error; // Bounds the rounding in any offset from the centre that a search works out.
} ur_target;

// `rows` are those that the axes refer to. The basis is refreshed, and has this `condition`.
void ur_target_place(ur_target *out, const ur_basis *basis, double condition,
                     const ur_lattice_row *rows);

#endif
