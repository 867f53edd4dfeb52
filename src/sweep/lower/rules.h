// The rules that work an operation at a time. lower.c sets their order.
#ifndef UR_SWEEP_LOWER_RULES_H
#define UR_SWEEP_LOWER_RULES_H

#include "sweep/lower/pass.h"

// Moves comparisons with constants back towards the inputs.
ur_rule ur_compare_rule(void);
// Leaves no integer division or remainder by a constant whose dividend fits in 64 bits.
ur_rule ur_divide_rule(void);
// Brings integer operations as near to 32 bits as their ranges and the bits that are read allow.
ur_rule ur_narrow_rule(void);
// Swaps choices, products and float divisions for shorter forms. It hides structure from the rest.
ur_rule ur_cheapen_rule(void);

#endif
