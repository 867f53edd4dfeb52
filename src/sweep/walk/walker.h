// Turns a stretch of candidates into calls of a kernel.
#ifndef UR_SWEEP_WALK_WALKER_H
#define UR_SWEEP_WALK_WALKER_H

#include "sweep/kernel.h"
#include "sweep/walk/layout.h"

// One thread's. A lane takes `lengths[lane]` candidates, from number `starts[lane]` on.
typedef struct {
  const ur_layout *layout;
  unsigned lanes;
  uint32_t most_rounds;
  ur_u128 *starts;
  uint32_t *lengths;
  ur_value *values, *candidate;
  ur_machine machine;
  bool is_placed; // The machine holds the candidate numbered `place`.
  ur_u128 place;
} ur_walker;

// Any status but UR_OK from these ends the walk.
typedef struct {
  // Runs the kernel; ur_walker_number tells which candidate a lane and round stand for.
  ur_status (*call)(void *context, ur_kernel_call call);
  // `count` candidates from `first` on that get no lane, since loading the first gave `reason`.
  // After UR_ERR_MODEL, loading any of them does.
  ur_status (*unloaded)(void *context, ur_u128 first, uint32_t count, ur_status reason);
  void *context;
} ur_visitor;

// No call gets over `most_rounds` rounds. The caller releases *out, even on failure.
ur_status ur_walker_init(ur_walker *out, const ur_layout *layout, unsigned lanes,
                         uint32_t most_rounds, ur_diag *diag);
void ur_walker_release(ur_walker *walker);

// Visits `count` candidates from number `first` on, once each.
ur_status ur_walker_visit(ur_walker *walker, ur_u128 first, uint64_t count, ur_visitor visitor);

// Within a call; false where the lane has run past its end.
static inline bool ur_walker_number(ur_u128 *out, const ur_walker *walker, unsigned lane,
                                    uint32_t round) {
  *out = walker->starts[lane] + (ur_u128)round * walker->layout->stride;
  return round < walker->lengths[lane];
}

#endif
