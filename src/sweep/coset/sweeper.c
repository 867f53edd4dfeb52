#include "sweep/coset/sweeper.h"

#include <math.h>

#include "base/hash.h"
#include "sweep/coset/coset_kernel.h"
#include "sweep/walk/filter.h"
#include "sweep/walk/sampler.h"

enum {
  LEAST_DIRECTIONS = 3,
  // A coset round an answer is crowded with near misses. From this size, a longer compile costs
  // less than replaying them.
  THOROUGH_DIRECTIONS = 26,
};

struct ur_coset_sweeper {
  const ur_problem *problem;
  const ur_sink *sink; // Of the present call.
  ur_filter filter;
  ur_coset_kernel *kernel;
  double replayed; // Candidates that went without a kernel since the last was made.
  bool gave_up;
};

static void forget_kernel(ur_coset_sweeper *s) {
  ur_coset_kernel_free(s->kernel);
  s->kernel = NULL;
  ur_filter_release(&s->filter);
  s->filter = (ur_filter){0};
}

// What made a method choose the coset holds all through it, and is not worth testing again.
static void pick_typical(ur_value *typical, const ur_space *space, const ur_coset *coset) {
  size_t width = space->axes.count;
  for (unsigned sample = 0; sample < UR_SAMPLES; sample++) {
    uint64_t chosen = ur_hash(ur_hash(sample + UINT64_C(1), 1), 2);
    for (size_t i = 0; i < width; i++) {
      ur_value value = coset->base[i];
      for (unsigned d = 0; d < coset->count; d++)
        value ^= chosen >> d & 1 ? coset->directions[d * width + i] : 0;
      typical[sample * width + i] = value & ur_axis_bits(&space->axes.items[i]);
    }
  }
}

static ur_status make_kernel(ur_coset_sweeper *s, const ur_coset *coset, ur_diag *diag) {
  ur_filter *filter = &s->filter;
  ur_value *typical = calloc(UR_SAMPLES * s->problem->space->axes.count, sizeof *typical);
  if (!typical)
    return UR_ERR_MEMORY;
  pick_typical(typical, s->problem->space, coset);
  ur_status status =
      ur_filter_trace_open(filter, s->problem, typical, coset->count >= THOROUGH_DIRECTIONS, diag);
  free(typical);
  UR_TRY(status);
  return ur_coset_kernel_new(&s->kernel, &filter->graph, &filter->layout, filter->tests.items,
                             filter->tests.count, coset, diag);
}

// Waits until replays would have cost as much as a kernel, so the time is at most doubled.
static ur_status consider_kernel(ur_coset_sweeper *s, const ur_coset *coset) {
  s->replayed += exp2(coset->count);
  bool pays = s->replayed * UR_REPLAY_SECONDS >= UR_COSET_SETUP_SECONDS ||
              ur_coset_is_for_device(s->problem, coset->count);
  if (s->gave_up || !pays)
    return UR_OK;
  ur_diag why = {0};
  s->replayed = 0;
  forget_kernel(s);
  ur_status status = make_kernel(s, coset, &why);
  if (status == UR_OK)
    return UR_OK;
  forget_kernel(s);
  s->gave_up = true;
  if (status == UR_ERR_SYSTEM) {
    if (!why.hint[0])
      ur_diag_hint(&why, "using the interpreter instead, which is slower");
    ur_host_warn(s->problem->host, &why);
  }
  return status == UR_ERR_MEMORY || status == UR_ERR_CANCELLED ? status : UR_OK;
}

static ur_status propose_in_space(void *context, unsigned worker, const ur_value *candidate) {
  const ur_coset_sweeper *s = context;
  return ur_space_has(s->problem->space, candidate)
             ? s->sink->propose(s->sink->context, worker, candidate)
             : UR_OK;
}

static bool has_kernel_for(const ur_coset_sweeper *s, const ur_coset *coset) {
  return s->kernel && ur_coset_kernel_serves(s->kernel, coset);
}

ur_status ur_sweep_coset(ur_coset_sweeper **sweeper, const ur_problem *problem,
                         const ur_coset *coset, const ur_sink *sink) {
  if (coset->count < LEAST_DIRECTIONS || problem->start->budget < UR_LEAST_FILTER_BUDGET)
    return ur_sink_propose_each(sink, problem, coset);
  if (!*sweeper && !(*sweeper = calloc(1, sizeof **sweeper)))
    return UR_ERR_MEMORY;
  ur_coset_sweeper *s = *sweeper;
  s->problem = problem;
  s->sink = sink;
  if (!has_kernel_for(s, coset))
    UR_TRY(consider_kernel(s, coset));
  if (!has_kernel_for(s, coset))
    return ur_sink_propose_each(sink, problem, coset);
  return ur_coset_kernel_run(s->kernel, coset, &(ur_sink){propose_in_space, .context = s});
}

void ur_coset_sweeper_free(ur_coset_sweeper *sweeper) {
  if (sweeper)
    forget_kernel(sweeper);
  free(sweeper);
}
