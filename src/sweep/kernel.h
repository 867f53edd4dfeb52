// Terms compiled to vector code for this CPU, or to OpenCL C for a device.
#ifndef UR_SWEEP_KERNEL_H
#define UR_SWEEP_KERNEL_H

#include "base/host.h"
#include "sweep/spec.h"

// Read-only once loaded, so threads may share it.
typedef struct ur_kernel ur_kernel;
typedef struct ur_device ur_device;

// Lowers the spec and plans the code, but compiles nothing. Keeps no pointer to the spec.
// `vector_bits` is 128, 256 or 512, or 0 for the widest that this CPU runs. UR_ERR_LIMIT if the
// code would be too large. The caller frees *out; on failure it is NULL.
ur_status ur_kernel_new(ur_kernel **out, const ur_kernel_spec *spec, unsigned vector_bits,
                        ur_diag *diag);
// The same for an exact kernel that gives only the low byte of its value, which is an integer.
ur_status ur_kernel_new_of_bytes(ur_kernel **out, const ur_kernel_spec *spec, unsigned vector_bits,
                                 ur_diag *diag);
// The same for an OpenCL device, which must outlive the kernel. A filter leaves out the tests that
// the device cannot compute bit for bit, so it may let more through. UR_ERR_LIMIT, with the reason,
// if that leaves no test, or if an exact kernel needs such an operation.
ur_status ur_kernel_new_on_device(ur_kernel **out, const ur_kernel_spec *spec, ur_device *device,
                                  bool gives_bytes, ur_diag *diag);
void ur_kernel_free(ur_kernel *kernel);

unsigned ur_kernel_lanes(const ur_kernel *kernel);
// Gives a kernel on a device at most this many. Only before it is loaded.
void ur_kernel_limit_lanes(ur_kernel *kernel, unsigned most);

// Estimates on one core or on the whole device: for each candidate, and for ur_kernel_load with
// nothing cached.
double ur_kernel_seconds_each(const ur_kernel *kernel);
double ur_kernel_compile_seconds(const ur_kernel *kernel);

// The estimated share of candidates that pass the tests which it kept.
double ur_kernel_pass_chance(const ur_kernel *kernel);
// How many tests it leaves to whoever confirms its hits. Only a device leaves any.
size_t ur_kernel_tests_left_out(const ur_kernel *kernel);

// One line for `--explain`: "AVX-512, 16 lanes of 32 bits, 12 vectors a round".
const char *ur_kernel_describe(const ur_kernel *kernel);
// The C that it compiles.
const char *ur_kernel_source(const ur_kernel *kernel);

// Compiles it, or finds it in the cache. UR_ERR_SYSTEM when there is no working compiler.
ur_status ur_kernel_load(ur_kernel *kernel, const ur_host *host, ur_diag *diag);

// Where a call starts: values[i * lanes + lane] for each input i that the caller supplies. An input
// with no `next` is read from lane 0.
typedef struct {
  const ur_value *values;
  uint32_t rounds;
} ur_kernel_call;

// Calls `hit`, in any order, for each lane and round in which all tests hold, and each that the
// kernel gave up on because a loop took too many turns. Any status but UR_OK from it ends the call.
ur_status ur_kernel_filter(const ur_kernel *kernel, ur_kernel_call call,
                           ur_status (*hit)(void *context, unsigned lane, uint32_t round),
                           void *context);

// Sets values[round * lanes + lane] to the bits of an exact kernel's value, as a uint64_t or as a
// byte. Calls `miss`, in any order, for each lane and round in which a test fails or it gave up.
// That value means nothing, and `miss` may overwrite it.
ur_status ur_kernel_values(void *values, const ur_kernel *kernel, ur_kernel_call call,
                           ur_status (*miss)(void *context, unsigned lane, uint32_t round),
                           void *context);

// Explains a `status` that one of those two returned: if the device failed, `diag` gets what it
// said. Returns `status`.
ur_status ur_kernel_explain_failure(const ur_kernel *kernel, ur_status status, ur_diag *diag);

#endif
