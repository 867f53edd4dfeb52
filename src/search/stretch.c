#include "search/stretch.h"

#include <math.h>

// A scan gives up when the candidates that use up the step budget would take this many steps in
// all, which is about a minute.
static const double MOST_WASTED_STEPS = 4e9;

typedef struct {
  const ur_scanner *scanner;
  ur_findings *findings;
  const ur_space *space;
  // A method may propose out of order, and going back along an advance axis means starting again.
  // So there, and to keep `bests` in order, proposals wait in `matches` until they are sorted.
  bool defers;
} visit;

static bool is_hopeless(const visit *v, ur_u128 number) {
  ur_confirmer *confirmer = v->scanner->scan->confirmer;
  pthread_mutex_lock(&confirmer->lock);
  uint64_t unfinished = confirmer->unfinished;
  pthread_mutex_unlock(&confirmer->lock);
  double expected = (double)unfinished / ((double)number + 1) * exp2(ur_space_bits(v->space));
  return !v->scanner->scan->force && unfinished >= UR_MOST_UNFINISHED &&
         expected * (double)confirmer->problem->start->budget > MOST_WASTED_STEPS;
}

// UR_NO if the candidate is no match.
static ur_status confirm(const visit *v, unsigned worker, const ur_value *candidate) {
  if (atomic_load_explicit(&v->scanner->stopped, memory_order_relaxed))
    return UR_ERR_CANCELLED;
  const ur_scan *scan = v->scanner->scan;
  ur_status status = ur_confirmer_try(scan->confirmer, worker, candidate);
  if (status == UR_ERR_BUDGET) {
    v->findings->unfinished++;
    return is_hopeless(v, ur_space_number(v->space, candidate)) ? status : UR_NO;
  }
  if (status != UR_OK || !scan->best)
    return status;
  ur_value best = 0;
  status = ur_eval(&best, &scan->confirmer->workers[worker].machine, scan->best, NULL);
  if (status == UR_OK)
    return UR_LIST_PUSH(&v->findings->bests, best) ? UR_OK : UR_ERR_MEMORY;
  return status == UR_ERR_CANCELLED ? status : UR_OK;
}

static ur_status propose(void *context, unsigned worker, const ur_value *candidate) {
  const visit *v = context;
  ur_findings *findings = v->findings;
  ur_status status = v->defers ? UR_OK : confirm(v, worker, candidate);
  if (status != UR_OK)
    return status == UR_NO ? UR_OK : status;
  if (findings->matches.count == UR_MOST_MATCHES) {
    findings->overflowed = true;
    return UR_ERR_LIMIT;
  }
  ur_u128 number = ur_space_number(v->space, candidate);
  return UR_LIST_PUSH(&findings->matches, number) ? UR_OK : UR_ERR_MEMORY;
}

static uint64_t confirmed(void *context) {
  return ((const visit *)context)->findings->matches.count;
}

static int compare_numbers(const void *a, const void *b) {
  ur_u128 x = *(const ur_u128 *)a, y = *(const ur_u128 *)b;
  return (x > y) - (x < y);
}

static void sort_matches(ur_findings *findings) {
  ur_u128 *numbers = findings->matches.items;
  size_t sorted = 1;
  while (sorted < findings->matches.count && numbers[sorted - 1] < numbers[sorted])
    sorted++;
  if (sorted < findings->matches.count)
    qsort(numbers, findings->matches.count, sizeof *numbers, compare_numbers);
}

static ur_status confirm_deferred(const visit *v, unsigned worker) {
  ur_findings *findings = v->findings;
  ur_value *candidate = calloc(v->space->axes.count + 1, sizeof *candidate);
  ur_status status = candidate ? UR_OK : UR_ERR_MEMORY;
  size_t kept = 0;
  for (size_t i = 0; i < findings->matches.count && (status == UR_OK || status == UR_NO); i++) {
    ur_space_candidate(candidate, v->space, findings->matches.items[i]);
    status = confirm(v, worker, candidate);
    if (status == UR_OK)
      findings->matches.items[kept++] = findings->matches.items[i];
  }
  findings->matches.count = kept;
  free(candidate);
  return status == UR_NO ? UR_OK : status;
}

ur_status ur_stretch_scan(ur_findings *findings, const ur_scanner *scanner, unsigned worker) {
  const ur_space *space = scanner->scan->confirmer->problem->space;
  bool needs_order = ur_space_advance(space) || scanner->scan->best;
  visit v = {scanner, findings, space, needs_order && scanner->method != &ur_method_interpret};
  findings->matches.count = findings->bests.count = findings->unfinished = 0;
  findings->overflowed = false;
  ur_sink sink = {propose, confirmed, &v};
  ur_status status =
      scanner->method->scan(scanner->work, worker, findings->first, findings->count, &sink);
  if (status != UR_OK)
    return findings->overflowed ? UR_OK : status;
  sort_matches(findings);
  return v.defers ? confirm_deferred(&v, worker) : UR_OK;
}

void ur_findings_release(ur_findings *findings) {
  UR_LIST_FREE(&findings->matches);
  UR_LIST_FREE(&findings->bests);
}
