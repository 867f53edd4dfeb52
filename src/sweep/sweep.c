#include "sweep/sweep.h"

#include <math.h>
#include <stdio.h>

#include "sweep/offload/trial.h"
#include "sweep/walk/filter.h"
#include "sweep/walk/pacing.h"
#include "sweep/walk/walker.h"

enum {
  MOST_ROUNDS = 1 << 24,
  // A device's stretch should have no more hits than this, since a scan holds only so many matches.
  FEW_HITS = 1 << 13,
  LIKELY_STRETCH = 1 << 28,
};

static const double SECONDS_A_TERM = 7e-9; // On the interpreter.
static const double JUMP_SECONDS = 1e-6;
static const double QUICK_COMPILE_SECONDS = 0.2;
// Chances are estimates, and a plan's bits must not be more than there are.
static const double TRUSTED_SHARE_OF_BITS = 0.7;

typedef struct {
  const ur_problem *problem; // Has a device only if the kernel is on it.
  ur_problem without_device;
  ur_filter filter;
  ur_kernel *kernel;
  size_t test_count;
  ur_walker *walkers; // One for each of the problem's threads.
} sweep;

typedef struct {
  const sweep *sweep;
  ur_walker *walker;
  unsigned worker;
  const ur_sink *sink;
} scanning;

static ur_status propose(const scanning *now, ur_u128 number) {
  ur_space_candidate(now->walker->candidate, now->sweep->problem->space, number);
  return now->sink->propose(now->sink->context, now->worker, now->walker->candidate);
}

static ur_status propose_hit(void *context, unsigned lane, uint32_t round) {
  const scanning *now = context;
  ur_u128 number;
  return ur_walker_number(&number, now->walker, lane, round) ? propose(now, number) : UR_OK;
}

static ur_status call_kernel(void *context, ur_kernel_call call) {
  const scanning *now = context;
  const sweep *s = now->sweep;
  return ur_offload_check(s->problem->offload, s->kernel,
                          ur_kernel_filter(s->kernel, call, propose_hit, context));
}

// The sink meets the same trouble, and reports it.
static ur_status propose_unloaded(void *context, ur_u128 first, uint32_t count, ur_status reason) {
  for (uint32_t i = 0; i < count && reason != UR_ERR_MODEL; i++)
    UR_TRY(propose(context, first + i));
  return UR_OK;
}

static ur_status scan(void *work, unsigned worker, ur_u128 first, uint64_t count,
                      const ur_sink *sink) {
  const sweep *s = work;
  scanning now = {s, &s->walkers[worker], worker, sink};
  return ur_walker_visit(now.walker, first, count,
                         (ur_visitor){call_kernel, propose_unloaded, &now});
}

typedef struct {
  sweep *sweep;
  ur_diag *diag;
} trying;

// Gives UR_NO to end the walk, since one call is enough.
static ur_status try_call(void *context, ur_kernel_call call) {
  const trying *now = context;
  sweep *s = now->sweep;
  ur_trial trial = {s->problem->offload, s->problem->host,
                    &s->filter.graph,    ur_filter_spec(&s->filter, s->test_count),
                    s->kernel,           call,
                    s->walkers->lengths};
  UR_TRY(ur_trial_run(&trial, now->diag));
  return UR_NO;
}

static ur_status skip_unloaded(void *context, ur_u128 first, uint32_t count, ur_status reason) {
  (void)first, (void)count;
  const trying *now = context;
  return reason == UR_ERR_CANCELLED ? UR_FAIL(now->diag, reason, UR_NOWHERE, "interrupted") : UR_OK;
}

static ur_status try_device(sweep *s, ur_diag *diag) {
  uint64_t count = (uint64_t)ur_kernel_lanes(s->kernel) * UR_TRIAL_ROUNDS;
  ur_u128 last;
  if (ur_space_last(&last, s->problem->space) && last < count)
    count = (uint64_t)last + 1;
  ur_status status = ur_walker_visit(s->walkers, 0, count,
                                     (ur_visitor){try_call, skip_unloaded, &(trying){s, diag}});
  return status == UR_NO ? UR_OK : status;
}

static ur_status run(ur_coverage *coverage, void *work, const ur_sink *sink, ur_diag *diag) {
  (void)sink;
  sweep *s = work;
  const ur_problem *problem = s->problem;
  const ur_filter_mark *mark = &s->filter.marks.items[s->test_count - 1];
  snprintf(coverage->detail, sizeof coverage->detail,
           "%s; %zu test%s from %zu of %zu entries, estimated to pass %.2g of the candidates",
           ur_kernel_describe(s->kernel), s->test_count, s->test_count == 1 ? "" : "s",
           mark->entries, problem->entry_count, mark->survivors);
  if (s->walkers)
    return UR_OK;
  UR_TRY(ur_offload_load(problem->offload, s->kernel, problem->host, diag));
  s->walkers = calloc(problem->threads, sizeof *s->walkers);
  if (!s->walkers)
    return ur_fail_memory(diag);
  for (unsigned i = 0; i < problem->threads; i++)
    UR_TRY(ur_walker_init(&s->walkers[i], &s->filter.layout, ur_kernel_lanes(s->kernel),
                          MOST_ROUNDS, diag));
  s->walkers[0].machine.host = problem->host;
  return problem->offload ? try_device(s, diag) : UR_OK;
}

static void release(void *work) {
  sweep *s = work;
  for (unsigned i = 0; s->walkers && i < s->problem->threads; i++)
    ur_walker_release(&s->walkers[i]);
  free(s->walkers);
  ur_kernel_free(s->kernel);
  ur_filter_release(&s->filter);
  free(s);
}

static double survivors_of(const ur_filter *filter, const ur_kernel *kernel, size_t test_count) {
  return ur_kernel_tests_left_out(kernel) ? ur_kernel_pass_chance(kernel)
                                          : filter->marks.items[test_count - 1].survivors;
}

static bool is_in_sequence(const ur_layout *layout) {
  return layout->advances && !layout->jumps && !layout->mixes_rows;
}

static uint64_t stretch_with(const ur_filter *filter, const ur_kernel *kernel, size_t test_count) {
  unsigned lanes = ur_kernel_lanes(kernel);
  uint64_t stretch = ur_layout_stretch(&filter->layout, lanes, ur_kernel_seconds_each(kernel));
  double sparse = ceil(FEW_HITS / survivors_of(filter, kernel, test_count));
  return filter->layout.problem->offload && sparse < (double)stretch ? (uint64_t)sparse : stretch;
}

static double seconds_with(const ur_filter *filter, const ur_kernel *kernel, size_t test_count) {
  const ur_layout *layout = &filter->layout;
  const ur_filter_mark *mark = &filter->marks.items[test_count - 1];
  double replay = UR_REPLAY_SECONDS + (double)mark->terms * SECONDS_A_TERM +
                  (layout->advances ? JUMP_SECONDS : 0);
  double replays = survivors_of(filter, kernel, test_count) * replay;
  double each = ur_kernel_seconds_each(kernel);
  if (layout->problem->offload) {
    double feeding = ur_layout_feeding_seconds_each(layout, ur_kernel_lanes(kernel),
                                                    stretch_with(filter, kernel, test_count));
    each = ur_offload_seconds_each(each, feeding + replays,
                                   is_in_sequence(layout) ? 1 : layout->problem->threads);
  } else {
    each += ur_layout_seconds_each(layout, each) + replays;
  }
  return ur_kernel_compile_seconds(kernel) + each * exp2(ur_space_bits(layout->problem->space));
}

static ur_status new_kernel(ur_kernel **out, sweep *s, size_t test_count, unsigned vector_bits,
                            ur_diag *diag) {
  ur_kernel_spec spec = ur_filter_spec(&s->filter, test_count);
  if (!s->problem->offload)
    return ur_kernel_new(out, &spec, vector_bits, diag);
  UR_TRY(ur_kernel_new_on_device(out, &spec, ur_offload_device(s->problem->offload), false, diag));
  // Survivors may be far fewer than was guessed, and a scan then lengthens its stretches. But
  // it does so only while they are brief, and lanes that jump are slow to place.
  double sparse = FEW_HITS / survivors_of(&s->filter, *out, test_count);
  ur_layout_fit_lanes(&s->filter.layout, *out,
                      s->filter.layout.advances ? sparse : fmax(sparse, LIKELY_STRETCH));
  return UR_OK;
}

// Tries fewer tests for as long as the kernel is slow to compile, and keeps the best.
static ur_status choose_kernel(sweep *s, unsigned vector_bits, ur_diag *diag) {
  for (size_t count = s->filter.tests.count; count > 0; count = count * 2 / 3) {
    ur_kernel *kernel;
    ur_status status = new_kernel(&kernel, s, count, vector_bits, diag);
    if (status == UR_ERR_LIMIT)
      continue;
    UR_TRY(status);
    if (s->kernel && seconds_with(&s->filter, kernel, count) >=
                         seconds_with(&s->filter, s->kernel, s->test_count)) {
      ur_kernel_free(kernel);
      break;
    }
    ur_kernel_free(s->kernel);
    s->kernel = kernel;
    s->test_count = count;
    if (ur_kernel_compile_seconds(kernel) <= QUICK_COMPILE_SECONDS)
      break;
  }
  if (s->filter.tests.count == 0)
    ur_diag_set(diag, UR_NOWHERE, "no test of it can be put in a kernel");
  return s->kernel ? UR_OK : UR_ERR_LIMIT;
}

static void fill_plan(ur_plan *plan, const sweep *s) {
  const ur_layout *layout = &s->filter.layout;
  double survivors = s->filter.marks.items[s->filter.marks.count - 1].survivors;
  plan->seconds = seconds_with(&s->filter, s->kernel, s->test_count);
  plan->setup_seconds = ur_kernel_compile_seconds(s->kernel);
  plan->stretch = stretch_with(&s->filter, s->kernel, s->test_count);
  plan->in_sequence = is_in_sequence(layout);
  plan->on_device = s->problem->offload != NULL;
  if (survivors > 0 && !layout->problem->explain)
    plan->bits_observed = -log2(survivors) * TRUSTED_SHARE_OF_BITS;
  if (layout->advances)
    snprintf(plan->structure, sizeof plan->structure, "%s",
             ur_stream_describe(layout->problem->stream));
}

static ur_status plan_with(ur_plan *plan, const ur_problem *problem, ur_offload *offload,
                           unsigned vector_bits, ur_diag *diag) {
  if (problem->start->budget < UR_LEAST_FILTER_BUDGET)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "the step budget is too small for a kernel");
  sweep *s = plan->work = calloc(1, sizeof *s);
  if (!s)
    return ur_fail_memory(diag);
  s->without_device = *problem;
  s->without_device.offload = NULL;
  s->problem = problem->offload == offload ? problem : &s->without_device;
  UR_TRY(ur_filter_trace(&s->filter, s->problem, diag));
  UR_TRY(choose_kernel(s, vector_bits, diag));
  fill_plan(plan, s);
  return UR_OK;
}

static void forget(ur_plan *plan) {
  if (plan->work)
    release(plan->work);
  *plan = (ur_plan){0};
}

// Tests that a device leaves out go to the interpreter, so the CPU's kernel may be the quicker.
static ur_status plan_on_device(ur_plan *plan, const ur_problem *problem, ur_diag *diag) {
  UR_TRY(plan_with(plan, problem, problem->offload, 0, diag));
  if (!ur_kernel_tests_left_out(((const sweep *)plan->work)->kernel))
    return UR_OK;
  ur_plan here = {0};
  bool is_quicker = plan_with(&here, problem, NULL, 0, NULL) == UR_OK &&
                    here.seconds < plan->seconds - plan->setup_seconds;
  forget(&here);
  return is_quicker ? UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                              "the device cannot compute the telling tests bit for bit")
                    : UR_OK;
}

ur_status ur_sweep_plan(ur_plan *plan, const ur_problem *problem, unsigned vector_bits,
                        ur_diag *diag) {
  if (problem->offload) {
    ur_diag why = {0};
    ur_status status = plan_on_device(plan, problem, &why);
    if (status != UR_OK && diag)
      *diag = why;
    if (status != UR_ERR_LIMIT && status != UR_ERR_BUDGET)
      return status;
    ur_offload_rule_out(problem->offload, why.message);
    forget(plan);
  }
  return plan_with(plan, problem, NULL, vector_bits, diag);
}

static ur_status plan_widest(ur_plan *plan, const ur_problem *problem, ur_diag *diag) {
  return ur_sweep_plan(plan, problem, 0, diag);
}

const ur_method ur_method_sweep = {"sweep", plan_widest, run, release, scan};
