// Shows that a buffer's position changes only how a sequence is written down: from a random buffer
// at any position, a shifted buffer at one fixed position gives the same values. The generator is
// linear, so one random buffer speaks for all.
#include "solve/gf2/positions.h"

enum { FEWEST_WORDS = 16, LONG_RUNS = 4, SHORT_RUN = 2 };

typedef struct {
  const ur_problem *problem;
  const ur_axis *position;
  uint32_t buffer, length;
  ur_machine machines[2];
  ur_value *state; // A random one.
  // Its buffer twice over, for a ring; or followed by the next, for one that is refilled at once.
  ur_value *words;
} trial;

static void load(const trial *t, ur_machine *machine, size_t shift, ur_u128 position) {
  const ur_machine *start = t->problem->start;
  memcpy(machine->cells, start->cells, start->program->global_end * sizeof(ur_value));
  memcpy(machine->cells + t->buffer, t->words + shift, t->length * sizeof(ur_value));
  machine->cells[t->position->address] = ur_axis_value(t->position, position);
}

static bool runs_alike(trial *t, size_t position, size_t draws) {
  load(t, &t->machines[0], 0, position);
  load(t, &t->machines[1], (position + t->length - 1) % t->length, 1);
  for (size_t i = 0; i < draws; i++) {
    const ur_entry *entry = &t->problem->entries[(position + i) % t->problem->entry_count];
    const ur_expr *expr = entry->kind == UR_ENTRY_SKIP ? t->problem->step : entry->expr;
    ur_value values[2] = {0, 0};
    for (int side = 0; side < 2; side++)
      if (ur_eval(entry->kind == UR_ENTRY_SEEN ? &values[side] : NULL, &t->machines[side], expr,
                  NULL) != UR_OK)
        return false;
    if (values[0] != values[1])
      return false;
  }
  return true;
}

static bool all_run_alike(trial *t, size_t first) {
  size_t last = (size_t)ur_axis_last(t->position);
  for (size_t i = 1; i <= LONG_RUNS; i++)
    if (!runs_alike(t, last * i / LONG_RUNS, 2 * (size_t)t->length + 64))
      return false;
  for (size_t position = first; position <= last; position++)
    if (!runs_alike(t, position, SHORT_RUN))
      return false;
  return true;
}

static bool is_buffer(trial *t) {
  size_t bytes = t->length * sizeof(ur_value);
  ur_space_sample(t->state, t->problem->space, 0);
  memcpy(t->words, t->state + t->buffer, bytes);
  memcpy(t->words + t->length, t->words, bytes);
  if (ur_axis_last(t->position) + 1 == t->length)
    return all_run_alike(t, 0);
  load(t, &t->machines[0], 0, t->length);
  if (ur_eval(NULL, &t->machines[0], t->problem->step, NULL) != UR_OK)
    return false;
  memcpy(t->words + t->length, t->machines[0].cells + t->buffer, bytes);
  return all_run_alike(t, 1);
}

ur_status ur_positions_merge(ur_positions *positions, const ur_problem *problem, ur_diag *diag) {
  uint32_t length = (uint32_t)problem->space->axes.count - 1;
  if (positions->space.axes.count != 1 || length < FEWEST_WORDS || !problem->step ||
      (positions->count != length && positions->count != length + 1))
    return UR_OK;
  const ur_axis *position = positions->space.axes.items;
  if (position->address != 0 && position->address != length)
    return UR_OK;
  trial t = {problem, position, position->address == 0, length,
             .state = calloc(3 * (size_t)length + 1, sizeof(ur_value))};
  if (!t.state)
    return ur_fail_memory(diag);
  t.words = t.state + length + 1;
  ur_status status = ur_machine_clone(&t.machines[0], problem->start, diag);
  if (status == UR_OK)
    status = ur_machine_clone(&t.machines[1], problem->start, diag);
  if (status == UR_OK && is_buffer(&t)) {
    positions->are_interchangeable = true;
    positions->first = positions->count = 1;
  }
  ur_machine_release(&t.machines[0]);
  ur_machine_release(&t.machines[1]);
  free(t.state);
  return status;
}
