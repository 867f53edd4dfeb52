// Puts a problem's rows in the form that the search wants.
#ifndef UR_SOLVE_LATTICE_ROWS_H
#define UR_SOLVE_LATTICE_ROWS_H

#include "solve/lattice/lattice.h"

// Writes rows with the same solutions to `out`, which has room for all of the problem's: narrowest
// first, none constant or always true, and those with equal or opposite multipliers merged where
// one interval can hold the result. False when that shows that there is no solution.
bool ur_rows_tidy(ur_lattice_row *out, size_t *count, const ur_lattice_problem *problem);

// The share of all residues that a row lets through.
static inline double ur_row_share(const ur_lattice_row *row, ur_u128 modulus) {
  return ((double)row->slack + 1) / ur_modulus_size(modulus);
}

// A row that lets through more than this can only filter. The gap keeps two lattice points with
// one x from both lying within rounding error of the box.
#define UR_ROW_WIDEST_SHARE 0.95

#endif
