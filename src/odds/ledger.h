// Odds over a search space as they are counted, one range of candidate numbers at a time.
#ifndef UR_ODDS_LEDGER_H
#define UR_ODDS_LEDGER_H

#include "search/stretches.h"
#include "sweep/exact/exact.h"

// Set the first five fields and `counts.most_values`, and zero the rest.
typedef struct {
  ur_exact *exact;
  const ur_expr *expr;
  const ur_host *host;
  ur_range range;      // The candidates to count; below 2^64 - 1.
  double most_seconds; // As for ur_exact_count.
  ur_counts counts;    // Of all that has been accepted,
  ur_stretches done;   // which is these ranges; they hold no counts of their own.
  uint64_t counted;
  ur_journal *journal; // May be NULL.
} ur_ledger;

// The first run of candidates from `from` on that has not been accepted; false if there is none.
bool ur_ledger_hole(ur_range *out, const ur_ledger *ledger, ur_u128 from);

// Adds the candidates of one range to `out`, on all threads, and accepts nothing. The ledger's
// `exact` has been loaded.
ur_status ur_ledger_count(ur_counts *out, const ur_ledger *ledger, ur_range range, ur_diag *diag);

// Takes in the counts of a range that overlaps none before, and records them in any journal. Ranges
// may come in any order.
ur_status ur_ledger_accept(ur_ledger *ledger, ur_range range, const ur_counts *counts,
                           ur_diag *diag);

// Counts and accepts all that is left.
ur_status ur_ledger_fill(ur_ledger *ledger, ur_diag *diag);

// An estimate for all that is left, on the clock.
double ur_ledger_seconds(const ur_ledger *ledger);

// Frees the counts and ranges, but neither `exact` nor the journal.
void ur_ledger_release(ur_ledger *ledger);

#endif
