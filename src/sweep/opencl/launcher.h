// Builds a kernel on its device, and runs a call as a series of short launches.
#ifndef UR_SWEEP_OPENCL_LAUNCHER_H
#define UR_SWEEP_OPENCL_LAUNCHER_H

#include "sweep/kernel.h"
#include "sweep/opencl/device.h"
#include "sweep/opencl/source.h"

// Threads may share it. Their launches take turns.
typedef struct ur_launcher ur_launcher;

typedef ur_status ur_find_reporter(void *context, unsigned lane, uint32_t round);

// `device` and `source` must outlive it. The caller frees *out; on failure it is NULL.
ur_status ur_launcher_new(ur_launcher **out, const ur_device *device,
                          const ur_opencl_source *source, unsigned lanes, ur_diag *diag);
void ur_launcher_free(ur_launcher *launcher);

// As ur_kernel_values, or with no `values` as ur_kernel_filter. Once the device has failed, every
// call gives UR_ERR_SYSTEM.
ur_status ur_launcher_run(void *values, ur_launcher *launcher, ur_kernel_call call,
                          ur_find_reporter *report, void *context);

// Sets `diag` if the device has failed.
void ur_launcher_explain_failure(ur_launcher *launcher, ur_diag *diag);

#endif
