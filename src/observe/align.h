// Replays observations that have gaps of unknown length, and perhaps wrong entries.
#ifndef UR_OBSERVE_ALIGN_H
#define UR_OBSERVE_ALIGN_H

#include "base/row_set.h"
#include "observe/replay.h"

// How a place was reached: with so many wrong entries, and by this last gap.
typedef struct {
  size_t wrong, link;
} ur_arrival;

// Where the game may stand: each row has the program's `global_end` cells.
typedef struct {
  ur_row_set cells;
  UR_LIST(ur_arrival) arrivals;
} ur_places;

typedef struct {
  ur_u128 length;
  size_t previous; // The link of the gap before.
} ur_gap_link;

// Every state on one cycle from which the entries after a gap can hold, for a model with one state
// cell. A state's place is the number of steps from `origin` to it.
typedef struct {
  const ur_entry *gap;
  ur_value origin;
  ur_u128 last;    // The cycle's last place.
  ur_u128 *places; // Ascending.
  size_t count;
} ur_landings;

// Those of this gap, or NULL.
const ur_landings *ur_landings_of(const ur_landings *all, size_t count, const ur_entry *gap);

// Zero-initialise. It keeps its memory from one replay to the next, and serves one program.
typedef struct {
  const ur_landings *landings; // May be set, to jump over these gaps and not walk them.
  size_t landings_count;
  ur_places ends;     // After the last entry.
  ur_replay furthest; // Of the tries that ended at a difference, the first that got furthest;
  bool has_differed;  // if there was one.
  size_t gap_count;
  ur_places starts;
  UR_LIST(ur_gap_link) links;
  UR_LIST(ur_value) walker;
} ur_aligner;

// Finds every place at which the entries can end, from the machine's present cells, with at most
// `errors` of them wrong. A wrong entry still ran. Gap lengths on which the model stops with an
// error do not fit. UR_NO, with no diagnostic, if there is none. The machine is left anywhere.
ur_status ur_align(ur_aligner *aligner, ur_machine *machine, const ur_stream *stream,
                   const ur_entry *entries, size_t count, size_t errors, ur_diag *diag);

// Writes `gap_count` lengths that lead to this end with the fewest wrong entries.
void ur_aligner_lengths(ur_value *out, const ur_aligner *aligner, size_t end);

void ur_aligner_release(ur_aligner *aligner);

#endif
