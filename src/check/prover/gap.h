// The search for a gap, as its files share it. A point gives a value to each outer input, and a
// witness gives values to the inner ones that reach it.
#ifndef UR_CHECK_PROVER_GAP_H
#define UR_CHECK_PROVER_GAP_H

#include "check/prover/state.h"

// The bool `reached`, flattened in one way.
typedef struct {
  ur_slice slice;
  uint32_t *axes;         // For each input, 1 + its place in a point; 0 for an inner one.
  ur_value *last, *older; // For each input, its value at the two latest witnesses.
  ur_term *inputs;        // Room for ur_prover_substitute.
} ur_reach;

typedef struct {
  ur_prover *prover;
  UR_LIST(ur_term) outer; // In the flat graph, rising. Only those that matter.
  ur_value *point;
  ur_diag *diag;
} ur_gap_space;

// Release `reach` whatever the status.
ur_status ur_reach_init(ur_reach *reach, const ur_gap_space *space, ur_term reached);
void ur_reach_release(ur_reach *reach);

// Whether the space's point has a witness. If so, it is in `last`.
ur_status ur_reach_point(ur_verdict *out, ur_reach *reach, const ur_gap_space *space);

// Sets *covered to a bool on the outer inputs that holds only at points with a witness: at that of
// `last`, and at as many as it can of those where `open` holds.
ur_status ur_reach_generalise(ur_term *covered, ur_reach *reach, const ur_gap_space *space,
                              ur_term open);

// A slice of a bool on the outer inputs, whose input i is the point's.
ur_status ur_gap_slice(ur_slice *slice, const ur_gap_space *space, ur_term holds);

#endif
