#include "base/share_out.h"

#include "base/workers.h"

static const double STRETCH_SECONDS = 0.002;
// The pace counts once this share of the limit, or the time after it, has passed.
static const double TRIAL_SHARE = 0.5, LONGEST_TRIAL_SECONDS = 3;

typedef struct {
  ur_shared_job *job;
  double started;
  atomic_uint_fast64_t next, done;
  ur_status status; // Set by the worker that ends the job.
  ur_diag *diag;
} sharing;

// Takes up to *count numbers; false when none is left.
static bool take(uint64_t *first, uint64_t *count, sharing *s) {
  uint_fast64_t next = s->next;
  do {
    if (*count > s->job->total - next)
      *count = s->job->total - next;
  } while (!atomic_compare_exchange_weak(&s->next, &next, next + *count));
  *first = next;
  return *count > 0;
}

static ur_status watch(sharing *s, ur_diag *diag) {
  ur_shared_job *job = s->job;
  double done = (double)s->done, total = (double)job->total, spent = ur_seconds() - s->started;
  bool pace_counts = spent > LONGEST_TRIAL_SECONDS || spent > TRIAL_SHARE * job->most_seconds;
  if (job->most_seconds > 0 && pace_counts && spent * (total - done) / done > job->most_seconds) {
    job->overrun = spent * total / done;
    return UR_ERR_LIMIT;
  }
  return ur_host_poll(job->host, (ur_work){job->task, done, total, 0}, diag);
}

static void serve(void *context, unsigned worker) {
  sharing *s = context;
  ur_shared_job *job = s->job;
  ur_diag diag = {0};
  ur_status status = UR_OK;
  uint64_t first, count = job->unit;
  while (status == UR_OK && !job->ended && take(&first, &count, s)) {
    double before = ur_seconds();
    status = job->work(job->context, worker, first, count, &diag);
    s->done += count;
    if (ur_seconds() - before < STRETCH_SECONDS && count < job->total / job->threads / 8)
      count *= 2;
    if (status == UR_OK && worker == 0)
      status = watch(s, &diag);
  }
  if (status == UR_OK || atomic_exchange(&job->ended, true))
    return;
  s->status = status;
  if (s->diag)
    *s->diag = diag;
}

ur_status ur_share_out(ur_shared_job *job, ur_diag *diag) {
  sharing s = {job, ur_seconds(), .diag = diag};
  ur_workers_run(job->threads, serve, &s);
  return s.status;
}
