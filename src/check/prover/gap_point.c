// Looks for a witness of one point.
#include "check/prover/boxes.h"
#include "check/prover/gap.h"
#include "check/prover/samples.h"

#define POINT_WORK 3e4

ur_status ur_gap_slice(ur_slice *slice, const ur_gap_space *space, ur_term holds) {
  *slice = (ur_slice){0};
  ur_term *roots = calloc(space->outer.count + 1, sizeof *roots);
  if (!roots)
    return ur_fail_memory(space->diag);
  roots[0] = holds;
  for (size_t i = 0; i < space->outer.count; i++)
    roots[i + 1] = space->outer.items[i];
  ur_status status = ur_slice_init_all(slice, &space->prover->flat, roots, space->outer.count + 1,
                                       &space->prover->scratch, space->diag);
  free(roots);
  if (status == UR_OK && slice->inputs.count != space->outer.count)
    return UR_FAIL(space->diag, UR_ERR_MODEL, UR_NOWHERE, "what is promised depends on a draw");
  return status;
}

ur_status ur_reach_init(ur_reach *reach, const ur_gap_space *space, ur_term reached) {
  *reach = (ur_reach){0};
  ur_slice *slice = &reach->slice;
  UR_TRY(ur_slice_init(slice, &space->prover->flat, reached, &space->prover->scratch, space->diag));
  size_t count = slice->inputs.count;
  reach->axes = calloc(count + 1, sizeof *reach->axes);
  reach->inputs = calloc(count + 1, sizeof *reach->inputs);
  reach->last = calloc(2 * count + 1, sizeof *reach->last);
  if (!reach->axes || !reach->inputs || !reach->last)
    return ur_fail_memory(space->diag);
  reach->older = reach->last + count;
  for (size_t i = 0; i < count; i++) {
    uint32_t place = slice->inputs.items[i];
    reach->last[i] = reach->older[i] = slice->values[place];
    for (uint32_t axis = 0; axis < space->outer.count; axis++)
      if (space->outer.items[axis] == slice->steps.items[place].term)
        reach->axes[i] = axis + 1;
  }
  return UR_OK;
}

void ur_reach_release(ur_reach *reach) {
  ur_slice_release(&reach->slice);
  free(reach->axes);
  free(reach->inputs);
  free(reach->last);
  *reach = (ur_reach){0};
}

static void fix_point(ur_reach *reach, const ur_value *point) {
  ur_slice *slice = &reach->slice;
  for (size_t i = 0; i < slice->inputs.count; i++) {
    uint32_t place = slice->inputs.items[i];
    if (!reach->axes[i])
      continue;
    slice->values[place] = point[reach->axes[i] - 1];
    ur_u128 key = ur_key(ur_slice_node(slice, place)->type, slice->values[place]);
    slice->ranges[place] = (ur_range){key, key};
  }
}

// Neighbouring points tend to have neighbouring witnesses.
static bool continues_the_line(ur_reach *reach) {
  ur_slice *slice = &reach->slice;
  for (size_t i = 0; i < slice->inputs.count; i++) {
    uint32_t place = slice->inputs.items[i];
    const ur_node *node = ur_slice_node(slice, place);
    ur_value value = (2 * reach->last[i] - reach->older[i]) & ur_mask(node->type.bits);
    if (!reach->axes[i])
      slice->values[place] =
          ur_range_has(node->range, ur_key(node->type, value)) ? value : reach->last[i];
  }
  return ur_slice_compute(slice);
}

static ur_verdict guess(ur_reach *reach, uint64_t *seed) {
  ur_slice *slice = &reach->slice;
  if (continues_the_line(reach))
    return UR_FOUND_POSSIBLE;
  ur_box_search search = {.work = POINT_WORK, .widest_first = true};
  if (ur_search_boxes(&search, slice))
    return UR_PROVED_IMPOSSIBLE;
  size_t rounds = (size_t)POINT_WORK / slice->steps.count;
  return search.found || ur_slice_sample(slice, seed, rounds) ? UR_FOUND_POSSIBLE : UR_GAVE_UP;
}

static ur_status decide_point(ur_verdict *out, ur_reach *reach, const ur_gap_space *space) {
  ur_prover *prover = space->prover;
  ur_slice *slice = &reach->slice;
  for (size_t i = 0; i < slice->inputs.count; i++) {
    ur_scalar type = ur_slice_node(slice, slice->inputs.items[i])->type;
    reach->inputs[i] = reach->axes[i]
                           ? ur_term_constant(&prover->flat, type, space->point[reach->axes[i] - 1])
                           : UR_NO_TERM;
  }
  ur_term holds = UR_NO_TERM;
  UR_TRY(ur_prover_substitute(&holds, prover, slice, reach->inputs, space->diag));
  UR_TRY(ur_prover_decide(out, prover, holds, prover->seconds / 2, space->diag));
  for (size_t i = 0; i < slice->inputs.count; i++) {
    uint32_t place = slice->inputs.items[i];
    if (!reach->axes[i])
      slice->values[place] = ur_prover_model_value(prover, ur_slice_node(slice, place));
  }
  return UR_OK;
}

ur_status ur_reach_point(ur_verdict *out, ur_reach *reach, const ur_gap_space *space) {
  fix_point(reach, space->point);
  *out = space->prover->solver_only ? UR_GAVE_UP : guess(reach, &space->prover->seed);
  if (*out == UR_GAVE_UP)
    UR_TRY(decide_point(out, reach, space));
  for (size_t i = 0; *out == UR_FOUND_POSSIBLE && i < reach->slice.inputs.count; i++) {
    reach->older[i] = reach->last[i];
    reach->last[i] = reach->slice.values[reach->slice.inputs.items[i]];
  }
  return UR_OK;
}
