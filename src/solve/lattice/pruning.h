// Which nodes a pruned search keeps, and what that search costs.
//
// A solution's offset from the cube's centre is close to normal in any direction, with variance
// 1/12. That gives each node a chance of lying on the solution's path, and the search keeps those
// whose chance is at least e^-effort (Fano's metric). So no level has over about e^effort nodes.
#ifndef UR_SOLVE_LATTICE_PRUNING_H
#define UR_SOLVE_LATTICE_PRUNING_H

#include "solve/lattice/windows.h"

// Sets a zigzag's bounds, for vectors of these heights.
void ur_pruning_bounds(double *bound, const double *heights, unsigned size, double effort);

typedef struct {
  unsigned dimension;
  double strays;  // The expected number of x that fit the windows' rows by chance.
  double seconds; // On one core; infinite if there are too few rows.
} ur_pruning_plan;

// Chooses the dimension. The time is to the first solution or, if others are likely, to most.
ur_pruning_plan ur_pruning_choose(const ur_windows *windows);

#endif
