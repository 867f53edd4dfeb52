// Moving by running the step, for when no structure covers the state.
#ifndef UR_STREAM_PLAIN_H
#define UR_STREAM_PLAIN_H

#include "stream/structure.h"

// A run of steps on a machine that notices when its moving cells repeat, by Brent's method.
typedef struct {
  const ur_step *step;
  ur_machine *machine;
  ur_value *saved; // The moving cells after `saved_at` steps.
  uint64_t taken, saved_at;
  uint64_t period; // 0 until they have repeated.
  double total;    // For progress; 0 when unknown.
} ur_walk;

// Release `walk` whatever the status.
ur_status ur_walk_init(ur_walk *walk, const ur_step *step, ur_machine *machine, ur_diag *diag);
void ur_walk_release(ur_walk *walk);
ur_status ur_walk_next(ur_walk *walk, ur_diag *diag);
// Once it has a period: the steps from `start`, where it began, to the first state that recurs.
// It uses the walk up.
ur_status ur_walk_tail(uint64_t *out, ur_walk *walk, const ur_machine *start, ur_diag *diag);

// Tries every state. It changes the machine's cells.
ur_status ur_plain_rewind(ur_states *out, const ur_step *step, ur_machine *machine, ur_u128 steps,
                          ur_diag *diag);

#endif
