// Finds the range of an index that was declared without one, by tracing what happens beyond the
// ends of the state's longest array.
#include "solve/gf2/positions.h"
#include "term/trace.h"

typedef struct {
  const ur_problem *problem;
  const ur_expr *expr; // What runs first.
  const ur_axis *axis;
  ur_graph graph;
  ur_tracer tracer;
  ur_term *start;      // The cells before it,
  ur_term *results[2]; // and after it, with its value and whether it stopped.
  uint32_t count;
} probe;

static ur_status trace_from(ur_term *out, probe *p, ur_term index) {
  for (uint32_t i = 0; i < p->count; i++)
    ur_tracer_set_cell(&p->tracer, i, i == p->axis->address ? index : p->start[i]);
  p->tracer.stopped = UR_FALSE;
  UR_TRY(ur_trace(&out[p->count], &p->tracer, p->expr, NULL));
  out[p->count + 1] = p->tracer.stopped;
  for (uint32_t i = 0; i < p->count; i++)
    out[i] = ur_tracer_cell(&p->tracer, i);
  return UR_OK;
}

// Whether each index in `range` stops the model, or does just what the index `twin` does.
static bool adds_nothing(probe *p, ur_range range, ur_value twin) {
  ur_scalar type = p->axis->type;
  if (trace_from(p->results[0], p, ur_term_input(&p->graph, type, range)) != UR_OK)
    return false;
  if (p->tracer.stopped == UR_TRUE)
    return true;
  return !p->problem->is_literal &&
         trace_from(p->results[1], p, ur_term_constant(&p->graph, type, twin)) == UR_OK &&
         memcmp(p->results[0], p->results[1], (p->count + 2) * sizeof(ur_term)) == 0;
}

static void narrow(ur_axis *axis, probe *p, uint32_t length) {
  ur_range whole = axis->range;
  ur_u128 zero = ur_key(axis->type, 0);
  if (whole.low < zero && !adds_nothing(p, (ur_range){whole.low, zero - 1}, 0))
    return;
  // A ring's index ends before the length; that of a buffer that is refilled at once, at it.
  for (uint32_t last = length - 1; last <= length; last++)
    if (adds_nothing(p, (ur_range){zero + last + 1, whole.high}, last)) {
      axis->range = (ur_range){zero, zero + last};
      return;
    }
}

static ur_status start_probe(probe *p, ur_diag *diag) {
  const ur_machine *start = p->problem->start;
  UR_TRY(ur_graph_init(&p->graph, diag));
  p->graph.limit = UR_POSITION_TERM_LIMIT;
  UR_TRY(ur_tracer_init(&p->tracer, &p->graph, start->program, start->cells, diag));
  p->count = start->program->global_end;
  if (!(p->start = calloc(3 * ((size_t)p->count + 2), sizeof(ur_term))))
    return ur_fail_memory(diag);
  p->results[0] = p->start + p->count + 2;
  p->results[1] = p->results[0] + p->count + 2;
  for (uint32_t i = 0; i < p->count; i++)
    p->start[i] = i < start->program->state_end ? ur_tracer_unknown(&p->tracer, i)
                                                : ur_tracer_cell(&p->tracer, i);
  return UR_OK;
}

static bool reaches_past(const ur_axis *axis, uint32_t length) {
  ur_u128 zero = ur_key(axis->type, 0);
  return axis->type.kind != UR_FLOAT && axis->live == ur_mask(axis->type.bits) &&
         axis->range.low <= zero && axis->range.high > zero + length;
}

ur_status ur_narrow_index(ur_axis *axis, const ur_problem *problem, ur_diag *diag) {
  const ur_variable *buffer = ur_longest_state_array(problem->start->program);
  const ur_entry *first = problem->entries;
  if (!buffer || !reaches_past(axis, buffer->type->cells) ||
      (first->kind == UR_ENTRY_SKIP && first->least_steps == 0))
    return UR_OK;
  probe p = {problem, first->kind == UR_ENTRY_SKIP ? problem->step : first->expr, .axis = axis};
  ur_status status = start_probe(&p, diag);
  if (status == UR_OK)
    narrow(axis, &p, buffer->type->cells);
  free(p.start);
  ur_tracer_release(&p.tracer);
  ur_graph_release(&p.graph);
  return status;
}
