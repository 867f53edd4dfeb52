// Which of a kernel's tests a device computes bit for bit as the interpreter does.
#ifndef UR_SWEEP_OPENCL_EXACTNESS_H
#define UR_SWEEP_OPENCL_EXACTNESS_H

#include "sweep/lower.h"
#include "sweep/opencl/device.h"

typedef struct {
  size_t count;
  const char *reason; // For the first, as what it needs: "doubles, which the device lacks".
} ur_left_out;

// Takes the other tests out of a filter. UR_ERR_LIMIT if none stays, or if an exact kernel has one
// or has such a value.
ur_status ur_keep_exact_tests(ur_left_out *out, ur_lowered *kernel, const ur_device *device,
                              ur_diag *diag);

#endif
