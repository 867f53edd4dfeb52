// The values of terms for given inputs.
#ifndef UR_TERM_COMPUTE_H
#define UR_TERM_COMPUTE_H

#include "term/term.h"

// Sets values[i] to that of roots[i], where input n has the value inputs[n]. Costs time in
// proportion to the graph's size. UR_ERR_BUDGET when loops take over `turns` turns in all.
ur_status ur_term_compute(ur_value *values, const ur_graph *graph, const ur_term *roots,
                          size_t count, const ur_value *inputs, uint64_t turns);

#endif
