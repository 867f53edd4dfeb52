#include "search/search.h"

#include <math.h>

#include "base/workers.h"
#include "search/culprit.h"
#include "search/execute.h"
#include "search/information.h"
#include "search/known.h"
#include "search/landings.h"
#include "search/legend.h"
#include "search/live_bits.h"
#include "search/refusal.h"
#include "search/spread/spread.h"

// `crack` is refused when it expects more solutions than this.
enum { MOST_EXPECTED = 1000000 };

// Before a search longer than this, the observations get a closer look.
static const double BRIEF_SECONDS = 0.05;
// The same where a plan has counted enough bits, and a look could only find an impossible entry.
static const double BRIEF_CRACK_SECONDS = 0.5;

typedef struct {
  const ur_search *search;
  ur_search_result *result;
  ur_machine start;
  ur_space space;
  ur_stream *stream;
  ur_problem problem;
  ur_entry *entries; // The problem's, where they are not the search's.
  ur_plans plans;
  ur_doubts doubts; // These two serve in place of the plans when there are gaps or errors.
  ur_cover cover;
} job;

static ur_status need_stream(job *j, ur_span at, ur_diag *diag) {
  if (!j->search->step) {
    ur_diag_set(diag, at, "the model does not say what a step is");
    ur_diag_hint(diag, "add a function step(), or give --step EXPR");
    return UR_ERR_INPUT;
  }
  return j->stream ? UR_OK : ur_stream_new(&j->stream, &j->start, j->search->step, diag);
}

static ur_status prepare_steps(job *j, ur_diag *diag) {
  const ur_observations *seen = j->search->seen;
  for (size_t i = 0; i < seen->entries.count; i++) {
    const ur_entry *entry = &seen->entries.items[i];
    if (entry->kind == UR_ENTRY_SKIP)
      UR_TRY(need_stream(j, entry->span, diag));
  }
  return ur_space_advance(&j->space) ? need_stream(j, UR_NOWHERE, diag) : UR_OK;
}

static ur_status copy_space(ur_space *out, const ur_space *space, ur_diag *diag) {
  *out = (ur_space){.has_seed = space->has_seed, .seed = space->seed, .state = space->state};
  for (size_t i = 0; i < space->axes.count; i++)
    if (!UR_LIST_PUSH(&out->axes, space->axes.items[i]))
      return ur_fail_memory(diag);
  return UR_OK;
}

static ur_status lay_out_space(job *j, ur_diag *diag) {
  const ur_search *search = j->search;
  const ur_program *program = search->start->program;
  UR_TRY(search->space ? copy_space(&j->space, search->space, diag)
                       : ur_space_of_states(&j->space, program, diag));
  if (j->space.axes.count == 0 && program->state_end == 0) {
    ur_diag_set(diag, UR_NOWHERE, "%s has no state to recover", program->name);
    ur_diag_hint(diag, "mark the generator's variable with `state`");
    return UR_ERR_INPUT;
  }
  bool merges = !search->finds && ur_space_is_states(&j->space);
  return merges ? ur_find_live_bits(&j->space, search, diag) : UR_OK;
}

static bool has_state_axes(const ur_space *space) {
  for (size_t i = 0; i < space->axes.count; i++)
    if (space->axes.items[i].kind == UR_AXIS_STATE)
      return true;
  return false;
}

// With the state unknown, a longer gap before the first observation would only give an earlier
// start for the same `after`. So such a gap takes its least length.
static ur_status fix_leading_gaps(job *j, ur_diag *diag) {
  ur_problem *problem = &j->problem;
  if (problem->entry_count == 0 || problem->entries->kind != UR_ENTRY_SKIP ||
      !has_state_axes(&j->space) || (ur_expr_effects(problem->step) & UR_WRITES_GLOBALS))
    return UR_OK;
  j->entries = calloc(problem->entry_count, sizeof *j->entries);
  if (!j->entries)
    return ur_fail_memory(diag);
  problem->entries = memcpy(j->entries, problem->entries, problem->entry_count * sizeof(ur_entry));
  for (size_t i = 0; i < problem->entry_count && j->entries[i].kind == UR_ENTRY_SKIP; i++)
    j->entries[i].most_steps = j->entries[i].least_steps;
  return UR_OK;
}

static ur_status pose_problem(job *j, ur_diag *diag) {
  const ur_search *search = j->search;
  UR_TRY(lay_out_space(j, diag));
  UR_TRY(ur_machine_clone(&j->start, search->start, diag));
  UR_TRY(ur_machine_grow(&j->start, diag));
  UR_TRY(ur_machine_restart(&j->start, diag));
  UR_TRY(prepare_steps(j, diag));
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
      .offload = search->offload,
  };
  return fix_leading_gaps(j, diag);
}

static const char *keep_text(job *j, const char *text) {
  return ur_arena_string(&j->result->arena, text, strlen(text));
}

static const char *keep_structure(job *j, const char *structure) {
  return keep_text(j, structure[0] ? structure : "none that a solver can use");
}

static ur_status explain_plans(job *j, ur_diag *diag) {
  ur_explanation *explanation = &j->result->explanation;
  ur_method_cost *costs = ur_arena_array(&j->result->arena, j->plans.count, sizeof *costs);
  explanation->structure = keep_structure(j, j->plans.structure);
  if (!costs || !explanation->structure)
    return ur_fail_memory(diag);
  for (size_t i = 0; i < j->plans.count; i++) {
    const ur_option *option = &j->plans.options[i];
    costs[i] =
        (ur_method_cost){option->method->name, ur_plan_seconds(&option->plan, option->share, 1)};
  }
  explanation->costs = costs;
  explanation->cost_count = j->plans.count;
  return UR_OK;
}

static ur_status blame(job *j, size_t fit, size_t unfit, const ur_coverage *coverage,
                       ur_diag *diag) {
  if (j->search->finds) {
    j->result->complete = !coverage->left_out;
    return ur_report_no_match(&j->problem, coverage, diag);
  }
  if (j->doubts.problem) {
    j->result->complete = !coverage->left_out;
    return ur_report_doubts_no_fit(&j->doubts, fit, coverage, diag);
  }
  UR_TRY(ur_narrow_culprit(&fit, &unfit, &j->problem, diag));
  j->result->complete = !coverage->left_out;
  j->result->culprit = fit + 1 == unfit ? &j->search->seen->entries.items[fit] : NULL;
  return ur_report_no_fit(&j->problem, fit, unfit, coverage, diag);
}

// Ends the search if some entry can never hold.
static ur_status measure(job *j, ur_diag *diag) {
  ur_explanation *explanation = &j->result->explanation;
  ur_information information;
  double wanted = j->problem.explain ? INFINITY : explanation->bits_unknown;
  UR_TRY(ur_information_measure(&information, &j->problem, wanted, diag));
  if (information.impossible < j->problem.entry_count)
    return blame(j, 0, information.impossible + 1, &(ur_coverage){0}, diag);
  if (information.bits > explanation->bits_observed + 1 || explanation->bits_observed == 0)
    explanation->bits_observed = information.bits;
  return UR_OK;
}

static bool is_brief(const job *j, double seconds) {
  return ur_plan_seconds(&j->plans.options[0].plan, 1, j->plans.threads) <= seconds;
}

// Ends a crack before it starts if it is bound to fail, or to give too many answers.
static ur_status vet_crack(job *j, ur_diag *diag) {
  const ur_explanation *explanation = &j->result->explanation;
  double enough = explanation->bits_unknown - log2(MOST_EXPECTED);
  if (explanation->bits_observed < fmax(enough, 1) || !is_brief(j, BRIEF_CRACK_SECONDS))
    UR_TRY(measure(j, diag));
  if (ur_state_bits(&j->problem) < enough)
    return ur_refuse_too_wide(&j->problem, diag);
  j->result->too_few = explanation->bits_observed < enough;
  if (j->result->too_few)
    return ur_refuse_too_few(&j->problem, explanation->bits_observed, diag);
  return ur_vet_patience(j->result, j->search,
                         ur_plan_seconds(&j->plans.options[0].plan, 1, j->plans.threads), diag);
}

static ur_status explain_cover(job *j, ur_diag *diag) {
  ur_explanation *explanation = &j->result->explanation;
  const ur_cover *cover = &j->cover;
  ur_method_cost cost = {cover->method->name, cover->seconds};
  explanation->structure = keep_structure(j, cover->structure);
  explanation->costs = ur_arena_copy(&j->result->arena, &cost, sizeof cost);
  explanation->cost_count = explanation->costs != NULL;
  return explanation->costs && explanation->structure ? UR_OK : ur_fail_memory(diag);
}

// Vets a crack with gaps or errors, and chooses its cover.
static ur_status plan_doubts(job *j, ur_diag *diag) {
  if (j->search->journal)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                   "--journal cannot record a search with gaps of unknown length or --errors");
  if (j->search->shard.count)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                   "--shard cannot cut up a search with gaps of unknown length or --errors");
  ur_explanation *explanation = &j->result->explanation;
  UR_TRY(ur_doubts_measure(&j->doubts, &j->problem, j->search->errors, diag));
  explanation->bits_observed = fmax(j->doubts.bits_left, 0);
  double enough = explanation->bits_unknown - log2(MOST_EXPECTED);
  if (j->doubts.excess)
    return blame(j, 0, 0, &(ur_coverage){0}, diag);
  if (ur_state_bits(&j->problem) < enough)
    return ur_refuse_too_wide(&j->problem, diag);
  j->result->too_few = j->doubts.bits_left < enough;
  if (j->result->too_few)
    return ur_refuse_doubts_too_few(&j->doubts, diag);
  UR_TRY(ur_find_landings(&j->doubts, diag));
  UR_TRY(ur_cover_choose(&j->cover, &j->doubts, NULL, 0, diag));
  UR_TRY(explain_cover(j, diag));
  return ur_vet_patience(j->result, j->search, j->cover.seconds, diag);
}

// A find that should reach its limit early is costed to there.
static ur_status vet_find(job *j, ur_diag *diag) {
  const ur_explanation *explanation = &j->result->explanation;
  if (j->problem.explain || !is_brief(j, BRIEF_SECONDS))
    UR_TRY(measure(j, diag));
  else if (explanation->bits_observed == 0)
    return UR_OK;
  double share =
      (double)j->search->limit * exp2(explanation->bits_observed - explanation->bits_unknown);
  if (ur_search_ends_at_limit(j->search) && share < 1)
    ur_plans_shorten(&j->plans, share);
  return UR_OK;
}

static ur_status report_unfinished(job *j, ur_diag *where, ur_diag *diag) {
  ur_diag_hint(where, "candidates that use up the step budget may fit or not; --budget raises it");
  if (j->result->count || j->search->shard.count) {
    ur_host_warn(j->search->host, where);
    return UR_OK;
  }
  if (diag)
    *diag = *where;
  return UR_ERR_BUDGET;
}

static ur_status answer(job *j, ur_tally *tally, ur_diag *diag) {
  ur_search_result *result = j->result;
  ur_outcome outcome;
  ur_status status = j->search->known ? ur_execute_filter(&outcome, tally, diag)
                     : j->doubts.problem
                         ? ur_execute_cover(&outcome, &j->cover, &j->doubts, tally, diag)
                         : ur_execute(&outcome, &j->plans, tally, diag);
  ur_coverage *coverage = &outcome.coverage;
  result->explanation.detail = keep_text(j, coverage->detail);
  UR_TRY(status);
  result->miss_chance = coverage->miss_chance = fmin(coverage->miss_chance, 1);
  if (outcome.unfinished)
    UR_TRY(report_unfinished(j, &outcome.first_unfinished, diag));
  if (result->count == 0 && !j->search->shard.count)
    return blame(j, outcome.most_fitted,
                 outcome.all_replayed ? outcome.most_fitted + 1 : j->problem.entry_count, coverage,
                 diag);
  UR_TRY(ur_tally_finish(tally, diag));
  result->complete = !coverage->left_out && !outcome.unfinished && !tally->full;
  return UR_OK;
}

// Costs the plans for the shard. Where vetting has shown that nothing fits, a shard only warns, and
// goes on with no plans: its journal must still cover it.
static ur_status plan_shard(job *j, ur_status vetted, ur_diag *diag) {
  if (vetted == UR_NO) {
    if (diag)
      ur_host_warn(j->search->host, diag);
    ur_plans_release(&j->plans);
    j->result->complete = false;
    j->result->culprit = NULL;
    return UR_OK;
  }
  ur_range numbers = j->result->place.numbers;
  double total = exp2(ur_space_bits(&j->space));
  ur_plans_narrow(&j->plans, &j->space, ((double)(numbers.high - numbers.low) + 1) / total,
                  ((double)numbers.high + 1) / total);
  return vetted;
}

static ur_status plan(job *j, ur_diag *diag) {
  size_t count = j->problem.entry_count;
  j->result->explanation.bits_unknown = ur_space_bits(&j->space);
  if (j->search->known)
    return UR_OK;
  if (j->search->errors || ur_next_gap(j->problem.entries, 0, count) < count)
    return plan_doubts(j, diag);
  ur_shard shard = j->search->shard;
  if (shard.count)
    UR_TRY(ur_shard_locate(&j->result->place, shard, j->start.program, &j->space, diag));
  UR_TRY(ur_plans_make(&j->plans, &j->problem, diag));
  ur_plans_prefer_device(&j->plans, &j->problem);
  j->result->explanation.bits_observed = j->plans.bits_observed;
  ur_status status = j->search->finds ? vet_find(j, diag) : vet_crack(j, diag);
  if (shard.count)
    status = plan_shard(j, status, diag);
  UR_TRY(explain_plans(j, diag));
  return status;
}

static ur_status carry_out(job *j, ur_diag *diag) {
  UR_TRY(pose_problem(j, diag));
  if (j->search->member)
    return ur_scan_serve(j->search, &j->problem, diag);
  UR_TRY(plan(j, diag));
  ur_tally tally = {.search = j->search, .problem = &j->problem, .result = j->result};
  const ur_observations *seen = j->search->seen;
  tally.has_doubts = j->search->errors ||
                     ur_next_gap(seen->entries.items, 0, seen->entries.count) < seen->entries.count;
  ur_status status = answer(j, &tally, diag);
  UR_TRY(ur_tally_close(&tally, diag));
  return status;
}

ur_status ur_search_run(ur_search_result *out, const ur_search *search, ur_diag *diag) {
  *out = (ur_search_result){0};
  double started = ur_seconds();
  job j = {.search = search, .result = out};
  ur_status status = carry_out(&j, diag);
  ur_plans_release(&j.plans);
  ur_doubts_release(&j.doubts);
  free(j.entries);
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
