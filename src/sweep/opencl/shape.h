// How many lanes fill a device, and how fast it is likely to run them.
#ifndef UR_SWEEP_OPENCL_SHAPE_H
#define UR_SWEEP_OPENCL_SHAPE_H

#include "sweep/opencl/device.h"

typedef struct {
  unsigned lanes;
  unsigned side_by_side; // Lanes that take each branch together.
  double instruction_seconds;
} ur_device_shape;

ur_device_shape ur_device_shape_of(const ur_device *device);

#endif
