// Estimates odds from seeded runs on the interpreter.
#include <inttypes.h>

#include "base/hash.h"
#include "base/share_out.h"
#include "odds/from_counts.h"
#include "search/refusal.h"

// An ideal run is made again from another state: each of the first ones, and some of the rest.
enum { FIRST_DOUBLED = 1024, DOUBLED_EVERY = 32 };

typedef struct {
  _Alignas(128) ur_runner runner;
  ur_counts counts;
  uint64_t random;
} sampling_worker;

typedef struct {
  const ur_odds_question *question;
  uint64_t seed;
  ur_space states; // For ideal runs.
  ur_survey survey;
  sampling_worker *workers;
  ur_shared_job job;
} sampling;

// Uniform from 0 to `last`, by rejection.
static ur_u128 pick(void *random, ur_u128 last) {
  ur_u128 mask = ur_mask(ur_bit_length(last)), bits;
  do {
    bits = ur_splitmix64(random);
    if (mask >> 64)
      bits = bits << 64 | ur_splitmix64(random);
  } while ((bits & mask) > last);
  return bits & mask;
}

// Each run has a stream of its own, so it does not matter which thread makes it.
static uint64_t stream_of(const sampling *s, uint64_t number) {
  uint64_t seed = s->seed, state = ur_splitmix64(&seed) ^ number;
  return ur_splitmix64(&state);
}

static void pick_candidate(ur_value *candidate, const ur_space *space, uint64_t *random) {
  for (size_t i = 0; i < space->axes.count; i++) {
    const ur_axis *axis = &space->axes.items[i];
    candidate[i] = ur_axis_value(axis, pick(random, ur_axis_last(axis)));
  }
}

static ur_status run_ideal(ur_ending *out, const sampling *s, sampling_worker *worker,
                           uint64_t number, bool from_any_state, ur_diag *diag) {
  const ur_odds_question *question = s->question;
  ur_machine *machine = &worker->runner.machine;
  memcpy(machine->cells, question->start->cells, machine->program->global_end * sizeof(ur_value));
  if (from_any_state)
    pick_candidate(machine->cells, &s->states, &worker->random);
  worker->random = stream_of(s, number);
  ur_script script = {.pick = pick, .context = &worker->random};
  machine->script = &script;
  ur_status status = ur_ending_of_run(out, machine, question->given, question->expr, diag);
  machine->script = NULL;
  return status;
}

static ur_status refuse_hidden_state(const ur_expr *expr, ur_diag *diag) {
  ur_diag_set(diag, expr->span,
              "this depends on the generator's state other than through a `draws` function, so it "
              "has no ideal odds");
  ur_diag_hint(diag, "give a search space such as --all-states, or mark the function with `draws`");
  return UR_ERR_INPUT;
}

static ur_status run_one(ur_ending *out, const sampling *s, sampling_worker *worker,
                         uint64_t number, ur_diag *diag) {
  if (s->question->space) {
    worker->random = stream_of(s, number);
    pick_candidate(worker->runner.candidate, s->question->space, &worker->random);
    return ur_runner_run(out, &worker->runner, diag);
  }
  UR_TRY(run_ideal(out, s, worker, number, false, diag));
  if (!s->states.axes.count || (number >= FIRST_DOUBLED && number % DOUBLED_EVERY))
    return UR_OK;
  ur_ending again;
  UR_TRY(run_ideal(&again, s, worker, number, true, diag));
  bool agree = again.fate == out->fate && again.value == out->value;
  return agree ? UR_OK : refuse_hidden_state(s->question->expr, diag);
}

static ur_status run_stretch(void *context, unsigned number, uint64_t first, uint64_t count,
                             ur_diag *diag) {
  const sampling *s = context;
  sampling_worker *worker = &s->workers[number];
  for (uint64_t i = first; i < first + count && !s->job.ended; i++) {
    ur_ending ending;
    // Writing a diagnostic for each run that stops would be slow.
    ur_status status = run_one(&ending, s, worker, i, NULL);
    if (status == UR_ERR_CANCELLED)
      return UR_FAIL(diag, status, UR_NOWHERE, "interrupted");
    if (status != UR_OK)
      UR_TRY(run_one(&ending, s, worker, i, diag));
    status = ur_counts_add_ending(&worker->counts, ending, i, 1);
    UR_TRY(ur_counts_explain(&worker->counts, status, s->question->expr, diag));
  }
  return UR_OK;
}

static ur_status prepare(sampling *s, ur_diag *diag) {
  const ur_odds_question *question = s->question;
  if (!question->space)
    UR_TRY(ur_space_of_states(&s->states, question->start->program, diag));
  ur_exact_question over = ur_odds_over(question, question->space ? question->space : &s->states);
  UR_TRY(ur_survey_init(&s->survey, &over, diag));
  unsigned threads = s->survey.problem.threads;
  s->workers = aligned_alloc(_Alignof(sampling_worker), threads * sizeof *s->workers);
  if (!s->workers)
    return ur_fail_memory(diag);
  while (s->job.threads < threads) {
    unsigned number = s->job.threads++;
    s->workers[number] = (sampling_worker){.counts.most_values = UR_MOST_OUTCOMES};
    UR_TRY(ur_runner_init(&s->workers[number].runner, &s->survey, number, diag));
  }
  return UR_OK;
}

static ur_status sum_up(ur_distribution *out, sampling *s, ur_diag *diag) {
  const ur_odds_question *question = s->question;
  ur_counts *counts = &s->workers[0].counts;
  for (unsigned i = 1; i < s->job.threads; i++)
    UR_TRY(ur_counts_explain(counts, ur_counts_merge(counts, &s->workers[i].counts), question->expr,
                             diag));
  out->samples = s->job.total - counts->excluded;
  if (out->samples == 0) {
    ur_diag_set(diag, question->given->span, "this condition held in none of %" PRIu64 " samples",
                s->job.total);
    ur_diag_hint(diag, "it may be rare, not impossible: take more samples, or none for exact odds");
    return UR_NO;
  }
  ur_ending stop;
  if (counts->stopped &&
      run_one(&stop, s, s->workers, counts->first_stopped, &out->first_error) != UR_OK)
    return UR_FAIL(diag, UR_ERR_CANCELLED, UR_NOWHERE, "interrupted");
  return ur_distribution_of_counts(out, counts, s->job.total, question->given, diag);
}

static ur_status run_all(sampling *s, ur_diag *diag) {
  ur_status status = ur_share_out(&s->job, diag);
  if (status != UR_ERR_LIMIT || s->job.overrun == 0)
    return status;
  ur_diag_set(diag, UR_NOWHERE, "%" PRIu64 " samples would take about %s", s->job.total,
              ur_duration_of(s->job.overrun).text);
  ur_diag_hint(diag, "take fewer; --force runs them anyway");
  return status;
}

ur_status ur_odds_sample(ur_distribution *out, const ur_odds_question *question, uint64_t count,
                         uint64_t seed, ur_diag *diag) {
  if (count == 0)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "an estimate needs at least one sample");
  sampling s = {question, seed,
                .job = {"sampling", count, .unit = 1, .work = run_stretch, .context = &s,
                        .host = question->host, .most_seconds = ur_odds_patience(question)}};
  ur_status status = prepare(&s, diag);
  if (status == UR_OK)
    status = run_all(&s, diag);
  if (status == UR_OK)
    status = sum_up(out, &s, diag);
  for (unsigned i = 0; i < s.job.threads; i++) {
    ur_runner_release(&s.workers[i].runner);
    ur_counts_release(&s.workers[i].counts);
  }
  free(s.workers);
  ur_survey_release(&s.survey);
  ur_space_release(&s.states);
  return status;
}
