// What placing a kernel's lanes costs, and how much work makes up for it.
//
// The kernel is on a device if the layout's problem has one.
#ifndef UR_SWEEP_WALK_PACING_H
#define UR_SWEEP_WALK_PACING_H

#include "sweep/kernel.h"
#include "sweep/walk/layout.h"

// What placing the lanes adds to each candidate's time, in stretches of ur_layout_stretch.
double ur_layout_seconds_each(const ur_layout *layout, double kernel_seconds_each);

// A number of candidates that keeps that small.
uint64_t ur_layout_stretch(const ur_layout *layout, unsigned lanes, double kernel_seconds_each);

// The same cost on a device, in stretches of any size.
double ur_layout_feeding_seconds_each(const ur_layout *layout, unsigned lanes, uint64_t stretch);

// Cuts the lanes of a kernel on a device to suit calls of at most `candidates`. Every thread places
// all of them for each call, which must take neither much memory nor longer than they save.
void ur_layout_fit_lanes(const ur_layout *layout, ur_kernel *kernel, double candidates);

#endif
