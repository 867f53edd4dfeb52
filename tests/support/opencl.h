// Kernels on the first usable OpenCL device, which in CI is PoCL.
#ifndef UR_TESTS_OPENCL_H
#define UR_TESTS_OPENCL_H

#include "support/testing.h"
#include "sweep/kernel.h"
#include "sweep/opencl/device.h"

// A cmocka group fixture that opens `test_device`, with the driver's cache in a scratch folder.
int opencl_set_up(void **fixture);
int opencl_tear_down(void **fixture);
extern ur_device test_device;

// Made and loaded.
ur_kernel *opencl_kernel(const ur_kernel_spec *spec, ur_device *device, bool gives_bytes);

// What a call gave, by round * lanes + lane.
typedef struct {
  size_t lanes, report_count;
  bool *reported;
  uint64_t *values; // Of an exact kernel. Each that was reported is OVERWRITTEN.
} kernel_outcome;

#define OVERWRITTEN UINT64_C(0xabababababababab)

// Fails the test if a lane and round is reported twice.
kernel_outcome opencl_run(const ur_kernel *kernel, bool is_exact, ur_kernel_call call);
void kernel_outcome_free(kernel_outcome *outcome);

#endif
