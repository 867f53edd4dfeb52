#include "search/execute.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/workers.h"
#include "search/identity.h"
#include "search/legend.h"
#include "search/refusal.h"
#include "search/spread/spread.h"

static const double FIRST_REVIEW_SECONDS = 2, LONGEST_REVIEW_SECONDS = 300;

typedef struct {
  const ur_search *search;
  const ur_problem *problem;
  ur_plans *plans;
  ur_tally *tally;
  ur_outcome *outcome;
  ur_confirmer confirmer;
  ur_scan scan;
  double costed; // How many candidates the plans are costed for.
  bool warned;
} execution;

static ur_status take(void *tally, const ur_value *candidate, const ur_value *note, ur_diag *diag) {
  return ur_tally_add(tally, candidate, note, diag);
}

static ur_status open_journal(execution *e, ur_diag *diag) {
  char title[256];
  snprintf(title, sizeof title, "%s %s over %.0f unknown bits", e->search->finds ? "find" : "crack",
           e->problem->start->program->name, ur_space_bits(e->problem->space));
  ur_buf identity = {0};
  ur_identity_write(&identity, e->problem, e->search->fingerprint);
  ur_status status = identity.failed
                         ? ur_fail_memory(diag)
                         : ur_scan_resume(&e->scan, e->search->journal, identity.text, title, diag);
  ur_buf_free(&identity);
  UR_TRY(status);
  return ur_journal_describe(e->scan.journal, e->problem->start->program, e->problem->space, NULL,
                             e->search->shard, diag);
}

void ur_plans_narrow(ur_plans *plans, const ur_space *space, double part, double reach) {
  for (size_t i = 0; i < plans->count; i++) {
    ur_option *option = &plans->options[i];
    ur_plan *plan = &option->plan;
    double kept = plan->in_sequence && space->axes.count == 1 ? reach : part;
    if (!option->method->scan || !(kept > 0 && kept < 1))
      continue;
    plan->seconds = plan->setup_seconds + (plan->seconds - plan->setup_seconds) * kept;
    option->share = fmin((option->share + (option->share < 1 ? kept - part : 0)) / kept, 1);
  }
  ur_plans_sort(plans);
}

// A journal that exists is read before the search is costed, since it may leave little to do. A new
// one is made only for a search that is not refused.
static ur_status start(execution *e, ur_diag *diag) {
  const ur_shard_place *place = &e->tally->result->place;
  e->costed = exp2(ur_space_bits(e->problem->space));
  e->scan.ended = place->is_empty;
  if (place->is_known && !place->is_empty) {
    ur_scan_bound(&e->scan, place->numbers.low, place->numbers.high);
    e->costed = (double)(place->numbers.high - place->numbers.low) + 1;
  }
  const char *path = e->search->journal;
  if (path && (e->scan.ended || !e->plans->count || access(path, F_OK) == 0))
    UR_TRY(open_journal(e, diag));
  if (e->scan.has_record) {
    double missing = ur_stretches_missing(&e->scan.recorded, ur_scan_range(&e->scan));
    ur_plans_narrow(e->plans, e->problem->space, missing / e->costed, 1);
    e->costed = missing;
  }
  if (e->plans->count && !place->is_empty)
    e->tally->result->method = e->plans->options[0].method->name;
  return UR_OK;
}

// How many candidates the cheapest may scan. One that is cheapest only because it should end early
// gets as long as a rival would take, so that a wrong guess at most doubles the time. A sweep is
// costed with the replays of the matches that were guessed, so where they fail to come it beats the
// interpreter, whatever the estimates.
static double allowance(const execution *e) {
  const ur_plans *plans = e->plans;
  const ur_option *cheapest = &plans->options[0];
  double whole = ur_plan_seconds(&cheapest->plan, 1, plans->threads);
  for (size_t i = 1; i < plans->count && cheapest->share < 1; i++) {
    const ur_option *rival = &plans->options[i];
    if (rival->method == &ur_method_interpret)
      continue;
    double allowed = ur_plan_seconds(&rival->plan, rival->share, plans->threads) / whole;
    if (ur_plan_seconds(&rival->plan, 1, plans->threads) < whole)
      return e->costed * allowed;
    if (rival->method->scan)
      return e->costed * fmax(allowed, 2 * cheapest->share);
  }
  return INFINITY;
}

static ur_status scan_on(execution *e, const ur_option *option, double most, ur_diag *diag) {
  if (!e->search->cluster || option->plan.in_sequence)
    return ur_scan_run(&e->scan, option->method, &option->plan, most, diag);
  return ur_scan_lead(&e->outcome->all_replayed, &e->scan, e->search->cluster, option, most, diag);
}

// Scans about `most` candidates of each hole, and stops at the first that this does not fill.
static ur_status scan_holes(execution *e, const ur_option *option, double most, ur_diag *diag) {
  ur_u128 hole_last;
  do {
    hole_last = ur_scan_hole_last(&e->scan);
    UR_TRY(scan_on(e, option, most, diag));
  } while (!e->scan.ended && e->scan.next > hole_last);
  return UR_OK;
}

// Refuses to go on if the rest would take too long. It counts one match more than was found, so
// that a search with none yet is given time in proportion to its limit.
static ur_status judge_pace(const execution *e, double seconds_each, ur_diag *diag) {
  const ur_scan *scan = &e->scan;
  ur_range range = ur_scan_range(scan);
  double wanted = (double)e->search->limit - (double)scan->found;
  double needed = wanted * (double)(scan->next - range.low) / ((double)scan->found + 1);
  double seconds = seconds_each * fmin(needed, (double)(range.high - scan->next));
  return seconds <= UR_LONGEST_SECONDS ? UR_OK
                                       : ur_refuse_too_rare(e->problem, scan->found, seconds, diag);
}

// For a scan that was let through only because it should reach its limit early. It is judged
// when that is overdue, and then at growing intervals.
static ur_status scan_on_trust(execution *e, const ur_option *option, double whole, ur_diag *diag) {
  double allowed = allowance(e), a_second = e->costed / whole, started = ur_seconds();
  double part = fmax(2 * option->share * e->costed, FIRST_REVIEW_SECONDS * a_second);
  ur_u128 first = e->scan.next;
  double done = 0;
  while (done + 1 < allowed) {
    UR_TRY(scan_holes(e, option, fmin(part, allowed - done), diag));
    done = (double)(e->scan.next - first);
    if (e->scan.ended)
      break;
    UR_TRY(judge_pace(e, (ur_seconds() - started) / done, diag));
    part = fmin(done, LONGEST_REVIEW_SECONDS * a_second);
  }
  return UR_OK;
}

static ur_status scan_with(execution *e, ur_option *option, ur_diag *diag) {
  double whole = ur_plan_seconds(&option->plan, 1, e->plans->threads);
  // Where a rival takes over within the time, it is the rival that is judged.
  bool is_trusted = option->share < 1 && !e->search->force &&
                    whole * fmin(allowance(e) / e->costed, 1) > UR_LONGEST_SECONDS;
  UR_TRY(is_trusted ? scan_on_trust(e, option, whole, diag)
                    : scan_holes(e, option, allowance(e), diag));
  option->share = 1;
  ur_plans_sort(e->plans);
  return UR_OK;
}

// A solver has covered the whole space, and so fills every hole.
static ur_status accept_found(execution *e, ur_diag *diag) {
  const ur_space *space = e->problem->space;
  size_t count = e->confirmer.count;
  ur_u128 *numbers = calloc(count + 1, sizeof *numbers);
  if (!numbers)
    return ur_fail_memory(diag);
  for (size_t i = 0; i < count; i++)
    numbers[i] = ur_space_number(space, &e->confirmer.found.items[i * space->axes.count]);
  const ur_coverage *coverage = &e->outcome->coverage;
  ur_stretch all = {0,
                    ur_mask(128),
                    numbers,
                    count,
                    e->confirmer.unfinished,
                    coverage->left_out,
                    .miss_chance = fmin(coverage->miss_chance, 1)};
  ur_status status = UR_OK;
  while (status == UR_OK && !e->scan.ended) {
    ur_stretch part = ur_stretch_part(&all, (ur_range){e->scan.next, ur_scan_hole_last(&e->scan)});
    status = ur_scan_accept(&e->scan, &part, (ur_notes){0}, diag);
  }
  free(numbers);
  return status;
}

// Takes what a method that does not scan has found, past where any scan had got.
static ur_status take_found(execution *e, ur_diag *diag) {
  const ur_space *space = e->problem->space;
  ur_u128 last = 0;
  if (ur_space_last(&last, space))
    return accept_found(e, diag);
  for (size_t i = 0; i < e->confirmer.count && !e->tally->full; i++) {
    const ur_value *candidate = &e->confirmer.found.items[i * space->axes.count];
    ur_status status = ur_tally_add(e->tally, candidate, NULL, diag);
    if (status != UR_OK && status != UR_NO)
      return status;
  }
  e->scan.unfinished = e->confirmer.unfinished;
  e->scan.ended = true;
  return UR_OK;
}

static void turn_to_next(execution *e, ur_status status, ur_diag *why) {
  ur_plans_drop(e->plans);
  if (status == UR_ERR_SYSTEM && !e->warned) {
    if (!why->hint[0])
      ur_diag_hint(why, "using the %s instead, which is slower", e->plans->options[0].method->name);
    ur_host_warn(e->search->host, why);
    e->warned = true;
  }
  e->confirmer.failure = UR_OK;
  e->confirmer.count = 0;
  UR_LIST_FREE(&e->confirmer.found);
}

static ur_status try_cheapest(execution *e, ur_diag *diag) {
  ur_option *option = &e->plans->options[0];
  double seconds = ur_plan_seconds(&option->plan, option->share, e->plans->threads);
  if (!(seconds <= UR_LONGEST_SECONDS) && !e->search->force)
    return ur_refuse_too_long(e->problem, seconds, e->plans->structure[0], diag);
  if (e->search->journal && !e->scan.journal)
    UR_TRY(open_journal(e, diag));
  e->tally->result->method = option->method->name;
  e->outcome->all_replayed &= option->method == &ur_method_interpret;
  ur_diag why = {0};
  ur_status status = ur_option_run(option, &e->confirmer, &why);
  e->outcome->coverage = option->coverage;
  bool has_too_many = e->search->finds && e->confirmer.failure == UR_ERR_LIMIT;
  if ((status == UR_ERR_SYSTEM || has_too_many) && e->plans->count > 1) {
    turn_to_next(e, status, &why);
    return UR_OK;
  }
  if (status != UR_OK && diag)
    *diag = why;
  UR_TRY(status);
  return option->method->scan ? scan_with(e, option, diag) : take_found(e, diag);
}

static void sum_up(const execution *e) {
  ur_outcome *outcome = e->outcome;
  for (unsigned i = 0; i < e->problem->threads; i++) {
    const ur_confirm_worker *worker = &e->confirmer.workers[i];
    e->tally->result->explanation.candidates += worker->replayed;
    if (worker->most_fitted > outcome->most_fitted)
      outcome->most_fitted = worker->most_fitted;
  }
  outcome->unfinished = e->scan.unfinished;
  outcome->coverage.left_out |= e->scan.left_out;
  outcome->coverage.miss_chance = fmax(outcome->coverage.miss_chance, e->scan.miss_chance);
  outcome->all_replayed &= !e->scan.has_record;
  outcome->first_unfinished = e->confirmer.first_unfinished;
  if (outcome->unfinished && !e->confirmer.unfinished)
    ur_diag_set(&outcome->first_unfinished, UR_NOWHERE,
                "the journal records candidates that used up the step budget");
}

ur_status ur_execute(ur_outcome *out, ur_plans *plans, ur_tally *tally, ur_diag *diag) {
  *out = (ur_outcome){.all_replayed = true};
  const ur_search *search = tally->search;
  execution e = {
      .search = search, .problem = tally->problem, .plans = plans, .tally = tally, .outcome = out};
  e.scan = (ur_scan){.confirmer = &e.confirmer,
                     .best = search->best,
                     .limit = ur_search_ends_at_limit(search) ? search->limit : 0,
                     .notes_cells = search->limit && ur_notes_cells(e.problem, search->best),
                     .take = take,
                     .context = tally,
                     .force = search->force};
  UR_TRY(ur_confirmer_init(&e.confirmer, e.problem, ur_confirmer_room(e.problem->space), diag));
  ur_plans_spread(plans, search->cluster);
  ur_status status = start(&e, diag);
  while (status == UR_OK && !e.scan.ended)
    status = plans->count ? try_cheapest(&e, diag) : take_found(&e, diag);
  // Only a scan records its progress before the end.
  if (status == UR_ERR_CANCELLED && e.scan.journal && plans->count &&
      plans->options[0].method->scan)
    ur_diag_hint(diag, "run the same command again to go on from the journal '%s'",
                 search->journal);
  ur_status closed = ur_journal_close(e.scan.journal, status == UR_OK ? diag : NULL);
  sum_up(&e);
  ur_stretches_release(&e.scan.recorded);
  ur_confirmer_release(&e.confirmer);
  return status == UR_OK ? closed : status;
}
