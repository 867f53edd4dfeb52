// Goes down the levels, depth first.
#ifndef UR_SEARCH_LOWBITS_DESCENT_H
#define UR_SEARCH_LOWBITS_DESCENT_H

#include "search/lowbits/levels.h"

typedef struct ur_descent ur_descent;

// Takes a candidate that has passed every level, with the `rest` of its bits at 0.
typedef ur_status ur_survivor_visit(void *context, const ur_axis_words *survivor);

// The hints and levels must stay as they are while it lives. The caller frees *out, even on
// failure.
ur_status ur_descent_new(ur_descent **out, const ur_hints *hints, const ur_levels *levels,
                         ur_diag *diag);
void ur_descent_free(ur_descent *descent);

// `root` has its open bits at 0. Visits on the calling thread, and sets no diagnostic.
ur_status ur_descent_run(ur_descent *descent, const ur_axis_words *root, ur_survivor_visit *visit,
                         void *context);

// Writes a direction of `width` values for each bit of the mask, and gives their number. The
// longest run of bits comes first, since a kernel walks that fastest.
unsigned ur_bits_as_directions(ur_value *directions, const ur_axis_words *mask, size_t width);

#endif
