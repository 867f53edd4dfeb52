#include "search/confirm.h"

#include "observe/replay.h"

// Each costs the whole step budget, so a model that never ends would otherwise seem to hang.
enum { MOST_UNFINISHED = 16 };

static ur_status replay(ur_confirm_worker *worker, const ur_problem *problem,
                        const ur_value *candidate, ur_diag *diag) {
  ur_replay outcome = {0};
  UR_TRY(ur_candidate_load(&worker->machine, problem, candidate, diag));
  ur_status status = ur_replay_entries(&outcome, &worker->machine, problem->stream,
                                       problem->entries, problem->entry_count, diag);
  if (outcome.fitted > worker->most_fitted)
    worker->most_fitted = outcome.fitted;
  return status;
}

static ur_status keep(ur_confirmer *c, const ur_value *candidate, ur_diag *diag) {
  const ur_space *space = c->problem->space;
  if (c->count >= c->most)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "over %llu states fit these observations",
                   (unsigned long long)c->most);
  if (!UR_LIST_RESERVE(&c->found, c->found.count + space->axes.count))
    return ur_fail_memory(diag);
  for (size_t i = 0; i < space->axes.count; i++)
    c->found.items[c->found.count++] = candidate[i] & space->axes.items[i].live;
  c->count++;
  return UR_OK;
}

// Deals with every outcome but a plain mismatch.
static ur_status record(ur_confirmer *c, ur_confirm_worker *worker, const ur_value *candidate,
                        ur_status status) {
  ur_diag diag = {0};
  // Most candidates need no diagnostic, so one that does is run again.
  if (status == UR_ERR_CANCELLED)
    ur_diag_set(&diag, UR_NOWHERE, "interrupted");
  else if (status != UR_OK && worker->machine.program)
    replay(worker, c->problem, candidate, &diag);
  else if (status != UR_OK)
    ur_fail_memory(&diag);
  pthread_mutex_lock(&c->lock);
  if (status == UR_OK) {
    status = keep(c, candidate, &diag);
  } else if (status == UR_ERR_BUDGET) {
    if (c->unfinished++ == 0)
      c->first_unfinished = diag;
    status = c->unfinished < MOST_UNFINISHED ? UR_OK : status;
  }
  if (status != UR_OK && c->failure == UR_OK) {
    c->failure = status;
    c->failure_diag = diag;
  }
  pthread_mutex_unlock(&c->lock);
  return status;
}

static ur_status propose(void *context, unsigned number, const ur_value *candidate) {
  ur_confirmer *c = context;
  ur_confirm_worker *worker = &c->workers[number];
  ur_status status = UR_OK;
  if (!worker->machine.program) {
    status = ur_machine_clone(&worker->machine, c->problem->start, NULL);
    worker->machine.host = number == 0 ? c->problem->host : NULL;
  }
  if (status == UR_OK)
    status = replay(worker, c->problem, candidate, NULL);
  else
    worker->machine = (ur_machine){0};
  worker->replayed++;
  return status == UR_NO || status == UR_ERR_MODEL ? UR_OK : record(c, worker, candidate, status);
}

static uint64_t confirmed(void *context) { return ((ur_confirmer *)context)->count; }

ur_sink ur_confirmer_sink(ur_confirmer *confirmer) {
  return (ur_sink){propose, confirmed, confirmer};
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
  for (unsigned i = 0; i < confirmer->problem->threads; i++)
    ur_machine_release(&confirmer->workers[i].machine);
  free(confirmer->workers);
  UR_LIST_FREE(&confirmer->found);
  pthread_mutex_destroy(&confirmer->lock);
}
