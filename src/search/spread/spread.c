// Rank 0's part in a scan: journals each range as it comes, and takes the matches in order.
#include "search/spread/spread.h"

#include <math.h>
#include <stdio.h>

#include "search/identity.h"
#include "search/spread/haul.h"

// A search that one machine ends sooner keeps that machine's method, and so its very output.
static const double WORTH_ANOTHER_METHOD_SECONDS = 1;

typedef struct {
  ur_scan *scan;
  bool *all_replayed;
  ur_backlog backlog;
  ur_haul haul;
  ur_work work; // As it stood at the start.
} leader;

void ur_plans_spread(ur_plans *plans, const ur_cluster *cluster) {
  if (!cluster)
    return;
  double alone = ur_plan_seconds(&plans->options[0].plan, plans->options[0].share, plans->threads);
  for (size_t i = 0; i < plans->count; i++) {
    ur_plan *plan = &plans->options[i].plan;
    if (plans->options[i].method->scan && !plan->in_sequence)
      plan->seconds = plan->setup_seconds + (plan->seconds - plan->setup_seconds) / cluster->power;
  }
  if (alone > WORTH_ANOTHER_METHOD_SECONDS)
    ur_plans_sort(plans);
}

static ur_status read_haul(ur_stretch *out, leader *l, ur_report report, ur_diag *diag) {
  const ur_haul *haul = &l->haul;
  ur_status status = ur_haul_read(&l->haul, report, l->scan);
  *out = (ur_stretch){haul->first, haul->last, haul->matches.items, haul->matches.count,
                      .unfinished = haul->unfinished};
  return status == UR_ERR_MEMORY ? ur_fail_memory(diag) : status;
}

static ur_status replay(ur_confirmer *confirmer, ur_u128 number, ur_diag *diag) {
  const ur_space *space = confirmer->problem->space;
  ur_value *candidate = calloc(space->axes.count + 1, sizeof *candidate);
  if (!candidate)
    return ur_fail_memory(diag);
  ur_space_candidate(candidate, space, number);
  ur_status status = ur_confirmer_try(confirmer, 0, candidate);
  free(candidate);
  if (status == UR_OK || status == UR_NO || status == UR_ERR_BUDGET)
    return status == UR_OK ? UR_OK : UR_NO;
  if (diag)
    *diag = confirmer->failure_diag;
  return status;
}

// The member's interpreter has confirmed every match. Replaying the ends of each report shows up a
// faulty host before the journal holds its word, and leaves rank 0 time for all the others.
static ur_status spot_check(ur_confirmer *confirmer, const ur_stretch *stretch, ur_diag *diag) {
  const ur_problem *problem = confirmer->problem;
  size_t count = stretch->match_count;
  if (count == 0 || (ur_space_advance(problem->space) && !ur_stream_jumps_quickly(problem->stream)))
    return UR_OK;
  UR_TRY(replay(confirmer, stretch->matches[0], diag));
  return count > 1 ? replay(confirmer, stretch->matches[count - 1], diag) : UR_OK;
}

static ur_status record(void *context, ur_report report, ur_diag *diag) {
  leader *l = context;
  ur_stretch stretch;
  UR_TRY(read_haul(&stretch, l, report, diag));
  UR_TRY(spot_check(l->scan->confirmer, &stretch, diag));
  return l->scan->journal ? ur_journal_add(l->scan->journal, &stretch, diag) : UR_OK;
}

static void add_tallies(leader *l) {
  const ur_haul *haul = &l->haul;
  ur_confirmer *confirmer = l->scan->confirmer;
  ur_confirm_worker *tally = &confirmer->workers[0];
  tally->replayed += haul->replayed;
  if (haul->most_fitted > tally->most_fitted)
    tally->most_fitted = haul->most_fitted;
  if (haul->unfinished && !confirmer->unfinished)
    confirmer->first_unfinished = haul->first_unfinished;
  confirmer->unfinished += haul->unfinished;
  *l->all_replayed &= haul->all_replayed;
}

static ur_status take(void *context, ur_report report, ur_diag *diag) {
  leader *l = context;
  ur_scan *scan = l->scan;
  ur_stretch stretch;
  UR_TRY(read_haul(&stretch, l, report, diag));
  add_tallies(l);
  ur_notes notes = {l->haul.notes.items, l->haul.notes.count / ur_note_width(scan)};
  UR_TRY(ur_scan_take(scan, &stretch, notes, diag));
  if (scan->ended)
    return UR_NO;
  return stretch.unfinished ? ur_scan_check_waste(scan, diag) : UR_OK;
}

static ur_status show_progress(void *context, double done, double pace, ur_diag *diag) {
  (void)pace;
  const leader *l = context;
  ur_work work = {l->work.task, l->work.done + done, l->work.total, l->scan->found};
  return ur_host_poll(l->scan->confirmer->problem->host, work, diag);
}

static ur_status list_holes(leader *l, double most, ur_diag *diag) {
  const ur_scan *scan = l->scan;
  ur_range rest = {scan->next, ur_scan_range(scan).high};
  if (most < (double)(rest.high - rest.low) / 2)
    rest.high = rest.low + (ur_u128)most;
  for (ur_range hole; ur_stretches_hole(&hole, &scan->recorded, rest); rest.low = hole.high + 1) {
    if (!ur_backlog_add(&l->backlog, hole.low, hole.high))
      return ur_fail_memory(diag);
    if (hole.high == rest.high)
      break;
  }
  return UR_OK;
}

static ur_status lead_the_rest(leader *l, ur_cluster *cluster, double most, ur_diag *diag) {
  const ur_problem *problem = l->scan->confirmer->problem;
  UR_TRY(list_holes(l, most, diag));
  char task[32];
  snprintf(task, sizeof task, "trying every %s", ur_space_noun(problem->space));
  ur_range whole = ur_scan_range(l->scan);
  double total = (double)(whole.high - whole.low) + 1;
  ur_range rest = {l->scan->next, whole.high};
  l->work = (ur_work){task, total - ur_stretches_missing(&l->scan->recorded, rest), total, 0};
  ur_buf identity = {0};
  ur_identity_across_hosts(&identity, problem);
  ur_job job = {identity.text, &l->backlog, record, take, show_progress, l, problem->host};
  ur_status status = identity.failed ? ur_fail_memory(diag) : ur_lead(cluster, &job, diag);
  ur_buf_free(&identity);
  l->work.task = NULL;
  return status;
}

// Rank 0 starts alone, which is all that a brief search needs, or one that soon reaches its limit.
ur_status ur_scan_lead(bool *all_replayed, ur_scan *scan, ur_cluster *cluster,
                       const ur_option *option, double most, ur_diag *diag) {
  const ur_problem *problem = scan->confirmer->problem;
  const ur_plan *plan = &option->plan;
  double alone = (plan->seconds - plan->setup_seconds) * cluster->power / problem->threads;
  double costed = ur_stretches_missing(&scan->recorded, ur_scan_range(scan));
  double head = costed * UR_WORTH_CLUSTER_SECONDS / 2 / alone;
  UR_TRY(ur_scan_run(scan, option->method, plan, fmin(head, most), diag));
  if (scan->ended || most <= head)
    return UR_OK;
  leader l = {.scan = scan, .all_replayed = all_replayed};
  ur_status status = lead_the_rest(&l, cluster, most, diag);
  ur_backlog_release(&l.backlog);
  ur_haul_release(&l.haul);
  return status;
}
