// What odds from counted runs share, whether those are all of a space or samples.
#ifndef UR_ODDS_FROM_COUNTS_H
#define UR_ODDS_FROM_COUNTS_H

#include "odds/odds.h"
#include "search/execute.h"
#include "sweep/exact/counts.h"

// Adds the counts as shares of `total`, and finishes the distribution.
ur_status ur_distribution_of_counts(ur_distribution *out, const ur_counts *counts, uint64_t total,
                                    const ur_expr *given, ur_diag *diag);

static inline ur_exact_question ur_odds_over(const ur_odds_question *question,
                                             const ur_space *space) {
  return (ur_exact_question){
      question->start,   space,          question->step,   question->given, question->expr,
      question->threads, question->host, question->offload};
}

// The seconds past which a question is refused; 0 for never.
static inline double ur_odds_patience(const ur_odds_question *question) {
  if (question->most_seconds > 0)
    return question->most_seconds;
  return question->force ? 0 : UR_LONGEST_SECONDS;
}

#endif
