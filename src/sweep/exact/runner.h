// What becomes of one candidate on the interpreter.
#ifndef UR_SWEEP_EXACT_RUNNER_H
#define UR_SWEEP_EXACT_RUNNER_H

#include "solve/candidate.h"

// A scalar expression over a space.
typedef struct {
  const ur_machine *start; // Has the params and the step budget.
  const ur_space *space;
  const ur_expr *step;  // NULL when the model has none.
  const ur_expr *given; // A bool that is evaluated first, in the same run; or NULL.
  const ur_expr *expr;
  unsigned threads; // 0 for every core.
  const ur_host *host;
  struct ur_offload *offload; // The device for kernels; NULL for the CPU.
} ur_exact_question;

typedef enum {
  UR_FATE_VALUE,
  UR_FATE_EXCLUDED, // `given` does not hold.
  UR_FATE_STOPPED,  // With an error, or at the step budget.
} ur_fate;

typedef struct {
  ur_fate fate;
  ur_value value; // 0 for the other fates.
} ur_ending;

// Runs `given` and `expr` from where the machine stands. A stop is UR_OK, with the diagnostic set.
ur_status ur_ending_of_run(ur_ending *out, ur_machine *machine, const ur_expr *given,
                           const ur_expr *expr, ur_diag *diag);

// A question, made ready for loading its candidates. Threads may share it.
typedef struct {
  ur_problem problem; // Has no entries.
  const ur_expr *given, *expr;
  ur_machine start;
  ur_stream *stream;
} ur_survey;

// The caller releases *out, even on failure, and must not move it.
ur_status ur_survey_init(ur_survey *out, const ur_exact_question *question, ur_diag *diag);
void ur_survey_release(ur_survey *survey);

// One thread's.
typedef struct {
  const ur_survey *survey;
  ur_machine machine;
  ur_cursor cursor;
  ur_value *candidate;
} ur_runner;

// Worker 0 polls the host. The caller releases *out, even on failure.
ur_status ur_runner_init(ur_runner *out, const ur_survey *survey, unsigned worker, ur_diag *diag);
void ur_runner_release(ur_runner *runner);

// As ur_ending_of_run, for the runner's `candidate`; and for the one with this number.
ur_status ur_runner_run(ur_ending *out, ur_runner *runner, ur_diag *diag);
ur_status ur_runner_run_number(ur_ending *out, ur_runner *runner, uint64_t number, ur_diag *diag);

#endif
