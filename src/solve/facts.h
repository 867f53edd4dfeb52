// Pushes what is known of a term back towards the inputs.
#ifndef UR_SOLVE_FACTS_H
#define UR_SOLVE_FACTS_H

#include "term/term.h"

enum { UR_SET_PIECES = 8 };

// Sorted ranges that neither touch nor overlap. An operation that would need more pieces fills in
// the narrowest gaps, so a set may grow but never loses a member.
typedef struct {
  uint32_t count;
  ur_range pieces[UR_SET_PIECES];
} ur_set;

bool ur_set_has(const ur_set *set, ur_u128 key);
// The number of members.
double ur_set_size(const ur_set *set);

// key(term) mod `modulus` lies in `set`; a modulus of 0 leaves the key whole. This one form holds
// intervals, residues and runs of known bits: (s >> 17) % 6 == 3 says that s mod 6 * 2^17 lies in
// 3 * 2^17 .. 4 * 2^17 - 1. The term is an integer or a bool, or a float input.
typedef struct {
  ur_term term;
  ur_u128 modulus;
  ur_set set;
} ur_fact;

// Zero-initialise to know nothing. Facts about one term under one modulus are kept as one.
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

// The product over all facts, as if they were independent; 0 when impossible.
double ur_facts_chance(const ur_graph *graph, const ur_facts *facts);

void ur_facts_release(ur_facts *facts);

#endif
