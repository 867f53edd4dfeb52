// Turns confirmed candidates into the solutions that the user sees.
#ifndef UR_SEARCH_SOLUTIONS_H
#define UR_SEARCH_SOLUTIONS_H

#include "search/confirm.h"
#include "search/search.h"

// Fills in the result's count, and its list up to the search's limit.
ur_status ur_list_solutions(ur_search_result *result, const ur_search *search,
                            const ur_confirmer *confirmer, ur_diag *diag);

#endif
