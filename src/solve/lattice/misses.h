// Estimates the chance that pruned searches have all missed a solution, by putting random points of
// the cube through their bounds. Searches of overlapping windows or of like bases tend to miss
// together, so their separate chances cannot be multiplied.
#ifndef UR_SOLVE_LATTICE_MISSES_H
#define UR_SOLVE_LATTICE_MISSES_H

#include "base/list.h"
#include "solve/lattice/crew.h"
#include "solve/lattice/windows.h"

// One basis and its bounds, with which every window has been searched.
typedef struct ur_pruned_round {
  struct ur_pruned_round *earlier;
  double bound[UR_BASIS_LIMIT];
  double directions[UR_BASIS_LIMIT][UR_BASIS_LIMIT];
} ur_pruned_round;

// NULL when memory runs out. Release it with free.
ur_pruned_round *ur_pruned_round_new(const ur_basis *basis, const double *bound);

// Zero-initialise, and set the first two. Free the list afterwards.
typedef struct {
  const ur_windows *windows;
  unsigned size;
  const ur_pruned_round *latest; // Of the rounds that are accounted for.
  UR_LIST(uint32_t) missed;      // The numbers of the points that no round has reached.
  uint32_t drawn;
} ur_misses;

// Accounts for the rounds up to `latest`. Draws points until the chance is known roughly, or known
// to be below `goal`, or the walker is stopped. False when memory runs out.
bool ur_misses_update(ur_misses *misses, const ur_pruned_round *latest, double goal,
                      ur_walker *walker);

// Never 0, and errs on the high side.
double ur_misses_chance(const ur_misses *misses);

#endif
