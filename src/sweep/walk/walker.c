#include "sweep/walk/walker.h"

#include "solve/candidate.h"

ur_status ur_walker_init(ur_walker *out, const ur_layout *layout, unsigned lanes,
                         uint32_t most_rounds, ur_diag *diag) {
  *out = (ur_walker){
      layout,
      lanes,
      most_rounds,
      .starts = calloc(lanes, sizeof(ur_u128)),
      .lengths = calloc(lanes, sizeof(uint32_t)),
      .values = calloc(layout->inputs.count * lanes + 1, sizeof(ur_value)),
      .candidate = calloc(layout->problem->space->axes.count, sizeof(ur_value)),
  };
  if (!out->starts || !out->lengths || !out->values || !out->candidate)
    return ur_fail_memory(diag);
  return layout->advances ? ur_machine_clone(&out->machine, layout->problem->start, diag) : UR_OK;
}

void ur_walker_release(ur_walker *walker) {
  free(walker->starts);
  free(walker->lengths);
  free(walker->values);
  free(walker->candidate);
  ur_machine_release(&walker->machine);
  *walker = (ur_walker){0};
}

// The candidates that are left of those with one value on each axis after the row.
typedef struct {
  ur_u128 number, position;
  uint64_t left;
} cursor;

static uint64_t at_most(uint64_t a, uint64_t b) { return a < b ? a : b; }

static uint64_t left_in_row(const ur_layout *layout, const cursor *at) {
  ur_u128 after = layout->last_position - at->position;
  return after < at->left ? (uint64_t)after + 1 : at->left;
}

static void move_on(const ur_layout *layout, cursor *at, uint32_t count) {
  at->number += (ur_u128)count * layout->stride;
  at->position = count > layout->last_position - at->position ? 0 : at->position + count;
  at->left -= count;
}

// Goes on from the last place if that is earlier in the same row.
static ur_status place_machine(ur_walker *walker, const cursor *at) {
  const ur_problem *problem = walker->layout->problem;
  ur_u128 steps = at->number - walker->place;
  ur_status status;
  if (walker->is_placed && walker->place <= at->number && steps <= at->position) {
    status = ur_stream_advance(problem->stream, &walker->machine, steps, NULL);
  } else {
    ur_space_candidate(walker->candidate, problem->space, at->number);
    status = ur_candidate_load(&walker->machine, problem, walker->candidate, NULL);
  }
  walker->is_placed = status == UR_OK;
  walker->place = at->number;
  return status;
}

static ur_value first_value(const ur_walker *walker, ur_origin origin, const cursor *at) {
  switch (origin.kind) {
  case UR_FROM_AXIS: return walker->candidate[origin.index];
  case UR_FROM_POSITION: return walker->layout->bias + at->position;
  case UR_FROM_CELL: return walker->machine.cells[origin.index];
  case UR_FROM_ZERO: break;
  }
  return 0;
}

static void fill_lane(ur_walker *walker, unsigned lane, const cursor *at, uint32_t length) {
  const ur_layout *layout = walker->layout;
  walker->starts[lane] = at->number;
  walker->lengths[lane] = length;
  for (size_t i = 0; i < layout->origins.count; i++)
    walker->values[i * walker->lanes + lane] = first_value(walker, layout->origins.items[i], at);
}

// Spare lanes repeat the first, so that their inputs are in range.
static void fill_spare_lanes(ur_walker *walker, unsigned used) {
  for (unsigned lane = used; lane < walker->lanes; lane++) {
    walker->lengths[lane] = 0;
    for (size_t i = 0; i < walker->layout->origins.count; i++)
      walker->values[i * walker->lanes + lane] = walker->values[i * walker->lanes];
  }
}

static ur_status make_one_call(ur_walker *walker, cursor *at, ur_visitor visitor) {
  const ur_layout *layout = walker->layout;
  uint64_t span = layout->mixes_rows ? at->left : left_in_row(layout, at);
  uint64_t share = at_most((span - 1) / walker->lanes + 1, walker->most_rounds);
  ur_kernel_call call = {walker->values, 0};
  unsigned used = 0;
  if (!layout->advances)
    ur_space_candidate(walker->candidate, layout->problem->space, at->number);
  while (span && used < walker->lanes) {
    uint32_t length = (uint32_t)at_most(share, left_in_row(layout, at));
    ur_status loaded = layout->advances ? place_machine(walker, at) : UR_OK;
    if (loaded == UR_OK) {
      fill_lane(walker, used++, at, length);
      call.rounds = length > call.rounds ? length : call.rounds;
    } else {
      UR_TRY(visitor.unloaded(visitor.context, at->number, length, loaded));
    }
    move_on(layout, at, length);
    span -= length;
  }
  fill_spare_lanes(walker, used);
  return used ? visitor.call(visitor.context, call) : UR_OK;
}

ur_status ur_walker_visit(ur_walker *walker, ur_u128 first, uint64_t count, ur_visitor visitor) {
  const ur_layout *layout = walker->layout;
  for (uint64_t offset = 0; offset < at_most(layout->stride, count); offset++) {
    cursor at = {first + offset, (first + offset) / layout->stride,
                 (count - offset - 1) / layout->stride + 1};
    if (at.position > layout->last_position)
      at.position %= layout->last_position + 1;
    while (at.left)
      UR_TRY(make_one_call(walker, &at, visitor));
  }
  return UR_OK;
}
