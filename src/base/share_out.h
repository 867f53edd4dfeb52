// Hands a run of numbers out to threads, a stretch at a time.
#ifndef UR_BASE_SHARE_OUT_H
#define UR_BASE_SHARE_OUT_H

#include <stdatomic.h>

#include "base/host.h"

typedef struct {
  const char *task; // For the host's progress.
  uint64_t total;
  uint64_t unit; // Stretches are multiples of it, and grow until each takes a few milliseconds.
  unsigned threads;
  // Any status but UR_OK ends the job. `diag` is the worker's own.
  ur_status (*work)(void *context, unsigned worker, uint64_t first, uint64_t count, ur_diag *diag);
  void *context;
  const ur_host *host;
  // When not 0, it ends with UR_ERR_LIMIT, and no diagnostic, once its pace shows that it would
  // take longer than this.
  double most_seconds;

  // Zero these.
  _Atomic double overrun; // How long it would then have taken.
  atomic_bool ended;      // `work` may look at it, and give UR_ERR_CANCELLED.
  _Atomic double started;
  atomic_uint_fast64_t taken;
} ur_shared_job;

// Calls `work` for stretches that cover 0 to total - 1 once. Each worker's come in order.
ur_status ur_share_out(ur_shared_job *job, ur_diag *diag);

// For `work` to call where a stretch may be slow, and to pass on: UR_ERR_LIMIT as above.
ur_status ur_check_pace(ur_shared_job *job);

#endif
