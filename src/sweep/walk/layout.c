#include "sweep/walk/layout.h"

#include "sweep/walk/reach.h"

enum {
  LONG_ROW = 1 << 14,
  LONG_LAST_AXIS = 1 << 11, // Shorter calls pay here, since what the other axes give is hoisted.
  MOST_STRIDE = 1 << 8,     // Stretches grow with the stride; past this, short axes join the row.
  LONG_ADVANCE = 1 << 16,
  MOST_CARRIED_CELLS = 64,
  DEVICE_ROW = 1 << 30, // A call takes one row at most, and a device needs this much to do.
};

static ur_status add_input(ur_layout *layout, ur_term term, ur_term next, ur_origin origin,
                           ur_diag *diag) {
  bool added = UR_LIST_PUSH(&layout->inputs, (ur_kernel_input){term, next, UR_NO_TERM}) &&
               UR_LIST_PUSH(&layout->origins, origin);
  return added ? UR_OK : ur_fail_memory(diag);
}

static bool all_live(const ur_axis *axis) { return axis->live == ur_mask(axis->type.bits); }

static ur_term spread_over_live_bits(ur_graph *graph, ur_term index, ur_u128 live) {
  ur_term bits = ur_term_constant(graph, ur_node_of(graph, index)->type, 0);
  for (unsigned used = 0; live;) {
    unsigned at = ur_trailing_zeros(live);
    unsigned length = ur_trailing_zeros(~(live >> at));
    ur_u128 run = ur_mask(length) << at;
    ur_term moved = ur_term_with(graph, UR_OP_SHL, index, at - used);
    bits = ur_term_op(graph, UR_OP_OR, ur_node_of(graph, index)->type, bits,
                      ur_term_with(graph, UR_OP_AND, moved, run));
    used += length;
    live &= ~run;
  }
  return bits;
}

static ur_term float_of_key(ur_graph *graph, ur_scalar type, ur_term key) {
  ur_value sign = ur_sign_bit(type);
  ur_term negative = ur_term_within(graph, key, (ur_range){0, sign - 1});
  return ur_term_choice(graph, negative, ur_term_with(graph, UR_OP_XOR, key, ur_mask(type.bits)),
                        ur_term_with(graph, UR_OP_XOR, key, sign));
}

// ur_axis_value as a term, of an index to which `bias` has been added.
static ur_term axis_value(ur_graph *graph, const ur_axis *axis, ur_term index, ur_value bias) {
  ur_scalar type = axis->type;
  ur_scalar plain = UR_UINT_TYPE(type.bits < 8 ? 8 : type.bits);
  if (type.kind == UR_SIGNED && all_live(axis))
    plain = type;
  ur_term bits = ur_term_convert(graph, plain, index);
  if (!all_live(axis))
    bits = spread_over_live_bits(graph, bits, axis->live);
  else if (type.kind == UR_FLOAT)
    bits = float_of_key(graph, type, ur_term_with(graph, UR_OP_ADD, bits, axis->range.low));
  else
    bits = ur_term_with(graph, UR_OP_ADD, bits, ur_axis_value(axis, 0) - bias);
  return type.kind == UR_FLOAT ? ur_term_op(graph, UR_OP_BITCAST, type, bits, UR_NO_TERM)
                               : ur_term_convert(graph, type, bits);
}

// An input, unless the axis has only one value.
static ur_term unknown_on(ur_graph *graph, const ur_axis *axis) {
  if (ur_axis_last(axis) == 0)
    return ur_term_constant(graph, axis->type, ur_axis_value(axis, 0));
  ur_range range = all_live(axis) ? axis->range : ur_full_range(axis->type);
  if (!all_live(axis) && axis->type.kind == UR_UNSIGNED)
    range.high = axis->live;
  return ur_term_input(graph, axis->type, range);
}

// Restarts, seeds and sets the state, given a term for each axis but an advance.
static ur_status trace_start(ur_tracer *tracer, const ur_space *space, const ur_term *values,
                             ur_diag *diag) {
  const ur_program *program = tracer->program;
  const ur_axis *axes = space->axes.items;
  ur_graph *graph = tracer->graph;
  size_t at = 0;
  for (; at < space->axes.count && axes[at].kind == UR_AXIS_PARAM; at++)
    ur_tracer_set_cell(tracer, axes[at].address, values[at]);
  if (at > 0 && program->setup) {
    for (uint32_t i = 0; i < program->global_end; i++)
      if (i < program->state_end || i >= program->param_end)
        ur_tracer_set_cell(tracer, i,
                           ur_term_constant(graph, program->cell_types[i], program->initial[i]));
    UR_TRY(ur_trace_call(NULL, tracer, program->setup, NULL, diag));
  }
  if (space->has_seed || (at < space->axes.count && axes[at].kind == UR_AXIS_SEED)) {
    ur_scalar type = program->seed->arguments[0]->type->scalar;
    ur_term seed = space->has_seed ? ur_term_constant(graph, type, space->seed) : values[at];
    return ur_trace_call(NULL, tracer, program->seed, &seed, diag);
  }
  for (uint32_t i = 0; space->state && i < program->state_end; i++)
    ur_tracer_set_cell(tracer, i, ur_term_constant(graph, program->cell_types[i], space->state[i]));
  for (; at < space->axes.count && axes[at].kind == UR_AXIS_STATE; at++)
    ur_tracer_set_cell(tracer, axes[at].address, values[at]);
  return ur_graph_check(graph, diag);
}

ur_status ur_trace_space(ur_term *values, ur_tracer *tracer, const ur_space *space, ur_diag *diag) {
  for (size_t i = 0; i < space->axes.count; i++)
    values[i] = unknown_on(tracer->graph, &space->axes.items[i]);
  return trace_start(tracer, space, values, diag);
}

// The axes from `first` up to `end`.
typedef struct {
  size_t first, end;
} row;

static bool is_row_alone(const ur_layout *layout, const ur_axis *axis, ur_u128 stride) {
  ur_u128 last = ur_axis_last(axis);
  if (layout->problem->offload)
    return (stride == 1 && last >= DEVICE_ROW - 1) || last > UINT64_MAX;
  unsigned enough = axis->kind == UR_AXIS_PARAM && stride == 1 ? LONG_LAST_AXIS : LONG_ROW;
  return last >= enough - 1 && (stride <= MOST_STRIDE || last > UINT32_MAX / stride);
}

// A row of one axis is best, since splitting a position into several takes divisions.
static row choose_row(ur_layout *layout) {
  const ur_space *space = layout->problem->space;
  row chosen = {space->axes.count, space->axes.count};
  ur_u128 length = 1;
  while (chosen.first > 0 && length < (layout->problem->offload ? DEVICE_ROW : LONG_ROW)) {
    ur_u128 last = ur_axis_last(&space->axes.items[--chosen.first]);
    if (is_row_alone(layout, &space->axes.items[chosen.first], length)) {
      layout->stride = (uint64_t)length;
      layout->last_position = last;
      return (row){chosen.first, chosen.first + 1};
    }
    length *= last + 1;
  }
  layout->last_position = length - 1;
  return chosen;
}

// The counter holds a lone axis's own values where that takes no wider type.
static ur_term new_counter(ur_layout *layout, ur_graph *graph, row walked) {
  ur_u128 last = layout->last_position;
  unsigned bits = last > UINT64_MAX ? 128 : last > UINT32_MAX ? 64 : 32;
  const ur_axis *axis = &layout->problem->space->axes.items[walked.first];
  if (walked.end == walked.first + 1 && all_live(axis) && axis->type.kind != UR_FLOAT) {
    ur_value low = ur_axis_value(axis, 0);
    if (ur_as_integer(axis->type, low) >= 0 && low <= ur_mask(bits) - last)
      layout->bias = low;
  }
  return ur_term_input(graph, UR_UINT_TYPE(bits), (ur_range){layout->bias, layout->bias + last});
}

static ur_status trace_counted(ur_layout *layout, ur_tracer *tracer, ur_term *values,
                               ur_diag *diag) {
  const ur_space *space = layout->problem->space;
  ur_graph *graph = tracer->graph;
  row walked = choose_row(layout);
  ur_term rest = new_counter(layout, graph, walked);
  UR_TRY(add_input(layout, rest, ur_term_with(graph, UR_OP_ADD, rest, 1),
                   (ur_origin){UR_FROM_POSITION, 0}, diag));
  for (size_t i = space->axes.count; i-- > 0;) {
    const ur_axis *axis = &space->axes.items[i];
    if (i == walked.first) {
      values[i] = axis_value(graph, axis, rest, layout->bias);
    } else if (i > walked.first && i < walked.end) {
      ur_u128 size = ur_axis_last(axis) + 1;
      values[i] = axis_value(graph, axis, ur_term_with(graph, UR_OP_REM, rest, size), 0);
      rest = ur_term_with(graph, UR_OP_DIV, rest, size);
    } else {
      values[i] = unknown_on(graph, axis);
      if (!ur_is_constant(graph, values[i]))
        UR_TRY(
            add_input(layout, values[i], UR_NO_TERM, (ur_origin){UR_FROM_AXIS, (uint32_t)i}, diag));
    }
  }
  return trace_start(tracer, space, values, diag);
}

// For each cell, a range that holds it at every candidate of a space with an advance axis.
static ur_status find_ranges(ur_range *ranges, const ur_problem *problem, ur_term *values,
                             ur_diag *diag) {
  const ur_space *space = problem->space;
  ur_graph graph;
  ur_tracer tracer;
  UR_TRY(ur_graph_init(&graph, diag));
  ur_status status =
      ur_tracer_init(&tracer, &graph, problem->start->program, problem->start->cells, diag);
  tracer.host = problem->host;
  for (size_t i = 0; i + 1 < space->axes.count; i++)
    values[i] = unknown_on(&graph, &space->axes.items[i]);
  if (status == UR_OK)
    status = trace_start(&tracer, space, values, diag);
  if (status == UR_OK)
    status = ur_reach_ranges(ranges, &tracer, problem->step, MOST_CARRIED_CELLS, diag);
  ur_tracer_release(&tracer);
  ur_graph_release(&graph);
  return status;
}

// After a step that stops, every later candidate of the row stops too.
static ur_status carry_stop(ur_layout *layout, ur_tracer *tracer, ur_diag *diag) {
  if (tracer->stopped == UR_FALSE)
    return UR_OK;
  ur_term before = ur_term_input(tracer->graph, UR_BOOL_TYPE, ur_full_range(UR_BOOL_TYPE));
  ur_term next = ur_term_or(tracer->graph, before, tracer->stopped);
  tracer->stopped = before;
  return add_input(layout, before, next, (ur_origin){UR_FROM_ZERO, 0}, diag);
}

static ur_status trace_stepped(ur_layout *layout, ur_tracer *tracer, const ur_range *ranges,
                               ur_term *cells, ur_diag *diag) {
  size_t loops = tracer->graph->loops.count;
  ur_reach_set_cells(cells, tracer, ranges);
  UR_TRY(ur_trace(NULL, tracer, layout->problem->step, diag));
  if (tracer->graph->loops.count > loops)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "lanes cannot take a step that loops");
  for (uint32_t i = 0; i < tracer->program->global_end; i++) {
    ur_term next = ur_tracer_cell(tracer, i);
    bool uniform = next == cells[i] && !layout->mixes_rows;
    ur_tracer_set_cell(tracer, i, cells[i]);
    if (!ur_is_constant(tracer->graph, cells[i]))
      UR_TRY(add_input(layout, cells[i], uniform ? UR_NO_TERM : next, (ur_origin){UR_FROM_CELL, i},
                       diag));
  }
  return carry_stop(layout, tracer, diag);
}

static ur_status trace_advanced(ur_layout *layout, ur_tracer *tracer, ur_term *scratch,
                                ur_diag *diag) {
  const ur_problem *problem = layout->problem;
  const ur_space *space = problem->space;
  layout->advances = true;
  layout->jumps = ur_stream_jumps(problem->stream);
  layout->last_position = ur_axis_last(&space->axes.items[space->axes.count - 1]);
  unsigned long_row = problem->offload && layout->jumps ? DEVICE_ROW : LONG_ADVANCE;
  layout->mixes_rows = space->axes.count > 1 && layout->last_position < long_row;
  ur_range *ranges = calloc(tracer->program->global_end + 1, sizeof *ranges);
  ur_status status = ranges ? find_ranges(ranges, problem, scratch, diag) : ur_fail_memory(diag);
  if (status == UR_OK)
    status = trace_stepped(layout, tracer, ranges, scratch, diag);
  free(ranges);
  return status;
}

ur_status ur_layout_trace(ur_layout *out, ur_tracer *tracer, const ur_problem *problem,
                          ur_diag *diag) {
  *out = (ur_layout){problem, .stride = 1};
  const ur_space *space = problem->space;
  if (space->axes.count == 0 || ur_space_bits(space) > 128)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "these candidates cannot be numbered");
  ur_term *scratch = calloc(space->axes.count + tracer->program->global_end, sizeof *scratch);
  if (!scratch)
    return ur_fail_memory(diag);
  ur_status status = space->axes.items[space->axes.count - 1].kind == UR_AXIS_ADVANCE
                         ? trace_advanced(out, tracer, scratch, diag)
                         : trace_counted(out, tracer, scratch, diag);
  free(scratch);
  return status == UR_OK ? ur_graph_check(tracer->graph, diag) : status;
}

ur_value ur_axis_bits(const ur_axis *axis) {
  if (axis->type.kind == UR_FLOAT || axis->range.low < ur_key(axis->type, 0))
    return ur_mask(axis->type.bits);
  return ur_mask(ur_bit_length(ur_from_key(axis->type, axis->range.high)));
}

static ur_status trace_open(ur_layout *layout, ur_tracer *tracer, ur_term *values, ur_diag *diag) {
  const ur_space *space = layout->problem->space;
  for (uint32_t i = 0; i < space->axes.count; i++) {
    const ur_axis *axis = &space->axes.items[i];
    ur_scalar plain = UR_UINT_TYPE(axis->type.bits < 8 ? 8 : axis->type.bits);
    ur_term bits = ur_term_input(tracer->graph, plain, (ur_range){0, ur_axis_bits(axis)});
    UR_TRY(add_input(layout, bits, UR_NO_TERM, (ur_origin){UR_FROM_AXIS, i}, diag));
    values[i] = axis->type.kind == UR_FLOAT
                    ? ur_term_op(tracer->graph, UR_OP_BITCAST, axis->type, bits, UR_NO_TERM)
                    : ur_term_convert(tracer->graph, axis->type, bits);
  }
  return trace_start(tracer, space, values, diag);
}

ur_status ur_layout_trace_open(ur_layout *out, ur_tracer *tracer, const ur_problem *problem,
                               ur_diag *diag) {
  *out = (ur_layout){problem, .stride = 1};
  if (ur_space_advance(problem->space))
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "an advance cannot be left open");
  ur_term *values = calloc(problem->space->axes.count + 1, sizeof *values);
  ur_status status = values ? trace_open(out, tracer, values, diag) : ur_fail_memory(diag);
  free(values);
  return status == UR_OK ? ur_graph_check(tracer->graph, diag) : status;
}

void ur_layout_release(ur_layout *layout) {
  UR_LIST_FREE(&layout->inputs);
  UR_LIST_FREE(&layout->origins);
}
