#include "stream/plain.h"

#include "lang/cells.h"

enum { POLL_EVERY = 1 << 12, MAX_STATE_CELLS = 1 << 24 };

ur_status ur_states_fill(ur_states *out, const ur_program *program, const ur_value *cells,
                         size_t count, ur_diag *diag) {
  size_t size = program->state_end;
  if (count > 1 && count * size > MAX_STATE_CELLS)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "%zu states of %zu values each lead to this one, too many to list", count, size);
  out->cells = calloc(count * size + 1, sizeof *cells);
  if (!out->cells)
    return ur_fail_memory(diag);
  for (out->count = 0; out->count < count; out->count++)
    memcpy(out->cells + out->count * size, cells, size * sizeof *cells);
  return UR_OK;
}

static void save_cells(ur_walk *walk) {
  for (size_t i = 0; i < walk->step->moving.count; i++)
    walk->saved[i] = walk->machine->cells[walk->step->moving.items[i]];
  walk->saved_at = walk->taken;
}

static bool has_returned(const ur_walk *walk) {
  for (size_t i = 0; i < walk->step->moving.count; i++)
    if (walk->saved[i] != walk->machine->cells[walk->step->moving.items[i]])
      return false;
  return !walk->machine->script; // A script is state that the cells do not show.
}

ur_status ur_walk_init(ur_walk *walk, const ur_step *step, ur_machine *machine, ur_diag *diag) {
  *walk = (ur_walk){.step = step, .machine = machine};
  walk->saved = calloc(step->moving.count + 1, sizeof *walk->saved);
  if (!walk->saved)
    return ur_fail_memory(diag);
  save_cells(walk);
  return UR_OK;
}

void ur_walk_release(ur_walk *walk) { free(walk->saved); }

ur_status ur_walk_next(ur_walk *walk, ur_diag *diag) {
  UR_TRY(ur_eval(NULL, walk->machine, walk->step->expr, diag));
  walk->taken++;
  if (!walk->period && has_returned(walk))
    walk->period = walk->taken - walk->saved_at;
  if (ur_is_power_of_two(walk->taken))
    save_cells(walk);
  if (walk->taken % POLL_EVERY)
    return UR_OK;
  return ur_host_poll(walk->machine->host,
                      (ur_work){"stepping", (double)walk->taken, walk->total, 0}, diag);
}

static bool stand_together(const ur_step *step, const ur_machine *a, const ur_machine *b) {
  for (size_t i = 0; i < step->moving.count; i++)
    if (a->cells[step->moving.items[i]] != b->cells[step->moving.items[i]])
      return false;
  return true;
}

ur_status ur_walk_tail(uint64_t *out, ur_walk *walk, const ur_machine *start, ur_diag *diag) {
  ur_machine behind;
  UR_TRY(ur_machine_clone(&behind, start, diag));
  memcpy(walk->machine->cells, start->cells, start->program->global_end * sizeof(ur_value));
  ur_status status = UR_OK;
  for (uint64_t i = 0; status == UR_OK && i < walk->period; i++)
    status = ur_walk_next(walk, diag);
  for (*out = 0; status == UR_OK && !stand_together(walk->step, &behind, walk->machine); ++*out) {
    status = ur_walk_next(walk, diag);
    if (status == UR_OK)
      status = ur_eval(NULL, &behind, walk->step->expr, diag);
  }
  ur_machine_release(&behind);
  return status;
}

// The declared states of the moving cells, numbered in sorted order.
typedef struct {
  const ur_step *step;
  ur_machine *machine;
  ur_range *ranges;
  ur_value *target;
  uint32_t count;
  uint32_t *next, *ends, *spare; // Each maps a state to a later one, or to one of the two below.
  uint64_t runs;
} state_space;

// Places in the maps after the states, each of which leads to itself.
enum { STOPPED, OUTSIDE, EXTRA_PLACES };

static void put_state(ur_value *cells, const state_space *space, uint32_t number) {
  const ur_step *step = space->step;
  for (size_t i = step->moving_state; i--;) {
    uint32_t size = (uint32_t)(space->ranges[i].high - space->ranges[i].low) + 1;
    uint32_t address = step->moving.items[i];
    cells[address] =
        ur_from_key(step->program->cell_types[address], space->ranges[i].low + number % size);
    number /= size;
  }
}

static uint32_t number_state(const state_space *space, const ur_value *cells) {
  const ur_step *step = space->step;
  ur_u128 number = 0;
  for (size_t i = 0; i < step->moving_state; i++) {
    ur_range range = space->ranges[i];
    uint32_t address = step->moving.items[i];
    ur_u128 key = ur_key(step->program->cell_types[address], cells[address]);
    if (!ur_range_has(range, key))
      return space->count + OUTSIDE;
    number = number * (range.high - range.low + 1) + (key - range.low);
  }
  return (uint32_t)number;
}

// UR_NO when the model stops with an error.
static ur_status run_from(state_space *space, uint32_t number, uint64_t steps, ur_diag *diag) {
  put_state(space->machine->cells, space, number);
  for (uint64_t i = 0; i < steps; i++) {
    if (++space->runs % POLL_EVERY == 0)
      UR_TRY(ur_host_poll(space->machine->host,
                          (ur_work){"trying every state", number, space->count, 0}, diag));
    ur_status status = ur_eval(NULL, space->machine, space->step->expr, diag);
    if (status != UR_OK)
      return status == UR_ERR_MODEL ? UR_NO : status;
  }
  return UR_OK;
}

static ur_status tabulate(state_space *space, ur_diag *diag) {
  for (uint32_t i = 0; i < space->count + EXTRA_PLACES; i++)
    space->next[i] = space->ends[i] = i;
  for (uint32_t i = 0; i < space->count; i++) {
    ur_status status = run_from(space, i, 1, diag);
    if (status != UR_OK && status != UR_NO)
      return status;
    space->next[i] =
        status == UR_NO ? space->count + STOPPED : number_state(space, space->machine->cells);
  }
  return UR_OK;
}

// Fills `ends` with where each state is after `steps`, by squaring `next`.
static ur_status follow(state_space *space, ur_u128 steps, ur_diag *diag) {
  uint32_t places = space->count + EXTRA_PLACES;
  for (; steps; steps >>= 1) {
    for (uint32_t i = 0; (steps & 1) && i < places; i++)
      space->ends[i] = space->next[space->ends[i]];
    for (uint32_t i = 0; i < places; i++)
      space->spare[i] = space->next[space->next[i]];
    memcpy(space->next, space->spare, places * sizeof *space->next);
    UR_TRY(ur_host_poll(space->machine->host, (ur_work){"trying every state", 0, 0, 0}, diag));
  }
  return UR_OK;
}

// Lists in `spare` the states that arrive. Those that leave the declared range are run all the way.
static ur_status find_arrivals(size_t *found, state_space *space, ur_u128 steps, ur_diag *diag) {
  uint32_t outside = space->count + OUTSIDE;
  uint32_t leavers = 0;
  for (uint32_t i = 0; i < space->count; i++)
    leavers += space->ends[i] == outside;
  if (leavers && steps > UR_MAX_PLAIN_DISTANCE / leavers)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "%u states leave their declared range, and following them would take over %d "
                   "steps",
                   leavers, UR_MAX_PLAIN_DISTANCE);
  uint32_t wanted = number_state(space, space->target);
  size_t size = space->step->program->state_end * sizeof *space->target;
  for (uint32_t i = 0; i < space->count; i++) {
    bool arrives = space->ends[i] == wanted;
    if (space->ends[i] == outside) {
      ur_status status = run_from(space, i, (uint64_t)steps, diag);
      if (status != UR_OK && status != UR_NO)
        return status;
      arrives = status == UR_OK && !memcmp(space->machine->cells, space->target, size);
    }
    if (arrives)
      space->spare[(*found)++] = i;
  }
  return UR_OK;
}

static ur_status count_states(state_space *space, ur_diag *diag) {
  const ur_step *step = space->step;
  space->count = 1;
  for (size_t i = 0; i < step->moving_state; i++) {
    ur_range range = space->ranges[i] = ur_step_declared_range(step, step->moving.items[i]);
    if (range.high - range.low >= UR_MAX_PLAIN_STATES / space->count)
      return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                     "cannot step back: the step has no known structure at this state, and there "
                     "are over %d states to try",
                     UR_MAX_PLAIN_STATES);
    space->count *= (uint32_t)(range.high - range.low) + 1;
  }
  return UR_OK;
}

static ur_status search_states(ur_states *out, state_space *space, ur_u128 steps, ur_diag *diag) {
  const ur_program *program = space->step->program;
  memcpy(space->target, space->machine->cells, program->state_end * sizeof *space->target);
  UR_TRY(count_states(space, diag));
  size_t places = (size_t)space->count + EXTRA_PLACES;
  space->next = calloc(3 * places, sizeof *space->next);
  if (!space->next)
    return ur_fail_memory(diag);
  space->ends = space->next + places;
  space->spare = space->ends + places;
  size_t found = 0;
  UR_TRY(tabulate(space, diag));
  UR_TRY(follow(space, steps, diag));
  UR_TRY(find_arrivals(&found, space, steps, diag));
  UR_TRY(ur_states_fill(out, program, space->target, found, diag));
  for (size_t i = 0; i < found; i++)
    put_state(out->cells + i * program->state_end, space, space->spare[i]);
  return UR_OK;
}

ur_status ur_plain_rewind(ur_states *out, const ur_step *step, ur_machine *machine, ur_u128 steps,
                          ur_diag *diag) {
  if (step->moving.count > step->moving_state) {
    const ur_variable *global =
        ur_cell_variable(step->program, step->moving.items[step->moving_state]);
    ur_diag_set(diag, global->span,
                "cannot step back: the step may depend on '%s', whose earlier values are unknown",
                global->name);
    ur_diag_hint(diag, "mark it as `state` if it is part of the generator");
    return UR_ERR_LIMIT;
  }
  state_space space = {.step = step, .machine = machine};
  space.ranges = calloc(step->moving_state + 1, sizeof *space.ranges);
  space.target = calloc((size_t)step->program->state_end + 1, sizeof *space.target);
  ur_status status =
      space.ranges && space.target ? search_states(out, &space, steps, diag) : ur_fail_memory(diag);
  free(space.ranges);
  free(space.target);
  free(space.next);
  return status;
}
