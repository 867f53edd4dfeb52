#include "term/paths.h"

// In statements and cells touched: about a second.
enum { WORK_LIMIT = 40 << 20, POLL_SHIFT = 16 };

void ur_trace_fail(ur_tracer *tracer, ur_status status) {
  if (tracer->memory->status == UR_OK)
    tracer->memory->status = status;
  tracer->memory->flow = UR_FLOW_ENDED;
}

bool ur_trace_allocated(ur_tracer *tracer, bool succeeded) {
  if (!succeeded) {
    tracer->graph->status = UR_ERR_MEMORY; // Between traces, this is all that callers check.
    ur_trace_fail(tracer, ur_fail_memory(tracer->memory->diag));
  }
  return succeeded;
}

bool ur_trace_spend(ur_tracer *tracer, uint64_t work, ur_span at) {
  ur_trace_memory *m = tracer->memory;
  ur_status status = m->status;
  if (status == UR_OK)
    status = ur_graph_check(tracer->graph, m->diag);
  if (status == UR_OK && m->work > WORK_LIMIT)
    status = UR_FAIL(m->diag, UR_ERR_LIMIT, at, "this takes too many steps to analyse");
  if (status == UR_OK && (m->work + work) >> POLL_SHIFT != m->work >> POLL_SHIFT)
    status = ur_host_poll(tracer->host, (ur_work){.task = "reading the model"}, m->diag);
  m->work += work;
  if (status != UR_OK)
    ur_trace_fail(tracer, status);
  return status == UR_OK;
}

static ur_scope *innermost(const ur_trace_memory *m) {
  return &m->scopes.items[m->scopes.count - 1];
}

bool ur_paths_fit_cells(ur_tracer *tracer) {
  ur_trace_memory *m = tracer->memory;
  size_t count = tracer->program->cell_count;
  if (count <= m->cells.count)
    return true;
  if (!ur_trace_allocated(tracer, UR_LIST_RESERVE(&m->cells, count)))
    return false;
  memset(&m->cells.items[m->cells.count], 0, (count - m->cells.count) * sizeof(ur_trace_cell));
  m->cells.count = count;
  return true;
}

ur_term ur_tracer_cell(ur_tracer *tracer, uint32_t address) {
  ur_trace_memory *m = tracer->memory;
  const ur_program *program = tracer->program;
  if (address >= m->cells.count && !ur_paths_fit_cells(tracer))
    return UR_NO_TERM;
  ur_trace_cell *cell = &m->cells.items[address];
  if (!cell->term) {
    const ur_value *values =
        m->start && address < program->global_end ? m->start : program->initial;
    cell->term = ur_term_constant(tracer->graph, program->cell_types[address], values[address]);
  }
  return cell->term;
}

void ur_tracer_set_cell(ur_tracer *tracer, uint32_t address, ur_term term) {
  if (ur_paths_fit_cells(tracer))
    tracer->memory->cells.items[address].term = term;
}

void ur_paths_write(ur_tracer *tracer, uint32_t address, ur_term term) {
  ur_trace_memory *m = tracer->memory;
  ur_trace_cell *cell = &m->cells.items[address];
  if (m->scopes.count && cell->undo <= innermost(m)->mark) {
    ur_trace_write entry = {address, ur_tracer_cell(tracer, address), cell->undo};
    if (!ur_trace_allocated(tracer, UR_LIST_PUSH(&m->undo, entry)))
      return;
    cell->undo = (uint32_t)m->undo.count;
  }
  cell->term = term;
}

void ur_paths_undo(ur_tracer *tracer) {
  ur_trace_memory *m = tracer->memory;
  while (m->undo.count > innermost(m)->mark) {
    ur_trace_write entry = m->undo.items[--m->undo.count];
    m->cells.items[entry.address].term = entry.term;
    m->cells.items[entry.address].undo = entry.older;
  }
}

bool ur_paths_enter(ur_tracer *tracer, const ur_stmt *stmt, ur_term condition) {
  ur_trace_memory *m = tracer->memory;
  ur_scope scope = {stmt, condition, (uint32_t)m->undo.count, false};
  return ur_trace_allocated(tracer, UR_LIST_PUSH(&m->scopes, scope));
}

// The outer scope takes over the entries for cells that it has none for.
void ur_paths_leave(ur_tracer *tracer) {
  ur_trace_memory *m = tracer->memory;
  size_t kept = innermost(m)->mark;
  m->scopes.count--;
  for (size_t i = kept; i < m->undo.count; i++) {
    ur_trace_write entry = m->undo.items[i];
    uint32_t undo = entry.older;
    if (m->scopes.count && entry.older <= innermost(m)->mark) {
      m->undo.items[kept++] = entry;
      undo = (uint32_t)kept;
    }
    m->cells.items[entry.address].undo = undo;
  }
  m->undo.count = kept;
}

static ur_term conditions_from(ur_tracer *tracer, size_t depth) {
  ur_trace_memory *m = tracer->memory;
  ur_term all = UR_TRUE;
  for (; depth < m->scopes.count; depth++)
    all = ur_term_and(tracer->graph, all, m->scopes.items[depth].condition);
  return all;
}

ur_term ur_paths_guard(ur_tracer *tracer) {
  return conditions_from(tracer, tracer->memory->loop ? tracer->memory->loop_depth : 0);
}

void ur_paths_stop(ur_tracer *tracer, ur_term condition) {
  if (condition == UR_FALSE || tracer->memory->flow != UR_FLOW_ON)
    return;
  ur_term here = ur_term_and(tracer->graph, ur_paths_guard(tracer), condition);
  tracer->stopped = ur_term_or(tracer->graph, tracer->stopped, here);
  if (condition == UR_TRUE)
    tracer->memory->flow = UR_FLOW_ENDED;
}

void ur_paths_settle(ur_tracer *tracer) {
  ur_trace_memory *m = tracer->memory;
  for (size_t i = 0; i < m->scopes.count; i++) {
    m->scopes.items[i].condition = UR_TRUE;
    m->scopes.items[i].settled = true;
  }
  m->exits.count = m->exit_writes.count = 0;
  m->settlements++;
}

uint64_t ur_paths_unlike_draws(ur_tracer *tracer) { return ++tracer->memory->last_draws << 32; }

static bool offers_forks(const ur_tracer *tracer) {
  return tracer->choose && !tracer->memory->loop;
}

// Parks the present path at the end of the scope at `depth`.
static void park(ur_tracer *tracer, uint32_t depth, ur_term selector) {
  ur_trace_memory *m = tracer->memory;
  ur_exit exit = {depth, selector, .first = (uint32_t)m->exit_writes.count, .path = m->path};
  exit.condition_before = m->scopes.items[depth].condition;
  if (offers_forks(tracer))
    exit.guard = ur_paths_guard(tracer);
  for (size_t i = m->scopes.items[depth].mark; i < m->undo.count; i++) {
    uint32_t address = m->undo.items[i].address;
    ur_trace_write write = {address, m->cells.items[address].term, 0};
    if (m->cells.items[address].undo == i + 1)
      exit.count += ur_trace_allocated(tracer, UR_LIST_PUSH(&m->exit_writes, write));
  }
  ur_trace_allocated(tracer, UR_LIST_PUSH(&m->exits, exit));
  m->work += exit.count;
  m->flow = UR_FLOW_ENDED;
}

void ur_paths_break(ur_tracer *tracer, uint32_t depth) {
  ur_trace_memory *m = tracer->memory;
  if (m->loop && depth <= m->loop_depth) {
    m->path.leaving = ur_term_constant(tracer->graph, UR_UINT_TYPE(32), depth + 1);
    depth = m->loop_depth;
  }
  ur_term selector = conditions_from(tracer, depth + 1);
  if (selector == UR_TRUE) {
    m->flow = UR_FLOW_BREAKING;
    m->break_depth = depth;
    return;
  }
  if (selector == UR_FALSE) {
    m->flow = UR_FLOW_ENDED;
    return;
  }
  park(tracer, depth, selector);
  ur_scope *target = &m->scopes.items[depth];
  target->condition =
      ur_term_and(tracer->graph, target->condition, ur_term_not(tracer->graph, selector));
}

void ur_paths_drop_exits(ur_tracer *tracer, size_t count) {
  ur_trace_memory *m = tracer->memory;
  while (m->exits.count > count) {
    const ur_exit *exit = &m->exits.items[--m->exits.count];
    m->scopes.items[exit->depth].condition = exit->condition_before;
  }
}

static void resume(ur_tracer *tracer, const ur_exit *exit) {
  ur_trace_memory *m = tracer->memory;
  ur_paths_undo(tracer);
  for (uint32_t i = 0; i < exit->count; i++) {
    ur_trace_write write = m->exit_writes.items[exit->first + i];
    ur_paths_write(tracer, write.address, write.term);
  }
  m->path = exit->path;
  m->flow = m->status == UR_OK ? UR_FLOW_ON : UR_FLOW_ENDED;
}

static void merge(ur_tracer *tracer, const ur_exit *exit) {
  ur_trace_memory *m = tracer->memory;
  for (uint32_t i = 0; i < exit->count; i++) {
    ur_trace_write write = m->exit_writes.items[exit->first + i];
    ur_paths_write(tracer, write.address, ur_tracer_cell(tracer, write.address));
    m->cells.items[write.address].joining = write.term;
  }
  for (size_t i = innermost(m)->mark; i < m->undo.count; i++) {
    ur_trace_cell *cell = &m->cells.items[m->undo.items[i].address];
    ur_term theirs = cell->joining ? cell->joining : m->undo.items[i].term;
    cell->term = ur_term_choice(tracer->graph, exit->selector, theirs, cell->term);
    cell->joining = UR_NO_TERM;
    m->work++;
  }
  m->path.leaving =
      ur_term_choice(tracer->graph, exit->selector, exit->path.leaving, m->path.leaving);
  if (m->path.draws != exit->path.draws)
    m->path.draws = ur_paths_unlike_draws(tracer);
}

// Gives a bool that holds where the exit, and not the present path, is what goes on.
static ur_term join_exit(ur_tracer *tracer, ur_exit exit, ur_span at) {
  ur_trace_memory *m = tracer->memory;
  if (m->flow != UR_FLOW_ON) {
    resume(tracer, &exit);
    return UR_TRUE;
  }
  ur_fork_choice choice = UR_FORK_MERGE;
  if (exit.path.draws != m->path.draws && offers_forks(tracer))
    choice = tracer->choose(tracer->context, &(ur_fork){exit.guard, .span = at});
  if (choice == UR_FORK_AVOID)
    return UR_FALSE;
  if (choice == UR_FORK_TAKE) {
    resume(tracer, &exit);
    ur_paths_settle(tracer);
    return UR_TRUE;
  }
  merge(tracer, &exit);
  return exit.selector;
}

// Joins the latest exit first, so that each selector may take the earlier ones as not taken.
// Gives join_exit's answer for the earliest.
static ur_term join_exits(ur_tracer *tracer, ur_span at) {
  ur_trace_memory *m = tracer->memory;
  uint32_t depth = (uint32_t)m->scopes.count - 1;
  ur_term taken = UR_FALSE;
  if (m->flow == UR_FLOW_BREAKING && m->break_depth == depth)
    m->flow = UR_FLOW_ON;
  if (innermost(m)->condition == UR_TRUE)
    return taken;
  for (size_t i = m->exits.count; i-- > 0 && i < m->exits.count;) {
    ur_exit exit = m->exits.items[i];
    if (exit.depth != depth)
      continue;
    memmove(&m->exits.items[i], &m->exits.items[i + 1], (--m->exits.count - i) * sizeof exit);
    taken = join_exit(tracer, exit, at);
  }
  if (m->exits.count == 0)
    m->exit_writes.count = 0;
  return taken;
}

void ur_paths_join(ur_tracer *tracer, ur_span at) { join_exits(tracer, at); }

ur_term ur_paths_branch(ur_tracer *tracer, ur_term condition, ur_span at,
                        ur_term (*side)(ur_tracer *tracer, const void *code), const void *yes,
                        const void *no) {
  ur_trace_memory *m = tracer->memory;
  if (ur_is_constant(tracer->graph, condition))
    return side(tracer, condition == UR_TRUE ? yes : no);
  ur_path before = m->path;
  if (!ur_paths_enter(tracer, NULL, condition))
    return UR_NO_TERM;
  ur_term value = side(tracer, yes);
  if (!innermost(m)->settled && m->status == UR_OK) {
    if (m->flow == UR_FLOW_ON)
      park(tracer, (uint32_t)m->scopes.count - 1, condition);
    resume(tracer, &(ur_exit){.path = before});
    innermost(m)->condition = ur_term_not(tracer->graph, condition);
    ur_term other = side(tracer, no);
    value = ur_term_choice(tracer->graph, join_exits(tracer, at), value, other);
  }
  ur_paths_leave(tracer);
  return value;
}
