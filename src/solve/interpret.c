// The method that needs no structure: propose every candidate.
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/workers.h"
#include "solve/method.h"

enum { BATCH = 256, MOST_BITS = 63, WORTH_THREADS = 1 << 14 };

typedef struct {
  const ur_problem *problem;
  const ur_sink *sink;
  ur_diag *diag;
  uint64_t count;
  atomic_uint_fast64_t next;
  _Atomic ur_status status;
} scan;

static void fill_candidate(ur_value *candidate, const ur_space *space, uint64_t number) {
  for (size_t i = space->axes.count; i-- > 0;) {
    uint64_t size = (uint64_t)ur_axis_last(&space->axes.items[i]) + 1;
    candidate[i] = ur_axis_value(&space->axes.items[i], number % size);
    number /= size;
  }
}

static ur_status propose_batches(scan *s, unsigned worker, ur_value *candidate) {
  while (s->status == UR_OK) {
    uint64_t first = atomic_fetch_add(&s->next, BATCH);
    if (first >= s->count)
      break;
    for (uint64_t number = first; number < first + BATCH && number < s->count; number++) {
      fill_candidate(candidate, s->problem->space, number);
      UR_TRY(s->sink->propose(s->sink->context, worker, candidate));
    }
    ur_work work = {"trying every state", (double)first, (double)s->count,
                    s->sink->confirmed(s->sink->context)};
    if (worker == 0)
      UR_TRY(ur_host_poll(s->problem->host, work, s->diag));
  }
  return UR_OK;
}

static void work_on(void *context, unsigned worker) {
  scan *s = context;
  ur_value *candidate = calloc(s->problem->space->axes.count + 1, sizeof *candidate);
  ur_status status = candidate ? propose_batches(s, worker, candidate) : UR_ERR_MEMORY;
  ur_status none = UR_OK;
  atomic_compare_exchange_strong(&s->status, &none, status);
  free(candidate);
}

static ur_status run(ur_coverage *coverage, void *work, const ur_sink *sink, ur_diag *diag) {
  scan *s = work;
  const ur_space *space = s->problem->space;
  if (ur_space_bits(space) > MOST_BITS)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "over 2^%d candidates cannot be tried one by one", MOST_BITS);
  s->sink = sink;
  s->diag = diag;
  s->count = 1;
  for (size_t i = 0; i < space->axes.count; i++)
    s->count *= (uint64_t)ur_axis_last(&space->axes.items[i]) + 1;
  snprintf(coverage->detail, sizeof coverage->detail, "ran all %llu candidates on the interpreter",
           (unsigned long long)s->count);
  ur_workers_run(s->count < WORTH_THREADS ? 1 : s->problem->threads, work_on, s);
  return s->status == UR_ERR_MEMORY ? ur_fail_memory(diag) : s->status;
}

static ur_status plan(ur_plan *out, const ur_problem *problem, ur_diag *diag) {
  scan *s = out->work = calloc(1, sizeof *s);
  if (!s)
    return ur_fail_memory(diag);
  s->problem = problem;
  out->seconds = exp2(ur_space_bits(problem->space)) * UR_REPLAY_SECONDS;
  return UR_OK;
}

const ur_method ur_method_interpret = {"interpreter", plan, run, free, NULL};
