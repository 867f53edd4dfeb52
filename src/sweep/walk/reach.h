// The values that cells can reach as a generator steps.
#ifndef UR_SWEEP_WALK_REACH_H
#define UR_SWEEP_WALK_REACH_H

#include "term/trace.h"

// For each cell below the program's `global_end`, a range that holds it after any number of steps
// from the tracer's cells, which mean nothing afterwards. UR_ERR_LIMIT when over `most_cells` can
// take more than one value.
ur_status ur_reach_ranges(ur_range *ranges, ur_tracer *tracer, const ur_expr *step,
                          size_t most_cells, ur_diag *diag);

// Sets those cells, in the tracer and in `cells`, to new inputs, or to constants where they can.
void ur_reach_set_cells(ur_term *cells, ur_tracer *tracer, const ur_range *ranges);

#endif
