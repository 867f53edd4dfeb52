#include "check/prover/flatten.h"

ur_status ur_prover_find_gap(ur_verdict *out, ur_value *inputs, ur_prover *prover,
                             const ur_term *outer, size_t outer_count, ur_term wanted,
                             ur_term reached, ur_diag *diag) {
  UR_TRY(ur_prover_begin(inputs, prover, diag));
  ur_graph *flat = &prover->flat;
  ur_flattening how = {0};
  ur_term copies[2];
  UR_TRY(ur_flatten(copies, &how, prover, (ur_term[]){wanted, reached}, 2, diag));
  *out = UR_GAVE_UP;
  for (int round = 0; round < 200 && !how.has_loops; round++) {
    UR_TRY(ur_prover_decide(out, prover, copies[0], prover->seconds, diag));
    if (*out != UR_FOUND_POSSIBLE)
      return UR_OK;
    ur_prover_read_model(inputs, prover);
    ur_term here = UR_TRUE;
    for (size_t i = 0; i < outer_count; i++) {
      const ur_node *node = ur_node_of(prover->graph, outer[i]);
      ur_u128 key = ur_key(node->type, inputs[node->index]);
      here = ur_term_and(
          flat, here,
          ur_term_within(flat, ur_prover_flat_input(prover, outer[i]), (ur_range){key, key}));
    }
    ur_verdict verdict = UR_GAVE_UP;
    UR_TRY(ur_prover_decide(&verdict, prover, ur_term_and(flat, here, copies[1]), prover->seconds,
                            diag));
    *out = verdict == UR_PROVED_IMPOSSIBLE ? UR_FOUND_POSSIBLE : UR_GAVE_UP;
    if (verdict != UR_FOUND_POSSIBLE)
      return UR_OK;
    copies[0] = ur_term_and(flat, copies[0], ur_term_not(flat, here));
  }
  return UR_OK;
}
