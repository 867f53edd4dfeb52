// Stretches are handed out in order into a ring of slots. Any worker fills a slot; the calling
// thread, between its own stretches, empties them from the oldest on.
#include "search/scan.h"

#include <stdio.h>

#include "base/waiting.h"
#include "base/workers.h"
#include "search/stretch.h"

enum { SLOTS_A_THREAD = 8, FIRST_COUNT = 16, WAIT_NANOSECONDS = 10000000 };

// A stretch doubles until it takes this long, and halves when it takes four times as long.
static const double STRETCH_SECONDS = 0.02;
static const double WORTH_THREADS_SECONDS = 0.001;

typedef struct {
  ur_findings findings;
  bool full;
} slot;

typedef struct {
  ur_scanner scanner;
  ur_scan *scan;
  const ur_plan *plan;
  const ur_relay *relay; // May be NULL.
  ur_diag *diag;
  unsigned threads;
  uint64_t unit; // Stretches are multiples of this.
  ur_u128 last;  // Of this run.
  char task[32];
  slot *slots;
  size_t slot_count;
  pthread_mutex_t lock; // Guards the fields below, and each slot's `full`.
  pthread_cond_t changed;
  ur_u128 next;
  bool all_claimed;
  uint64_t claimed, emptied; // Counts of stretches.
  ur_status status;
  bool explained; // `diag` tells of `status`.
} crew;

// The functions from here to `work_on` are called with the lock held, and let go of it while they
// work.

static void stop(crew *c, ur_status status, bool explained) {
  if (!c->scanner.stopped) {
    c->status = status;
    c->explained = explained;
  }
  c->scanner.stopped = true;
  pthread_cond_broadcast(&c->changed);
}

static slot *claim(crew *c, uint64_t count) {
  if (c->all_claimed || c->claimed - c->emptied == c->slot_count)
    return NULL;
  // Near the end stretches shrink, so that the workers finish together.
  ur_u128 left = c->last - c->next;
  ur_u128 share = left / c->threads / c->unit;
  if (share < count / c->unit)
    count = ((uint64_t)share + 1) * c->unit;
  c->all_claimed = left < count;
  slot *s = &c->slots[c->claimed++ % c->slot_count];
  s->findings.first = c->next;
  s->findings.count = c->all_claimed ? (uint64_t)left + 1 : count;
  c->next += s->findings.count;
  return s;
}

static uint64_t next_count(const crew *c, uint64_t count, const ur_findings *done, double seconds) {
  if (done->overflowed)
    return c->unit;
  if (seconds > 4 * STRETCH_SECONDS || done->matches.count > UR_MOST_MATCHES / 2)
    return count > c->unit ? count / c->unit / 2 * c->unit : count;
  // A scan in sequence cannot go back over a stretch, so none may be able to overflow.
  uint64_t most = c->plan->in_sequence ? UR_MOST_MATCHES : UINT64_C(1) << 48;
  bool grows = seconds < STRETCH_SECONDS && done->matches.count < UR_MOST_MATCHES / 4;
  return grows && done->count == count && 2 * count <= most ? 2 * count : count;
}

// Gives the size for the worker's next stretch.
static uint64_t fill(crew *c, slot *s, unsigned worker, uint64_t count) {
  pthread_mutex_unlock(&c->lock);
  double started = ur_seconds();
  ur_status status = ur_stretch_scan(&s->findings, &c->scanner, worker);
  count = next_count(c, count, &s->findings, ur_seconds() - started);
  pthread_mutex_lock(&c->lock);
  s->full = status == UR_OK;
  if (status != UR_OK)
    stop(c, status, false);
  pthread_cond_broadcast(&c->changed);
  return count;
}

static ur_status poll_host(const crew *c) {
  const ur_problem *problem = c->scan->confirmer->problem;
  ur_range range = ur_scan_range(c->scan);
  ur_work work = {c->task, (double)(c->scan->next - range.low),
                  (double)(range.high - range.low) + 1, c->scan->found};
  return ur_host_poll(problem->host, work, c->diag);
}

static ur_status pass_on(crew *c, const ur_stretch *stretch, ur_notes notes) {
  ur_status status = c->relay->pass(c->relay->context, stretch, notes);
  c->scan->next = stretch->last + 1;
  c->scan->ended = status == UR_NO;
  return status == UR_ERR_MEMORY ? ur_fail_memory(c->diag) : UR_OK;
}

static ur_status accept_whole(crew *c, const ur_findings *f) {
  ur_stretch stretch = {f->first, f->first + (f->count - 1), f->matches.items, f->matches.count,
                        .unfinished = f->unfinished};
  ur_notes notes = {f->notes.items, f->notes.count / ur_note_width(c->scan)};
  if (c->scan->best && notes.count != f->matches.count) // It failed on some match.
    notes.count = 0;
  UR_TRY(c->relay ? pass_on(c, &stretch, notes)
                  : ur_scan_accept(c->scan, &stretch, notes, c->diag));
  if (!c->relay && f->unfinished)
    UR_TRY(ur_scan_check_waste(c->scan, c->diag));
  return c->scan->ended ? UR_OK : poll_host(c);
}

// For too many matches, parts shrink only until they fit, since a device is slow on very small
// ones. A try that wastes step budgets is slow itself, so then they grow from the least size.
static uint64_t next_part(const ur_findings *last, uint64_t part) {
  if (last->overflowed && last->matches.count < UR_MOST_MATCHES)
    return UR_MOST_UNFINISHED;
  if (last->overflowed)
    return last->count / 16 > UR_MOST_MATCHES ? last->count / 16 : UR_MOST_MATCHES;
  bool has_room =
      last->matches.count < UR_MOST_MATCHES / 4 && last->unfinished < UR_MOST_UNFINISHED / 4;
  return has_room ? 2 * part : part;
}

static ur_status accept_in_parts(crew *c, ur_findings *f, bool *explained) {
  for (uint64_t left = f->count, part = left; left && !c->scan->ended;) {
    part = next_part(f, part);
    f->first = c->scan->next;
    f->count = left < part ? left : part;
    *explained = false;
    UR_TRY(ur_stretch_scan(f, &c->scanner, 0));
    *explained = true;
    if (f->overflowed)
      continue;
    UR_TRY(accept_whole(c, f));
    left -= f->count;
  }
  return UR_OK;
}

// Empties the oldest slot, if it is full.
static bool empty(crew *c) {
  slot *s = &c->slots[c->emptied % c->slot_count];
  if (!s->full)
    return false;
  pthread_mutex_unlock(&c->lock);
  bool explained = true;
  ur_status status = s->findings.overflowed ? accept_in_parts(c, &s->findings, &explained)
                                            : accept_whole(c, &s->findings);
  pthread_mutex_lock(&c->lock);
  s->full = false;
  c->emptied++;
  if (status != UR_OK || c->scan->ended || (c->all_claimed && c->emptied == c->claimed))
    stop(c, status, explained);
  pthread_cond_broadcast(&c->changed);
  return true;
}

static void wait_and_poll(crew *c) {
  ur_wait_at_most(&c->changed, &c->lock, WAIT_NANOSECONDS);
  pthread_mutex_unlock(&c->lock);
  ur_status status = poll_host(c);
  pthread_mutex_lock(&c->lock);
  if (status != UR_OK)
    stop(c, status, true);
}

static void work_on(void *context, unsigned worker) {
  crew *c = context;
  uint64_t count = c->unit;
  pthread_mutex_lock(&c->lock);
  while (!c->scanner.stopped) {
    if (worker == 0 && empty(c))
      continue;
    slot *s = claim(c, count);
    if (s)
      count = fill(c, s, worker, count);
    else if (worker == 0)
      wait_and_poll(c);
    else
      pthread_cond_wait(&c->changed, &c->lock);
  }
  pthread_mutex_unlock(&c->lock);
}

static ur_status explain_failure(const crew *c) {
  const ur_confirmer *confirmer = c->scan->confirmer;
  if (c->status == UR_OK || c->explained || !c->diag)
    return c->status;
  if (c->status == confirmer->failure) {
    *c->diag = confirmer->failure_diag;
  } else if (c->status == UR_ERR_MEMORY) {
    ur_fail_memory(c->diag);
  } else if (c->status == UR_ERR_CANCELLED) {
    ur_diag_set(c->diag, UR_NOWHERE, "interrupted");
  } else {
    ur_diag_set(c->diag, UR_NOWHERE, "the %s method could not go on", c->scanner.method->name);
  }
  return c->status;
}

static ur_status run_crew(crew *c) {
  c->slot_count = (size_t)c->threads * SLOTS_A_THREAD;
  c->slots = aligned_alloc(_Alignof(slot), c->slot_count * sizeof *c->slots);
  if (!c->slots)
    return ur_fail_memory(c->diag);
  memset(c->slots, 0, c->slot_count * sizeof *c->slots);
  ur_workers_run(c->threads, work_on, c);
  for (size_t i = 0; i < c->slot_count; i++)
    ur_findings_release(&c->slots[i].findings);
  free(c->slots);
  pthread_cond_destroy(&c->changed);
  pthread_mutex_destroy(&c->lock);
  return explain_failure(c);
}

// From `scan->next` to `last`.
static ur_status scan_to(ur_u128 last, ur_scan *scan, const ur_method *method, const ur_plan *plan,
                         const ur_relay *relay, ur_diag *diag) {
  const ur_problem *problem = scan->confirmer->problem;
  bool is_brief = plan->seconds - plan->setup_seconds < WORTH_THREADS_SECONDS;
  crew c = {.scanner = {scan, method, plan->work, false},
            .scan = scan,
            .plan = plan,
            .relay = relay,
            .diag = diag,
            .threads = plan->in_sequence || is_brief ? 1 : problem->threads,
            .unit = plan->stretch ? plan->stretch : FIRST_COUNT,
            .last = last,
            .lock = PTHREAD_MUTEX_INITIALIZER,
            .changed = PTHREAD_COND_INITIALIZER,
            .next = scan->next};
  if (plan->in_sequence && c.unit > UR_MOST_MATCHES)
    c.unit = UR_MOST_MATCHES;
  snprintf(c.task, sizeof c.task, "trying every %s", ur_space_noun(problem->space));
  return run_crew(&c);
}

ur_status ur_scan_run(ur_scan *scan, const ur_method *method, const ur_plan *plan, double most,
                      ur_diag *diag) {
  ur_u128 last;
  if (!ur_space_last(&last, scan->confirmer->problem->space))
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "over 2^128 candidates cannot be tried one by one");
  if (scan->ended)
    return UR_OK;
  last = ur_scan_hole_last(scan);
  if (most < (double)(last - scan->next) / 2)
    last = scan->next + (ur_u128)most;
  return scan_to(last, scan, method, plan, NULL, diag);
}

ur_status ur_scan_relay(ur_scan *scan, const ur_method *method, const ur_plan *plan,
                        const ur_relay *relay, ur_diag *diag) {
  scan->next = relay->range.low;
  scan->ended = false;
  return scan_to(relay->range.high, scan, method, plan, relay, diag);
}
