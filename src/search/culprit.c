#include "search/culprit.h"

#include "base/workers.h"
#include "observe/replay.h"
#include "search/information.h"
#include "search/planner.h"

static const double PROBE_SECONDS = 5;
// With this many bits to spare, entries that cannot be searched in time surely have a solution.
static const double SPARE_BITS = 8;

// A host that also cancels at a deadline.
typedef struct {
  const ur_host *host;
  double deadline;
  bool cancelled; // By the real host.
} timer;

static bool proceed(void *context, const ur_work *work) {
  timer *t = context;
  (void)work;
  t->cancelled = ur_host_poll(t->host, (ur_work){.task = "finding the wrong entry"}, NULL) != UR_OK;
  return !t->cancelled && ur_seconds() < t->deadline;
}

// How far one solution of the first entries gets through the whole problem.
static size_t entries_fitted(ur_confirmer *confirmer, const ur_problem *whole) {
  ur_machine machine;
  ur_replay outcome = {.fitted = confirmer->problem->entry_count};
  if (ur_machine_clone(&machine, whole->start, NULL) != UR_OK)
    return outcome.fitted;
  if (ur_candidate_load(&machine, whole, confirmer->found.items, NULL) == UR_OK)
    ur_replay_entries(&outcome, &machine, whole->stream, whole->entries, whole->entry_count, NULL);
  ur_machine_release(&machine);
  return outcome.fitted;
}

// UR_OK, raising *fit, if the part has a solution; UR_NO if it has none in the likely cases.
static ur_status search_part(size_t *fit, const ur_problem *part, const ur_problem *whole,
                             ur_diag *diag) {
  ur_confirmer confirmer;
  UR_TRY(ur_confirmer_init(&confirmer, part, 1, diag));
  ur_plans plans;
  ur_coverage coverage = {0};
  ur_status status = ur_plans_make(&plans, part, diag);
  if (status == UR_OK)
    status = ur_plans_run(&coverage, &plans, &confirmer, diag);
  if (confirmer.count) {
    *fit = entries_fitted(&confirmer, whole);
    status = UR_OK;
  } else if (status == UR_OK) {
    status = coverage.miss_chance < 0.01 ? UR_NO : UR_ERR_LIMIT;
  }
  ur_plans_release(&plans);
  ur_confirmer_release(&confirmer);
  return status;
}

// As search_part, for the first `count` entries; UR_ERR_LIMIT if it cannot tell in time.
static ur_status probe(size_t *fit, const ur_problem *whole, size_t count, ur_diag *diag) {
  timer t = {whole->host, ur_seconds() + PROBE_SECONDS, false};
  ur_host host = {.context = &t, .proceed = proceed};
  ur_problem part = *whole;
  part.entry_count = count;
  part.effort = UR_EFFORT_LIKELY;
  part.explain = false;
  part.host = &host;
  part.offload = NULL; // A device takes too long to get ready.
  ur_status status = search_part(fit, &part, whole, diag);
  if (status == UR_OK || status == UR_NO || status == UR_ERR_MEMORY || t.cancelled)
    return status;
  part.host = whole->host;
  double unknown = ur_space_bits(whole->space);
  ur_information information;
  UR_TRY(ur_information_measure(&information, &part, unknown, diag));
  if (information.bits + SPARE_BITS > unknown)
    return UR_ERR_LIMIT;
  *fit = count;
  return UR_OK;
}

ur_status ur_narrow_culprit(size_t *fit, size_t *unfit, const ur_problem *problem, ur_diag *diag) {
  // A solution that fits more than it was asked to is probably the true one, and falls at the
  // culprit.
  bool has_lead = *fit > 0;
  while (*fit + 1 < *unfit) {
    size_t count = has_lead ? *fit + 1 : *fit + (*unfit - *fit) / 2;
    ur_status status = probe(fit, problem, count, diag);
    has_lead = !has_lead && status == UR_OK && *fit > count;
    if (status == UR_NO)
      *unfit = count;
    else if (status != UR_OK)
      return status == UR_ERR_LIMIT || status == UR_ERR_BUDGET ? UR_OK : status;
  }
  return UR_OK;
}
