// Products of 128 bits, from the multiply of 32 by 32 bits that vector units have.
#ifndef UR_SWEEP_LOWER_PRODUCT_H
#define UR_SWEEP_LOWER_PRODUCT_H

#include "term/term.h"

// (x * y + addend) >> 64 without wrapping, for two u64 terms.
ur_term ur_lower_high_product(ur_graph *graph, ur_term x, ur_term y, uint64_t addend);

#endif
