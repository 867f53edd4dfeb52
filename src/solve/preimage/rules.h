// The rules behind ur_preimage. Each gives false when it does not apply, and then adds no case.
#ifndef UR_SOLVE_PREIMAGE_RULES_H
#define UR_SOLVE_PREIMAGE_RULES_H

#include "base/modular.h"
#include "solve/preimage/preimage.h"

// An operation as a function of one operand, from keys to keys.
typedef struct {
  const ur_graph *graph;
  ur_op op;
  ur_scalar type, result;
  ur_term operand;
  ur_range range; // Of the operand.
  ur_value constant;
  bool constant_first;
} ur_unary;

// `node` as a function of its operand a or b, with the other held at `constant`.
ur_unary ur_unary_with(const ur_graph *graph, const ur_node *node, bool of_b, ur_value constant);
// False unless `term` is an operation with just one unknown operand.
bool ur_unary_of(ur_unary *out, const ur_graph *graph, ur_term term);
ur_u128 ur_unary_at(const ur_unary *f, ur_u128 key);

// An integer's key less its bit pattern, modulo 2^bits.
static inline ur_u128 ur_key_bias(ur_scalar type) { return ur_key(type, 0); }
// 2^bits, as a modulus.
static inline ur_u128 ur_wrap_modulus(ur_scalar type) { return ur_mask(type.bits) + 1; }

// The cases are too large to zero at every step.
static inline void ur_cases_clear(ur_cases *cases) {
  cases->count = 0;
  cases->loose = false;
}

// Adds a case, unless the ranges of its terms rule it out.
void ur_cases_add(ur_cases *cases, const ur_graph *graph, const ur_fact *facts, uint32_t count);
// Adds a case of one fact, and gives true.
bool ur_cases_add_one(ur_cases *cases, const ur_graph *graph, ur_term term, ur_u128 modulus,
                      ur_set set);

// The bits that may be set in an integer.
ur_u128 ur_possible_bits(const ur_graph *graph, ur_term term);

// The keys that a fact allows its term. False when they are in too many pieces.
bool ur_whole_keys(ur_set *out, const ur_graph *graph, const ur_fact *fact);

// Any of the three rules below. `fact` is about f's result.
bool ur_invert_unary(ur_cases *out, const ur_unary *f, const ur_fact *fact);
// Sums, products, quotients and remainders of an integer and a constant.
bool ur_invert_arithmetic(ur_cases *out, const ur_unary *f, const ur_fact *fact);
// AND, OR, XOR and rotations by a constant.
bool ur_invert_bitwise(ur_cases *out, const ur_unary *f, const ur_fact *fact);
// Functions that are monotone piece by piece. *out is widened if it is more than the preimage.
bool ur_invert_monotone(ur_set *out, const ur_unary *f, const ur_set *results);

// Adds the keys of `range` that `at`, which must rise or fall over all of it, takes into `results`.
void ur_bisect(ur_set *out, ur_u128 (*at)(const void *function, ur_u128 key), const void *function,
               ur_range range, const ur_set *results);

// An operation on two unknowns, as if they were independent.
bool ur_invert_pair(ur_cases *out, const ur_graph *graph, const ur_fact *fact);

// x - x % c and x - x / c * c, with constants added in any order.
bool ur_invert_rounding(ur_cases *out, const ur_graph *graph, const ur_fact *fact, ur_stop stop);

// x ^ (x >> k).
bool ur_invert_xorshift(ur_cases *out, const ur_graph *graph, const ur_fact *fact);

// A few operations that depend on one earlier term: monotone in it, or over a small range.
bool ur_invert_composite(ur_cases *out, const ur_graph *graph, const ur_fact *fact, ur_stop stop);

#endif
