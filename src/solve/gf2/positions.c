#include "solve/gf2/positions.h"

#include <math.h>

#include "term/trace.h"

enum { MOST_VALUES = 4096, MOST_CELLS = 16, MOST_SETTINGS_BITS = 16 };

bool ur_positions_has(const ur_positions *positions, uint32_t address) {
  for (size_t i = 0; i < positions->space.axes.count; i++)
    if (positions->space.axes.items[i].address == address)
      return true;
  return false;
}

void ur_positions_set(ur_value *state, const ur_positions *positions, uint64_t number) {
  ur_value values[MOST_CELLS];
  ur_space_candidate(values, &positions->space, positions->first + number);
  for (size_t i = 0; i < positions->space.axes.count; i++)
    state[positions->space.axes.items[i].address] = values[i];
}

static ur_status list_small_cells(ur_positions *out, const ur_problem *problem, ur_diag *diag) {
  const ur_program *program = problem->start->program;
  for (uint32_t i = 0; i < program->variable_count && out->space.axes.count < MOST_CELLS; i++) {
    const ur_variable *variable = program->variables[i];
    if (variable->storage != UR_STORAGE_STATE || variable->type->kind == UR_TYPE_ARRAY)
      continue;
    for (uint32_t cell = 0; cell < variable->type->cells && out->space.axes.count < MOST_CELLS;
         cell++) {
      ur_axis axis = problem->space->axes.items[variable->address + cell];
      if (variable->type->cells == 1)
        UR_TRY(ur_narrow_index(&axis, problem, diag));
      if (ur_axis_last(&axis) < MOST_VALUES && !UR_LIST_PUSH(&out->space.axes, axis))
        return ur_fail_memory(diag);
    }
  }
  return UR_OK;
}

// Leaves a retry out, which would make any position depend on the values drawn.
static ur_fork_choice avoid(void *context, const ur_fork *fork) {
  (void)context, (void)fork;
  return UR_FORK_AVOID;
}

// Drops a cell that takes something from the others, and says whether there was one.
static ur_status drop_mixed(bool *dropped, ur_positions *out, ur_tracer *tracer,
                            const ur_expr *expr) {
  ur_tracer_forget(tracer);
  for (size_t i = 0; i < out->space.axes.count; i++) {
    const ur_axis *axis = &out->space.axes.items[i];
    ur_value value = ur_axis_value(axis, ur_axis_last(axis) / 2);
    ur_tracer_set_cell(tracer, axis->address, ur_term_constant(tracer->graph, axis->type, value));
  }
  UR_TRY(ur_trace(NULL, tracer, expr, NULL));
  size_t kept = 0;
  for (size_t i = 0; i < out->space.axes.count; i++)
    if (ur_is_constant(tracer->graph, ur_tracer_cell(tracer, out->space.axes.items[i].address)))
      out->space.axes.items[kept++] = out->space.axes.items[i];
  *dropped = kept < out->space.axes.count;
  out->space.axes.count = kept;
  return UR_OK;
}

static ur_status keep_independent(ur_positions *out, const ur_problem *problem, ur_diag *diag) {
  const ur_expr *expr = problem->step ? problem->step : problem->entries[0].expr;
  ur_graph graph;
  ur_tracer tracer;
  UR_TRY(ur_graph_init(&graph, diag));
  graph.limit = UR_POSITION_TERM_LIMIT;
  ur_status status =
      ur_tracer_init(&tracer, &graph, problem->start->program, problem->start->cells, diag);
  tracer.choose = avoid;
  for (bool dropped = true; dropped && status == UR_OK && out->space.axes.count;)
    status = drop_mixed(&dropped, out, &tracer, expr);
  ur_tracer_release(&tracer);
  ur_graph_release(&graph);
  return status == UR_ERR_MEMORY ? ur_fail_memory(diag) : status;
}

ur_status ur_positions_find(ur_positions *out, const ur_problem *problem, ur_diag *diag) {
  *out = (ur_positions){.count = 1};
  UR_TRY(list_small_cells(out, problem, diag));
  if (out->space.axes.count)
    UR_TRY(keep_independent(out, problem, diag));
  // A state that is all small cells, such as an LFSR in bytes, has no position.
  if (out->space.axes.count == problem->space->axes.count ||
      ur_space_bits(&out->space) > MOST_SETTINGS_BITS)
    out->space.axes.count = 0;
  for (size_t i = 0; i < out->space.axes.count; i++) {
    const ur_axis *axis = &out->space.axes.items[i];
    double declared = (double)ur_axis_last(&problem->space->axes.items[axis->address]) + 1;
    out->count *= (uint64_t)ur_axis_last(axis) + 1;
    out->bits_ruled_out += log2(declared / ((double)ur_axis_last(axis) + 1));
  }
  return UR_OK;
}

void ur_positions_release(ur_positions *positions) { ur_space_release(&positions->space); }
