// The cheapest test that an integer lies in an interval.
#ifndef UR_SWEEP_LOWER_BETWEEN_H
#define UR_SWEEP_LOWER_BETWEEN_H

#include "term/term.h"

// Whether x's key lies in `keys`, which must be within x's type.
ur_term ur_lower_between(ur_graph *graph, ur_term x, ur_range keys);

#endif
