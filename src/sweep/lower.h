// Rewrites a kernel's terms into ones that vector units run faster.
#ifndef UR_SWEEP_LOWER_H
#define UR_SWEEP_LOWER_H

#include "base/arena.h"
#include "sweep/spec.h"

typedef struct {
  ur_kernel_spec spec;
  ur_graph graph;
  ur_arena arena;
} ur_lowered;

// The result gives the same tests and value in every round. It starts with the same inputs, of the
// same types, and may add some that have an `initial`. Its spec points into *out, so that must not
// move. The caller releases it, even on failure.
//
// A filter may also gain tests. Its first ones are then weaker, but all of them together hold in
// the same rounds as before. Such a kernel is several times slower from where a seed jumps (at 0,
// or where it turns negative) to the end of that call, so calls should be short beside the search.
ur_status ur_lower(ur_lowered *out, const ur_kernel_spec *spec, ur_diag *diag);
void ur_lowered_release(ur_lowered *lowered);

#endif
