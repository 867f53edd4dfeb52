#include "solve/candidate.h"

static void set_cells(ur_machine *machine, const ur_space *space, const ur_value *candidate,
                      ur_axis_kind kind) {
  for (size_t i = 0; i < space->axes.count; i++)
    if (space->axes.items[i].kind == kind)
      machine->cells[space->axes.items[i].address] = candidate[i] & space->axes.items[i].live;
}

// The candidate's value on the only axis of a kind, or NULL.
static const ur_value *value_on(const ur_space *space, const ur_value *candidate,
                                ur_axis_kind kind) {
  for (size_t i = 0; i < space->axes.count; i++)
    if (space->axes.items[i].kind == kind)
      return &candidate[i];
  return NULL;
}

ur_status ur_candidate_load(ur_machine *machine, const ur_problem *problem,
                            const ur_value *candidate, ur_diag *diag) {
  const ur_space *space = problem->space;
  set_cells(machine, space, candidate, UR_AXIS_PARAM);
  UR_TRY(ur_machine_restart(machine, diag));
  const ur_value *seed = space->has_seed ? &space->seed : value_on(space, candidate, UR_AXIS_SEED);
  if (seed)
    UR_TRY(ur_eval_call(NULL, machine, machine->program->seed, seed, diag));
  else if (space->state)
    memcpy(machine->cells, space->state, machine->program->state_end * sizeof(ur_value));
  set_cells(machine, space, candidate, UR_AXIS_STATE);
  const ur_value *steps = value_on(space, candidate, UR_AXIS_ADVANCE);
  return steps ? ur_stream_advance(problem->stream, machine, *steps, diag) : UR_OK;
}
