// How many steps the entries before a later one take, so that a state there can be traced back.
#ifndef UR_SEARCH_LEAD_IN_H
#define UR_SEARCH_LEAD_IN_H

#include "solve/method.h"

typedef struct {
  double least, most;
  double miss_chance; // That they took more; 0 if that is proved impossible.
} ur_lead_in;

// Whether the space is the state, a step with structure only reorders it, and no global carries
// anything from one entry to the next. Entries can then be solved without those before them.
bool ur_steps_only_reorder(const ur_problem *problem);

// Sets out[i] for the entries before entry i, for each i below *count. That is 0 unless steps only
// reorder, and it ends where an entry does more than take steps. `out` has room for every entry.
ur_status ur_lead_ins_measure(ur_lead_in *out, size_t *count, const ur_problem *problem,
                              ur_diag *diag);

#endif
