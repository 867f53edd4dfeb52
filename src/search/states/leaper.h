// Takes many states a few steps on, on kernels where they pay and otherwise on the interpreter.
#ifndef UR_SEARCH_STATES_LEAPER_H
#define UR_SEARCH_STATES_LEAPER_H

#include <stdatomic.h>

#include "search/states/ranks.h"
#include "sweep/kernel.h"

// The least rank that it landed on, and above that the last.
typedef uint64_t ur_leap;

// Leaps that did not get to the end: from a spare rank or by an error, and to a state with no rank.
#define UR_LEAP_STOPPED ((ur_leap)2)
#define UR_LEAP_LEFT ((ur_leap)1)

static inline uint32_t ur_leap_least(ur_leap leap) { return (uint32_t)leap; }
static inline uint32_t ur_leap_last(ur_leap leap) { return (uint32_t)(leap >> 32); }
static inline bool ur_leap_failed(ur_leap leap) {
  return leap == UR_LEAP_STOPPED || leap == UR_LEAP_LEFT;
}

typedef enum { UR_ONE_STEP, UR_FULL_STRIDE } ur_leap_size;

enum { UR_LEAP_BATCH = 2048, UR_LEAP_ROOM = 2 * UR_LEAP_BATCH };

typedef struct {
  _Alignas(128) ur_machine machine;
  ur_value *inputs;
  ur_diag diag;
  ur_status status;
} ur_leap_worker;

typedef struct {
  ur_ranks ranks;
  unsigned stride;       // Steps in a full stride.
  ur_kernel *kernels[2]; // By ur_leap_size; NULL on the interpreter.
  unsigned threads;
  ur_leap_worker *workers;
  const ur_host *host;
  atomic_bool is_ending; // A worker has failed.
} ur_leaper;

// The step has no moving globals, and `machine` has its settings. UR_NO as for ur_ranks_init.
// Release the leaper whatever the status.
ur_status ur_leaper_init(ur_leaper *leaper, const ur_step *step, bool declared,
                         const ur_machine *machine, unsigned threads, ur_diag *diag);
void ur_leaper_release(ur_leaper *leaper);

// Each takes at most UR_LEAP_BATCH ranks, and needs UR_LEAP_ROOM at `out`. A diagnostic stays with
// the worker.
ur_status ur_leap_each(ur_leap *out, ur_leaper *leaper, unsigned worker, ur_leap_size size,
                       const uint32_t *ranks, size_t count);
ur_status ur_leap_run(ur_leap *out, ur_leaper *leaper, unsigned worker, ur_leap_size size,
                      uint32_t first, size_t count);

// One step, on worker 0's interpreter.
ur_status ur_leap_once(ur_leap *out, ur_leaper *leaper, uint32_t rank, ur_diag *diag);

typedef struct {
  ur_status (*visit)(void *context, unsigned worker, uint32_t first, size_t count);
  ur_status (*finish)(void *context, unsigned worker); // May be NULL.
  void *context;
  const char *task;
  double sweeps_done, sweeps; // For progress.
} ur_rank_sweep;

// Shares out every rank among the workers, a batch at a time.
ur_status ur_leaper_sweep(ur_leaper *leaper, const ur_rank_sweep *sweep, ur_diag *diag);

#endif
