// Chooses between a kernel and the interpreter, and gets the workers ready.
#include <math.h>

#include "base/workers.h"
#include "sweep/exact/engine.h"
#include "sweep/offload/offload.h"
#include "sweep/walk/filter.h"
#include "sweep/walk/pacing.h"
#include "term/range.h"

enum { TRIAL_RUNS = 256, TRIAL_ROUNDS = 4, NEAR_ADVANCES = 1024 };

static const double TRIAL_SECONDS = 0.02;
static const double NOT_WORTH_TRACING_SECONDS = 0.03;
// Counting one code.
static const double BYTE_SECONDS = 1e-10, WORD_SECONDS = 1.5e-9;
static const double BUS_SECONDS = 1.5e-10; // For a byte from a device.

uint64_t ur_exact_total(const ur_exact *exact) { return exact->total; }
bool ur_exact_is_compiled(const ur_exact *exact) { return exact->coder.kernel != NULL; }

size_t ur_exact_least_read(const ur_exact *exact) {
  return exact->survey.problem.offload ? UR_DEVICE_READ : 0;
}

uint64_t ur_exact_first_stop(const ur_exact *exact) { return exact->first_stop; }

static double seconds_at(const ur_exact *exact, double each) {
  const ur_problem *problem = &exact->survey.problem;
  return each * exp2(ur_space_bits(problem->space)) / fmin(problem->threads, ur_core_count());
}

static double seconds_each_on_device(const ur_coder *coder, double reading) {
  double device = ur_kernel_seconds_each(coder->kernel) +
                  BUS_SECONDS * (coder->coding.in_bytes ? 1 : sizeof(uint64_t));
  unsigned lanes = ur_kernel_lanes(coder->kernel), threads = coder->layout.problem->threads;
  uint64_t block = (uint64_t)ur_block_rounds(coder) * lanes;
  double feeding = ur_layout_feeding_seconds_each(&coder->layout, lanes, block);
  return ur_offload_seconds_each(device, feeding + reading,
                                 (unsigned)fmin(threads, ur_core_count()));
}

static double kernel_seconds(const ur_exact *exact) {
  const ur_coder *coder = &exact->coder;
  double each = ur_kernel_seconds_each(coder->kernel);
  double reading = coder->left_share * exact->run_seconds +
                   (coder->coding.in_bytes ? BYTE_SECONDS : WORD_SECONDS);
  each = exact->survey.problem.offload
             ? seconds_each_on_device(coder, reading)
             : each + ur_layout_seconds_each(&coder->layout, each) + reading;
  return ur_kernel_compile_seconds(coder->kernel) + seconds_at(exact, each);
}

double ur_exact_seconds(const ur_exact *exact) {
  if (exact->overrun > 0)
    return exact->overrun;
  return exact->coder.kernel ? kernel_seconds(exact) : seconds_at(exact, exact->run_seconds);
}

// Times some candidates, and notes their values' keys. Takes the best of a few rounds, since a cold
// cache or another process can only add time.
static ur_status try_some(ur_range *seen, ur_exact *exact, ur_runner *runner, ur_diag *diag) {
  double deadline = ur_seconds() + TRIAL_SECONDS;
  uint64_t runs = 0;
  exact->run_seconds = INFINITY;
  for (int round = 0; round == 0 || (round < TRIAL_ROUNDS && ur_seconds() < deadline); round++) {
    double started = ur_seconds();
    unsigned taken = 0;
    do {
      ur_ending ending;
      ur_candidate_sample(runner->candidate, &exact->survey.problem, runs++);
      UR_TRY(ur_runner_run(&ending, runner, diag));
      ur_u128 key = ur_key(exact->survey.expr->type->scalar, ending.value);
      if (ending.fate == UR_FATE_VALUE)
        *seen = ur_range_hull(*seen, (ur_range){key, key});
    } while (++taken < TRIAL_RUNS / TRIAL_ROUNDS && ur_seconds() < deadline);
    exact->run_seconds = fmin(exact->run_seconds, (ur_seconds() - started) / taken);
  }
  return UR_OK;
}

// The candidates that a kernel leaves come in any order, so each must be quick to load.
static bool may_compile(const ur_survey *survey) {
  const ur_axis *advance = ur_space_advance(survey->problem.space);
  return survey->start.budget >= UR_LEAST_FILTER_BUDGET &&
         (!advance || advance->range.high < NEAR_ADVANCES ||
          ur_stream_jumps_quickly(survey->stream));
}

// Leaves the problem without its device if the kernel cannot go there.
static ur_status plan_on_device(ur_exact *exact, ur_range seen, ur_diag *diag) {
  ur_diag why = {0};
  ur_status status = may_compile(&exact->survey)
                         ? ur_coder_init(&exact->coder, &exact->survey, seen, 0, &why)
                         : UR_FAIL(&why, UR_ERR_LIMIT, UR_NOWHERE, "%s",
                                   exact->survey.start.budget < UR_LEAST_FILTER_BUDGET
                                       ? "the step budget is too small for a kernel"
                                       : "the generator cannot jump quickly");
  if (status == UR_ERR_MEMORY || status == UR_ERR_CANCELLED) {
    if (diag)
      *diag = why;
    return status;
  }
  if (status == UR_OK)
    return UR_OK;
  ur_coder_release(&exact->coder);
  ur_offload_rule_out(exact->survey.problem.offload, why.message);
  ur_offload_pass_over(exact->survey.problem.offload);
  exact->survey.problem.offload = NULL;
  return UR_OK;
}

static ur_status plan(ur_exact *exact, ur_exact_options options, ur_diag *diag) {
  ur_u128 last;
  if (ur_space_last(&last, exact->survey.problem.space) && last < UINT64_MAX)
    exact->total = (uint64_t)last + 1;
  if (exact->total == 1) // A pass interprets a lone candidate.
    exact->survey.problem.offload = NULL;
  ur_range seen = {ur_mask(128), 0};
  ur_runner runner;
  ur_status status = ur_runner_init(&runner, &exact->survey, 0, diag);
  if (status == UR_OK)
    status = try_some(&seen, exact, &runner, diag);
  ur_runner_release(&runner);
  if (status == UR_OK && exact->survey.problem.offload)
    status = plan_on_device(exact, seen, diag);
  if (exact->survey.problem.offload)
    return status;
  double interpreted = options.always_compiles ? INFINITY : ur_exact_seconds(exact);
  if (status != UR_OK || interpreted < NOT_WORTH_TRACING_SECONDS || !may_compile(&exact->survey))
    return status;
  status = ur_coder_init(&exact->coder, &exact->survey, seen, options.vector_bits, diag);
  if (status != UR_OK || kernel_seconds(exact) > interpreted)
    ur_coder_release(&exact->coder);
  return status == UR_ERR_MEMORY || status == UR_ERR_CANCELLED ? status : UR_OK;
}

ur_status ur_exact_new(ur_exact **out, const ur_exact_question *question, ur_exact_options options,
                       ur_diag *diag) {
  *out = NULL;
  ur_exact *exact = calloc(1, sizeof *exact);
  if (!exact)
    return ur_fail_memory(diag);
  exact->first_stop = UINT64_MAX;
  exact->ends_at_stop = options.ends_at_stop;
  ur_status status = ur_survey_init(&exact->survey, question, diag);
  if (status == UR_OK)
    status = plan(exact, options, diag);
  if (status == UR_OK)
    *out = exact;
  else
    ur_exact_free(exact);
  return status;
}

static void dismiss_crew(ur_exact *exact) {
  for (unsigned i = 0; i < exact->crew_size; i++) {
    ur_exact_worker_release(&exact->crew[i].worker);
    ur_counts_release(&exact->crew[i].counts);
  }
  free(exact->crew);
  exact->crew = NULL;
  exact->crew_size = 0;
}

void ur_exact_free(ur_exact *exact) {
  if (!exact)
    return;
  dismiss_crew(exact);
  ur_coder_release(&exact->coder);
  ur_survey_release(&exact->survey);
  free(exact);
}

static ur_status hire_crew(ur_exact *exact, ur_diag *diag) {
  unsigned threads = exact->survey.problem.threads;
  dismiss_crew(exact);
  exact->crew = aligned_alloc(_Alignof(ur_crew_member), threads * sizeof *exact->crew);
  if (!exact->crew)
    return ur_fail_memory(diag);
  while (exact->crew_size < threads) {
    unsigned number = exact->crew_size++;
    exact->crew[number] = (ur_crew_member){0};
    UR_TRY(ur_exact_worker_init(&exact->crew[number].worker, &exact->survey,
                                exact->coder.kernel ? &exact->coder : NULL, number, diag));
    exact->crew[number].worker.first_stop = exact->ends_at_stop ? &exact->first_stop : NULL;
  }
  return UR_OK;
}

ur_status ur_exact_drop_kernel(ur_exact *exact, ur_diag *why, ur_diag *diag) {
  ur_diag_hint(why, "going on with the interpreter, which is much slower");
  ur_host_warn(exact->survey.problem.host, why);
  ur_coder_release(&exact->coder);
  return hire_crew(exact, diag);
}

ur_status ur_exact_load(ur_exact *exact, ur_diag *diag) {
  ur_diag why;
  ur_kernel *kernel = exact->coder.kernel;
  const ur_problem *problem = &exact->survey.problem;
  ur_status status =
      kernel ? ur_offload_load(problem->offload, kernel, problem->host, &why) : UR_OK;
  if (status == UR_OK)
    return hire_crew(exact, diag);
  if (status == UR_ERR_SYSTEM)
    return ur_exact_drop_kernel(exact, &why, diag);
  if (diag)
    *diag = why;
  return status;
}

ur_status ur_exact_explain_stop(ur_diag *why, ur_exact *exact, uint64_t number, ur_diag *diag) {
  ur_ending ending;
  ur_status status = ur_runner_run_number(&ending, &exact->crew[0].worker.runner, number, why);
  if (status != UR_OK && diag)
    *diag = *why;
  return status;
}
