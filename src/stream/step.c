#include "stream/step.h"

#include "lang/cells.h"
#include "term/trace.h"

enum { MAX_TRACED_CELLS = 1 << 12, MAX_TERMS = 1 << 14 };

ur_range ur_step_possible_range(const ur_step *step, uint32_t address) {
  ur_scalar type = step->program->cell_types[address];
  unsigned bits = ur_cell_variable(step->program, address)->kept_bits;
  if (!bits || bits >= type.bits)
    return ur_full_range(type);
  return (ur_range){ur_key(type, 0), ur_key(type, ur_mask(bits))};
}

ur_range ur_step_declared_range(const ur_step *step, uint32_t address) {
  const ur_variable *variable = ur_cell_variable(step->program, address);
  return variable->has_range ? variable->range : ur_step_possible_range(step, address);
}

static ur_status trace_cells(ur_step_terms *terms, ur_tracer *tracer, const ur_step *step,
                             const ur_range *ranges, ur_diag *diag) {
  ur_graph *graph = &terms->graph;
  size_t loops = graph->loops.count;
  for (size_t i = 0; i < step->moving.count; i++) {
    uint32_t address = step->moving.items[i];
    terms->before[i] = ur_term_input(graph, step->program->cell_types[address],
                                     ranges ? ranges[i] : ur_step_possible_range(step, address));
    ur_tracer_set_cell(tracer, address, terms->before[i]);
  }
  UR_TRY(ur_graph_check(graph, diag));
  ur_term result;
  UR_TRY(ur_trace(&result, tracer, step->expr, diag));
  for (size_t i = 0; i < step->moving.count; i++)
    terms->after[i] = ur_tracer_cell(tracer, step->moving.items[i]);
  terms->stopped = tracer->stopped;
  terms->always_ends = tracer->stopped == UR_FALSE && graph->loops.count == loops;
  return ur_graph_check(graph, diag);
}

ur_status ur_step_trace(ur_step_terms *terms, const ur_step *step, const ur_range *ranges,
                        ur_diag *diag) {
  *terms = (ur_step_terms){0};
  UR_TRY(ur_graph_init(&terms->graph, diag));
  terms->graph.limit = MAX_TERMS;
  terms->before = calloc(2 * step->moving.count + 1, sizeof *terms->before);
  if (!terms->before)
    return ur_fail_memory(diag);
  terms->after = terms->before + step->moving.count;
  ur_tracer tracer;
  UR_TRY(ur_tracer_init(&tracer, &terms->graph, step->program, step->cells, diag));
  ur_status status = trace_cells(terms, &tracer, step, ranges, NULL);
  ur_tracer_release(&tracer);
  if (status == UR_ERR_MEMORY)
    return ur_fail_memory(diag);
  return status == UR_OK ? UR_OK : UR_NO;
}

void ur_step_terms_release(ur_step_terms *terms) {
  ur_graph_release(&terms->graph);
  free(terms->before);
}

// Marks each term that a node, a table, a loop, an error or another cell depends on.
static void mark_used(bool *used, const ur_step_terms *terms, size_t count) {
  const ur_graph *graph = &terms->graph;
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const ur_node *node = &graph->nodes.items[i];
    used[node->a] = used[node->b] = used[node->c] = true;
  }
  for (size_t i = 0; i < graph->elements.count; i++)
    used[graph->elements.items[i]] = true;
  used[terms->stopped] = true;
  for (size_t i = 0; i < graph->loops.count; i++)
    used[graph->loops.items[i].entered] = used[graph->loops.items[i].again] = true;
  for (size_t i = 0; i < graph->loop_variables.count; i++) {
    const ur_loop_variable *variable = &graph->loop_variables.items[i];
    used[variable->initial] = used[variable->next] = true;
  }
  for (size_t i = 0; i < count; i++)
    if (terms->after[i] != terms->before[i])
      used[terms->after[i]] = true;
}

// Drops from `moving` the cells that the terms show to be settings, unused or only overwritten.
static ur_status sort_cells(ur_step *step, const ur_step_terms *terms, ur_diag *diag) {
  bool *used = calloc(terms->graph.nodes.count, sizeof *used);
  if (!used || !UR_LIST_RESERVE(&step->settings, step->settings.count + step->moving.count)) {
    free(used);
    return ur_fail_memory(diag);
  }
  mark_used(used, terms, step->moving.count);
  size_t kept = 0;
  step->moving_state = 0;
  for (size_t i = 0; i < step->moving.count; i++) {
    uint32_t address = step->moving.items[i];
    bool is_state = address < step->program->state_end;
    bool is_used = used[terms->before[i]];
    if (terms->after[i] != terms->before[i] && (is_state || is_used)) {
      step->moving.items[kept++] = address;
      step->moving_state += is_state;
    } else if (is_used) {
      step->settings.items[step->settings.count++] = address;
    }
  }
  step->moving.count = kept;
  step->is_traced = true;
  free(used);
  return UR_OK;
}

// Goes by the step's effects alone.
static bool list_cells(ur_step *step) {
  const ur_program *program = step->program;
  unsigned effects = ur_expr_effects(step->expr);
  bool ok = true;
  for (uint32_t address = 0; ok && address < program->global_end; address++) {
    bool is_global = address >= program->param_end;
    if (address < program->state_end || (is_global && (effects & UR_WRITES_GLOBALS)))
      ok = UR_LIST_PUSH(&step->moving, address);
    else if (effects & (is_global ? UR_READS_GLOBALS : UR_READS_PARAMS))
      ok = UR_LIST_PUSH(&step->settings, address);
  }
  step->moving_state = program->state_end;
  return ok;
}

ur_status ur_step_init(ur_step *step, const ur_machine *machine, const ur_expr *expr,
                       ur_diag *diag) {
  *step = (ur_step){.expr = expr, .program = machine->program};
  size_t count = step->program->global_end;
  step->cells = calloc(count + 1, sizeof *step->cells);
  if (!step->cells || !list_cells(step))
    return ur_fail_memory(diag);
  memcpy(step->cells, machine->cells, count * sizeof *step->cells);
  if (step->moving.count > MAX_TRACED_CELLS)
    return UR_OK;
  ur_step_terms terms;
  ur_status status = ur_step_trace(&terms, step, NULL, diag);
  if (status == UR_OK)
    status = sort_cells(step, &terms, diag);
  ur_step_terms_release(&terms);
  return status == UR_NO ? UR_OK : status;
}

void ur_step_release(ur_step *step) {
  UR_LIST_FREE(&step->moving);
  UR_LIST_FREE(&step->settings);
  free(step->cells);
}

bool ur_step_has_settings(const ur_step *step, const ur_value *cells) {
  for (size_t i = 0; i < step->settings.count; i++)
    if (cells[step->settings.items[i]] != step->cells[step->settings.items[i]])
      return false;
  return true;
}

bool ur_step_is_declared(const ur_step *step, const ur_value *cells) {
  for (size_t i = 0; i < step->moving_state; i++) {
    uint32_t address = step->moving.items[i];
    if (!ur_range_has(ur_step_declared_range(step, address),
                      ur_key(step->program->cell_types[address], cells[address])))
      return false;
  }
  return true;
}
