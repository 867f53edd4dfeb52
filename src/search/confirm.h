// Replays candidates on the interpreter, and keeps those that fit.
#ifndef UR_SEARCH_CONFIRM_H
#define UR_SEARCH_CONFIRM_H

#include <pthread.h>
#include <stdatomic.h>

#include "solve/candidate.h"

// Each costs the whole step budget, so a model that never ends would otherwise seem to hang.
enum { UR_MOST_UNFINISHED = 16 };

// One for each worker, on a cache line of its own.
typedef struct {
  _Alignas(128) ur_machine machine; // Has no program until the worker first needs it.
  ur_cursor cursor;
  uint64_t replayed;
  size_t most_fitted; // The most entries that any candidate got through.
} ur_confirm_worker;

typedef struct {
  const ur_problem *problem;
  uint64_t most; // One more than this ends the method with UR_ERR_LIMIT.
  // May be NULL. A further test of a candidate that fits the entries, with the statuses of a
  // replay.
  ur_status (*then)(void *context, unsigned worker, const ur_value *candidate, ur_diag *diag);
  void *then_context;
  ur_confirm_worker *workers;
  struct ur_coset_sweeper *sweeper; // NULL until a coset is proposed.
  pthread_mutex_t lock;             // Guards the fields below.
  UR_LIST(ur_value) found;          // Whole candidates, one after another.
  atomic_uint_fast64_t count;
  uint64_t unfinished; // Candidates that used up the step budget.
  ur_diag first_unfinished;
  ur_status failure; // Why `propose` ended the method, if it did.
  ur_diag failure_diag;
} ur_confirmer;

// The most candidates of this space that may be held at once.
uint64_t ur_confirmer_room(const ur_space *space);

// The caller releases it only on success.
ur_status ur_confirmer_init(ur_confirmer *confirmer, const ur_problem *problem, uint64_t most,
                            ur_diag *diag);
void ur_confirmer_release(ur_confirmer *confirmer);

// Replays one candidate as worker `number`, and keeps nothing of it. UR_OK if it fits, with the
// worker's machine after the last entry; UR_NO if it differs or the model stops; UR_ERR_BUDGET,
// counted in `unfinished`, if that cannot be told. Any other status is also left in `failure`.
ur_status ur_confirmer_try(ur_confirmer *confirmer, unsigned number, const ur_value *candidate);

// Adds a candidate that is known to fit to `found`. One thread at a time.
ur_status ur_confirmer_keep(ur_confirmer *confirmer, const ur_value *candidate, ur_diag *diag);

// A sink that keeps what fits.
ur_sink ur_confirmer_sink(ur_confirmer *confirmer);

// Sorts `found` and drops repeats. No method may be running.
void ur_confirmer_sort(ur_confirmer *confirmer);

#endif
