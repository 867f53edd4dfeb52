// Proves that a node of the search misses the cube, where Hölder's inequality alone cannot.
//
// A node is a flat: the offsets p whose part in the fixed directions is w. Any y in those
// directions has y.p = y.w all over the flat, and y.p <= |y|_1 / 2 all over the cube. So one y with
// y.w > |y|_1 / 2 is a proof, however it was found. The best y joins the nearest points of the flat
// and the cube, and a few steps of projecting from one to the other come close to it.
//
// In an ordinary search this costs as much time as it saves. It is for lattices so crowded that
// the search would never come back from a node that only looks promising.
#ifndef UR_SOLVE_LATTICE_SEPARATE_H
#define UR_SOLVE_LATTICE_SEPARATE_H

#include "solve/lattice/basis.h"
#include "solve/lattice/vector.h"

typedef struct {
  unsigned size, room;
  double error;
  const double *first_direction;
  double *projectors; // For each k, the matrix that keeps the part in directions k and later.
} ur_separator;

// For a refreshed basis, and offsets that are off by at most `error`. False when memory runs out.
bool ur_separator_init(ur_separator *out, const ur_basis *basis, double error);
void ur_separator_free(ur_separator *separator);

// Works on the flat through `point` that has directions k and later fixed at
// `fixed`, and moves the point towards the cube. A positive result is y.w - |y|_1 / 2, less the
// margin for rounding, for the y left in `proof`.
double ur_separate(const ur_separator *separator, double *proof, double *point, const double *fixed,
                   unsigned k);

// The same where only the first direction is free. This finds a proof whenever there is one.
double ur_separate_line(const ur_separator *separator, double *proof, const double *fixed);

#endif
