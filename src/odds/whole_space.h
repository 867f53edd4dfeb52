// A run traced for all candidates of a space at once, with no path left out.
#ifndef UR_ODDS_WHOLE_SPACE_H
#define UR_ODDS_WHOLE_SPACE_H

#include "odds/distribution.h"
#include "sweep/exact/runner.h"
#include "term/term.h"

typedef struct {
  const ur_survey *survey;
  ur_graph graph;
  ur_term *axes;
  ur_term stops;     // With an error.
  ur_term has_value; // It does not stop, and the condition holds.
  ur_term value;
  ur_term turns; // Of the loops that stayed loops.
} ur_whole_space;

// UR_ERR_LIMIT if the run cannot be traced. The caller releases *out, even on failure.
ur_status ur_whole_space_trace(ur_whole_space *out, const ur_survey *survey, ur_diag *diag);
void ur_whole_space_release(ur_whole_space *whole);

// Takes out of a copy of the space the bits and axes that cannot change how a run ends. Each
// candidate that is left stands for equally many.
ur_status ur_whole_space_narrow(ur_space *copy, const ur_whole_space *whole, ur_diag *diag);

// Fills in and finishes the distribution in closed form. UR_ERR_LIMIT, with no diagnostic and `out`
// as it was, if that cannot be done.
ur_status ur_whole_space_count(ur_distribution *out, ur_whole_space *whole, ur_diag *diag);

#endif
