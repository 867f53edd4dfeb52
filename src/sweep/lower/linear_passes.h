// The passes that use linear structure, within a round and from one round to the next.
#ifndef UR_SWEEP_LOWER_LINEAR_PASSES_H
#define UR_SWEEP_LOWER_LINEAR_PASSES_H

#include "sweep/lower/pass.h"

// Turns a large network of sums into one weighted sum of its leaves.
ur_rule ur_collapse_sums(void);
// Keeps what one round computes and the next would compute again.
ur_rule ur_carry_overlap(void);
// Steps what is affine in a counter modulo any m by an add and a conditional subtract.
ur_rule ur_carry_residues(void);
// Makes each step of a chain of modular products one product of the chain's start.
ur_rule ur_unchain_residues(void);
// Steps what is affine in a counter modulo 2^k by an add.
ur_rule ur_carry_strides(void);
// Steps what is quadratic in a counter modulo 2^k by two adds.
ur_rule ur_carry_quadratics(void);
// Turns (a + u) + v into a + (u + v), where u and v are the same in all rounds.
ur_rule ur_gather_uniforms(void);

#endif
