// The inside of ur_exact, as its own files share it.
#ifndef UR_SWEEP_EXACT_ENGINE_H
#define UR_SWEEP_EXACT_ENGINE_H

#include "sweep/exact/exact.h"
#include "sweep/exact/pass.h"

typedef struct {
  _Alignas(128) ur_exact_worker worker;
  ur_counts counts;
} ur_crew_member;

struct ur_exact {
  ur_survey survey;
  bool ends_at_stop;
  _Atomic uint64_t first_stop;
  ur_coder coder; // Has no kernel when the interpreter does it all.
  uint64_t total;
  double run_seconds; // For a candidate on the interpreter.
  double overrun;     // How long all would take, at a pace that was too slow.
  ur_crew_member *crew;
  unsigned crew_size;
};

// Warns with `why`, and gets the workers ready to interpret.
ur_status ur_exact_drop_kernel(ur_exact *exact, ur_diag *why, ur_diag *diag);

#endif
