// Turns a residue into intervals.
//
// If y = t + q * d, for small ranges of t and q, then u * y = u * t + (u * d mod m) * q. That lies
// in a short interval modulo m whenever both u and u * d are small, as they are for the convergents
// of d / m. With t fixed, the best u is the inverse of d, and the interval tells all that the
// residue does. Otherwise the two best tell nearly all of it between them.
#ifndef UR_SOLVE_AFFINE_FOLD_H
#define UR_SOLVE_AFFINE_FOLD_H

#include "solve/lattice/lattice.h"

// (y - low) mod divisor <= slack, for a y below some modulus. `low` is below the divisor.
typedef struct {
  ur_u128 divisor, low, slack;
} ur_residue;

typedef struct {
  ur_lattice_row rows[2]; // Narrowest first.
  unsigned count;
} ur_folds;

// Rows that follow from the residue, about y with its `shift` lowest bits cleared. Unless `shift`
// is 0, m must be a power of two and the divisor a multiple of 2^shift.
ur_folds ur_fold(ur_residue residue, ur_u128 m, unsigned shift);

// What a row tells of a number that may be anything.
double ur_row_bits(const ur_lattice_row *row, ur_u128 m);

// m / 2^shift, for a power of two.
static inline ur_u128 ur_modulus_shift(ur_u128 m, unsigned shift) { return ((m - 1) >> shift) + 1; }

#endif
