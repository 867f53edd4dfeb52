// A test that tells whether a device computes a filter's terms rightly.
//
// The filter itself seldom passes anything in a small range, so a device that finds nothing would
// look right. The witness is one bit of a hash of the inputs, the tests and what those compare. It
// holds for half of all candidates, and a wrong value anywhere changes it half of the time.
#ifndef UR_SWEEP_OFFLOAD_WITNESS_H
#define UR_SWEEP_OFFLOAD_WITNESS_H

#include "sweep/kernel.h"

typedef struct {
  ur_term holds;
  ur_kernel *kernel; // A filter by that test alone, on the spec's inputs. Not yet loaded.
} ur_witness;

// `graph` is the spec's, and grows. Terms that the device cannot compute are left out. The caller
// frees the kernel, even on failure.
ur_status ur_witness_make(ur_witness *out, ur_graph *graph, const ur_kernel_spec *spec,
                          ur_device *device, ur_diag *diag);

#endif
