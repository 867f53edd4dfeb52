#include "sweep/opencl/shape.h"

enum { AMD = 0x1002, NVIDIA = 0x10de, MOST_LANES = 1 << 18, USUAL_MEGAHERTZ = 1000 };

// For one compute unit. These are estimates, not measurements.
typedef struct {
  unsigned lanes, side_by_side, instructions_a_cycle;
} unit;

// Intel counts each execution unit, which is about an eighth of what the others count.
static unit unit_of(const ur_device *device) {
  if (device->kind == UR_DEVICE_CPU)
    return (unit){64, 1, 2};
  cl_uint vendor = 0;
  (void)device->cl.clGetDeviceInfo(device->id, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
  return vendor == NVIDIA || vendor == AMD ? (unit){1024, 32, 64} : (unit){128, 16, 8};
}

ur_device_shape ur_device_shape_of(const ur_device *device) {
  unit one = unit_of(device);
  unsigned units = device->compute_units ? device->compute_units : 1;
  double hertz = 1e6 * (device->megahertz ? device->megahertz : USUAL_MEGAHERTZ);
  return (ur_device_shape){units < MOST_LANES / one.lanes ? units * one.lanes : MOST_LANES,
                           one.side_by_side, 1 / (hertz * units * one.instructions_a_cycle)};
}
