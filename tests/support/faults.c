#include "support/faults.h"

ur_check_result faults_of(test_model *model, ur_subject *subject, const char *text) {
  *subject = (ur_subject){model_expression(model, text), text};
  ur_check_question question = {&model->machine, .subjects = subject, .subject_count = 1,
                                .seconds = 60};
  ur_check_result result;
  ur_diag diag = {0};
  assert_ok(ur_check_run(&result, &question, &diag), &diag);
  return result;
}

ur_status replay_finding(ur_value *out, test_model *model, const ur_bug *bug, ur_diag *diag) {
  const ur_program *program = model->program;
  const ur_witness *witness = bug->witness;
  assert_non_null(witness);
  ur_machine machine;
  assert_ok(ur_machine_init(&machine, program, diag), diag);
  memcpy(machine.cells, witness->cells, program->param_end * sizeof(ur_value));
  ur_status status = ur_machine_restart(&machine, diag);
  if (witness->uses_state)
    memcpy(machine.cells, witness->cells, program->state_end * sizeof(ur_value));
  ur_script script = {witness->draws, .count = witness->draw_count};
  machine.script = script.count ? &script : NULL;
  machine.budget = 100000;
  if (status == UR_OK)
    status = ur_eval(out, &machine, bug->subject->expr, diag);
  ur_machine_release(&machine);
  return status;
}
