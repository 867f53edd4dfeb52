// What the engine may ask of whoever called it.
#ifndef UR_BASE_HOST_H
#define UR_BASE_HOST_H

#include "base/diag.h"

typedef struct {
  const char *task;   // A few words: "lattice search".
  double done, total; // In the task's own units; `total` is 0 when unknown.
  uint64_t found;
} ur_work;

// Any callback may be NULL. The engine calls them only on the thread that called it.
typedef struct {
  void *context;
  void (*warn)(void *context, const ur_diag *warning);
  // Called every few milliseconds of long work. False cancels it.
  bool (*proceed)(void *context, const ur_work *work);
  // Appends a file's bytes to `out`. When NULL, the engine reads the file system.
  ur_status (*read_file)(void *context, const char *path, ur_buf *out, ur_diag *diag);
} ur_host;

// Everywhere, `host` may be NULL.
static inline void ur_host_warn(const ur_host *host, const ur_diag *warning) {
  if (host && host->warn)
    host->warn(host->context, warning);
}

static inline ur_status ur_host_poll(const ur_host *host, ur_work work, ur_diag *diag) {
  if (host && host->proceed && !host->proceed(host->context, &work))
    return UR_FAIL(diag, UR_ERR_CANCELLED, UR_NOWHERE, "interrupted");
  return UR_OK;
}

#endif
