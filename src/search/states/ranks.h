// Numbers a step's states, when there are at most 2^32, in an order that looks random.
#ifndef UR_SEARCH_STATES_RANKS_H
#define UR_SEARCH_STATES_RANKS_H

#include "stream/step.h"

enum { UR_SORTED_RANK_BITS = 20 }; // With no more bits than this, ranks are in sorted order.

typedef struct {
  const ur_step *step;
  ur_range *ranges; // For each moving cell.
  uint64_t count;   // Of states. Ranks run to 2^bits, and the spare ones stand for none.
  unsigned bits, shift;
  uint32_t multiplier, inverse;
} ur_ranks;

// The states within the declared ranges, or else all that the cells can hold. UR_NO, with no
// diagnostic, when they are too many. Release `ranks` whatever the status.
ur_status ur_ranks_init(ur_ranks *ranks, const ur_step *step, bool declared, ur_diag *diag);
void ur_ranks_release(ur_ranks *ranks);

// These two touch only the moving cells, and give false for a spare rank or a state with none.
bool ur_rank_put(ur_value *cells, const ur_ranks *ranks, uint32_t rank);
bool ur_rank_of(uint32_t *out, const ur_ranks *ranks, const ur_value *cells);

// The same on terms, one for each moving cell, none of which is a float. They give the bool.
ur_term ur_rank_put_terms(ur_term *cells, ur_graph *graph, const ur_ranks *ranks, ur_term rank);
ur_term ur_rank_of_terms(ur_term *out, ur_graph *graph, const ur_ranks *ranks,
                         const ur_term *cells);

#endif
