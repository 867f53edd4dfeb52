// Runs a small range on a device before a filter is trusted there.
#ifndef UR_SWEEP_OFFLOAD_TRIAL_H
#define UR_SWEEP_OFFLOAD_TRIAL_H

#include "sweep/kernel.h"
#include "sweep/offload/offload.h"

enum { UR_TRIAL_ROUNDS = 8 }; // Later rounds of a call are not run.

typedef struct {
  ur_offload *offload;
  const ur_host *host;
  ur_graph *graph;     // The spec's, which grows.
  ur_kernel_spec spec; // The caller supplies all its inputs.
  const ur_kernel *filter;
  ur_kernel_call call;
  const uint32_t *lengths; // The rounds that each lane has candidates for; NULL for the call's.
} ur_trial;

// Runs the loaded filter and its witness, and computes their terms for some lanes. Refuses the
// device if either misses a candidate.
ur_status ur_trial_run(const ur_trial *trial, ur_diag *diag);

#endif
