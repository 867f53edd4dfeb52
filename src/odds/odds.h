// Three ways to the odds of an expression.
#ifndef UR_ODDS_ODDS_H
#define UR_ODDS_ODDS_H

#include "eval/machine.h"
#include "odds/distribution.h"
#include "search/shard.h"
#include "solve/space.h"

typedef struct {
  const ur_machine *start; // Has the params, the step budget, and any start point loaded.
  const ur_expr *given;    // A bool that is evaluated first, in the same run; or NULL.
  const ur_expr *expr;     // A scalar.
  const ur_space *space;   // With all bits live. NULL to take `draws` calls as ideal.
  const ur_expr *step;     // NULL when the model has none.
  unsigned threads;        // 0 for every core.
  bool force;              // Run what would take over an hour.
  // When not 0: give UR_ERR_LIMIT rather than take much longer than this.
  double most_seconds;
  const ur_host *host;
  struct ur_offload *offload; // The device for kernels; NULL for the CPU.
  // The rest is only for ur_odds_real, and as in ur_search.
  struct ur_cluster *cluster;
  struct ur_member *member;
  const char *journal, *fingerprint;
  ur_shard shard;        // The odds are over its candidates alone.
  ur_shard_place *place; // Is told where the shard lies; may be NULL without one.
} ur_odds_question;

// Each fills in and finishes a distribution that the caller has initialised. UR_NO when `given`
// never holds. UR_ERR_LIMIT, at the line that is to blame, when the answer is too large.

// Exact, with no space. UR_ERR_INPUT if the result depends on the generator's state other than
// through a `draws` function.
ur_status ur_odds_ideal(ur_distribution *out, const ur_odds_question *question, ur_diag *diag);

// Exact, with each candidate of the space equally likely.
ur_status ur_odds_real(ur_distribution *out, const ur_odds_question *question, ur_diag *diag);

// For a question with a member: counts what rank 0 hands out. UR_OK if that is for another one.
ur_status ur_odds_serve(const ur_odds_question *question, ur_diag *diag);

// An estimate of either, from `count` runs. The same seed gives the same one.
ur_status ur_odds_sample(ur_distribution *out, const ur_odds_question *question, uint64_t count,
                         uint64_t seed, ur_diag *diag);

#endif
