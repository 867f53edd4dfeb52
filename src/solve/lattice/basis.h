// A basis of the lattice {(a_0 x, a_1 x, ...) + m Z^n} of some rows, scaled so that each row's
// interval has length 1.
//
// A vector is held exactly by its x, called its tag, which gives each coordinate modulo m. Its
// doubles need only be good enough to tell which multiple of m to add. So reduction runs in
// doubles, for any modulus, and ur_basis_refresh removes the rounding that builds up.
#ifndef UR_SOLVE_LATTICE_BASIS_H
#define UR_SOLVE_LATTICE_BASIS_H

#include "solve/lattice/lattice.h"

enum { UR_BASIS_LIMIT = 64 }; // Dimensions.

typedef struct {
  ur_u128 tag;
  double *at;    // Scaled coordinates.
  double *along; // Components along the Gram-Schmidt directions; the last is the vector's height.
} ur_basis_vector;

typedef struct {
  ur_u128 multiplier;
  double scale;   // 1 / (slack + 1), once the row is fully in.
  double spacing; // Between values of this coordinate when all earlier ones are fixed; unscaled.
  size_t row;     // The caller's number for it.
} ur_basis_axis;

typedef struct {
  ur_u128 modulus;
  // A point stands for `lifts` values of x, `lift_step` apart. Both use 0 for 2^128.
  ur_u128 lifts, lift_step;
  unsigned size, capacity;
  unsigned stride;    // Doubles in `at` and in `along`.
  double strain;      // By how much reduction may have magnified rounding since the last refresh.
  double *directions; // Unit Gram-Schmidt directions, `stride` apart, as of the last refresh.
  ur_basis_axis axes[UR_BASIS_LIMIT];
  ur_basis_vector vectors[UR_BASIS_LIMIT];
} ur_basis;

// Starts a basis of no rows. False when memory runs out; free it either way.
bool ur_basis_init(ur_basis *basis, ur_u128 modulus, unsigned capacity);
void ur_basis_free(ur_basis *basis);

// Forgets all rows.
void ur_basis_clear(ur_basis *basis);

// Both must have one capacity. Leaves out the directions.
void ur_basis_copy(ur_basis *to, const ur_basis *from);

// Adds a dimension, without reducing. The new vector goes first. If `exact` is not NULL, it gets
// each vector's new coordinate, unscaled; 0 stands for 2^128 in the first.
void ur_basis_extend(ur_basis *basis, ur_u128 *exact, ur_basis_axis axis);

// Recomputes the coordinates from the tags, and the Gram-Schmidt data from those.
void ur_basis_refresh(ur_basis *basis);

// Takes the first `count` directions out of `vector`, and stores its components along them.
void ur_basis_project(const ur_basis *basis, double *vector, double *along, unsigned count);

// Of the numbers that are `residue` modulo m, the one nearest to `guess`; both that and the result
// are scaled for the axis.
double ur_basis_coordinate(const ur_basis *basis, unsigned axis, ur_u128 residue, double guess);

// For a refreshed basis: the sum over its vectors of length times the dual vector's length, which
// bounds the growth of rounding errors. Infinite unless the vectors generate the whole lattice.
double ur_basis_condition(const ur_basis *basis);

static inline double ur_basis_height(const ur_basis *basis, unsigned k) {
  return basis->vectors[k].along[k];
}

static inline const double *ur_basis_direction(const ur_basis *basis, unsigned k) {
  return basis->directions + (size_t)k * basis->stride;
}

ur_u128 ur_tag_add_wide(ur_u128 tag, double times, ur_u128 other, ur_u128 m);

// tag + times * other modulo m, for a finite whole number `times` of any size.
static inline ur_u128 ur_tag_add(ur_u128 tag, double times, ur_u128 other, ur_u128 m) {
  if (ur_is_power_of_two(m) && __builtin_fabs(times) < 0x1p62)
    return (tag + (ur_u128)(int64_t)times * other) & (m - 1);
  return ur_tag_add_wide(tag, times, other, m);
}

#endif
