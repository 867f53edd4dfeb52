// Odds that are counted on a cluster.
#ifndef UR_ODDS_SPREAD_H
#define UR_ODDS_SPREAD_H

#include "cluster/cluster.h"
#include "odds/ledger.h"
#include "odds/odds.h"

// As ur_ledger_fill, on the question's cluster if it has one. `space` is the ledger's. Where a
// cluster's pace shows that it would take too long, it gives UR_ERR_LIMIT and sets *overrun to the
// seconds.
ur_status ur_ledger_lead(double *overrun, ur_ledger *ledger, const ur_odds_question *question,
                         const ur_space *space, ur_diag *diag);

// Counts the ranges of `space` that rank 0 hands to the question's member. UR_OK, at once, if
// rank 0 is counting something else.
ur_status ur_odds_serve_space(const ur_odds_question *question, const ur_space *space,
                              ur_diag *diag);

#endif
