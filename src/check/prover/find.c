#include "check/prover/flatten.h"

ur_status ur_prover_find(ur_verdict *out, ur_value *inputs, ur_prover *prover, ur_term holds,
                         ur_diag *diag) {
  UR_TRY(ur_prover_begin(inputs, prover, diag));
  for (uint32_t turns = 0; turns <= 8; turns += 8) {
    ur_flattening how = {.turns = turns};
    ur_term copy = UR_NO_TERM;
    UR_TRY(ur_flatten(&copy, &how, prover, &holds, 1, diag));
    UR_TRY(ur_prover_decide(out, prover,
                            copy ? ur_term_and(&prover->flat, copy, how.assumed) : copy,
                            prover->seconds, diag));
    if (*out == UR_PROVED_IMPOSSIBLE && !turns)
      return UR_OK;
    bool confirmed = false;
    ur_prover_read_model(inputs, prover);
    if (*out == UR_FOUND_POSSIBLE && !ur_node_of(prover->graph, holds)->loop)
      UR_TRY(ur_prover_confirm(&confirmed, prover, holds, inputs, diag));
    *out = confirmed ? UR_FOUND_POSSIBLE : UR_GAVE_UP;
    if (confirmed || !how.has_loops || ur_node_of(prover->graph, holds)->loop)
      break;
  }
  return UR_OK;
}
