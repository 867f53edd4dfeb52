// Lays a search space out on a kernel's lanes.
//
// Lanes walk a run of neighbouring axes, the row; the other axes stay the same within a lane. So a
// candidate's number is (outer * row length + position) * stride + inner.
#ifndef UR_SWEEP_WALK_LAYOUT_H
#define UR_SWEEP_WALK_LAYOUT_H

#include "solve/method.h"
#include "sweep/spec.h"
#include "term/trace.h"

// Where an input's first value comes from.
typedef struct {
  enum {
    UR_FROM_AXIS,     // The candidate's value on axis `index`.
    UR_FROM_POSITION, // Its position in the row, plus the layout's `bias`.
    UR_FROM_CELL,     // Cell `index` of a machine on which it is loaded.
    UR_FROM_ZERO,
  } kind;
  uint32_t index;
} ur_origin;

typedef struct {
  const ur_problem *problem;
  UR_LIST(ur_kernel_input) inputs; // For the kernel's spec.
  UR_LIST(ur_origin) origins;      // One for each input.
  ur_u128 last_position;
  uint64_t stride;
  ur_value bias;
  bool advances;   // The row is an advance axis, along which lanes step the generator.
  bool jumps;      // And the generator can jump.
  bool mixes_rows; // And rows are so short that one call takes several.
} ur_layout;

// Leaves a new tracer, made from the problem's `start`, as ur_candidate_load leaves a machine, but
// for every candidate at once. It reads no entries. UR_ERR_LIMIT for a space that does not fit on
// lanes. The caller releases *out, even on failure.
ur_status ur_layout_trace(ur_layout *out, ur_tracer *tracer, const ur_problem *problem,
                          ur_diag *diag);
// The same with input i for the bits of axis i, which no lane changes, and no row. The input's
// range is ur_axis_bits. UR_ERR_LIMIT for a space with an advance axis.
ur_status ur_layout_trace_open(ur_layout *out, ur_tracer *tracer, const ur_problem *problem,
                               ur_diag *diag);
// The same with no layout, for a space with no advance axis. Sets values[i] to the term for axis i:
// an input with the axis's range, or a constant.
ur_status ur_trace_space(ur_term *values, ur_tracer *tracer, const ur_space *space, ur_diag *diag);
void ur_layout_release(ur_layout *layout);

// A mask of low bits that holds every value of the axis.
ur_value ur_axis_bits(const ur_axis *axis);

#endif
