#include "sweep/offload/trial.h"

#include "base/workers.h"
#include "sweep/offload/witness.h"
#include "term/compute.h"

enum {
  CHECKED_LANES = 64,
  LEAST_CHECKED_LANES = 8, // These are checked however slow the model is.
  MOST_TURNS = 1 << 16,
};

static const double TRIAL_SECONDS = 0.25;

_Static_assert(UR_TRIAL_ROUNDS <= 8, "a byte holds a lane's hits");

typedef struct {
  const ur_trial *trial;
  unsigned lanes;
  ur_witness witness;
  uint8_t *passed, *witnessed; // By lane, a bit for each round.
  ur_value *inputs;            // By the graph's numbers.
  ur_term *roots;              // The witness, the tests, and each input's next value.
  ur_value *results;
} comparison;

static ur_status note_hit(void *context, unsigned lane, uint32_t round) {
  ((uint8_t *)context)[lane] |= (uint8_t)(1U << round % 8);
  return UR_OK;
}

static uint32_t rounds_of(const ur_trial *trial, unsigned lane) {
  uint32_t rounds = trial->lengths ? trial->lengths[lane] : trial->call.rounds;
  return rounds < UR_TRIAL_ROUNDS ? rounds : UR_TRIAL_ROUNDS;
}

static ur_status run(uint8_t *hits, const ur_trial *trial, const ur_kernel *kernel,
                     ur_kernel_call call) {
  return ur_offload_check(trial->offload, kernel, ur_kernel_filter(kernel, call, note_hit, hits));
}

static ur_status run_kernels(comparison *c, ur_diag *diag) {
  const ur_trial *trial = c->trial;
  UR_TRY(ur_witness_make(&c->witness, trial->graph, &trial->spec, ur_offload_device(trial->offload),
                         diag));
  ur_kernel_limit_lanes(c->witness.kernel, c->lanes);
  UR_TRY(ur_offload_load(trial->offload, c->witness.kernel, trial->host, diag));
  ur_kernel_call call = trial->call;
  call.rounds = call.rounds < UR_TRIAL_ROUNDS ? call.rounds : UR_TRIAL_ROUNDS;
  UR_TRY(run(c->passed, trial, trial->filter, call));
  return run(c->witnessed, trial, c->witness.kernel, call);
}

static ur_value *input_of(const comparison *c, size_t i) {
  return &c->inputs[ur_node_of(c->trial->graph, c->trial->spec.inputs[i].term)->index];
}

static ur_status compute(const comparison *c, size_t first, size_t count) {
  return ur_term_compute(c->results + first, c->trial->graph, c->roots + first, count, c->inputs,
                         MOST_TURNS);
}

// UR_NO if the device has missed it. A hit too many proves nothing, since a kernel reports what it
// gives up on; but a wrong value makes the witness miss as often.
static ur_status compare_candidate(const comparison *c, bool passed, bool witnessed) {
  size_t count = 1 + c->trial->spec.test_count;
  ur_status status = compute(c, 0, count);
  if (status != UR_OK)
    return status == UR_ERR_BUDGET ? UR_OK : status;
  bool all_hold = true;
  for (size_t i = 1; i < count; i++)
    all_hold &= c->results[i] != 0;
  return (all_hold && !passed) || (c->results[0] && !witnessed) ? UR_NO : UR_OK;
}

static ur_status compare_lane(const comparison *c, unsigned lane) {
  const ur_kernel_spec *spec = &c->trial->spec;
  size_t nexts = 1 + spec->test_count;
  for (size_t i = 0; i < spec->input_count; i++)
    *input_of(c, i) = c->trial->call.values[i * c->lanes + (spec->inputs[i].next ? lane : 0)];
  for (uint32_t round = 0; round < rounds_of(c->trial, lane); round++) {
    UR_TRY(compare_candidate(c, c->passed[lane] >> round & 1, c->witnessed[lane] >> round & 1));
    UR_TRY(compute(c, nexts, spec->input_count));
    for (size_t i = 0; i < spec->input_count; i++)
      *input_of(c, i) = c->results[nexts + i];
  }
  return UR_OK;
}

static void list_roots(const comparison *c) {
  const ur_kernel_spec *spec = &c->trial->spec;
  ur_term *root = c->roots;
  *root++ = c->witness.holds;
  for (size_t i = 0; i < spec->test_count; i++)
    *root++ = spec->tests[i].holds;
  for (size_t i = 0; i < spec->input_count; i++)
    *root++ = spec->inputs[i].next ? spec->inputs[i].next : spec->inputs[i].term;
}

// The lanes are spread from the first to the last that has candidates.
static ur_status compare(comparison *c, ur_diag *diag) {
  UR_TRY(run_kernels(c, diag));
  list_roots(c);
  uint64_t used = c->lanes;
  while (used > 1 && rounds_of(c->trial, (unsigned)used - 1) == 0)
    used--;
  double deadline = ur_seconds() + TRIAL_SECONDS;
  for (unsigned i = 0; i < CHECKED_LANES && (i < LEAST_CHECKED_LANES || ur_seconds() < deadline);
       i++) {
    ur_status status = compare_lane(c, (unsigned)((used - 1) * i / (CHECKED_LANES - 1)));
    if (status == UR_NO)
      return ur_offload_refuse(c->trial->offload, "on a trial of a small range");
    UR_TRY(status);
  }
  return UR_OK;
}

ur_status ur_trial_run(const ur_trial *trial, ur_diag *diag) {
  size_t roots = 1 + trial->spec.test_count + trial->spec.input_count;
  unsigned lanes = ur_kernel_lanes(trial->filter);
  comparison c = {trial,
                  lanes,
                  .passed = calloc(lanes, 1),
                  .witnessed = calloc(lanes, 1),
                  .inputs = calloc(trial->graph->input_count + 1, sizeof(ur_value)),
                  .roots = calloc(roots, sizeof(ur_term)),
                  .results = calloc(roots, sizeof(ur_value))};
  bool has_room = c.passed && c.witnessed && c.inputs && c.roots && c.results;
  ur_status status = has_room ? compare(&c, diag) : UR_ERR_MEMORY;
  ur_kernel_free(c.witness.kernel);
  free(c.passed);
  free(c.witnessed);
  free(c.inputs);
  free(c.roots);
  free(c.results);
  return status == UR_ERR_MEMORY ? ur_fail_memory(diag) : status;
}
