// For a search that is asked again and again as observations arrive.
#ifndef UR_SEARCH_KNOWN_H
#define UR_SEARCH_KNOWN_H

#include "search/execute.h"

// As ur_execute, but only replays the candidates in the search's `known`.
ur_status ur_execute_filter(ur_outcome *out, ur_tally *tally, ur_diag *diag);

// UR_ERR_LIMIT, with the result's `put_off_seconds` set, if the search has a `patience`, and
// `seconds` of solving and then listing the solutions should take longer.
ur_status ur_vet_patience(ur_search_result *result, const ur_search *search, double seconds,
                          ur_diag *diag);

#endif
