// Moves along a lap: by single steps to place 0, by whole laps, and by single steps again.
#include "lang/cells.h"
#include "stream/gf2/recurrence.h"

size_t ur_lap_place_of(const ur_lap *lap, const ur_value *cells) {
  size_t place = 0;
  for (; place < lap->places.count; place++) {
    size_t same = 0;
    while (same < lap->position_count &&
           lap->places.items[place].positions[same] == cells[lap->positions[same]])
      same++;
    if (same == lap->position_count)
      break;
  }
  return place;
}

bool ur_lap_covers(const void *shape, const ur_value *cells) {
  const ur_lap *lap = shape;
  for (size_t i = 0; i < lap->words.count; i++)
    if (cells[lap->words.items[i].address] & ~lap->words.items[i].mask)
      return false;
  return ur_lap_place_of(lap, cells) < lap->places.count;
}

bool ur_lap_same_words(const ur_lap *lap, const ur_value *cells, const ur_value *other) {
  for (size_t i = 0; i < lap->words.count; i++)
    if (cells[lap->words.items[i].address] != other[lap->words.items[i].address])
      return false;
  return true;
}

static void set_positions(const ur_lap *lap, ur_value *cells, size_t place) {
  for (size_t i = 0; i < lap->position_count; i++)
    cells[lap->positions[i]] = lap->places.items[place].positions[i];
}

void ur_lap_set_clocks(const ur_lap *lap, ur_value *cells, size_t place, const ur_value *from,
                       ur_u128 steps) {
  set_positions(lap, cells, place);
  for (size_t i = 0; i < lap->counter_count; i++) {
    ur_lap_counter counter = lap->counters[i];
    cells[counter.address] = (from[counter.address] + counter.increment * steps) & counter.mask;
  }
}

// Moves the words alone from a place by less than a lap, with the interpreter.
static ur_status run_places(const ur_lap *lap, ur_value *cells, size_t place, size_t steps,
                            ur_diag *diag) {
  size_t end = place + steps;
  while (place < end && lap->places.items[place].is_still)
    place++;
  if (place == end)
    return UR_OK;
  ur_machine machine;
  UR_TRY(ur_machine_init(&machine, lap->step->program, diag));
  memcpy(machine.cells, cells, ur_lap_cells_size(lap));
  ur_status status = UR_OK;
  for (; status == UR_OK && place < end; place++) {
    set_positions(lap, machine.cells, place);
    if (!lap->places.items[place].is_still)
      status = ur_eval(NULL, &machine, lap->step->expr, diag);
  }
  for (size_t i = 0; i < lap->words.count; i++)
    cells[lap->words.items[i].address] = machine.cells[lap->words.items[i].address];
  ur_machine_release(&machine);
  return status;
}

static ur_status run_laps(const ur_lap *lap, ur_value *cells, ur_u128 laps, ur_diag *diag) {
  if (!laps)
    return UR_OK;
  ur_recurrence recurrence;
  ur_status status = ur_recurrence_init(&recurrence, lap, diag);
  if (status == UR_OK) {
    ur_recurrence_load(&recurrence, cells);
    status = ur_recurrence_advance(&recurrence, laps, diag);
    ur_recurrence_store(&recurrence, cells);
  }
  ur_recurrence_release(&recurrence);
  return status;
}

ur_status ur_lap_advance(const void *shape, ur_value *cells, ur_u128 steps, ur_diag *diag) {
  const ur_lap *lap = shape;
  size_t length = lap->places.count;
  size_t place = ur_lap_place_of(lap, cells);
  size_t first = ur_lap_steps_left(lap, place);
  first = steps < first ? (size_t)steps : first;
  UR_TRY(run_places(lap, cells, place, first, diag));
  UR_TRY(run_laps(lap, cells, (steps - first) / length, diag));
  UR_TRY(run_places(lap, cells, 0, (size_t)((steps - first) % length), diag));
  ur_lap_set_clocks(lap, cells, (place + (size_t)(steps % length)) % length, cells, steps);
  return UR_OK;
}

static ur_status turn_back(ur_recurrence *it, ur_u128 laps, ur_diag *diag) {
  if (!ur_polynomial_power(it->power, laps, true, it->annihilator))
    return ur_fail_memory(diag);
  ur_recurrence_apply_power(it);
  return UR_OK;
}

static ur_status laps_back(size_t *tail, ur_recurrence *it, ur_value *cells, ur_u128 laps,
                           ur_diag *diag) {
  ur_recurrence_load(it, cells);
  UR_TRY(ur_recurrence_settle(tail, it, diag));
  ur_u128 total;
  if (__builtin_add_overflow(laps, *tail, &total)) {
    UR_TRY(turn_back(it, *tail, diag));
    total = laps;
  }
  UR_TRY(turn_back(it, total, diag));
  ur_recurrence_store(it, cells);
  return UR_OK;
}

ur_status ur_lap_back_on_cycle(size_t *tail, const ur_lap *lap, ur_value *cells, ur_u128 steps,
                               ur_diag *diag) {
  size_t length = lap->places.count;
  size_t place = ur_lap_place_of(lap, cells);
  size_t left = ur_lap_steps_left(lap, place);
  size_t earlier = ur_lap_place_before(lap, place, steps);
  ur_u128 laps = steps / length + ((size_t)(steps % length) + left + earlier) / length;
  UR_TRY(run_places(lap, cells, place, left, diag));
  ur_recurrence recurrence;
  ur_status status = ur_recurrence_init(&recurrence, lap, diag);
  if (status == UR_OK)
    status = laps_back(tail, &recurrence, cells, laps, diag);
  ur_recurrence_release(&recurrence);
  UR_TRY(status);
  ur_lap_set_clocks(lap, cells, earlier, cells, -steps);
  return run_places(lap, cells, 0, earlier, diag);
}

static void describe(ur_buf *out, const void *shape) {
  const ur_lap *lap = shape;
  ur_buf_printf(out, "%s over GF(2) in %zu bits", lap->has_offset ? "affine" : "linear", lap->bits);
  if (lap->position_count)
    ur_buf_printf(out, ", as %s goes a lap of %zu steps",
                  ur_cell_variable(lap->step->program, lap->positions[0])->name, lap->places.count);
  for (size_t i = 0; i < lap->counter_count; i++)
    if (lap->counters[i].address < lap->step->program->state_end)
      ur_buf_printf(out, ", beside the counter %s",
                    ur_cell_variable(lap->step->program, lap->counters[i].address)->name);
}

const ur_structure ur_gf2_structure = {
    .read = ur_lap_read,
    .release = ur_lap_free,
    .describe = describe,
    .covers = ur_lap_covers,
    .advance = ur_lap_advance,
    .rewind = ur_lap_rewind,
    .distance = ur_lap_distance,
    .period = ur_lap_period,
};
