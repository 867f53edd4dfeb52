#include "sweep/exact/runner.h"

#include "base/workers.h"

static ur_status end_early(ur_ending *out, ur_status status) {
  *out = (ur_ending){UR_FATE_STOPPED, 0};
  return status == UR_ERR_MODEL || status == UR_ERR_BUDGET ? UR_OK : status;
}

ur_status ur_ending_of_run(ur_ending *out, ur_machine *machine, const ur_expr *given,
                           const ur_expr *expr, ur_diag *diag) {
  ur_value holds = 1;
  ur_status status = given ? ur_eval(&holds, machine, given, diag) : UR_OK;
  *out = (ur_ending){holds ? UR_FATE_VALUE : UR_FATE_EXCLUDED, 0};
  if (status == UR_OK && holds)
    status = ur_eval(&out->value, machine, expr, diag);
  return status == UR_OK ? UR_OK : end_early(out, status);
}

ur_status ur_survey_init(ur_survey *out, const ur_exact_question *question, ur_diag *diag) {
  *out = (ur_survey){.given = question->given, .expr = question->expr};
  out->problem = (ur_problem){.start = &out->start,
                              .step = question->step,
                              .space = question->space,
                              .is_literal = true,
                              .threads = question->threads ? question->threads : ur_core_count(),
                              .host = question->host,
                              .offload = question->offload};
  UR_TRY(ur_machine_clone(&out->start, question->start, diag));
  UR_TRY(ur_machine_grow(&out->start, diag));
  out->start.host = question->host;
  UR_TRY(ur_machine_restart(&out->start, diag));
  if (!ur_space_advance(question->space))
    return UR_OK;
  if (!question->step) {
    ur_diag_set(diag, UR_NOWHERE, "the model does not say what a step is");
    ur_diag_hint(diag, "add a function step(), or give --step EXPR");
    return UR_ERR_INPUT;
  }
  UR_TRY(ur_stream_new(&out->stream, &out->start, question->step, diag));
  out->problem.stream = out->stream;
  return UR_OK;
}

void ur_survey_release(ur_survey *survey) {
  ur_stream_free(survey->stream);
  ur_machine_release(&survey->start);
}

ur_status ur_runner_init(ur_runner *out, const ur_survey *survey, unsigned worker, ur_diag *diag) {
  size_t width = survey->problem.space->axes.count;
  *out = (ur_runner){survey, .candidate = calloc(width + 1, sizeof(ur_value))};
  if (!out->candidate)
    return ur_fail_memory(diag);
  UR_TRY(ur_machine_clone(&out->machine, &survey->start, diag));
  out->machine.host = worker == 0 ? survey->problem.host : NULL;
  return UR_OK;
}

void ur_runner_release(ur_runner *runner) {
  ur_machine_release(&runner->machine);
  ur_cursor_release(&runner->cursor);
  free(runner->candidate);
  *runner = (ur_runner){0};
}

ur_status ur_runner_run(ur_ending *out, ur_runner *runner, ur_diag *diag) {
  const ur_survey *survey = runner->survey;
  ur_status status =
      ur_cursor_load(&runner->cursor, &runner->machine, &survey->problem, runner->candidate, diag);
  if (status != UR_OK)
    return end_early(out, status);
  return ur_ending_of_run(out, &runner->machine, survey->given, survey->expr, diag);
}

ur_status ur_runner_run_number(ur_ending *out, ur_runner *runner, uint64_t number, ur_diag *diag) {
  ur_space_candidate(runner->candidate, runner->survey->problem.space, number);
  return ur_runner_run(out, runner, diag);
}
