// A member's part in a scan. It chooses its own method, since hosts differ.
#include <math.h>

#include "base/workers.h"
#include "search/identity.h"
#include "search/spread/haul.h"
#include "search/spread/spread.h"

typedef struct {
  ur_plans plans;
  ur_confirmer confirmer;
  ur_scan scan;
  ur_haul haul;
  uint64_t replayed; // In all ranges so far.
  double deadline;
} server;

static ur_status add_stretch(void *context, const ur_stretch *stretch, ur_notes notes) {
  server *s = context;
  ur_haul *haul = &s->haul;
  size_t width = ur_note_width(&s->scan);
  size_t noted = haul->notes.count == haul->matches.count * width ? notes.count * width : 0;
  if (!UR_LIST_RESERVE(&haul->matches, haul->matches.count + stretch->match_count) ||
      !UR_LIST_RESERVE(&haul->notes, haul->notes.count + noted))
    return UR_ERR_MEMORY;
  for (size_t i = 0; i < stretch->match_count; i++)
    haul->matches.items[haul->matches.count++] = stretch->matches[i];
  for (size_t i = 0; i < noted; i++)
    haul->notes.items[haul->notes.count++] = notes.values[i];
  haul->unfinished += stretch->unfinished;
  size_t bytes = haul->matches.count * sizeof(uint64_t) + haul->notes.count * sizeof(ur_value);
  return bytes < UR_REPORT_BYTES && ur_seconds() < s->deadline ? UR_OK : UR_NO;
}

static void add_tallies(server *s) {
  uint64_t before = s->replayed;
  s->replayed = 0;
  for (unsigned i = 0; i < s->confirmer.problem->threads; i++) {
    const ur_confirm_worker *worker = &s->confirmer.workers[i];
    s->replayed += worker->replayed;
    if (worker->most_fitted > s->haul.most_fitted)
      s->haul.most_fitted = worker->most_fitted;
  }
  s->haul.replayed = s->replayed - before;
  s->haul.all_replayed = s->plans.options[0].method == &ur_method_interpret;
  s->haul.first_unfinished = s->confirmer.first_unfinished;
}

static ur_status scan_range(void *context, ur_u128 first, uint64_t *count, ur_buf *findings,
                            ur_diag *diag) {
  server *s = context;
  ur_u128 last = ur_scan_range(&s->scan).high;
  if (first > last || *count - 1 > last - first)
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "it was handed candidates that do not exist");
  s->haul.first = first;
  s->haul.matches.count = s->haul.notes.count = s->haul.unfinished = 0;
  s->deadline = ur_seconds() + UR_LONGEST_RANGE_SECONDS;
  const ur_option *option = &s->plans.options[0];
  ur_relay relay = {{first, first + (*count - 1)}, add_stretch, s};
  ur_status status = ur_scan_relay(&s->scan, option->method, &option->plan, &relay, diag);
  *count = (uint64_t)(s->scan.next - first);
  add_tallies(s);
  ur_haul_write(findings, &s->haul);
  return status;
}

// Leaves first the cheapest method that scans, and can get ready on this host.
static ur_status choose_method(server *s, ur_diag *diag) {
  for (; s->plans.count; ur_plans_drop(&s->plans)) {
    ur_option *cheapest = &s->plans.options[0];
    if (!cheapest->method->scan)
      continue;
    ur_status status = ur_option_run(cheapest, &s->confirmer, diag);
    if (status != UR_ERR_SYSTEM || s->plans.count == 1)
      return status;
    if (!diag->hint[0])
      ur_diag_hint(diag, "that rank uses a slower method instead");
    ur_host_warn(s->confirmer.problem->host, diag);
  }
  return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "it has no method that tries every candidate");
}

static ur_status serve(server *s, ur_member *member, ur_diag *diag) {
  const ur_problem *problem = s->confirmer.problem;
  UR_TRY(ur_plans_make(&s->plans, problem, diag));
  ur_plans_prefer_device(&s->plans, problem);
  UR_TRY(choose_method(s, diag));
  const ur_plan *plan = &s->plans.options[0].plan;
  double seconds = ur_plan_seconds(plan, 1, problem->threads) - plan->setup_seconds;
  ur_service service = {exp2(ur_space_bits(problem->space)) / seconds, plan->stretch, scan_range,
                        s};
  return ur_member_serve(member, &service, diag);
}

// Whether a scan is hopeless depends on how many candidates count.
static void keep_to_shard(ur_scan *scan, ur_shard shard) {
  ur_range numbers;
  if (shard.count && ur_shard_range(&numbers, shard, ur_scan_range(scan).high))
    ur_scan_bound(scan, numbers.low, numbers.high);
}

ur_status ur_scan_serve(const ur_search *search, const ur_problem *problem, ur_diag *diag) {
  ur_buf identity = {0};
  ur_identity_across_hosts(&identity, problem);
  ur_status status = identity.failed                                     ? ur_fail_memory(diag)
                     : ur_member_is_asked(search->member, identity.text) ? UR_OK
                                                                         : UR_NO;
  ur_buf_free(&identity);
  UR_TRY(status);
  server s = {0};
  s.scan = (ur_scan){.confirmer = &s.confirmer,
                     .best = search->best,
                     .notes_cells = search->limit && ur_notes_cells(problem, search->best),
                     .force = search->force};
  UR_TRY(ur_confirmer_init(&s.confirmer, problem, 0, diag));
  keep_to_shard(&s.scan, search->shard);
  status = serve(&s, search->member, diag);
  ur_haul_release(&s.haul);
  ur_plans_release(&s.plans);
  ur_confirmer_release(&s.confirmer);
  return status;
}
