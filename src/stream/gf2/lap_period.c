// The cycle that a state leads to.
#include "stream/gf2/order.h"
#include "stream/gf2/recurrence.h"

static ur_status find_length(mpz_t length, size_t *tail, ur_recurrence *it, ur_value *cells,
                             const ur_host *host, ur_diag *diag) {
  const ur_lap *lap = it->lap;
  UR_TRY(ur_lap_advance(lap, cells, ur_lap_steps_left(lap, ur_lap_place_of(lap, cells)), diag));
  ur_recurrence_load(it, cells);
  UR_TRY(ur_recurrence_settle(tail, it, diag));
  UR_TRY(ur_polynomial_order(length, it->annihilator, host, diag));
  mpz_mul_ui(length, length, lap->places.count);
  for (size_t i = 0; i < lap->counter_count; i++) {
    ur_lap_counter counter = lap->counters[i];
    size_t twos = ur_popcount(counter.mask) - ur_trailing_zeros(counter.increment);
    if (counter.address < lap->step->program->state_end && twos > mpz_scan1(length, 0))
      mpz_mul_2exp(length, length, twos - mpz_scan1(length, 0));
  }
  return UR_OK;
}

// Steps the state beside its twin on the cycle until they merge.
static ur_status find_tail(uint64_t *tail, const ur_lap *lap, ur_value *cells, ur_value *twin,
                           ur_diag *diag) {
  size_t laps;
  UR_TRY(ur_lap_back_on_cycle(&laps, lap, twin, 0, diag));
  for (*tail = 0; !ur_lap_same_words(lap, cells, twin); ++*tail) {
    UR_TRY(ur_lap_advance(lap, cells, 1, diag));
    UR_TRY(ur_lap_advance(lap, twin, 1, diag));
  }
  return UR_OK;
}

ur_status ur_lap_period(mpz_t length, uint64_t *tail, const void *shape, const ur_value *cells,
                        const ur_host *host, ur_diag *diag) {
  const ur_lap *lap = shape;
  size_t count = lap->step->program->global_end;
  ur_value *copies = calloc(3 * count, sizeof *copies);
  if (!copies)
    return ur_fail_memory(diag);
  for (size_t i = 0; i < 3; i++)
    memcpy(copies + i * count, cells, ur_lap_cells_size(lap));
  ur_recurrence recurrence;
  size_t laps;
  ur_status status = ur_recurrence_init(&recurrence, lap, diag);
  if (status == UR_OK)
    status = find_length(length, &laps, &recurrence, copies, host, diag);
  if (status == UR_OK)
    status = find_tail(tail, lap, copies + count, copies + 2 * count, diag);
  ur_recurrence_release(&recurrence);
  free(copies);
  return status;
}
