#include "sweep/lower.h"

#include "sweep/lower/pass.h"

ur_status ur_lower(ur_lowered *out, const ur_kernel_spec *spec, ur_diag *diag) {
  return ur_pass_run(out, spec, (ur_rule){0}, diag);
}

void ur_lowered_release(ur_lowered *lowered) {
  ur_graph_release(&lowered->graph);
  ur_arena_release(&lowered->arena);
  *lowered = (ur_lowered){0};
}
