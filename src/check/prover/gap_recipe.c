// Turns one witness into a recipe for many. Each inner input moves with, against or apart from each
// outer one, so that for `draw % (most + 1) == value` the recipe is "draw the value".
#include "base/hash.h"
#include "check/prover/gap.h"
#include "check/prover/samples.h"

enum { MOST_TEST_POINTS = 32, SAMPLE_ROUNDS = 512, MOST_TRIALS = 500, TRIAL_WORK = 1 << 21 };

typedef struct {
  ur_reach *reach;
  const ur_gap_space *space;
  size_t width;     // The number of outer inputs.
  int8_t *slopes;   // -1, 0 or 1: for each input, a row of `width`.
  int8_t *trial;    // The same.
  ur_value *points; // To judge by.
  size_t point_count;
} recipe;

static ur_scalar axis_type(const recipe *r, size_t axis) {
  return ur_node_of(&r->space->prover->flat, r->space->outer.items[axis])->type;
}

static const ur_node *input_node(const recipe *r, size_t input) {
  return ur_slice_node(&r->reach->slice, r->reach->slice.inputs.items[input]);
}

static bool is_integer(ur_scalar type) {
  return type.kind == UR_SIGNED || type.kind == UR_UNSIGNED;
}

// Where the recipe leaves an input's range, the witness's own value is taken.
static ur_value value_at(const recipe *r, size_t input, const ur_value *point) {
  const ur_node *node = input_node(r, input);
  ur_value value = r->reach->last[input];
  for (size_t axis = 0; axis < r->width; axis++) {
    ur_scalar type = axis_type(r, axis);
    ur_value moved = (ur_value)ur_as_integer(type, point[axis]) -
                     (ur_value)ur_as_integer(type, r->space->point[axis]);
    value += moved * (ur_value)r->trial[input * r->width + axis];
  }
  value &= ur_mask(node->type.bits);
  return ur_range_has(node->range, ur_key(node->type, value)) ? value : r->reach->last[input];
}

static ur_term term_for(const recipe *r, size_t input) {
  ur_graph *flat = &r->space->prover->flat;
  const ur_node *node = input_node(r, input);
  ur_term own = ur_term_constant(flat, node->type, r->reach->last[input]);
  ur_term sum = UR_NO_TERM;
  ur_value offset = r->reach->last[input];
  for (size_t axis = 0; axis < r->width; axis++) {
    int8_t slope = r->slopes[input * r->width + axis];
    if (!slope)
      continue;
    ur_term outer = ur_term_convert(flat, node->type, r->space->outer.items[axis]);
    sum = ur_term_op(flat, slope > 0 ? UR_OP_ADD : UR_OP_SUB, node->type,
                     sum ? sum : ur_term_constant(flat, node->type, 0), outer);
    offset -= (ur_value)ur_as_integer(axis_type(r, axis), r->space->point[axis]) * (ur_value)slope;
  }
  if (!sum)
    return own;
  sum = ur_term_with(flat, UR_OP_ADD, sum, offset & ur_mask(node->type.bits));
  return ur_term_choice(flat, ur_term_within(flat, sum, node->range), sum, own);
}

static size_t points_reached(const recipe *r) {
  ur_slice *slice = &r->reach->slice;
  size_t reached = 0;
  for (size_t i = 0; i < r->point_count; i++) {
    const ur_value *point = r->points + i * r->width;
    for (size_t input = 0; input < slice->inputs.count; input++) {
      uint32_t axis = r->reach->axes[input];
      slice->values[slice->inputs.items[input]] =
          axis ? point[axis - 1] : value_at(r, input, point);
    }
    reached += ur_slice_compute(slice) != 0;
  }
  return reached;
}

// Changes up to three slopes at a time, and keeps what reaches more.
static void climb(recipe *r) {
  if (r->width == 0 || r->reach->slice.inputs.count == 0)
    return;
  size_t size = r->reach->slice.inputs.count * r->width;
  size_t trials = TRIAL_WORK / (r->reach->slice.steps.count * (r->point_count + 1));
  size_t best = points_reached(r);
  for (size_t i = 0; i < trials && i < MOST_TRIALS && best < r->point_count; i++) {
    memcpy(r->trial, r->slopes, size);
    for (size_t change = 0; change <= i % 3;) {
      uint64_t word = ur_hash(ur_hash(0, ++r->space->prover->seed), 0);
      size_t at = (word >> 8) % size;
      size_t input = at / r->width;
      if (!r->reach->axes[input] && is_integer(input_node(r, input)->type) &&
          axis_type(r, at % r->width).kind != UR_FLOAT)
        r->trial[at] = (int8_t)((int)(word % 3) - 1);
      change += !r->reach->axes[input] || word % 8 == 0;
    }
    size_t reached = points_reached(r);
    if (reached > best)
      memcpy(r->slopes, r->trial, size);
    best = reached > best ? reached : best;
  }
}

static ur_status choose_points(recipe *r, ur_term open) {
  ur_slice slice;
  ur_status status = ur_gap_slice(&slice, r->space, open);
  for (size_t round = 0;
       status == UR_OK && round < SAMPLE_ROUNDS && r->point_count < MOST_TEST_POINTS; round++) {
    ur_value *point = r->points + r->point_count * r->width;
    for (size_t axis = 0; axis < r->width; axis++) {
      uint32_t place = slice.inputs.items[axis];
      const ur_node *node = ur_slice_node(&slice, place);
      point[axis] = slice.values[place] = ur_from_key(
          node->type, ur_sample_key(&r->space->prover->seed, round, node->type, node->range));
    }
    r->point_count += ur_slice_compute(&slice) != 0;
  }
  ur_slice_release(&slice);
  return status;
}

static ur_status make_recipe(ur_term *covered, recipe *r, ur_term open) {
  ur_reach *reach = r->reach;
  UR_TRY(choose_points(r, open));
  climb(r);
  for (size_t i = 0; i < reach->slice.inputs.count; i++)
    reach->inputs[i] = reach->axes[i] ? UR_NO_TERM : term_for(r, i);
  return ur_prover_substitute(covered, r->space->prover, &reach->slice, reach->inputs,
                              r->space->diag);
}

ur_status ur_reach_generalise(ur_term *covered, ur_reach *reach, const ur_gap_space *space,
                              ur_term open) {
  recipe r = {reach, space, .width = space->outer.count};
  size_t size = reach->slice.inputs.count * r.width;
  r.slopes = calloc(2 * size + 1, sizeof *r.slopes);
  r.points = calloc(MOST_TEST_POINTS * r.width + 1, sizeof *r.points);
  r.trial = r.slopes ? r.slopes + size : NULL;
  ur_status status =
      r.slopes && r.points ? make_recipe(covered, &r, open) : ur_fail_memory(space->diag);
  free(r.slopes);
  free(r.points);
  return status;
}
