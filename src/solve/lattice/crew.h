// Shares one search among threads. Every worker walks the same top of the tree in the same order,
// and goes below it only for the tasks that it has claimed.
#ifndef UR_SOLVE_LATTICE_CREW_H
#define UR_SOLVE_LATTICE_CREW_H

#include "solve/lattice/lattice.h"

typedef struct ur_crew ur_crew;

typedef struct {
  ur_crew *crew;
  unsigned number;
  bool stopped;             // The walk must return at once.
  bool has_claim;           // Whether `claimed` is still ahead.
  uint64_t passed, claimed; // Tasks, counted in the order of the walk.
  unsigned nodes, found;    // Since the last check-in.
} ur_walker;

// Runs `walk` on the calling thread, and again on all of the sink's if it proves long.
// `expected` nodes are the total for progress reports; *nodes gets the true number.
ur_status ur_crew_run(double *nodes, void (*walk)(ur_walker *walker, const void *context),
                      const void *context, const ur_lattice_sink *sink, double expected,
                      ur_diag *diag);

// Called at the start of each task: whether it falls to this walker.
bool ur_walker_claim(ur_walker *walker);

void ur_walker_report(ur_walker *walker, ur_u128 x);

// Ends the search for every walker, without an error.
void ur_walker_finish(ur_walker *walker);

void ur_walker_check_in(ur_walker *walker);

// Counts a node, and now and then looks for a reason to stop.
static inline void ur_walker_tick(ur_walker *walker) {
  if (++walker->nodes >= 1024)
    ur_walker_check_in(walker);
}

#endif
