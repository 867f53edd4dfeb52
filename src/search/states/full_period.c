#include "search/states/full_period.h"

#include "stream/step.h"

typedef struct {
  const ur_stream *stream;
  ur_machine machine;
  mpz_t states, period, zero_period, one;
  bool declares_zero;
} probe;

static void fill(probe *p, ur_value value) {
  const ur_step *step = ur_stream_step(p->stream);
  for (size_t i = 0; i < step->moving_state; i++)
    p->machine.cells[step->moving.items[i]] = value;
}

// Of the state that has `value` in each moving cell, which must lie on its cycle.
static ur_status find_period(mpz_t out, probe *p, ur_value value, ur_diag *diag) {
  uint64_t tail = 0;
  fill(p, value);
  if (!ur_stream_covers(p->stream, &p->machine))
    return UR_NO;
  ur_status status = ur_stream_period(out, &tail, p->stream, &p->machine, diag);
  return status == UR_ERR_LIMIT || (status == UR_OK && tail) ? UR_NO : status;
}

static void count_states(probe *p) {
  const ur_step *step = ur_stream_step(p->stream);
  mpz_set_ui(p->states, 1);
  p->declares_zero = true;
  for (size_t i = 0; i < step->moving_state; i++) {
    uint32_t address = step->moving.items[i];
    ur_range keys = ur_step_possible_range(step, address);
    mpz_mul_2exp(p->states, p->states, ur_bit_length(keys.high - keys.low));
    p->declares_zero &= ur_range_has(ur_step_declared_range(step, address),
                                     ur_key(step->program->cell_types[address], 0));
  }
}

static ur_status add_cycle(ur_cycles *out, probe *p, const mpz_t length, ur_value value,
                           ur_diag *diag) {
  fill(p, value);
  mpz_add(out->states, out->states, length);
  UR_TRY(ur_cycles_count(out, length, p->one, diag));
  return ur_cycles_list(out, out->lengths.count - 1, p->machine.cells, diag);
}

static ur_status find_cycles(ur_cycles *out, probe *p, ur_diag *diag) {
  count_states(p);
  UR_TRY(find_period(p->period, p, 1, diag));
  if (mpz_cmp(p->period, p->states) == 0)
    return add_cycle(out, p, p->period, 1, diag);
  mpz_sub_ui(p->states, p->states, 1);
  if (mpz_cmp(p->period, p->states) != 0)
    return UR_NO;
  UR_TRY(find_period(p->zero_period, p, 0, diag));
  if (mpz_cmp_ui(p->zero_period, 1) != 0)
    return UR_NO;
  UR_TRY(add_cycle(out, p, p->period, 1, diag));
  return p->declares_zero ? add_cycle(out, p, p->one, 0, diag) : UR_OK;
}

ur_status ur_full_period_cycles(ur_cycles *out, const ur_stream *stream, const ur_machine *machine,
                                ur_diag *diag) {
  probe p = {.stream = stream};
  UR_TRY(ur_machine_clone(&p.machine, machine, diag));
  p.machine.host = machine->host;
  mpz_inits(p.states, p.period, p.zero_period, NULL);
  mpz_init_set_ui(p.one, 1);
  ur_status status = find_cycles(out, &p, diag);
  mpz_clears(p.states, p.period, p.zero_period, p.one, NULL);
  ur_machine_release(&p.machine);
  return status;
}
