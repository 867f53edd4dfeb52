// Spares long gaps their walk: solves the entries after one by themselves, and notes where on the
// generator's cycle their solutions lie.
#ifndef UR_SEARCH_LANDINGS_H
#define UR_SEARCH_LANDINGS_H

#include "search/doubts.h"

// Adds to the doubts' `landings` for each gap where that applies and pays, and to their `coverage`.
ur_status ur_find_landings(ur_doubts *doubts, ur_diag *diag);

#endif
