// Which terms, and which of their bits, some results depend on.
#ifndef UR_TERM_DEMAND_H
#define UR_TERM_DEMAND_H

#include "term/term.h"

// `bits` has a mask for each node. On entry it holds the bits that are wanted; on return, also
// every bit that can affect those. A term left at 0 plays no part in them.
void ur_demand_bits(ur_u128 *bits, const ur_graph *graph);

// Sets needed[t] for the roots and every term that they are built from. `needed` starts all false.
void ur_demand_terms(bool *needed, const ur_graph *graph, const ur_term *roots, size_t count);

#endif
