// A file that records what a search has finished, so that the same command can go on after a crash.
#ifndef UR_SEARCH_JOURNAL_H
#define UR_SEARCH_JOURNAL_H

#include "base/list.h"
#include "sweep/exact/counts.h"

// Candidates `first` to `last`, by number, have all been tried.
typedef struct {
  ur_u128 first, last;
  const ur_u128 *matches; // The numbers of those that fit, ascending.
  size_t match_count;
  uint64_t unfinished;     // How many used up the step budget.
  bool left_out;           // A solver left some cases out,
  double miss_chance;      // and this is the chance that it missed the answer.
  const ur_counts *counts; // For odds, in place of all those; else NULL.
} ur_stretch;

typedef struct ur_journal ur_journal;

// Opens or creates the file, and locks it. `identity` is any text that differs between searches,
// and `title` one line for people. Calls `restore` for each stretch on record, in ascending order;
// they never overlap, but may leave holes. A file that is not a journal of this search is refused
// with UR_ERR_INPUT and left untouched. The caller closes *out; on failure it is NULL.
ur_status ur_journal_open(ur_journal **out, const char *path, const char *identity,
                          const char *title,
                          ur_status (*restore)(void *context, const ur_stretch *stretch),
                          void *context, ur_diag *diag);

// Records a stretch that overlaps none on record: whole, or after a crash not at all. It may wait
// in memory for up to a second. One thread at a time.
ur_status ur_journal_add(ur_journal *journal, const ur_stretch *stretch, ur_diag *diag);

// Records a line that describes the search, unless it is there already.
ur_status ur_journal_note(ur_journal *journal, const char *line, ur_diag *diag);

// Drops the stretches with `left_out` that reach into the range, so that better ones may be added.
void ur_journal_forget_left_out(ur_journal *journal, ur_range range);

// Writes what is waiting, and frees the journal whatever the status. Takes NULL.
ur_status ur_journal_close(ur_journal *journal, ur_diag *diag);

#endif
