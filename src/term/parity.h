// Bits of terms that are linear over GF(2): each is the XOR of some input bits, or its opposite.
#ifndef UR_TERM_PARITY_H
#define UR_TERM_PARITY_H

#include "base/heap.h"
#include "term/term.h"

// The XOR of the bits of `term` that are set in `mask`.
typedef struct {
  ur_term term;
  ur_u128 mask;
} ur_parity;

// The XOR of `parts`, which are parities of distinct INPUT terms, and of `constant`.
typedef struct {
  UR_LIST(ur_parity) parts;
  bool constant;
} ur_parity_sum;

// Set `graph` and zero the rest. The graph may grow between calls.
typedef struct {
  const ur_graph *graph;
  UR_LIST(struct ur_term_bits) bits; // By term.
  ur_heap waiting;
  ur_parity_sum scratch;
  bool out_of_memory; // Sticks; results then mean nothing.
} ur_parities;

// The bits of the term that are known to be linear. Constant bits count.
ur_u128 ur_linear_bits(ur_parities *parities, ur_term term);

static inline bool ur_is_linear(ur_parities *parities, ur_term term) {
  return ur_linear_bits(parities, term) == ur_mask(ur_node_of(parities->graph, term)->type.bits);
}

// Writes a parity of linear bits in terms of the inputs. The result lasts until the next call. It
// costs in proportion to the terms that those bits are made from, however large the graph is.
const ur_parity_sum *ur_parity_expand(ur_parities *parities, ur_parity parity);

void ur_parities_release(ur_parities *parities);

#endif
