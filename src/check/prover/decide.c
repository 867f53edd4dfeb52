// Decides a bool without loops, by the cheapest step that can.
#include "base/workers.h"
#include "check/prover/boxes.h"
#include "check/prover/samples.h"
#include "check/prover/state.h"

ur_status ur_prover_decide(ur_verdict *out, ur_prover *prover, ur_term holds, double seconds,
                           ur_diag *diag) {
  (void)seconds;
  *out = UR_GAVE_UP;
  if (!holds || prover->flat.status != UR_OK)
    return UR_OK;
  while (prover->model.count < prover->flat.input_count)
    if (!UR_LIST_PUSH(&prover->model, 0))
      return ur_fail_memory(diag);
  ur_slice slice;
  ur_status status = ur_slice_init(&slice, &prover->flat, holds, &prover->scratch, diag);
  ur_box_search search = {.work = 1e7};
  if (status == UR_OK &&
      (ur_slice_sample(&slice, &prover->seed, 2000) ||
       (ur_search_boxes(&search, &slice) ? (*out = UR_PROVED_IMPOSSIBLE, false) : search.found))) {
    *out = UR_FOUND_POSSIBLE;
    ur_slice_make_plain(&slice);
    for (size_t i = 0; i < slice.inputs.count; i++)
      prover->model.items[ur_slice_node(&slice, slice.inputs.items[i])->index] =
          slice.values[slice.inputs.items[i]];
  }
  ur_slice_release(&slice);
  return status;
}
