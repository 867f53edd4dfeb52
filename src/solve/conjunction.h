// Facts that hold together, kept in the order and the form that ur_facts promises.
#ifndef UR_SOLVE_CONJUNCTION_H
#define UR_SOLVE_CONJUNCTION_H

#include "solve/facts.h"

typedef enum { UR_FACT_NEVER, UR_FACT_SOMETIMES, UR_FACT_ALWAYS } ur_fact_truth;

static inline bool ur_fact_equal(const ur_fact *a, const ur_fact *b) {
  return a->term == b->term && a->modulus == b->modulus && ur_set_equal(&a->set, &b->set);
}

// Cuts the fact down to its term's range, and says what that range makes of it.
ur_fact_truth ur_fact_settle(ur_fact *fact, const ur_graph *graph);

// These two give false when memory runs out.

// `facts` and `fact`.
bool ur_facts_add(ur_facts *facts, const ur_graph *graph, ur_fact fact);
// `facts` and all of `more`.
bool ur_facts_add_all(ur_facts *facts, const ur_graph *graph, const ur_facts *more);

// The index of the first fact about `term` or a later term.
size_t ur_facts_find(const ur_facts *facts, ur_term term);
void ur_facts_remove(ur_facts *facts, size_t index);

// Whether one of `facts` alone rules out `fact`.
bool ur_facts_refute(const ur_facts *facts, const ur_fact *fact);

// Whether `a` or `b` can be written as one conjunction with nothing lost.
bool ur_facts_unite_exactly(const ur_facts *a, const ur_facts *b, const ur_graph *graph);
// Makes `a` what follows from `a` or `b`. It may take b's list and leave it another. False when
// memory runs out.
bool ur_facts_unite(ur_facts *a, ur_facts *b, const ur_graph *graph);

#endif
