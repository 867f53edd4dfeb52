// Finds the runs of rows that have one lattice. Consecutive steps of a generator do: moving along
// the run only multiplies x by a unit. So one reduced basis serves a target for each such window.
#ifndef UR_SOLVE_LATTICE_WINDOWS_H
#define UR_SOLVE_LATTICE_WINDOWS_H

#include "solve/lattice/basis.h"

enum { UR_WINDOW_ROWS = 320 };

typedef struct {
  ur_u128 modulus;
  unsigned count;
  // The narrowest rows, no two with equal or opposite multipliers. Like widths keep their order.
  ur_lattice_row rows[UR_WINDOW_ROWS];
  // How many rows from this one on have the lattice that as many from the first have.
  unsigned reach[UR_WINDOW_ROWS];
} ur_windows;

void ur_windows_find(ur_windows *out, const ur_lattice_problem *problem);

// The number of windows of `size` rows.
unsigned ur_windows_count(const ur_windows *windows, unsigned size);

// Writes the window at `start` with the first window's multipliers. A solution of those rows,
// times the result, is a solution of the window's own.
ur_u128 ur_window_rows(ur_lattice_row *out, const ur_windows *windows, unsigned start,
                       unsigned size);

#endif
