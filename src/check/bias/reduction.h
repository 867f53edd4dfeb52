// Recognises range reductions: operations that map an even spread of values onto fewer outcomes.
#ifndef UR_CHECK_BIAS_REDUCTION_H
#define UR_CHECK_BIAS_REDUCTION_H

#include "check/terms.h"

enum { UR_MOST_PIECES = 8 };

// What a term of the trace is, or is built from.
typedef struct {
  bool reads_draws, reads_state, reads_cuts;
  bool is_biased;       // It is the result of a reduction that has been reported.
  const ur_event *draw; // If it is the value of one.
} ur_origin;

typedef struct {
  const ur_event *event;
  bool is_remainder;
  ur_term spread;  // What is reduced. A scaling is a reduction only where this starts at 0.
  ur_term outcome; // The event's value on the first try of any retry that comes before it,
  ur_term kept;    // and the condition that this try is kept.
  // The draws that `spread` is made of, side by side; or the state, where there are none.
  const ur_event *draws[UR_MOST_PIECES];
  size_t draw_count;
  ur_term state;
  double count;     // At least so many values make up the spread, if `kept` always holds.
  bool is_multiple; // It scales by an integer that params give.
  uint64_t shape;   // A hash that is the same for reductions that differ only in which draws.
} ur_reduction;

// By term, for the graph as it is now. NULL when there is no memory; the caller frees it.
ur_origin *ur_find_origins(const ur_traced *traced, const ur_program *program);

// False for any other event, and for shapes that are meant, such as a sum of dice.
bool ur_find_reduction(ur_reduction *out, ur_terms *terms, const ur_origin *origins,
                       const ur_event *event);

// How many keys the term's range holds.
static inline double ur_range_size(const ur_graph *graph, ur_term term) {
  ur_range range = ur_node_of(graph, term)->range;
  return (double)(range.high - range.low) + 1;
}

#endif
