// The system's C compiler, and the cache of what it has built.
#ifndef UR_SWEEP_COMPILER_H
#define UR_SWEEP_COMPILER_H

#include "base/host.h"
#include "sweep/cpu.h"

typedef struct {
  void *handle;
  void *entry; // The code's function `ur_kernel_entry`.
  bool was_cached;
} ur_module;

// Builds C source, which includes no header, for this CPU with vectors of at most `vector_bits`,
// and loads it. Floats are not fused, and signed arithmetic wraps. UR_ERR_SYSTEM, saying why, when
// there is no working compiler. Safe to call from several threads and processes at once.
ur_status ur_module_build(ur_module *out, const char *source, unsigned vector_bits,
                          const ur_host *host, ur_diag *diag);
void ur_module_release(ur_module *module);

#endif
