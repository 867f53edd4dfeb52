// Exact chances of conditions on inputs that are independent, and uniform over their ranges of
// keys. Wide inputs are counted in closed form, not one by one.
#ifndef UR_SOLVE_COUNT_H
#define UR_SOLVE_COUNT_H

#include <gmp.h>

#include "base/host.h"
#include "term/term.h"

// Remembers its answers. It may add terms to the graph, which outlives it and may grow meanwhile.
typedef struct ur_counter ur_counter;

ur_status ur_counter_new(ur_counter **out, ur_graph *graph, const ur_host *host, ur_diag *diag);
void ur_counter_free(ur_counter *counter);

// Sets *out, which the caller has initialised, to the chance that the bool holds. UR_ERR_LIMIT,
// with no diagnostic, when that would take more than about a second.
ur_status ur_count_chance(mpq_t out, ur_counter *counter, ur_term holds, ur_diag *diag);

// Calls `each`, in any order, once for each value that `term` takes where the bool `given` holds,
// with the chance that both are so. UR_ERR_LIMIT as above, or when there are over `most` values.
ur_status ur_count_values(ur_counter *counter, ur_term term, ur_term given, size_t most,
                          ur_status (*each)(void *context, ur_value value, const mpq_t chance),
                          void *context, ur_diag *diag);

#endif
