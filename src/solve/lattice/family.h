// Many problems that differ only in their increments, and so share one reduced basis.
#ifndef UR_SOLVE_LATTICE_FAMILY_H
#define UR_SOLVE_LATTICE_FAMILY_H

#include "solve/lattice/basis.h"

typedef struct {
  ur_basis basis; // Axis k stands for the caller's row chosen[k].
  size_t chosen[UR_BASIS_LIMIT];
  double condition;
} ur_family;

// What all `members` would cost. The dimension and nodes are those of one.
ur_lattice_cost ur_family_estimate(const ur_lattice_problem *shape, double members);

// Chooses among the rows of `shape`, which come narrowest first; their increments play no part.
// Free it whatever the status.
ur_status ur_family_init(ur_family *family, const ur_lattice_problem *shape, double members,
                         ur_diag *diag);
void ur_family_free(ur_family *family);

// Reports each x that satisfies the chosen rows, given in the order of `chosen` with one member's
// increments. Several threads may search one family.
ur_status ur_family_search(double *nodes, const ur_family *family, const ur_lattice_row *rows,
                           const ur_lattice_sink *sink, ur_diag *diag);

#endif
