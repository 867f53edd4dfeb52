#include "sweep/exact/exact.h"

#include <math.h>

#include "base/share_out.h"
#include "base/workers.h"
#include "sweep/exact/blocks.h"
#include "sweep/walk/filter.h"
#include "term/range.h"

enum { TRIAL_RUNS = 256, TRIAL_ROUNDS = 4, NEAR_ADVANCES = 1024 };

static const double TRIAL_SECONDS = 0.02;
static const double NOT_WORTH_TRACING_SECONDS = 0.03;
// Counting one code.
static const double BYTE_SECONDS = 1e-10, WORD_SECONDS = 1.5e-9;

typedef struct {
  _Alignas(128) ur_exact_worker worker;
  ur_counts counts;
  bool is_full; // `counts` has as many values as it may.
} crew_member;

struct ur_exact {
  ur_survey survey;
  ur_coder coder; // Has no kernel when the interpreter does it all.
  uint64_t total;
  double run_seconds; // For a candidate on the interpreter.
  double overrun;     // How long all would take, at a pace that was too slow.
  crew_member *crew;
  unsigned crew_size;
};

uint64_t ur_exact_total(const ur_exact *exact) { return exact->total; }
bool ur_exact_is_compiled(const ur_exact *exact) { return exact->coder.kernel != NULL; }

static double seconds_at(const ur_exact *exact, double each) {
  const ur_problem *problem = &exact->survey.problem;
  return each * exp2(ur_space_bits(problem->space)) / fmin(problem->threads, ur_core_count());
}

static double kernel_seconds(const ur_exact *exact) {
  const ur_coder *coder = &exact->coder;
  double each = ur_kernel_seconds_each(coder->kernel);
  each += ur_layout_seconds_each(&coder->layout, each) + coder->left_share * exact->run_seconds +
          (coder->coding.in_bytes ? BYTE_SECONDS : WORD_SECONDS);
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

static ur_status plan(ur_exact *exact, ur_exact_options options, ur_diag *diag) {
  ur_u128 last;
  if (ur_space_last(&last, exact->survey.problem.space) && last < UINT64_MAX)
    exact->total = (uint64_t)last + 1;
  ur_range seen = {ur_mask(128), 0};
  ur_runner runner;
  ur_status status = ur_runner_init(&runner, &exact->survey, 0, diag);
  if (status == UR_OK)
    status = try_some(&seen, exact, &runner, diag);
  ur_runner_release(&runner);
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
  exact->crew = aligned_alloc(_Alignof(crew_member), threads * sizeof *exact->crew);
  if (!exact->crew)
    return ur_fail_memory(diag);
  while (exact->crew_size < threads) {
    unsigned number = exact->crew_size++;
    exact->crew[number] = (crew_member){0};
    UR_TRY(ur_exact_worker_init(&exact->crew[number].worker, &exact->survey,
                                exact->coder.kernel ? &exact->coder : NULL, number, diag));
  }
  return UR_OK;
}

static ur_status do_without_kernel(ur_exact *exact, ur_diag *why, ur_diag *diag) {
  ur_diag_hint(why, "going on with the interpreter, which is much slower");
  ur_host_warn(exact->survey.problem.host, why);
  ur_coder_release(&exact->coder);
  return hire_crew(exact, diag);
}

ur_status ur_exact_load(ur_exact *exact, ur_diag *diag) {
  ur_diag why;
  ur_kernel *kernel = exact->coder.kernel;
  ur_status status = kernel ? ur_kernel_load(kernel, exact->survey.problem.host, &why) : UR_OK;
  if (status == UR_OK)
    return hire_crew(exact, diag);
  if (status == UR_ERR_SYSTEM)
    return do_without_kernel(exact, &why, diag);
  if (diag)
    *diag = why;
  return status;
}

// Counting

typedef struct {
  ur_exact *exact;
  ur_shared_job job;
} counting;

static ur_status note_fullness(crew_member *member, ur_status status) {
  member->is_full = status == UR_ERR_LIMIT;
  return status;
}

static ur_status count_block(void *member, const ur_code_block *block) {
  return note_fullness(member, ur_block_count(&((crew_member *)member)->counts, block));
}

static ur_status count_one(void *member, uint64_t number, ur_ending ending) {
  return note_fullness(member,
                       ur_counts_add_ending(&((crew_member *)member)->counts, ending, number, 1));
}

static ur_status count_stretch(void *context, unsigned worker, uint64_t first, uint64_t count,
                               ur_diag *diag) {
  counting *c = context;
  crew_member *member = &c->exact->crew[worker];
  ur_ending_sink sink = {count_block, count_one, member, &c->job.ended};
  ur_status status = ur_exact_pass(&member->worker, first, count, sink, diag);
  return member->is_full ? ur_counts_explain(&member->counts, status, c->exact->survey.expr, diag)
                         : status;
}

static uint64_t unit_of_work(const ur_coder *coder) {
  if (!coder->kernel)
    return 1;
  return ur_layout_stretch(&coder->layout, ur_kernel_lanes(coder->kernel),
                           ur_kernel_seconds_each(coder->kernel));
}

static ur_status count_shares(ur_exact *exact, size_t most_values, double most_seconds,
                              ur_diag *diag) {
  for (unsigned i = 0; i < exact->crew_size; i++) {
    ur_counts_release(&exact->crew[i].counts);
    exact->crew[i].counts.most_values = most_values;
    exact->crew[i].is_full = false;
  }
  counting c = {exact,
                {"counting", exact->total, unit_of_work(&exact->coder), exact->crew_size,
                 count_stretch, &c, exact->survey.problem.host, .most_seconds = most_seconds}};
  ur_status status = ur_share_out(&c.job, diag);
  exact->overrun = c.job.overrun;
  return status;
}

ur_status ur_exact_count(ur_counts *out, ur_exact *exact, double most_seconds, ur_diag *diag) {
  ur_diag why = {0};
  ur_status status = count_shares(exact, out->most_values, most_seconds, &why);
  if (status == UR_ERR_SYSTEM && exact->coder.kernel) {
    UR_TRY(do_without_kernel(exact, &why, diag));
    return ur_exact_count(out, exact, most_seconds, diag);
  }
  if (status != UR_OK && diag)
    *diag = why;
  for (unsigned i = 0; i < exact->crew_size && status == UR_OK; i++)
    status = ur_counts_explain(out, ur_counts_merge(out, &exact->crew[i].counts),
                               exact->survey.expr, diag);
  return status;
}

// Reading in order

typedef struct {
  ur_value *values;
  uint8_t *fates;
  uint64_t first;
} reading;

static ur_status read_block(void *context, const ur_code_block *block) {
  const reading *r = context;
  ur_block_spread(r->values, r->fates, r->first, block);
  return UR_OK;
}

static ur_status read_one(void *context, uint64_t number, ur_ending ending) {
  const reading *r = context;
  r->values[number - r->first] = ending.value;
  r->fates[number - r->first] = (uint8_t)ending.fate;
  return UR_OK;
}

ur_status ur_exact_read(ur_value *values, uint8_t *fates, ur_exact *exact, unsigned worker,
                        uint64_t first, size_t count, ur_diag *diag) {
  reading r = {values, fates, first};
  return ur_exact_pass(&exact->crew[worker].worker, first, count,
                       (ur_ending_sink){read_block, read_one, &r, NULL}, diag);
}

ur_status ur_exact_explain_stop(ur_diag *why, ur_exact *exact, uint64_t number, ur_diag *diag) {
  ur_ending ending;
  ur_status status = ur_runner_run_number(&ending, &exact->crew[0].worker.runner, number, why);
  if (status != UR_OK && diag)
    *diag = *why;
  return status;
}
