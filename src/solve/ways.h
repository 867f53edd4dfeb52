// The ways that one observation can come about, told apart by how many draws they take.
#ifndef UR_SOLVE_WAYS_H
#define UR_SOLVE_WAYS_H

#include "observe/observations.h"
#include "solve/facts.h"
#include "term/trace.h"

typedef struct {
  ur_facts facts; // Hold on every run that goes this way and fits the observation.
  double share;   // The chance that the observation came about this way. Shares add up to 1.
  // The program's `global_end` cells afterwards. NULL for a way that was not followed to its end:
  // it stands for all runs that start like it, such as "two retries, then anything".
  const ur_term *after;
} ur_way;

// Between them they cover every run that fits, so an empty list proves that none does.
typedef struct {
  UR_LIST(ur_way) list; // Likeliest first.
  ur_arena arena;
} ur_ways;

// The bool that says whether a SEEN or UNSEEN entry accepts `value`.
ur_term ur_entry_condition(ur_graph *graph, const ur_entry *entry, ur_term value);

// Traces a SEEN or UNSEEN entry from `before`, the program's `global_end` cells. Takes over the
// tracer's cells and its `choose`. The caller releases *out, even on failure.
ur_status ur_ways_find(ur_ways *out, ur_tracer *tracer, const ur_term *before,
                       const ur_entry *entry, ur_stop stop, ur_diag *diag);
void ur_ways_release(ur_ways *ways);

#endif
