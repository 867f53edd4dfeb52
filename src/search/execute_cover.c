// Solves each part of a cover with the ordinary methods.
#include <math.h>
#include <stdio.h>

#include "base/workers.h"
#include "search/execute.h"
#include "search/judge.h"
#include "search/refusal.h"

// When nothing fits in the likely cases, the rare ones get this long, and ten times what those
// took.
static const double PATIENCE_SECONDS = 5;
// A part keeps to the cover's method unless that would take so many times what was reckoned.
static const double TOLERANCE = 4;

enum { MOST_COVERS = 4 };

typedef struct {
  const ur_cover *cover;
  ur_tally *tally;
  ur_outcome *outcome;
  ur_judge judge;
  ur_part part;
  ur_host host; // The parts' own, which shows how many are done and cancels one at `deadline`.
  double done, allowance, deadline;
  bool cancelled, warned;
  bool gave_up; // A method did, on a part that its plan had seemed to allow.
} execution;

static bool proceed(void *context, const ur_work *inner) {
  execution *e = context;
  ur_work work = {"trying gaps and errors", e->done, e->cover->parts, e->judge.solutions.count};
  e->cancelled =
      ur_host_poll(e->tally->problem->host, e->cover->parts > 1 ? work : *inner, NULL) != UR_OK;
  return !e->cancelled && ur_seconds() < e->deadline;
}

static void warn(void *context, const ur_diag *warning) {
  ur_host_warn(((execution *)context)->tally->problem->host, warning);
}

static bool is_allowed(const ur_tally *tally, double seconds) {
  return seconds <= UR_LONGEST_SECONDS || tally->search->force;
}

// Parts are much alike, so the other methods are costed only when the cover's does badly.
static ur_status plan_part(ur_plans *plans, const execution *e, ur_diag *diag) {
  const ur_problem *problem = &e->part.problem;
  const ur_method *method = e->cover->method;
  *plans = (ur_plans){{{method, .share = 1}}, .threads = problem->threads};
  if (method->scan && method != &ur_method_interpret)
    return ur_plans_make(plans, problem, diag);
  ur_plan *plan = &plans->options[0].plan;
  ur_status status = method->plan(plan, problem, diag);
  plans->count = plan->work != NULL;
  if (status != UR_OK && status != UR_ERR_LIMIT && status != UR_ERR_BUDGET)
    return status;
  if (status == UR_OK && plan->work &&
      ur_plan_seconds(plan, 1, plans->threads) <= TOLERANCE * e->cover->part_seconds)
    return UR_OK;
  ur_plans_release(plans);
  return ur_plans_make(plans, problem, diag);
}

// Drops methods that cannot get ready here, and refuses a part that would take too long.
static ur_status vet_part(execution *e, ur_plans *plans, ur_confirmer *confirmer, ur_diag *diag) {
  for (bool dropped = false;; dropped = true) {
    ur_option *cheapest = &plans->options[0];
    double parts = dropped ? e->cover->parts : 1; // The others would drop it too.
    double seconds = parts * ur_plan_seconds(&cheapest->plan, 1, plans->threads);
    if (!is_allowed(e->tally, seconds))
      return ur_refuse_doubts_too_long(e->judge.doubts, seconds, diag);
    ur_diag why = {0};
    ur_status status = cheapest->method->scan ? ur_option_run(cheapest, confirmer, &why) : UR_OK;
    if (status != UR_ERR_SYSTEM || plans->count == 1) {
      if (status != UR_OK && diag)
        *diag = why;
      return status;
    }
    if (!e->warned)
      warn(e, &why);
    e->warned = true;
    ur_plans_drop(plans);
  }
}

static void sum_up(execution *e, const ur_confirmer *confirmer) {
  for (unsigned i = 0; i < confirmer->problem->threads; i++)
    e->tally->result->explanation.candidates += confirmer->workers[i].replayed;
  if (confirmer->unfinished && !e->outcome->unfinished)
    e->outcome->first_unfinished = confirmer->first_unfinished;
  e->outcome->unfinished += confirmer->unfinished;
}

static ur_status solve_part(ur_coverage *coverage, execution *e, ur_diag *diag) {
  const ur_problem *problem = &e->part.problem;
  ur_confirmer confirmer;
  UR_TRY(ur_confirmer_init(&confirmer, problem, ur_confirmer_room(problem->space), diag));
  confirmer.then = ur_judge_part;
  confirmer.then_context = &e->judge;
  ur_plans plans;
  ur_status status = plan_part(&plans, e, diag);
  if (status == UR_OK)
    status = vet_part(e, &plans, &confirmer, diag);
  if (status == UR_OK)
    status = ur_plans_run(coverage, &plans, &confirmer, diag);
  e->gave_up = status == UR_ERR_LIMIT && confirmer.failure == UR_OK;
  sum_up(e, &confirmer);
  ur_plans_release(&plans);
  ur_confirmer_release(&confirmer);
  return status;
}

// The true lengths are just one of the choices, so the chance of a miss is at most the worst.
static ur_status solve_lengths(ur_coverage *total, execution *e, ur_diag *diag) {
  double worst = 0;
  do {
    ur_coverage coverage = {0};
    e->deadline = ur_seconds() + e->allowance;
    ur_status status = ur_host_poll(&e->host, (ur_work){.task = "planning"}, diag);
    if (status == UR_OK)
      status = solve_part(&coverage, e, diag);
    if (status == UR_ERR_CANCELLED && !e->cancelled && ur_seconds() >= e->deadline)
      coverage = (ur_coverage){.left_out = true, .miss_chance = 1};
    else
      UR_TRY(status);
    total->left_out |= coverage.left_out;
    worst = fmax(worst, coverage.miss_chance);
    e->done++;
  } while (ur_part_next_lengths(&e->part));
  total->miss_chance += worst;
  return UR_OK;
}

static ur_status solve_parts(ur_coverage *total, execution *e, ur_diag *diag) {
  e->done = 0;
  do
    UR_TRY(solve_lengths(total, e, diag));
  while (ur_part_next_blanks(&e->part));
  return UR_OK;
}

static ur_status solve_cover(ur_coverage *coverage, execution *e, ur_diag *diag) {
  double started = ur_seconds();
  UR_TRY(solve_parts(coverage, e, diag));
  if (e->judge.solutions.count || !coverage->left_out ||
      e->tally->problem->effort != UR_EFFORT_NORMAL)
    return UR_OK;
  e->part.problem.effort = UR_EFFORT_NORMAL;
  e->allowance = (PATIENCE_SECONDS + 10 * (ur_seconds() - started)) / e->done;
  ur_coverage deeper = {0};
  UR_TRY(solve_parts(&deeper, e, diag));
  coverage->left_out = deeper.left_out;
  coverage->miss_chance = fmin(coverage->miss_chance, deeper.miss_chance);
  return UR_OK;
}

static void describe(ur_coverage *coverage, const execution *e) {
  const ur_cover *cover = e->cover;
  char blanks[80] = "";
  if (e->judge.doubts->free_errors)
    snprintf(blanks, sizeof blanks, ", leaving out %zu of %zu groups in turn",
             e->judge.doubts->free_errors, cover->groups);
  if (cover->to == cover->from)
    snprintf(coverage->detail, sizeof coverage->detail, "replayed every candidate in full");
  else
    snprintf(coverage->detail, sizeof coverage->detail, "solved entries %zu to %zu in %.0f way%s%s",
             cover->from + 1, cover->to, e->done, e->done == 1 ? "" : "s", blanks);
}

static ur_status carry_out(execution *e, ur_diag *diag) {
  ur_coverage *coverage = &e->outcome->coverage;
  e->part.problem.host = &e->host;
  e->tally->result->method = e->cover->method->name;
  UR_TRY(solve_cover(coverage, e, diag));
  describe(coverage, e);
  const ur_coverage *landings = &e->judge.doubts->coverage;
  coverage->left_out |= landings->left_out || e->cover->lead_in.miss_chance > 0;
  coverage->miss_chance += landings->miss_chance + e->cover->lead_in.miss_chance;
  // Starts that were traced back are mostly wrong guesses, and where they fall says nothing.
  e->outcome->most_fitted = e->cover->rewinds ? 0 : e->judge.most_fitted;
  ur_confirmer *solutions = &e->judge.solutions;
  ur_confirmer_sort(solutions);
  for (size_t i = 0; i < solutions->count; i++)
    UR_TRY(
        ur_tally_add(e->tally, &solutions->found.items[i * e->judge.space.axes.count], NULL, diag));
  return UR_OK;
}

static ur_status try_cover(bool *gave_up, ur_outcome *out, const ur_cover *cover,
                           const ur_doubts *doubts, ur_tally *tally, ur_diag *diag) {
  *out = (ur_outcome){0};
  execution e = {.cover = cover, .tally = tally, .outcome = out, .allowance = INFINITY};
  e.host = (ur_host){.context = &e, .warn = warn, .proceed = proceed};
  UR_TRY(ur_judge_init(&e.judge, doubts, cover, diag));
  ur_status status = ur_part_open(&e.part, doubts, cover, diag);
  if (status == UR_OK)
    status = carry_out(&e, diag);
  ur_part_release(&e.part);
  ur_judge_release(&e.judge);
  *gave_up = e.gave_up;
  return status;
}

ur_status ur_execute_cover(ur_outcome *out, const ur_cover *cover, const ur_doubts *doubts,
                           ur_tally *tally, ur_diag *diag) {
  *out = (ur_outcome){0};
  if (!is_allowed(tally, cover->seconds))
    return ur_refuse_doubts_too_long(doubts, cover->seconds, diag);
  ur_cover covers[MOST_COVERS] = {*cover};
  for (size_t count = 1;; count++) {
    bool gave_up = false;
    ur_status status = try_cover(&gave_up, out, &covers[count - 1], doubts, tally, diag);
    if (!gave_up)
      return status;
    ur_status chosen =
        count < MOST_COVERS ? ur_cover_choose(&covers[count], doubts, covers, count, diag) : UR_NO;
    if (chosen != UR_OK && chosen != UR_NO)
      return chosen;
    if (chosen == UR_NO || !is_allowed(tally, covers[count].seconds))
      return ur_refuse_doubts_too_thin(doubts, diag);
  }
}
