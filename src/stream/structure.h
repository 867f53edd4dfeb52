// A kind of step along which one can move without running it. stream.c lists them.
#ifndef UR_STREAM_STRUCTURE_H
#define UR_STREAM_STRUCTURE_H

#include "stream/cycles.h"
#include "stream/step.h"
#include "stream/stream.h"

// `shape` is what `read` found. `cells` are a machine's; all but `covers` get covered ones.
typedef struct {
  // UR_NO when the step is not of this kind. The step outlives the shape.
  ur_status (*read)(void **shape, const ur_step *step, ur_diag *diag);
  void (*release)(void *shape);
  void (*describe)(ur_buf *out, const void *shape);
  // Whether the shape holds from here on: the step then meets no error, and stays covered.
  bool (*covers)(const void *shape, const ur_value *cells);
  // Moves the step's moving cells.
  ur_status (*advance)(const void *shape, ur_value *cells, ur_u128 steps, ur_diag *diag);
  // These two are as in stream.h, for at least one step back.
  ur_status (*rewind)(ur_states *out, const void *shape, const ur_value *cells, ur_u128 steps,
                      ur_diag *diag);
  // Looks only at the moving state cells of `target`. UR_NO needs no diagnostic.
  ur_status (*distance)(ur_u128 *out, const void *shape, const ur_value *cells,
                        const ur_value *target, const ur_host *host, ur_diag *diag);
  // These two may be NULL, and give UR_NO, with no diagnostic, when algebra cannot tell.
  // Fills in an empty `out`. The state cells that do not move stay as the step's `cells` has them.
  ur_status (*cycles)(ur_cycles *out, const void *shape, const ur_host *host, ur_diag *diag);
  // The length of the cycle that the state leads to, and the steps that it takes to get onto it.
  ur_status (*period)(mpz_t length, uint64_t *tail, const void *shape, const ur_value *cells,
                      const ur_host *host, ur_diag *diag);
} ur_structure;

// Makes room for `count` states, each a copy of the state in `cells`.
ur_status ur_states_fill(ur_states *out, const ur_program *program, const ur_value *cells,
                         size_t count, ur_diag *diag);

static inline ur_status ur_fail_too_far(ur_diag *diag) {
  return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "that state is 2^128 steps away or more");
}

#endif
