// Sorts hints into levels. Each level decides a few more bits, and tests the hints that it
// completes.
#ifndef UR_SEARCH_LOWBITS_LEVELS_H
#define UR_SEARCH_LOWBITS_LEVELS_H

#include "search/lowbits/hints.h"

typedef struct {
  ur_axis_words bits;
  size_t first, count; // In `tests`.
  double told;         // The bits that they tell.
  bool compiled;       // So many candidates come here that a kernel pays.
} ur_level;

// Zero-initialise to get a new one.
typedef struct {
  UR_LIST(ur_level) list; // Empty if no level would save time.
  UR_LIST(ur_kernel_test) tests;
  ur_axis_words rest; // The open bits that no level decides.
  size_t escapes;     // The tests assume that the first so many do not happen.
  double seconds;     // For the levels and for the cosets that they leave, on one core.
} ur_levels;

// Takes as many levels as make the search quickest, when it is made from each of `roots` starts.
ur_status ur_levels_choose(ur_levels *levels, const ur_hints *hints, double roots, ur_diag *diag);
void ur_levels_release(ur_levels *levels);

#endif
