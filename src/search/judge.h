// Tries what solves a part of a cover against all the observations, and keeps the solutions.
#ifndef UR_SEARCH_JUDGE_H
#define UR_SEARCH_JUDGE_H

#include "base/row_set.h"
#include "search/cover.h"

typedef struct ur_judge_worker ur_judge_worker;

typedef struct {
  const ur_doubts *doubts;
  const ur_cover *cover;
  ur_judge_worker *workers;
  ur_space space; // The problem's, and then an axis for each gap's length.
  ur_problem problem;
  ur_confirmer solutions; // Holds candidates of that space. Its lock guards the fields below too.
  ur_row_set accepted;    // Candidates that have given their solutions,
  ur_row_set traced;      // and states at the cover's start that led back to one.
  size_t most_fitted;     // The most entries that a try from the first got through.
} ur_judge;

// The caller releases it only on success, and must not move it.
ur_status ur_judge_init(ur_judge *judge, const ur_doubts *doubts, const ur_cover *cover,
                        ur_diag *diag);
void ur_judge_release(ur_judge *judge);

// A confirmer's `then`, with the judge as its context.
ur_status ur_judge_part(void *judge, unsigned worker, const ur_value *candidate, ur_diag *diag);

#endif
