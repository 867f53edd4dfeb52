#include "solve/candidate.h"

enum { NEAR_ADVANCES = 256 };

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

static ur_status open_cursor(ur_cursor *cursor, const ur_machine *machine, size_t width,
                             ur_diag *diag) {
  ur_cursor_release(cursor);
  UR_TRY(ur_machine_clone(&cursor->walker, machine, diag));
  cursor->candidate = calloc(width, sizeof *cursor->candidate);
  return cursor->candidate ? UR_OK : ur_fail_memory(diag);
}

static ur_status walk_to(ur_cursor *cursor, const ur_problem *problem, const ur_value *candidate,
                         ur_diag *diag) {
  size_t advance = problem->space->axes.count - 1;
  bool is_ahead = cursor->placed && candidate[advance] >= cursor->candidate[advance] &&
                  memcmp(candidate, cursor->candidate, advance * sizeof *candidate) == 0;
  // What stops the model on the way to one advance stops it on the way to every later one.
  if (is_ahead && cursor->stop != UR_OK && !diag)
    return cursor->stop;
  cursor->stop = is_ahead && cursor->stop == UR_OK
                     ? ur_stream_advance(problem->stream, &cursor->walker,
                                         candidate[advance] - cursor->candidate[advance], diag)
                     : ur_candidate_load(&cursor->walker, problem, candidate, diag);
  cursor->placed =
      cursor->stop == UR_OK || cursor->stop == UR_ERR_MODEL || cursor->stop == UR_ERR_BUDGET;
  memcpy(cursor->candidate, candidate, (advance + 1) * sizeof *candidate);
  return cursor->stop;
}

ur_status ur_cursor_load(ur_cursor *cursor, ur_machine *machine, const ur_problem *problem,
                         const ur_value *candidate, ur_diag *diag) {
  if (!ur_space_advance(problem->space))
    return ur_candidate_load(machine, problem, candidate, diag);
  if (!cursor->candidate)
    UR_TRY(open_cursor(cursor, machine, problem->space->axes.count, diag));
  cursor->walker.host = machine->host;
  UR_TRY(walk_to(cursor, problem, candidate, diag));
  memcpy(machine->cells, cursor->walker.cells, machine->program->global_end * sizeof(ur_value));
  return UR_OK;
}

void ur_cursor_release(ur_cursor *cursor) {
  ur_machine_release(&cursor->walker);
  free(cursor->candidate);
  *cursor = (ur_cursor){0};
}

void ur_candidate_sample(ur_value *candidate, const ur_problem *problem, uint64_t number) {
  ur_space_sample(candidate, problem->space, number);
  if (!ur_space_advance(problem->space))
    return;
  // Another setting of the params may take the step's structure away.
  if (!ur_stream_jumps_quickly(problem->stream) ||
      problem->space->axes.items[0].kind == UR_AXIS_PARAM)
    candidate[problem->space->axes.count - 1] %= NEAR_ADVANCES;
}
