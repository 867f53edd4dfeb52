// Solves residues modulo a power of two in two parts: x = low + 2^bits * high.
//
// Once the bits that a draw discards are fixed, its residue folds into one interval with nothing
// lost. The rows about the low part alone, such as those that an even bound gives, are solved
// first. Each survivor then moves the rows about the high part without changing their lattice.
#ifndef UR_SOLVE_AFFINE_SPLIT_H
#define UR_SOLVE_AFFINE_SPLIT_H

#include "solve/affine/system.h"

typedef struct {
  unsigned bits;  // 0 when there is no way to split.
  double seconds; // On one core; infinite in that case.
  bool lacks_memory;
} ur_split;

// The cheapest place to split.
ur_split ur_split_plan(const ur_system *system);

// Reports, once each, some values of x that include all that fit the clues.
ur_status ur_split_solve(ur_system_cost *spent, const ur_system *system, unsigned bits,
                         const ur_lattice_sink *sink, ur_diag *diag);

#endif
