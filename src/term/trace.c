// The tracer's statements and entry points.
#include "lang/cells.h"
#include "term/trace_code.h"

static ur_term statements_side(ur_tracer *tracer, const void *list) {
  ur_trace_statements(tracer, list);
  return UR_NO_TERM;
}

static void trace_if(ur_tracer *tracer, const ur_stmt *stmt) {
  ur_term condition = ur_trace_expr(tracer, stmt->expr);
  UR_NOTE(tracer, UR_EVENT_BRANCH, .stmt = stmt, .a = condition);
  if (tracer->memory->flow == UR_FLOW_ON)
    ur_paths_branch(tracer, condition, stmt->span, statements_side, stmt->body, stmt->otherwise);
}

static void clear(ur_tracer *tracer, const ur_variable *variable, ur_span at) {
  uint32_t end = variable->address + variable->type->cells;
  for (uint32_t cell = variable->address; cell < end && ur_trace_spend(tracer, 1, at); cell++)
    ur_paths_write(tracer, cell,
                   ur_term_constant(tracer->graph, tracer->program->cell_types[cell], 0));
}

static void trace_scope(ur_tracer *tracer, const ur_stmt *stmt) {
  if (!ur_paths_enter(tracer, stmt, UR_TRUE))
    return;
  if (stmt->kind == UR_STMT_LOOP && tracer->watch)
    ur_trace_watched_loop(tracer, stmt);
  else if (stmt->kind == UR_STMT_LOOP)
    ur_trace_loop(tracer, stmt);
  else
    ur_trace_statements(tracer, stmt->body);
  ur_paths_join(tracer, stmt->span);
  ur_paths_leave(tracer);
}

static uint32_t depth_of(const ur_trace_memory *m, const ur_stmt *target) {
  uint32_t depth = (uint32_t)m->scopes.count - 1;
  while (m->scopes.items[depth].stmt != target)
    depth--;
  return depth;
}

void ur_trace_statements(ur_tracer *tracer, const ur_stmt *list) {
  ur_trace_memory *m = tracer->memory;
  for (const ur_stmt *stmt = list; stmt && m->flow == UR_FLOW_ON; stmt = stmt->next) {
    if (!ur_trace_spend(tracer, 1, stmt->span))
      return;
    switch (stmt->kind) {
    case UR_STMT_EXPR: ur_trace_expr(tracer, stmt->expr); break;
    case UR_STMT_CLEAR: clear(tracer, stmt->variable, stmt->span); break;
    case UR_STMT_IF: trace_if(tracer, stmt); break;
    case UR_STMT_BLOCK:
    case UR_STMT_LOOP: trace_scope(tracer, stmt); break;
    case UR_STMT_BREAK: ur_paths_break(tracer, depth_of(m, stmt->target)); break;
    }
  }
}

ur_status ur_tracer_init(ur_tracer *tracer, ur_graph *graph, const ur_program *program,
                         const ur_value *start, ur_diag *diag) {
  *tracer = (ur_tracer){graph, program, .stopped = UR_FALSE};
  tracer->memory = calloc(1, sizeof *tracer->memory);
  if (tracer->memory && ur_paths_fit_cells(tracer)) {
    tracer->memory->start = start;
    return UR_OK;
  }
  ur_tracer_release(tracer);
  return ur_fail_memory(diag);
}

void ur_tracer_release(ur_tracer *tracer) {
  ur_trace_memory *m = tracer->memory;
  if (!m)
    return;
  UR_LIST_FREE(&m->cells);
  UR_LIST_FREE(&m->undo);
  UR_LIST_FREE(&m->scopes);
  UR_LIST_FREE(&m->exits);
  UR_LIST_FREE(&m->exit_writes);
  UR_LIST_FREE(&m->elements);
  UR_LIST_FREE(&m->known_loops);
  free(m);
  tracer->memory = NULL;
}

ur_term ur_tracer_unknown(ur_tracer *tracer, uint32_t address) {
  const ur_program *program = tracer->program;
  ur_term input =
      ur_term_input(tracer->graph, program->cell_types[address], ur_cell_range(program, address));
  ur_tracer_set_cell(tracer, address, input);
  return input;
}

void ur_tracer_forget(ur_tracer *tracer) {
  const ur_program *program = tracer->program;
  for (uint32_t address = 0; address < program->global_end; address++) {
    const ur_variable *variable = ur_cell_variable(program, address);
    ur_scalar type = program->cell_types[address];
    ur_range range = ur_full_range(type);
    if (variable->kept_bits && variable->kept_bits < type.bits)
      range = (ur_range){ur_key(type, 0), ur_key(type, ur_mask(variable->kept_bits))};
    if (variable->storage != UR_STORAGE_PARAM)
      ur_tracer_set_cell(tracer, address, ur_term_input(tracer->graph, type, range));
  }
}

static ur_status begin(ur_tracer *tracer, ur_diag *diag) {
  ur_trace_memory *m = tracer->memory;
  m->status = UR_OK;
  m->diag = diag;
  m->flow = UR_FLOW_ON;
  m->path = (ur_path){0};
  m->work = m->exits.count = m->exit_writes.count = m->known_loops.count = 0;
  ur_paths_fit_cells(tracer);
  return ur_graph_check(tracer->graph, diag);
}

static ur_status finish(ur_term *out, ur_tracer *tracer, ur_term value, const ur_type *type) {
  ur_trace_memory *m = tracer->memory;
  ur_status status = m->status == UR_OK ? ur_graph_check(tracer->graph, m->diag) : m->status;
  m->diag = NULL;
  if (out)
    *out = status == UR_OK && type->kind == UR_TYPE_SCALAR ? value : UR_NO_TERM;
  return status;
}

ur_status ur_trace(ur_term *out, ur_tracer *tracer, const ur_expr *expr, ur_diag *diag) {
  UR_TRY(begin(tracer, diag));
  return finish(out, tracer, ur_trace_expr(tracer, expr), expr->type);
}

ur_status ur_trace_call(ur_term *out, ur_tracer *tracer, const ur_function *function,
                        const ur_term *arguments, ur_diag *diag) {
  UR_TRY(begin(tracer, diag));
  for (uint32_t i = 0; i < function->argument_count; i++)
    ur_paths_write(tracer, function->arguments[i]->address, arguments[i]);
  return finish(out, tracer, ur_trace_body(tracer, function), function->type);
}
