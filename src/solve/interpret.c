// The method that needs no structure: propose every candidate.
#include <math.h>
#include <stdio.h>

#include "base/workers.h"
#include "observe/replay.h"
#include "solve/candidate.h"

enum { SAMPLES = 12, ROUNDS = 3, TIMED_STEPS = 32 };

// A round takes no more samples after the first of these, and none starts after the second.
static const double ROUND_SECONDS = 0.0004, TIMING_SECONDS = 0.06;
// Handing a candidate over, which the samples leave out.
static const double PROPOSAL_SECONDS = 2e-8;

typedef struct {
  const ur_problem *problem;
} interpreter;

static ur_status scan(void *work, unsigned worker, ur_u128 first, uint64_t count,
                      const ur_sink *sink) {
  const ur_space *space = ((const interpreter *)work)->problem->space;
  ur_value *candidate = calloc(space->axes.count + 1, sizeof *candidate);
  ur_status status = candidate ? UR_OK : UR_ERR_MEMORY;
  for (uint64_t i = 0; i < count && status == UR_OK; i++) {
    ur_space_candidate(candidate, space, first + i);
    status = sink->propose(sink->context, worker, candidate);
  }
  free(candidate);
  return status;
}

static ur_status run(ur_coverage *coverage, void *work, const ur_sink *sink, ur_diag *diag) {
  (void)work, (void)sink, (void)diag;
  snprintf(coverage->detail, sizeof coverage->detail, "ran each candidate on the interpreter");
  return UR_OK;
}

// Seconds for each part of a candidate's cost.
typedef struct {
  double load, step, replay;
} timing;

static void time_sample(timing *total, ur_machine *machine, const ur_problem *problem,
                        const ur_value *candidate) {
  double started = ur_seconds();
  ur_status status = ur_candidate_load(machine, problem, candidate, NULL);
  double loaded = ur_seconds();
  for (int i = 0; i < TIMED_STEPS && status == UR_OK && ur_space_advance(problem->space); i++)
    status = ur_eval(NULL, machine, problem->step, NULL);
  double stepped = ur_seconds();
  ur_replay outcome;
  if (status == UR_OK)
    ur_replay_entries(&outcome, machine, problem->stream, problem->entries, problem->entry_count,
                      NULL);
  total->load += loaded - started;
  total->step += (stepped - loaded) / TIMED_STEPS;
  total->replay += ur_seconds() - stepped;
}

// Takes the best of a few rounds, since a cold cache or another process can only add time.
static timing time_candidates(ur_machine *machine, const ur_problem *problem, ur_value *candidate) {
  timing best = {INFINITY, INFINITY, INFINITY};
  double end = ur_seconds() + TIMING_SECONDS;
  for (int round = 0; round == 0 || (round < ROUNDS && ur_seconds() < end); round++) {
    double deadline = ur_seconds() + ROUND_SECONDS;
    timing total = {0};
    unsigned taken = 0;
    do {
      ur_candidate_sample(candidate, problem, taken++);
      time_sample(&total, machine, problem, candidate);
    } while (taken < SAMPLES && ur_seconds() < deadline);
    best = (timing){fmin(best.load, total.load / taken), fmin(best.step, total.step / taken),
                    fmin(best.replay, total.replay / taken)};
  }
  return best;
}

static const double SLOW_JUMP_SECONDS = 0.5; // A Twister's.

static void reckon(ur_plan *out, const ur_problem *problem, timing each) {
  const ur_axis *advance = ur_space_advance(problem->space);
  double candidates = exp2(ur_space_bits(problem->space));
  double starts = advance ? candidates / ((double)ur_axis_last(advance) + 1) : candidates;
  out->seconds = starts * each.load + candidates * (each.step + each.replay + PROPOSAL_SECONDS);
  if (!advance || ur_stream_jumps_quickly(problem->stream))
    return;
  double run_up = (double)advance->range.low * each.step;
  if (ur_stream_jumps(problem->stream))
    run_up = fmin(run_up, SLOW_JUMP_SECONDS);
  out->seconds += starts * run_up;
  out->setup_seconds = run_up;
  out->in_sequence = problem->space->axes.count == 1;
}

static ur_status plan(ur_plan *out, const ur_problem *problem, ur_diag *diag) {
  interpreter *self = out->work = calloc(1, sizeof *self);
  if (!self)
    return ur_fail_memory(diag);
  self->problem = problem;
  ur_machine machine;
  UR_TRY(ur_machine_clone(&machine, problem->start, diag));
  machine.host = problem->host;
  ur_value *candidate = calloc(problem->space->axes.count + 1, sizeof *candidate);
  ur_status status = candidate ? UR_OK : ur_fail_memory(diag);
  if (candidate)
    reckon(out, problem, time_candidates(&machine, problem, candidate));
  free(candidate);
  ur_machine_release(&machine);
  return status;
}

const ur_method ur_method_interpret = {"interpreter", plan, run, free, scan};
