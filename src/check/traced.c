#include "check/traced.h"

#include "lang/cells.h"
#include "term/trace.h"

bool ur_is_explored(const ur_check_question *question, uint32_t address) {
  const ur_variable *variable = ur_cell_variable(question->start->program, address);
  if (question->is_fixed && question->is_fixed[address])
    return false;
  return variable->storage == UR_STORAGE_STATE || variable->has_range ||
         question->start->program->cell_types[address].kind == UR_BOOL;
}

static void set_cells(ur_traced *traced, ur_tracer *tracer, const ur_check_question *question,
                      uint32_t from, uint32_t to) {
  for (uint32_t address = from; address < to; address++) {
    ur_term term =
        ur_is_explored(question, address) || (traced->is_loose && traced->is_loose[address])
            ? ur_tracer_unknown(tracer, address)
            : ur_term_constant(&traced->graph, tracer->program->cell_types[address],
                               question->start->cells[address]);
    ur_tracer_set_cell(tracer, address, term);
    traced->cells[address] = term;
  }
}

// Leaves out what the functions that it calls read.
static bool names_state(const ur_expr *expr) {
  if (!expr)
    return false;
  if (expr->kind == UR_EXPR_VARIABLE)
    return expr->variable->storage == UR_STORAGE_STATE;
  for (uint32_t i = 0; expr->kind == UR_EXPR_CALL && i < expr->function->argument_count; i++)
    if (names_state(expr->arguments[i]))
      return true;
  return names_state(expr->a) || names_state(expr->b) || names_state(expr->c);
}

static bool uses_state(const ur_traced *traced) {
  for (size_t i = 0; i < traced->watch.events.count; i++) {
    const ur_event *event = &traced->watch.events.items[i];
    const ur_function *callee = event->kind == UR_EVENT_CALL ? event->expr->function : NULL;
    if (callee && !ur_is_ideal_call(&traced->watch, event->expr) &&
        callee->own_effects & (UR_READS_STATE | UR_WRITES_STATE))
      return true;
  }
  return traced->watch.opened || names_state(traced->subject->expr);
}

// In the order of `unroll run`: params, the globals' initialisers, the state, the subject.
static ur_status trace(ur_traced *traced, ur_tracer *tracer, const ur_check_question *question,
                       bool is_ideal, ur_diag *diag) {
  const ur_program *program = tracer->program;
  const ur_expr *expr = traced->subject->expr;
  tracer->host = question->host;
  tracer->watch = &traced->watch;
  set_cells(traced, tracer, question, program->state_end, program->param_end);
  if (program->setup)
    UR_TRY(ur_trace_call(NULL, tracer, program->setup, NULL, diag));
  set_cells(traced, tracer, question, 0, program->state_end);
  for (uint32_t cell = 0; traced->is_loose && cell < program->global_end; cell++) {
    ur_scalar type = program->cell_types[cell];
    if (traced->is_loose[cell] && (cell < program->state_end || cell >= program->param_end))
      ur_tracer_set_cell(tracer, cell, ur_term_input(&traced->graph, type, ur_full_range(type)));
  }
  traced->watch.is_ideal = is_ideal;
  if (expr->kind == UR_EXPR_CALL && expr->function->in_root && expr->function->draws.low)
    traced->watch.opened = expr;
  UR_TRY(ur_trace(&traced->value, tracer, expr, diag));
  traced->finishes = ur_term_not(&traced->graph, tracer->stopped);
  traced->uses_state = uses_state(traced);
  for (uint32_t address = program->state_end; address < program->param_end; address++)
    if (ur_is_explored(question, address) && !UR_LIST_PUSH(&traced->params, traced->cells[address]))
      return ur_fail_memory(diag);
  return ur_graph_check(&traced->graph, diag);
}

static ur_status init(ur_traced *traced, const ur_check_question *question, bool is_ideal,
                      ur_diag *diag) {
  const ur_program *program = question->start->program;
  traced->watch.beyond = UR_FALSE;
  traced->cells = calloc(program->param_end + 1, sizeof *traced->cells);
  if (!traced->cells)
    return ur_fail_memory(diag);
  UR_TRY(ur_graph_init(&traced->graph, diag));
  ur_tracer tracer;
  UR_TRY(ur_tracer_init(&tracer, &traced->graph, program, NULL, diag));
  ur_status status = trace(traced, &tracer, question, is_ideal, diag);
  ur_tracer_release(&tracer);
  if (status == UR_OK)
    return ur_prover_new(&traced->prover, &traced->graph, question->seconds, question->host, diag);
  UR_LIST_FREE(&traced->watch.events);
  return status;
}

ur_status ur_traced_init(ur_traced *traced, const ur_check_question *question,
                         const ur_subject *subject, bool is_ideal, ur_diag *diag) {
  *traced = (ur_traced){.subject = subject};
  return init(traced, question, is_ideal, diag);
}

ur_status ur_traced_init_loose(ur_traced *traced, const ur_check_question *question,
                               const ur_subject *subject, const bool *is_loose, ur_diag *diag) {
  *traced = (ur_traced){subject, .is_loose = is_loose};
  return init(traced, question, true, diag);
}

void ur_traced_release(ur_traced *traced) {
  if (traced->prover)
    ur_prover_free(traced->prover);
  ur_graph_release(&traced->graph);
  UR_LIST_FREE(&traced->watch.events);
  UR_LIST_FREE(&traced->params);
  free(traced->cells);
  *traced = (ur_traced){0};
}

ur_status ur_traced_find(ur_verdict *out, ur_value **inputs, ur_traced *traced, ur_term holds,
                         ur_diag *diag) {
  *out = UR_PROVED_IMPOSSIBLE;
  if (inputs)
    *inputs = NULL;
  UR_TRY(ur_graph_check(&traced->graph, diag));
  if (holds == UR_FALSE)
    return UR_OK;
  ur_value *values = calloc(traced->graph.input_count + 1, sizeof *values);
  if (!values)
    return ur_fail_memory(diag);
  ur_status status = ur_prover_find(out, values, traced->prover, holds, diag);
  if (inputs && status == UR_OK && *out == UR_FOUND_POSSIBLE)
    *inputs = values;
  else
    free(values);
  return status;
}
