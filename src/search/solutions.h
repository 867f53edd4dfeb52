// Turns confirmed candidates into the solutions that the user sees.
#ifndef UR_SEARCH_SOLUTIONS_H
#define UR_SEARCH_SOLUTIONS_H

#include "search/search.h"
#include "solve/candidate.h"

// Holds no more than the search's `limit` asks for, however many are added. Set the first four
// fields, and zero the rest.
typedef struct {
  const ur_search *search;
  const ur_problem *problem;
  ur_search_result *result;
  bool has_doubts; // The search has gaps or allows errors.
  ur_machine machine;
  ur_cursor cursor;
  ur_arena scratch; // For solutions that are reported and not kept.
  UR_LIST(ur_solution) listed;
  UR_LIST(ur_value) ranked; // Rows: the key of `best`, the order of arrival, then the candidate.
  bool is_cut;              // The first `limit` rows are sorted, and worse ones were dropped.
  bool full;                // A `find` has reached its limit.
} ur_tally;

// Whether the search ends once it has `limit` solutions. With a limit of 0 it only counts.
static inline bool ur_search_ends_at_limit(const ur_search *search) {
  return search->finds && !search->best && search->limit > 0;
}

// Counts a candidate that fits; they must come in order. After its axes it has the length of each
// gap in the problem. `note` is as in ur_notes, or NULL. UR_NO when the tally becomes full.
ur_status ur_tally_add(ur_tally *tally, const ur_value *candidate, const ur_value *note,
                       ur_diag *diag);

// Lists what was waiting for the end.
ur_status ur_tally_finish(ur_tally *tally, ur_diag *diag);

// Leaves what has been listed in the result, and frees the rest.
ur_status ur_tally_close(ur_tally *tally, ur_diag *diag);

#endif
