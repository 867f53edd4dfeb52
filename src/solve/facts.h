// Pushes what is known of a term back towards the inputs.
#ifndef UR_SOLVE_FACTS_H
#define UR_SOLVE_FACTS_H

#include "solve/set.h"
#include "term/term.h"

// key(term) mod `modulus` lies in `set`; a modulus of 0 leaves the key whole. This one form holds
// intervals, residues and runs of known bits: (s >> 17) % 6 == 3 says that s mod 6 * 2^17 lies in
// 3 * 2^17 .. 4 * 2^17 - 1. A fact about a float has no modulus.
typedef struct {
  ur_term term;
  // It follows from a fact about a later term, and is here for being nearer to the inputs:
  // (s & 0x7fff) % 6 == 3 stays on the masked term, and implies that s is odd.
  bool implied;
  ur_u128 modulus;
  ur_set set;
} ur_fact;

// Zero-initialise to know nothing. The list is sorted by term, then by modulus.
// Facts about one term under one modulus are kept as one. No set is empty, and no
// modulus is as large as the number of keys in its term's range.
typedef struct {
  UR_LIST(ur_fact) list;
  bool impossible; // No input satisfies all that was required.
  bool dropped;    // The facts say less than was required.
} ur_facts;

// Where pushing back ends, besides at terms that it cannot see through. `at` may be NULL.
typedef struct {
  bool (*at)(void *context, ur_term term);
  void *context;
} ur_stop;

// Adds facts that follow from the bool `condition`. Every input that satisfies it satisfies them.
ur_status ur_facts_require(ur_facts *facts, const ur_graph *graph, ur_term condition, ur_stop stop,
                           ur_diag *diag);

// The share of its term's range that a fact leaves.
double ur_fact_chance(const ur_graph *graph, const ur_fact *fact);

// The product over all facts but the implied ones, as if they were independent; 0 when impossible.
double ur_facts_chance(const ur_graph *graph, const ur_facts *facts);

void ur_facts_release(ur_facts *facts);

#endif
