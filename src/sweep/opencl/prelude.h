// The operations of the model language as functions in OpenCL C 1.2.
//
// A function is named after its operation and its operands' type: add_u32, lt_i128, floor_f64.
// Integers are held as u32, u64 or u128 whatever their sign, so nothing overflows.
#ifndef UR_SWEEP_OPENCL_PRELUDE_H
#define UR_SWEEP_OPENCL_PRELUDE_H

#include "base/buf.h"

void ur_opencl_prelude(ur_buf *out, bool with_doubles);

#endif
