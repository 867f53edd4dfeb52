// The positions fix the distance modulo a lap, the words modulo their period, and the counters the
// rest.
#include "stream/gf2/logarithm.h"
#include "stream/orbit.h"

typedef struct {
  const ur_lap *lap;
  ur_value *here, *goal; // Machines' cells, at the same place.
  ur_value *spare;
  ur_u128 steps; // Taken by `here`.
  ur_recurrence from, to;
  const ur_host *host;
} journey;

static ur_status go_on(journey *it, ur_u128 steps, ur_diag *diag) {
  if (__builtin_add_overflow(it->steps, steps, &it->steps))
    return ur_fail_too_far(diag);
  return ur_lap_advance(it->lap, it->here, steps, diag);
}

static bool has_arrived(const journey *it) {
  return !memcmp(it->here, it->goal, it->lap->step->program->state_end * sizeof *it->here);
}

// The vector at the next place 0.
static ur_status load(ur_recurrence *recurrence, journey *it, const ur_value *cells,
                      ur_diag *diag) {
  const ur_lap *lap = it->lap;
  memcpy(it->spare, cells, ur_lap_cells_size(lap));
  UR_TRY(ur_lap_advance(lap, it->spare, ur_lap_steps_left(lap, ur_lap_place_of(lap, cells)), diag));
  ur_recurrence_load(recurrence, it->spare);
  return UR_OK;
}

// Adds whole periods of the words, in laps, until the counters agree too.
static ur_status match_counters(journey *it, ur_u128 period, ur_diag *diag) {
  const ur_lap *lap = it->lap;
  if (!period)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "the counter differs when the rest of that state first comes, and the period "
                   "is too long to look further");
  ur_u128 stride;
  bool is_too_far = __builtin_mul_overflow(period, lap->places.count, &stride);
  ur_orbit orbits[UR_MAX_COUNTERS];
  size_t count = 0;
  for (size_t i = 0; i < lap->counter_count; i++) {
    ur_lap_counter counter = lap->counters[i];
    if (counter.address < lap->step->program->state_end)
      orbits[count++] = (ur_orbit){{1, counter.increment * stride & counter.mask},
                                   counter.mask + 1,
                                   it->here[counter.address],
                                   it->goal[counter.address]};
  }
  ur_u128 turns;
  UR_TRY(ur_orbit_distance(&turns, orbits, count, it->host, diag));
  if (is_too_far || __builtin_mul_overflow(turns, stride, &stride))
    return ur_fail_too_far(diag);
  return go_on(it, stride, diag);
}

static ur_status travel(journey *it, ur_diag *diag) {
  const ur_lap *lap = it->lap;
  size_t length = lap->places.count;
  size_t place = ur_lap_place_of(lap, it->here);
  UR_TRY(go_on(it, ur_lap_place_before(lap, ur_lap_place_of(lap, it->goal), place), diag));
  if (has_arrived(it))
    return UR_OK;
  // One lap more than the tail at place 0 puts the state on its cycle at any place.
  size_t tail;
  UR_TRY(go_on(it, length, diag));
  UR_TRY(load(&it->from, it, it->here, diag));
  UR_TRY(ur_recurrence_settle(&tail, &it->from, diag));
  for (size_t i = 0; i <= tail; i++) {
    if (has_arrived(it))
      return UR_OK;
    UR_TRY(go_on(it, length, diag));
  }
  ur_recurrence_run(&it->from, 1);
  ur_lap_count count;
  UR_TRY(load(&it->to, it, it->goal, diag));
  UR_TRY(ur_count_laps(&count, &it->from, &it->to, it->host, diag));
  if (__builtin_mul_overflow(count.laps, length, &count.laps))
    return ur_fail_too_far(diag);
  UR_TRY(go_on(it, count.laps, diag));
  if (!ur_lap_same_words(lap, it->here, it->goal))
    return UR_NO; // The target only merges with the cycle.
  return has_arrived(it) ? UR_OK : match_counters(it, count.period, diag);
}

ur_status ur_lap_distance(ur_u128 *out, const void *shape, const ur_value *cells,
                          const ur_value *target, const ur_host *host, ur_diag *diag) {
  const ur_lap *lap = shape;
  const ur_step *step = lap->step;
  if (!ur_lap_covers(lap, target))
    return UR_NO;
  size_t count = step->program->global_end;
  journey it = {.lap = lap, .here = calloc(3 * count, sizeof *cells), .host = host};
  if (!it.here)
    return ur_fail_memory(diag);
  it.goal = memcpy(it.here + count, cells, ur_lap_cells_size(lap));
  it.spare = it.goal + count;
  memcpy(it.here, cells, ur_lap_cells_size(lap));
  for (size_t i = 0; i < step->moving_state; i++)
    it.goal[step->moving.items[i]] = target[step->moving.items[i]];
  ur_status status = ur_recurrence_init(&it.from, lap, diag);
  if (status == UR_OK)
    status = ur_recurrence_init(&it.to, lap, diag);
  if (status == UR_OK)
    status = travel(&it, diag);
  *out = it.steps;
  ur_recurrence_release(&it.from);
  ur_recurrence_release(&it.to);
  free(it.here);
  return status;
}
