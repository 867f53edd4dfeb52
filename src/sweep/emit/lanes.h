// How values lie in registers, as the host sees them.
//
// A value of up to 32 bits takes one register, extended by its sign if it has one; a bool is a
// mask. A 64-bit value takes two: one for the even lanes, one for the odd. So widening and
// narrowing never move data across a register. A 128-bit value takes two for its low half and two
// for its high.
#ifndef UR_SWEEP_EMIT_LANES_H
#define UR_SWEEP_EMIT_LANES_H

#include "base/op.h"

static inline unsigned ur_register_count(ur_scalar type) { return (type.bits + 31U) / 32; }

// `registers` is a value's registers, one after another, of `lanes` words each.
void ur_lane_put(uint32_t *registers, unsigned lanes, unsigned lane, ur_scalar type,
                 ur_value value);

// Names an operation, and which register of its result is wanted.
uint64_t ur_lanes_request(ur_op op, ur_scalar type, ur_scalar result, unsigned part);

// What a kernel calls for an operation that has no vector form. `registers` holds the operands'
// registers, and gets the wanted one at its start.
void ur_lanes_call(uint64_t request, uint32_t *registers, unsigned lanes);

#endif
