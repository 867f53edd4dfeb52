// The journal of odds over a search space.
#ifndef UR_ODDS_RESUME_H
#define UR_ODDS_RESUME_H

#include "odds/ledger.h"
#include "odds/odds.h"

// Opens the question's journal, and has the ledger accept what it holds of the ledger's range, or
// nothing if the question's shard is empty. `space` is what the ledger counts. The caller closes
// `ledger->journal`.
ur_status ur_ledger_resume(ur_ledger *ledger, const ur_odds_question *question,
                           const ur_space *space, ur_diag *diag);

#endif
