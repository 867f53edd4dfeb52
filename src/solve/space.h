// What a search does not know. A candidate is one value for each axis.
#ifndef UR_SOLVE_SPACE_H
#define UR_SOLVE_SPACE_H

#include "base/list.h"
#include "lang/program.h"

// One cell of the state before the first observation.
typedef struct {
  uint32_t address;
  ur_scalar type;
  ur_range range;
  // The bits that can affect a later draw. Candidates that differ only in the others count as one,
  // and have them at 0.
  ur_u128 live;
} ur_axis;

typedef struct {
  UR_LIST(ur_axis) axes;
} ur_space;

// Every state of the program, with all bits live. The caller releases *out, even on failure.
ur_status ur_space_of_states(ur_space *out, const ur_program *program, ur_diag *diag);
void ur_space_release(ur_space *space);

// The number of an axis's values, less one.
ur_u128 ur_axis_last(const ur_axis *axis);
// Its value number `index`.
ur_value ur_axis_value(const ur_axis *axis, ur_u128 index);

// A candidate that looks random, and is always the same for one `number`.
void ur_space_sample(ur_value *candidate, const ur_space *space, uint64_t number);

// log2 of the number of candidates.
double ur_space_bits(const ur_space *space);

#endif
