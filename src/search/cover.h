// Problems with no gaps or errors, of which every solution of a doubtful one solves at least one.
#ifndef UR_SEARCH_COVER_H
#define UR_SEARCH_COVER_H

#include "search/doubts.h"
#include "search/lead_in.h"
#include "search/planner.h"
#include "search/search.h"

// Takes entries `from` to `to` - 1, and cuts them into `groups` that tell about as much each. It
// has a part for each choice of their gaps' lengths, and of a group to blank for each free error.
typedef struct {
  size_t from, to, groups;
  // With `from` above 0, a part's candidate is the state there, which `lead_in` leads back from;
  // or else entry 0 is a gap, and the candidate has its length on an added advance axis.
  bool rewinds;
  ur_lead_in lead_in;
  double parts;
  double seconds; // Estimated, on the clock.
  // Set once a part has been planned.
  const ur_method *method;
  double part_seconds;
  char structure[160];
} ur_cover;

// Finds the cheapest that is none of the `failed` ones; its `seconds` may be infinite. UR_NO if
// there is no other.
ur_status ur_cover_choose(ur_cover *out, const ur_doubts *doubts, const ur_cover *failed,
                          size_t failed_count, ur_diag *diag);

// One part of a cover at a time.
typedef struct {
  ur_problem problem;
  const ur_doubts *doubts;
  const ur_cover *cover;
  ur_space space;
  ur_entry *entries;
  size_t *group_of;              // For each entry.
  size_t blanked[UR_MAX_ERRORS]; // Groups, ascending.
} ur_part;

// Starts at the first part. The caller releases it, even on failure, and must not move it.
ur_status ur_part_open(ur_part *part, const ur_doubts *doubts, const ur_cover *cover,
                       ur_diag *diag);
void ur_part_release(ur_part *part);

// Each moves on to the next choice; after the last it goes back to the first, and gives false.
bool ur_part_next_blanks(ur_part *part);
bool ur_part_next_lengths(ur_part *part);

#endif
