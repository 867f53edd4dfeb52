#include "base/share_out.h"

#include "base/workers.h"

static const double STRETCH_SECONDS = 0.002;
// The pace counts once this share of the limit, or the time after it, has passed.
static const double TRIAL_SHARE = 0.5, LONGEST_TRIAL_SECONDS = 1;

typedef struct {
  ur_shared_job *job;
  atomic_uint_fast64_t done;
  ur_status status; // Set by the worker that ends the job.
  ur_diag *diag;
} sharing;

// Takes up to *count numbers; false when none is left.
static bool take(uint64_t *first, uint64_t *count, sharing *s) {
  uint_fast64_t next = s->job->taken;
  do {
    if (*count > s->job->total - next)
      *count = s->job->total - next;
  } while (!atomic_compare_exchange_weak(&s->job->taken, &next, next + *count));
  *first = next;
  return *count > 0;
}

// The clock starts at the first check, since getting to the first number may be slow. That errs on
// the side of going on, as does counting all that has been taken as done.
ur_status ur_check_pace(ur_shared_job *job) {
  if (job->started == 0)
    job->started = ur_seconds();
  double spent = ur_seconds() - job->started, most = job->most_seconds;
  double whole = spent * (double)job->total / (double)job->taken;
  bool pace_counts = spent > LONGEST_TRIAL_SECONDS || spent > TRIAL_SHARE * most;
  if (most == 0 || !pace_counts || (whole - spent <= most && spent <= 2 * most))
    return UR_OK;
  job->overrun = whole;
  return UR_ERR_LIMIT;
}

static ur_status watch(sharing *s, ur_diag *diag) {
  ur_shared_job *job = s->job;
  if (job->taken < job->total)
    UR_TRY(ur_check_pace(job));
  return ur_host_poll(job->host, (ur_work){job->task, (double)s->done, (double)job->total, 0},
                      diag);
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
  sharing s = {job, .diag = diag};
  ur_workers_run(job->threads, serve, &s);
  return s.status;
}
