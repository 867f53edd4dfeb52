// Counts cycles by length, and keeps the longest.
#ifndef UR_SEARCH_STATES_TALLY_H
#define UR_SEARCH_STATES_TALLY_H

#include "search/states/leaper.h"
#include "stream/cycles.h"

enum { UR_SHORT_CYCLE = 1 << 12 };

typedef struct {
  uint64_t length;
  uint32_t rank; // The least on it.
} ur_found_cycle;

// Zero-initialise, and set `limit`.
typedef struct {
  size_t limit;
  uint64_t short_counts[UR_SHORT_CYCLE]; // By length.
  UR_LIST(uint64_t) long_lengths;
  UR_LIST(ur_found_cycle) longest; // Holds the first `limit`, among others.
  ur_found_cycle cutoff;           // No cycle after this is one of them.
  uint64_t states;                 // On all the cycles.
} ur_cycle_tally;

void ur_cycle_tally_release(ur_cycle_tally *tally);

// These two give false when memory runs out.
bool ur_cycle_tally_add(ur_cycle_tally *tally, uint64_t length, uint32_t rank);
bool ur_cycle_tally_merge(ur_cycle_tally *tally, const ur_cycle_tally *other);

// Counts and lists the cycles in `out`.
ur_status ur_cycle_tally_report(ur_cycles *out, ur_cycle_tally *tally, const ur_ranks *ranks,
                                ur_diag *diag);

#endif
