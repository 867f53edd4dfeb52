#include "search/confirm.h"

#include "observe/replay.h"
#include "sweep/coset/sweeper.h"

// A method that does not scan gives its solutions in any order, so all are held until it ends.
enum { MOST_SOLUTIONS = 4000000, MOST_SOLUTION_BYTES = 1 << 30 };

uint64_t ur_confirmer_room(const ur_space *space) {
  uint64_t room = MOST_SOLUTION_BYTES / sizeof(ur_value) / (space->axes.count + 1);
  return room < MOST_SOLUTIONS ? room : MOST_SOLUTIONS;
}

static ur_status replay(ur_confirm_worker *worker, const ur_confirmer *c, const ur_value *candidate,
                        ur_diag *diag) {
  const ur_problem *problem = c->problem;
  ur_replay outcome = {0};
  UR_TRY(ur_cursor_load(&worker->cursor, &worker->machine, problem, candidate, diag));
  ur_status status = ur_replay_entries(&outcome, &worker->machine, problem->stream,
                                       problem->entries, problem->entry_count, diag);
  if (outcome.fitted > worker->most_fitted)
    worker->most_fitted = outcome.fitted;
  if (status == UR_OK && c->then)
    return c->then(c->then_context, (unsigned)(worker - c->workers), candidate, diag);
  return status;
}

ur_status ur_confirmer_keep(ur_confirmer *c, const ur_value *candidate, ur_diag *diag) {
  const ur_space *space = c->problem->space;
  if (c->count >= c->most)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "over %llu %ss fit these observations",
                   (unsigned long long)c->most, ur_space_noun(space));
  if (!UR_LIST_RESERVE(&c->found, c->found.count + space->axes.count))
    return ur_fail_memory(diag);
  for (size_t i = 0; i < space->axes.count; i++)
    c->found.items[c->found.count++] = candidate[i] & space->axes.items[i].live;
  c->count++;
  return UR_OK;
}

// Most candidates need no diagnostic, so one that does is run again. The lock must be held.
static void explain(ur_diag *diag, ur_confirmer *c, ur_confirm_worker *worker,
                    const ur_value *candidate, ur_status status) {
  if (status == UR_ERR_CANCELLED)
    ur_diag_set(diag, UR_NOWHERE, "interrupted");
  else if (status == UR_ERR_MEMORY)
    ur_fail_memory(diag);
  else
    replay(worker, c, candidate, diag);
}

ur_status ur_confirmer_try(ur_confirmer *c, unsigned number, const ur_value *candidate) {
  ur_confirm_worker *worker = &c->workers[number];
  ur_status status = UR_OK;
  if (!worker->machine.program) {
    status = ur_machine_clone(&worker->machine, c->problem->start, NULL);
    worker->machine.host = number == 0 ? c->problem->host : NULL;
  }
  if (status == UR_OK)
    status = replay(worker, c, candidate, NULL);
  else
    worker->machine = (ur_machine){0};
  worker->replayed++;
  if (status == UR_OK || status == UR_NO || status == UR_ERR_MODEL)
    return status == UR_OK ? UR_OK : UR_NO;
  pthread_mutex_lock(&c->lock);
  if (status == UR_ERR_BUDGET && c->unfinished++ == 0)
    explain(&c->first_unfinished, c, worker, candidate, status);
  if (status != UR_ERR_BUDGET && c->failure == UR_OK)
    explain(&c->failure_diag, c, worker, candidate, c->failure = status);
  pthread_mutex_unlock(&c->lock);
  return status;
}

static ur_status propose(void *context, unsigned worker, const ur_value *candidate) {
  ur_confirmer *c = context;
  ur_status status = ur_confirmer_try(c, worker, candidate);
  if (status == UR_NO)
    return UR_OK;
  pthread_mutex_lock(&c->lock);
  if (c->failure == UR_OK && status == UR_OK) {
    c->failure = ur_confirmer_keep(c, candidate, &c->failure_diag);
  } else if (c->failure == UR_OK && c->unfinished >= UR_MOST_UNFINISHED) {
    c->failure = UR_ERR_BUDGET;
    c->failure_diag = c->first_unfinished;
  }
  status = c->failure;
  pthread_mutex_unlock(&c->lock);
  return status;
}

static uint64_t confirmed(void *context) { return ((ur_confirmer *)context)->count; }

static ur_status propose_coset(void *context, const ur_coset *coset) {
  ur_confirmer *c = context;
  ur_sink sink = ur_confirmer_sink(c);
  ur_status status = ur_sweep_coset(&c->sweeper, c->problem, coset, &sink);
  if (c->failure == UR_OK && (status == UR_ERR_CANCELLED || status == UR_ERR_MEMORY))
    explain(&c->failure_diag, c, NULL, NULL, c->failure = status);
  return status;
}

ur_sink ur_confirmer_sink(ur_confirmer *confirmer) {
  return (ur_sink){propose, confirmed, confirmer, propose_coset};
}

static int compare_candidates(const void *a, const void *b, void *context) {
  const ur_space *space = context;
  for (size_t i = 0; i < space->axes.count; i++) {
    ur_u128 x = ur_key(space->axes.items[i].type, ((const ur_value *)a)[i]);
    ur_u128 y = ur_key(space->axes.items[i].type, ((const ur_value *)b)[i]);
    if (x != y)
      return x < y ? -1 : 1;
  }
  return 0;
}

void ur_confirmer_sort(ur_confirmer *c) {
  size_t width = c->problem->space->axes.count;
  size_t bytes = width * sizeof(ur_value);
  if (c->count < 2)
    return;
  qsort_r(c->found.items, c->count, bytes, compare_candidates, (void *)c->problem->space);
  size_t kept = 1;
  for (size_t i = 1; i < c->count; i++)
    if (memcmp(&c->found.items[i * width], &c->found.items[(kept - 1) * width], bytes) != 0)
      memmove(&c->found.items[kept++ * width], &c->found.items[i * width], bytes);
  c->count = kept;
  c->found.count = kept * width;
}

ur_status ur_confirmer_init(ur_confirmer *confirmer, const ur_problem *problem, uint64_t most,
                            ur_diag *diag) {
  size_t bytes = problem->threads * sizeof(ur_confirm_worker);
  *confirmer = (ur_confirmer){.problem = problem, .most = most, .lock = PTHREAD_MUTEX_INITIALIZER};
  confirmer->workers = aligned_alloc(_Alignof(ur_confirm_worker), bytes);
  if (!confirmer->workers)
    return ur_fail_memory(diag);
  memset(confirmer->workers, 0, bytes);
  return UR_OK;
}

void ur_confirmer_release(ur_confirmer *confirmer) {
  for (unsigned i = 0; i < confirmer->problem->threads; i++) {
    ur_machine_release(&confirmer->workers[i].machine);
    ur_cursor_release(&confirmer->workers[i].cursor);
  }
  free(confirmer->workers);
  ur_coset_sweeper_free(confirmer->sweeper);
  UR_LIST_FREE(&confirmer->found);
  pthread_mutex_destroy(&confirmer->lock);
}
