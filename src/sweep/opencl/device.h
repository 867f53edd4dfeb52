// The OpenCL devices of this machine, numbered from 0 over all platforms.
#ifndef UR_SWEEP_OPENCL_DEVICE_H
#define UR_SWEEP_OPENCL_DEVICE_H

#include "sweep/opencl/calls.h"

typedef enum { UR_DEVICE_GPU, UR_DEVICE_ACCELERATOR, UR_DEVICE_CPU } ur_device_kind;

// Read-only once open, so threads may share it.
typedef struct ur_device {
  ur_opencl cl;
  cl_platform_id platform_id;
  cl_device_id id;
  cl_context context; // NULL unless it is open.

  unsigned number;
  ur_device_kind kind;
  char name[256], platform[256];
  const char *unusable; // Why no kernel can run on it, or NULL.

  unsigned compute_units, megahertz;
  size_t max_work_group;
  uint64_t memory_bytes, max_buffer_bytes, max_constant_bytes;
  bool shares_memory; // With the host, as a GPU within a processor does.
  bool little_endian; // One that is not is unusable.

  bool has_doubles;         // With denormals, infinities and rounding to nearest.
  bool has_float_denormals; // The same for floats.
  bool rounds_float_divide; // It takes -cl-fp32-correctly-rounded-divide-sqrt.
} ur_device;

// None is open, and there may be none. The caller frees *out. UR_ERR_SYSTEM with no loader.
ur_status ur_devices_list(ur_device **out, size_t *count, ur_diag *diag);

// UR_ERR_SYSTEM, for when one is wanted and the list is empty.
ur_status ur_fail_no_device(ur_diag *diag);

// Gives a listed device its context, until ur_device_close.
ur_status ur_device_open(ur_device *device, ur_diag *diag);
void ur_device_close(ur_device *device);

// UR_OK for CL_SUCCESS, or else UR_ERR_SYSTEM: "NAME failed to `action` (OpenCL error -5)".
ur_status ur_device_check(const ur_device *device, cl_int code, const char *action, ur_diag *diag);

#endif
