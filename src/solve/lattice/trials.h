// One thread's part in a pruned search: rounds that each shuffle and reduce its own basis, and
// then search every window with it. Each round has a little more time than the last, and block size
// and pruning follow from that time, so they grow to suit the problem.
#ifndef UR_SOLVE_LATTICE_TRIALS_H
#define UR_SOLVE_LATTICE_TRIALS_H

#include "solve/lattice/crew.h"
#include "solve/lattice/windows.h"
#include "solve/lattice/zigzag.h"

typedef struct {
  const ur_lattice_problem *problem;
  const ur_windows *windows;
  ur_basis basis;
  ur_zigzag zigzag;      // After a round, has its bounds.
  uint64_t seed;         // For the next shuffle; 0 for none.
  double effort;         // See pruning.h.
  double budget;         // Seconds for the next search, and at most for its reduction.
  double seconds, nodes; // Of the last round. Times are forecasts, so that runs repeat.

  ur_walker *walker;
  ur_u128 unit;                     // From a tag to x, in the present window.
  ur_u128 tags[UR_BASIS_LIMIT + 1]; // Of the last leaf, with only this and later vectors added.
} ur_trials;

// Starts from an LLL-reduced basis of the first window, shuffled unless `seed` is 0. NULL when
// memory runs out.
ur_trials *ur_trials_new(const ur_lattice_problem *problem, const ur_windows *windows,
                         const ur_basis *basis, uint64_t seed);
void ur_trials_free(ur_trials *trials);

// Reports solutions to the walker, repeats included. Unfinished if the walker is stopped.
ur_status ur_trials_round(ur_trials *trials, ur_walker *walker, ur_diag *diag);

#endif
