// The terms that one term is built from, laid out to be computed many times. It has no loops.
#ifndef UR_CHECK_PROVER_SLICE_H
#define UR_CHECK_PROVER_SLICE_H

#include "term/term.h"

// A node whose operands are places in the slice. A TABLE's `index` is into the slice's elements.
typedef struct {
  ur_node node;
  ur_term term;
  ur_scalar operand_type;
} ur_slice_step;

typedef UR_LIST(uint32_t) ur_places;

// Place 0 stands for no operand. `values` and `ranges` are by place: set
// those of the inputs, then compute the rest.
typedef struct {
  UR_LIST(ur_slice_step) steps;
  ur_places elements, inputs;
  uint32_t root;
  ur_value *values;
  ur_range *ranges;
} ur_slice;

// Takes time in proportion to the slice. `scratch` starts empty and serves any number of calls.
// Inputs start with plain values and their whole ranges. Release `slice` whatever the status.
ur_status ur_slice_init(ur_slice *slice, const ur_graph *graph, ur_term root, ur_places *scratch,
                        ur_diag *diag);
// The same for roots[0], with places for the other terms too.
ur_status ur_slice_init_all(ur_slice *slice, const ur_graph *graph, const ur_term *roots,
                            size_t count, ur_places *scratch, ur_diag *diag);
void ur_slice_release(ur_slice *slice);

static inline const ur_node *ur_slice_node(const ur_slice *slice, size_t place) {
  return &slice->steps.items[place].node;
}

// The root's value, and a range that holds it.
ur_value ur_slice_compute(ur_slice *slice);
ur_range ur_slice_bound(ur_slice *slice);

// How many values the inputs have together within `ranges`.
double ur_slice_volume(const ur_slice *slice);

// The key in `range` that is nearest to zero.
static inline ur_u128 ur_plain_key(ur_scalar type, ur_range range) {
  ur_u128 zero = ur_key(type, 0);
  return zero < range.low ? range.low : zero > range.high ? range.high : zero;
}

#endif
