// What a fact says of its term that is linear over GF(2).
#ifndef UR_SOLVE_GF2_HULL_H
#define UR_SOLVE_GF2_HULL_H

#include "solve/facts.h"

// Every value that the fact allows has the same parity as `sample` under each mask. Besides the
// bits that an interval's ends share, that holds of pairs: 0111 and 1000 both have equal low bits.
typedef struct {
  ur_value sample;
  ur_u128 masks[128];
  unsigned count;
} ur_hull;

// The masks lie within `usable`.
void ur_hull_of(ur_hull *out, const ur_graph *graph, const ur_fact *fact, ur_u128 usable);

#endif
