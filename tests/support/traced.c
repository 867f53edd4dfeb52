#include "support/traced.h"

#include <math.h>

#include "support/testing.h"
#include "term/compute.h"
#include "term/trace.h"

enum { STOPPED, RESULT, FIRST_CELL };

#define HEX "0x%llx:%016llx"
#define HALVES(value) (unsigned long long)((value) >> 64), (unsigned long long)(value)

bool same_value(ur_scalar type, ur_value a, ur_value b) {
  return a == b ||
         (type.kind == UR_FLOAT && isnan(ur_as_double(type, a)) && isnan(ur_as_double(type, b)));
}

static ur_term unknown_cell(ur_tracer *tracer, uint32_t address, ur_value value) {
  ur_scalar type = tracer->program->cell_types[address];
  if (address < tracer->program->param_end) {
    ur_term declared = ur_tracer_unknown(tracer, address);
    if (ur_range_has(ur_node_of(tracer->graph, declared)->range, ur_key(type, value)))
      return declared;
  }
  return ur_term_input(tracer->graph, type, ur_full_range(type));
}

static void mark_operands(bool *needed, const ur_graph *graph, const ur_node *node) {
  needed[node->a] = needed[node->b] = needed[node->c] = true;
  for (uint32_t i = 0; node->kind == UR_TERM_TABLE && i < node->count; i++)
    needed[graph->elements.items[node->index + i]] = true;
}

static void add_operands(traced_run *run) {
  const ur_graph *graph = &run->graph;
  bool *needed = calloc(graph->nodes.count, sizeof *needed);
  if (!needed)
    abort();
  for (size_t i = 0; i < run->roots.count; i++)
    needed[run->roots.items[i]] = true;
  for (ur_term term = (ur_term)graph->nodes.count - 1; term > UR_TRUE; term--) {
    const ur_node *node = ur_node_of(graph, term);
    if (!needed[term])
      continue;
    mark_operands(needed, graph, node);
    if (node->kind != UR_TERM_TABLE && node->loop == 0)
      assert_true(UR_LIST_PUSH(&run->roots, term));
  }
  free(needed);
}

static ur_status trace_roots(traced_run *run, ur_tracer *tracer, const ur_expr *expr,
                             ur_diag *diag) {
  ur_term result = UR_NO_TERM;
  UR_TRY(ur_trace(&result, tracer, expr, diag));
  assert_true(UR_LIST_PUSH(&run->roots, tracer->stopped));
  assert_true(UR_LIST_PUSH(&run->roots, result ? result : UR_FALSE));
  for (uint32_t address = 0; address < run->program->global_end; address++)
    assert_true(UR_LIST_PUSH(&run->roots, ur_tracer_cell(tracer, address)));
  UR_TRY(ur_graph_check(&run->graph, diag));
  add_operands(run);
  assert_true(UR_LIST_RESERVE(&run->values, run->roots.count));
  return UR_OK;
}

ur_status traced_init(traced_run *run, const ur_program *program, const ur_expr *expr,
                      const ur_value *cells, uint32_t unknown_end, ur_diag *diag) {
  *run = (traced_run){.program = program};
  UR_TRY(ur_graph_init(&run->graph, diag));
  ur_tracer tracer;
  UR_TRY(ur_tracer_init(&tracer, &run->graph, program, cells, diag));
  for (uint32_t address = 0; address < unknown_end; address++) {
    ur_term unknown = unknown_cell(&tracer, address, cells[address]);
    ur_tracer_set_cell(&tracer, address, unknown);
    assert_true(UR_LIST_PUSH(&run->unknowns, unknown));
  }
  ur_status status = trace_roots(run, &tracer, expr, diag);
  ur_tracer_release(&tracer);
  return status;
}

void traced_release(traced_run *run) {
  ur_graph_release(&run->graph);
  UR_LIST_FREE(&run->unknowns);
  UR_LIST_FREE(&run->roots);
  UR_LIST_FREE(&run->values);
}

static ur_status compute(traced_run *run, const ur_value *cells) {
  ur_value *inputs = calloc((size_t)run->graph.input_count + 1, sizeof *inputs);
  if (!inputs)
    return UR_ERR_MEMORY;
  for (size_t address = 0; address < run->unknowns.count; address++)
    inputs[ur_node_of(&run->graph, run->unknowns.items[address])->index] = cells[address];
  ur_status status = ur_term_compute(run->values.items, &run->graph, run->roots.items,
                                     run->roots.count, inputs, UR_DEFAULT_BUDGET);
  free(inputs);
  return status;
}

// Goes from operands to their users, so that the first fault found is the cause of the rest.
static bool ranges_hold(const traced_run *run, ur_diag *why) {
  for (size_t i = run->roots.count; i-- > 0;) {
    const ur_node *node = ur_node_of(&run->graph, run->roots.items[i]);
    ur_u128 key = ur_key(node->type, run->values.items[i]);
    if (!ur_range_has(node->range, key))
      return UR_FAIL(why, false, UR_NOWHERE,
                     "term %u (kind %u, op %s, %u bits) has key " HEX ", outside " HEX ".." HEX,
                     run->roots.items[i], node->kind, ur_op_symbol(node->op), node->type.bits,
                     HALVES(key), HALVES(node->range.low), HALVES(node->range.high));
  }
  return true;
}

bool traced_agrees(traced_run *run, const ur_expr *expr, interpreted_run truth, ur_diag *why) {
  ur_status status = compute(run, truth.before);
  if (status != UR_OK)
    return UR_FAIL(why, false, UR_NOWHERE, "computing the terms gave status %d", status);
  if (!ranges_hold(run, why))
    return false;
  const ur_value *values = run->values.items;
  if (values[STOPPED] != (truth.status == UR_ERR_MODEL))
    return UR_FAIL(why, false, UR_NOWHERE, "only the %s stopped",
                   values[STOPPED] ? "terms" : "interpreter");
  if (values[STOPPED])
    return true;
  if (expr->type->kind == UR_TYPE_SCALAR &&
      !same_value(expr->type->scalar, values[RESULT], truth.result))
    return UR_FAIL(why, false, UR_NOWHERE, "the terms give " HEX ", the interpreter " HEX,
                   HALVES(values[RESULT]), HALVES(truth.result));
  for (uint32_t address = 0; address < run->program->global_end; address++) {
    ur_value cell = values[FIRST_CELL + address];
    if (!same_value(run->program->cell_types[address], cell, truth.after[address]))
      return UR_FAIL(why, false, UR_NOWHERE,
                     "the terms leave " HEX " in cell %u, the interpreter " HEX, HALVES(cell),
                     address, HALVES(truth.after[address]));
  }
  return true;
}
