#include "search/solutions.h"

#include "observe/replay.h"

static const ur_value *copy_state(ur_arena *arena, const ur_machine *machine,
                                  const ur_space *space) {
  ur_value *state =
      ur_arena_copy(arena, machine->cells, machine->program->state_end * sizeof(ur_value));
  for (size_t i = 0; state && i < space->axes.count; i++)
    state[space->axes.items[i].address] &= space->axes.items[i].live;
  return state;
}

static ur_status predict(ur_solution *solution, ur_value *next, ur_machine *machine,
                         const ur_search *search, ur_diag *diag) {
  solution->next = next;
  for (; search->predict && solution->next_count < search->next; solution->next_count++) {
    ur_diag stop = {0};
    ur_status status = ur_eval(&next[solution->next_count], machine, search->predict, &stop);
    if (status == UR_ERR_MODEL || status == UR_ERR_BUDGET) {
      ur_diag_hint(&stop, "the prediction ends here, after %zu values", solution->next_count);
      ur_host_warn(search->host, &stop);
      break;
    }
    if (status != UR_OK)
      return UR_FAIL(diag, status, UR_NOWHERE, "%s", stop.message);
  }
  return UR_OK;
}

static ur_status describe(ur_solution *solution, ur_arena *arena, ur_machine *machine,
                          const ur_search *search, const ur_problem *problem,
                          const ur_value *candidate, ur_diag *diag) {
  ur_replay outcome;
  UR_TRY(ur_candidate_load(machine, problem, candidate, diag));
  solution->state = copy_state(arena, machine, problem->space);
  UR_TRY(ur_replay_entries(&outcome, machine, problem->stream, problem->entries,
                           problem->entry_count, diag));
  solution->after = copy_state(arena, machine, problem->space);
  ur_value *next = ur_arena_array(arena, search->next, sizeof *next);
  if (!solution->state || !solution->after || !next)
    return ur_fail_memory(diag);
  return predict(solution, next, machine, search, diag);
}

ur_status ur_list_solutions(ur_search_result *result, const ur_search *search,
                            const ur_confirmer *confirmer, ur_diag *diag) {
  const ur_problem *problem = confirmer->problem;
  result->count = confirmer->count;
  size_t count = result->count < search->limit ? (size_t)result->count : search->limit;
  ur_solution *solutions = ur_arena_array(&result->arena, count, sizeof *solutions);
  if (!solutions)
    return ur_fail_memory(diag);
  result->solutions = solutions;
  ur_machine machine;
  UR_TRY(ur_machine_clone(&machine, problem->start, diag));
  machine.host = search->host;
  ur_status status = UR_OK;
  for (size_t i = 0; i < count && status == UR_OK; i++) {
    const ur_value *candidate = &confirmer->found.items[i * problem->space->axes.count];
    status = describe(&solutions[i], &result->arena, &machine, search, problem, candidate, diag);
    result->listed += status == UR_OK;
  }
  ur_machine_release(&machine);
  return status;
}
