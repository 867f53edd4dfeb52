#include "sweep/sweep.h"

#include <math.h>
#include <stdio.h>

#include "sweep/walk/filter.h"
#include "sweep/walk/walker.h"

enum { MOST_ROUNDS = 1 << 24 };

static const double SECONDS_A_TERM = 7e-9; // On the interpreter.
static const double JUMP_SECONDS = 1e-6;
static const double QUICK_COMPILE_SECONDS = 0.2;
// Chances are estimates, and a plan's bits must not be more than there are.
static const double TRUSTED_SHARE_OF_BITS = 0.7;

typedef struct {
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

static const ur_problem *problem_of(const sweep *s) { return s->filter.layout.problem; }

static ur_status propose(const scanning *now, ur_u128 number) {
  ur_space_candidate(now->walker->candidate, problem_of(now->sweep)->space, number);
  return now->sink->propose(now->sink->context, now->worker, now->walker->candidate);
}

static ur_status propose_hit(void *context, unsigned lane, uint32_t round) {
  const scanning *now = context;
  ur_u128 number;
  return ur_walker_number(&number, now->walker, lane, round) ? propose(now, number) : UR_OK;
}

static ur_status call_kernel(void *context, ur_kernel_call call) {
  const scanning *now = context;
  return ur_kernel_filter(now->sweep->kernel, call, propose_hit, context);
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

static ur_status run(ur_coverage *coverage, void *work, const ur_sink *sink, ur_diag *diag) {
  (void)sink;
  sweep *s = work;
  const ur_problem *problem = problem_of(s);
  const ur_filter_mark *mark = &s->filter.marks.items[s->test_count - 1];
  snprintf(coverage->detail, sizeof coverage->detail,
           "%s; %zu test%s from %zu of %zu entries, estimated to pass %.2g of the candidates",
           ur_kernel_describe(s->kernel), s->test_count, s->test_count == 1 ? "" : "s",
           mark->entries, problem->entry_count, mark->survivors);
  if (s->walkers)
    return UR_OK;
  UR_TRY(ur_kernel_load(s->kernel, problem->host, diag));
  s->walkers = calloc(problem->threads, sizeof *s->walkers);
  if (!s->walkers)
    return ur_fail_memory(diag);
  for (unsigned i = 0; i < problem->threads; i++)
    UR_TRY(ur_walker_init(&s->walkers[i], &s->filter.layout, ur_kernel_lanes(s->kernel),
                          MOST_ROUNDS, diag));
  s->walkers[0].machine.host = problem->host;
  return UR_OK;
}

static void release(void *work) {
  sweep *s = work;
  for (unsigned i = 0; s->walkers && i < problem_of(s)->threads; i++)
    ur_walker_release(&s->walkers[i]);
  free(s->walkers);
  ur_kernel_free(s->kernel);
  ur_filter_release(&s->filter);
  free(s);
}

static double seconds_with(const ur_filter *filter, const ur_kernel *kernel, size_t test_count) {
  const ur_filter_mark *mark = &filter->marks.items[test_count - 1];
  double replay = UR_REPLAY_SECONDS + (double)mark->terms * SECONDS_A_TERM +
                  (filter->layout.advances ? JUMP_SECONDS : 0);
  double each = ur_kernel_seconds_each(kernel);
  each += ur_layout_seconds_each(&filter->layout, each) + mark->survivors * replay;
  return ur_kernel_compile_seconds(kernel) +
         each * exp2(ur_space_bits(filter->layout.problem->space));
}

// Tries fewer tests for as long as the kernel is slow to compile, and keeps the best.
static ur_status choose_kernel(sweep *s, unsigned vector_bits, ur_diag *diag) {
  for (size_t count = s->filter.tests.count; count > 0; count = count * 2 / 3) {
    ur_kernel_spec spec = ur_filter_spec(&s->filter, count);
    ur_kernel *kernel;
    ur_status status = ur_kernel_new(&kernel, &spec, vector_bits, diag);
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
  return s->kernel ? UR_OK : UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "no test fits in a kernel");
}

static void fill_plan(ur_plan *plan, const sweep *s) {
  const ur_layout *layout = &s->filter.layout;
  double survivors = s->filter.marks.items[s->filter.marks.count - 1].survivors;
  plan->seconds = seconds_with(&s->filter, s->kernel, s->test_count);
  plan->setup_seconds = ur_kernel_compile_seconds(s->kernel);
  plan->stretch =
      ur_layout_stretch(layout, ur_kernel_lanes(s->kernel), ur_kernel_seconds_each(s->kernel));
  plan->in_sequence = layout->advances && !layout->jumps && !layout->mixes_rows;
  if (survivors > 0 && !layout->problem->explain)
    plan->bits_observed = -log2(survivors) * TRUSTED_SHARE_OF_BITS;
  if (layout->advances)
    snprintf(plan->structure, sizeof plan->structure, "%s",
             ur_stream_describe(layout->problem->stream));
}

ur_status ur_sweep_plan(ur_plan *plan, const ur_problem *problem, unsigned vector_bits,
                        ur_diag *diag) {
  if (problem->start->budget < UR_LEAST_FILTER_BUDGET)
    return UR_OK;
  sweep *s = plan->work = calloc(1, sizeof *s);
  if (!s)
    return ur_fail_memory(diag);
  UR_TRY(ur_filter_trace(&s->filter, problem, diag));
  UR_TRY(choose_kernel(s, vector_bits, diag));
  fill_plan(plan, s);
  return UR_OK;
}

static ur_status plan_widest(ur_plan *plan, const ur_problem *problem, ur_diag *diag) {
  return ur_sweep_plan(plan, problem, 0, diag);
}

const ur_method ur_method_sweep = {"sweep", plan_widest, run, release, scan};
