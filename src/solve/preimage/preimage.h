// One step back: from a fact about a term to facts about earlier terms.
#ifndef UR_SOLVE_PREIMAGE_PREIMAGE_H
#define UR_SOLVE_PREIMAGE_PREIMAGE_H

#include "solve/facts.h"

enum { UR_MAX_CASES = 5, UR_CASE_FACTS = 5 };

// Facts that hold together.
typedef struct {
  uint32_t count;
  ur_fact facts[UR_CASE_FACTS];
} ur_case;

// At least one of the cases holds; with none, the fact is impossible.
typedef struct {
  uint32_t count;
  bool loose; // A case can hold where the fact does not. A widened set says the same.
  ur_case items[UR_MAX_CASES];
} ur_cases;

static inline ur_fact ur_fact_that(ur_term condition, bool holds) {
  return (ur_fact){.term = condition, .set = ur_set_of_key(holds)};
}

static inline bool ur_stops_at(ur_stop stop, ur_term term) {
  return stop.at && stop.at(stop.context, term);
}

// `fact` must be settled. False when its term cannot be seen through.
bool ur_preimage(ur_cases *out, const ur_graph *graph, const ur_fact *fact, ur_stop stop);

// A second try, with the operand kept to the range that `known` leaves it. Gives at most one case.
bool ur_preimage_given(ur_cases *out, const ur_graph *graph, const ur_fact *fact,
                       const ur_facts *known);

#endif
