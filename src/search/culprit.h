// When nothing fits, finds the entry at which the last candidate falls.
#ifndef UR_SEARCH_CULPRIT_H
#define UR_SEARCH_CULPRIT_H

#include "solve/method.h"

// Given that something fits the first `*fit` entries and nothing the first `*unfit`, brings the two
// together. They end up adjacent, with the culprit at index *fit, unless a search took too long.
ur_status ur_narrow_culprit(size_t *fit, size_t *unfit, const ur_problem *problem, ur_diag *diag);

#endif
