// The exact odds over a search space.
#include "odds/from_counts.h"

static ur_status count_all(ur_distribution *out, ur_counts *counts, ur_runner *runner,
                           ur_diag *diag) {
  ur_u128 last;
  if (!ur_space_last(&last, runner->survey->problem.space) || last >> 26)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "this space is too large to count");
  for (uint64_t i = 0; i <= last; i++) {
    ur_ending ending;
    UR_TRY(ur_runner_run_number(&ending, runner, i, diag));
    if (ending.fate == UR_FATE_STOPPED && !counts->stopped && diag)
      out->first_error = *diag;
    UR_TRY(ur_counts_explain(counts, ur_counts_add_ending(counts, ending, i, 1),
                             runner->survey->expr, diag));
  }
  return ur_distribution_of_counts(out, counts, (uint64_t)last + 1, runner->survey->given, diag);
}

ur_status ur_odds_real(ur_distribution *out, const ur_odds_question *question, ur_diag *diag) {
  ur_exact_question over = ur_odds_over(question, question->space);
  ur_survey survey;
  ur_runner runner = {0};
  ur_counts counts = {.most_values = UR_MOST_OUTCOMES};
  ur_status status = ur_survey_init(&survey, &over, diag);
  if (status == UR_OK)
    status = ur_runner_init(&runner, &survey, 0, diag);
  if (status == UR_OK)
    status = count_all(out, &counts, &runner, diag);
  ur_counts_release(&counts);
  ur_runner_release(&runner);
  ur_survey_release(&survey);
  return status;
}
