// Schnorr and Euchner's search for lattice points near a target, with a bound at each depth.
#ifndef UR_SOLVE_LATTICE_ZIGZAG_H
#define UR_SOLVE_LATTICE_ZIGZAG_H

#include "solve/lattice/basis.h"

typedef struct ur_zigzag ur_zigzag;

struct ur_zigzag {
  // The caller's to set. bound[k] limits the squared offset in directions k and later, and may be
  // lowered by `leaf`. Both callbacks return whether to go on.
  double bound[UR_BASIS_LIMIT];
  bool (*leaf)(ur_zigzag *zigzag, double square);
  bool (*pause)(ur_zigzag *zigzag); // NULL, or called every few thousand nodes.
  void *context;

  unsigned size;
  double nodes;                     // Added to by each run.
  double times[UR_BASIS_LIMIT + 1]; // At a leaf, the multiple of each vector.
  unsigned changed;                 // At a leaf, multiples from here on are as at the last leaf.

  double height[UR_BASIS_LIMIT];
  double slope[UR_BASIS_LIMIT][UR_BASIS_LIMIT + 1]; // [k][j]: vector j along k, in heights.
  double sums[UR_BASIS_LIMIT][UR_BASIS_LIMIT + 1];  // [k][j]: k's centre, given j and later.
};

// Takes `count` vectors from `first` on, without their parts in earlier directions.
void ur_zigzag_load(ur_zigzag *zigzag, const ur_basis *basis, unsigned first, unsigned count);

// Visits the points within the bounds, starting from one whose offset from the target is `along`.
// If that is NULL, visits short vectors instead: zero, and one of each opposite pair.
// False if a callback stopped it.
bool ur_zigzag_run(ur_zigzag *zigzag, const double *along);

// Measured on one core of an AMD EPYC with AVX2.
#define UR_ZIGZAG_NODE_SECONDS 2e-8

#endif
