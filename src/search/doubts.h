// A problem whose observations have gaps of unknown length or may be wrong, and what that costs.
#ifndef UR_SEARCH_DOUBTS_H
#define UR_SEARCH_DOUBTS_H

#include "observe/align.h"
#include "solve/method.h"

// For estimates: running one entry, and finding the distance between two states.
#define UR_ENTRY_SECONDS 1.5e-7
#define UR_DISTANCE_SECONDS 5e-6

typedef struct {
  const ur_problem *problem; // No method may be given it as it is.
  size_t errors;             // Entries that may be wrong,
  size_t free_errors;        // and of those, the ones that are not known to be.
  double *bits;              // For each entry; 0 for one that no state can give.
  bool *impossible;
  const ur_entry *excess; // An impossible entry beyond those that `errors` allows, or NULL.
  size_t gap_count;
  double bits_seen; // Before any cost.
  double bits_left; // After what the gaps and errors cost.
  UR_LIST(ur_landings) landings;
  ur_coverage coverage; // Of the searches that found those.
} ur_doubts;

// The caller releases them, even on failure.
ur_status ur_doubts_measure(ur_doubts *doubts, const ur_problem *problem, size_t errors,
                            ur_diag *diag);
void ur_doubts_release(ur_doubts *doubts);

// The number of an entry's lengths: 1 unless it is a gap.
static inline double ur_gap_choices(const ur_entry *entry) {
  return ur_entry_is_gap(entry) ? (double)(entry->most_steps - entry->least_steps) + 1 : 1;
}

// The bits that entries `from` to `to` - 1 give, less what their gaps and the errors cost.
double ur_doubts_net_bits(const ur_doubts *doubts, size_t from, size_t to);

// Estimated seconds to align the entries from `from` on, for a candidate that is known to get
// through those before `sure`, and is random otherwise.
double ur_doubts_replay_seconds(const ur_doubts *doubts, size_t from, size_t sure);

#endif
