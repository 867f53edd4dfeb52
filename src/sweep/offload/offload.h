// The OpenCL device that one command has asked for, and what has become of it.
#ifndef UR_SWEEP_OFFLOAD_OFFLOAD_H
#define UR_SWEEP_OFFLOAD_OFFLOAD_H

#include "base/host.h"

typedef struct ur_device ur_device;
typedef struct ur_kernel ur_kernel;
typedef struct ur_offload ur_offload;

#define UR_BEST_GPU UINT64_MAX

// Opens the device with this number. For UR_BEST_GPU where there is no GPU, it warns and takes
// another device. The host outlives *out, which the caller frees; on failure it is NULL.
ur_status ur_offload_new(ur_offload **out, uint64_t number, const ur_host *host, ur_diag *diag);
void ur_offload_free(ur_offload *offload);

ur_device *ur_offload_device(ur_offload *offload);
const char *ur_offload_name(const ur_offload *offload);

// How many cores it is worth on a typical kernel, by the kernels' own estimates.
double ur_offload_cores(const ur_offload *offload);

// A candidate's cost as the planner counts it: on one of `threads` that all wait for the device.
static inline double ur_offload_seconds_each(double device, double host, unsigned threads) {
  return device * threads > device + host ? device * threads : device + host;
}

// ur_kernel_load for one of its kernels, with failures as below; it then counts as used. Or, if
// `offload` is NULL, just that.
ur_status ur_offload_load(ur_offload *offload, ur_kernel *kernel, const ur_host *host,
                          ur_diag *diag);
bool ur_offload_was_used(const ur_offload *offload);

// Keeps the reason, a clause, why some work cannot go on it.
void ur_offload_rule_out(ur_offload *offload, const char *reason);
// Warns, the first time only, that the CPU works in its place, and gives the latest such reason.
void ur_offload_pass_over(ur_offload *offload);

// A device that fails must end the command, and not give way to a slower method. So these keep the
// first reason, and give UR_ERR_CANCELLED, which nothing passes over. Callable from any thread.
//
// This one is for what running a kernel gave, and changes only UR_ERR_SYSTEM. `offload` may be
// NULL.
ur_status ur_offload_check(ur_offload *offload, const ur_kernel *kernel, ur_status status);
// This one is for wrong results. `where` is a phrase: "at candidate 5".
ur_status ur_offload_refuse(ur_offload *offload, const char *where);

// The command's status: UR_ERR_SYSTEM with that reason if there is one, and else `status`.
ur_status ur_offload_outcome(const ur_offload *offload, ur_status status, ur_diag *diag);

#endif
