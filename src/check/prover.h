// Decides conditions on terms, over inputs within their ranges. Ranges and a few samples settle
// most; Z3 is loaded only for the rest.
#ifndef UR_CHECK_PROVER_H
#define UR_CHECK_PROVER_H

#include "base/host.h"
#include "term/term.h"

typedef enum { UR_PROVED_IMPOSSIBLE, UR_FOUND_POSSIBLE, UR_GAVE_UP } ur_verdict;

// The graph outlives it, and may grow between questions. `seconds` limits each.
typedef struct ur_prover ur_prover;

ur_status ur_prover_new(ur_prover **out, ur_graph *graph, double seconds, const ur_host *host,
                        ur_diag *diag);
void ur_prover_free(ur_prover *prover);

// Whether the bool can hold. If so, sets inputs[n] for each of the graph's inputs, to values for
// which ur_term_compute says that it does; small and plain ones where there is a choice. A kept
// loop is followed for some turns to find, and summarised to prove. Terms within a loop's body may
// be asked about: their CARRIED terms then stand for the values of any turn, and the answer is
// never "possible".
ur_status ur_prover_find(ur_verdict *out, ur_value *inputs, ur_prover *prover, ur_term holds,
                         ur_diag *diag);

// Whether there are values of the `outer` INPUT terms for which `wanted` holds, and no values of
// the other inputs make `reached` hold. `wanted` reads only those. If so, sets them in `inputs`.
ur_status ur_prover_find_gap(ur_verdict *out, ur_value *inputs, ur_prover *prover,
                             const ur_term *outer, size_t outer_count, ur_term wanted,
                             ur_term reached, ur_diag *diag);

#endif
