// Runs the compiler as a child process, with no shell.
#ifndef UR_SWEEP_PROCESS_H
#define UR_SWEEP_PROCESS_H

#include "base/host.h"

// Runs arguments[0], an absolute path, in `folder`, where its temporary files go too. The list ends
// with NULL. If it fails or hangs, gives UR_ERR_SYSTEM and quotes what it printed. If the host
// cancels, ends it and all that it started.
ur_status ur_compiler_run(const char *const *arguments, const char *folder, const ur_host *host,
                          ur_diag *diag);

#endif
