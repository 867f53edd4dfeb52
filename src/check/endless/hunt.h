// Looks on the interpreter for a run that a drawing loop traps, and reports it.
#ifndef UR_CHECK_ENDLESS_HUNT_H
#define UR_CHECK_ENDLESS_HUNT_H

#include "check/endless/cut.h"

// Set the first two, and zero the rest.
typedef struct {
  ur_checker *checker;
  const ur_cut *loop;
  bool is_found;
  unsigned suspects; // Runs that stayed in the loop for long, but were not shown to be trapped.
  uint64_t seed;
} ur_hunt;

// Tries the run that `inputs` start.
ur_status ur_hunt_from(ur_hunt *hunt, const ur_value *inputs);

// Tries so many runs, with params, states and draws from all over their ranges.
ur_status ur_hunt_at_random(ur_hunt *hunt, size_t runs);

#endif
