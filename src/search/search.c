#include "search/search.h"

#include <math.h>

#include "base/workers.h"
#include "search/culprit.h"
#include "search/information.h"
#include "search/live_bits.h"
#include "search/planner.h"
#include "search/refusal.h"
#include "search/solutions.h"

// A search is refused when it expects more solutions than the first, and ends at the second.
enum { MOST_EXPECTED = 1000000, MOST_SOLUTIONS = 4000000, MOST_SOLUTION_BYTES = 1 << 30 };

static const double LONGEST_SECONDS = 3600;
// Before a search longer than this, the observations get a closer look.
static const double BRIEF_SECONDS = 0.05;

typedef struct {
  const ur_search *search;
  ur_search_result *result;
  ur_machine start;
  ur_space space;
  ur_stream *stream;
  ur_problem problem;
  ur_plans plans;
} job;

static ur_status prepare_skips(job *j, ur_diag *diag) {
  const ur_observations *seen = j->search->seen;
  for (size_t i = 0; i < seen->entries.count; i++) {
    const ur_entry *entry = &seen->entries.items[i];
    if (entry->kind != UR_ENTRY_SKIP)
      continue;
    if (entry->least_steps != entry->most_steps)
      return UR_FAIL(diag, UR_ERR_INPUT, entry->span, "a skip must have a known length");
    if (!j->search->step) {
      ur_diag_set(diag, entry->span, "the model does not say what a step is");
      ur_diag_hint(diag, "add a function step(), or give --step EXPR");
      return UR_ERR_INPUT;
    }
    if (!j->stream)
      UR_TRY(ur_stream_new(&j->stream, &j->start, j->search->step, diag));
  }
  return UR_OK;
}

static ur_status pose_problem(job *j, ur_diag *diag) {
  const ur_search *search = j->search;
  const ur_program *program = search->start->program;
  if (program->state_end == 0) {
    ur_diag_set(diag, UR_NOWHERE, "%s has no state to recover", program->name);
    ur_diag_hint(diag, "mark the generator's variable with `state`");
    return UR_ERR_INPUT;
  }
  UR_TRY(ur_machine_clone(&j->start, search->start, diag));
  UR_TRY(ur_machine_restart(&j->start, diag));
  UR_TRY(ur_space_of_states(&j->space, program, diag));
  UR_TRY(ur_find_live_bits(&j->space, search, diag));
  UR_TRY(prepare_skips(j, diag));
  j->problem = (ur_problem){
      .start = &j->start,
      .step = search->step,
      .stream = j->stream,
      .space = &j->space,
      .entries = search->seen->entries.items,
      .entry_count = search->seen->entries.count,
      .effort = search->exhaustive ? UR_EFFORT_EXHAUSTIVE : UR_EFFORT_NORMAL,
      .explain = search->explain,
      .threads = search->threads ? search->threads : ur_core_count(),
      .host = search->host,
  };
  return UR_OK;
}

static const char *keep_text(job *j, const char *text) {
  return ur_arena_string(&j->result->arena, text, strlen(text));
}

static const char *structure_found(const ur_plans *plans) {
  for (size_t i = 0; i < plans->count; i++)
    if (plans->options[i].plan.structure[0])
      return plans->options[i].plan.structure;
  return NULL;
}

static ur_status explain_plans(job *j, ur_diag *diag) {
  ur_explanation *explanation = &j->result->explanation;
  const char *structure = structure_found(&j->plans);
  ur_method_cost *costs = ur_arena_array(&j->result->arena, j->plans.count, sizeof *costs);
  explanation->structure = keep_text(j, structure ? structure : "none that a solver can use");
  if (!costs || !explanation->structure)
    return ur_fail_memory(diag);
  for (size_t i = 0; i < j->plans.count; i++)
    costs[i] = (ur_method_cost){j->plans.options[i].method->name, j->plans.options[i].plan.seconds};
  explanation->costs = costs;
  explanation->cost_count = j->plans.count;
  explanation->bits_observed = j->plans.bits_observed;
  explanation->bits_unknown = ur_space_bits(&j->space);
  return UR_OK;
}

static ur_status blame(job *j, size_t fit, size_t unfit, const ur_coverage *coverage,
                       ur_diag *diag) {
  UR_TRY(ur_narrow_culprit(&fit, &unfit, &j->problem, diag));
  j->result->complete = !coverage->left_out;
  j->result->culprit = fit + 1 == unfit ? &j->problem.entries[fit] : NULL;
  return ur_report_no_fit(&j->problem, fit, unfit, coverage, diag);
}

// Ends the search before it starts if it is bound to fail, or not worth running.
static ur_status vet(job *j, ur_diag *diag) {
  ur_explanation *explanation = &j->result->explanation;
  double enough = explanation->bits_unknown - log2(MOST_EXPECTED);
  double seconds = j->plans.options[0].plan.seconds / j->problem.threads;
  if (explanation->bits_observed < fmax(enough, 1) || seconds > BRIEF_SECONDS) {
    ur_information information;
    double wanted = j->problem.explain ? INFINITY : explanation->bits_unknown;
    UR_TRY(ur_information_measure(&information, &j->problem, wanted, diag));
    if (information.impossible < j->problem.entry_count)
      return blame(j, 0, information.impossible + 1, &(ur_coverage){0}, diag);
    if (information.bits > explanation->bits_observed + 1)
      explanation->bits_observed = information.bits;
  }
  if (explanation->bits_observed < enough)
    return ur_refuse_too_few(&j->problem, explanation->bits_observed, diag);
  if (seconds > LONGEST_SECONDS && !j->search->force)
    return ur_refuse_too_long(&j->problem, seconds, structure_found(&j->plans), diag);
  return UR_OK;
}

static ur_status report_unfinished(job *j, ur_confirmer *confirmer, ur_diag *diag) {
  ur_diag *where = &confirmer->first_unfinished;
  ur_diag_hint(where, "candidates that use up the step budget may fit or not; --budget raises it");
  if (confirmer->count) {
    ur_host_warn(j->search->host, where);
    return UR_OK;
  }
  if (diag)
    *diag = *where;
  return UR_ERR_BUDGET;
}

static ur_status run_plan(job *j, ur_confirmer *confirmer, ur_diag *diag) {
  ur_search_result *result = j->result;
  ur_coverage coverage;
  result->method = j->plans.options[0].method->name;
  ur_status status = ur_plans_run(&coverage, &j->plans, confirmer, diag);
  size_t most_fitted = 0;
  for (unsigned i = 0; i < j->problem.threads; i++) {
    result->explanation.candidates += confirmer->workers[i].replayed;
    if (confirmer->workers[i].most_fitted > most_fitted)
      most_fitted = confirmer->workers[i].most_fitted;
  }
  result->explanation.detail = keep_text(j, coverage.detail);
  UR_TRY(status);
  result->miss_chance = coverage.miss_chance = fmin(coverage.miss_chance, 1);
  if (confirmer->unfinished)
    UR_TRY(report_unfinished(j, confirmer, diag));
  if (confirmer->count == 0)
    return blame(j, most_fitted, j->problem.entry_count, &coverage, diag);
  UR_TRY(ur_list_solutions(result, j->search, confirmer, diag));
  result->complete = !coverage.left_out && !confirmer->unfinished;
  return UR_OK;
}

static ur_status carry_out(job *j, ur_diag *diag) {
  UR_TRY(pose_problem(j, diag));
  UR_TRY(ur_plans_make(&j->plans, &j->problem, diag));
  UR_TRY(explain_plans(j, diag));
  UR_TRY(vet(j, diag));
  uint64_t room = MOST_SOLUTION_BYTES / sizeof(ur_value) / j->space.axes.count;
  ur_confirmer confirmer;
  UR_TRY(ur_confirmer_init(&confirmer, &j->problem, room < MOST_SOLUTIONS ? room : MOST_SOLUTIONS,
                           diag));
  ur_status status = run_plan(j, &confirmer, diag);
  ur_confirmer_release(&confirmer);
  return status;
}

ur_status ur_search_run(ur_search_result *out, const ur_search *search, ur_diag *diag) {
  *out = (ur_search_result){0};
  double started = ur_seconds();
  job j = {.search = search, .result = out};
  ur_status status = carry_out(&j, diag);
  ur_plans_release(&j.plans);
  ur_stream_free(j.stream);
  ur_space_release(&j.space);
  ur_machine_release(&j.start);
  out->explanation.seconds = ur_seconds() - started;
  return status;
}

void ur_search_result_release(ur_search_result *result) {
  ur_arena_release(&result->arena);
  *result = (ur_search_result){0};
}
