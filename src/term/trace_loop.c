// Loops: unrolled while that comes to an end, else kept as loops.
#include "term/graph.h"
#include "term/trace_code.h"

enum {
  MOST_TURNS = 1 << 14,
  MOST_FORKS = 300, // Enough for a search through a table of 256.
  MOST_DRAWING_FORKS = 8,
};

// A kept loop's variables are these three, then its cells.
enum { STOPPED, LEAVING, TURNS, FIRST_CELL };

typedef struct {
  const ur_stmt *stmt;
  UR_LIST(uint32_t) cells;
  UR_LIST(ur_term) initial;
  uint32_t number;
  bool draws;
} kept_loop;

static ur_term leaving_code(ur_tracer *tracer, uint32_t code) {
  return ur_term_constant(tracer->graph, UR_UINT_TYPE(32), code);
}

static ur_loop_variable *variable(ur_tracer *tracer, const kept_loop *loop, size_t index) {
  return ur_loop_variable_of(tracer->graph, loop->number, (uint32_t)index);
}

static void trace_turn(ur_tracer *tracer, kept_loop *loop) {
  ur_trace_memory *m = tracer->memory;
  ur_graph *graph = tracer->graph;
  for (size_t i = 0; i < loop->cells.count; i++)
    ur_paths_write(tracer, loop->cells.items[i], variable(tracer, loop, FIRST_CELL + i)->carried);
  m->path = (ur_path){0, leaving_code(tracer, 0)};
  tracer->stopped = UR_FALSE;
  ur_term turns = variable(tracer, loop, TURNS)->carried;
  if (tracer->turns)
    tracer->turns = ur_term_with(graph, UR_OP_ADD, turns, 1);
  if (!ur_paths_enter(tracer, NULL, UR_TRUE))
    return;
  m->loop = loop->number;
  m->loop_depth = (uint32_t)m->scopes.count - 1;
  uint64_t state_writes = m->state_writes;
  ur_trace_statements(tracer, loop->stmt->body);
  ur_paths_join(tracer, loop->stmt->span);
  ur_paths_leave(tracer);
  loop->draws = m->state_writes != state_writes;
  variable(tracer, loop, STOPPED)->next = tracer->stopped;
  variable(tracer, loop, LEAVING)->next = m->path.leaving;
  variable(tracer, loop, TURNS)->next = tracer->turns ? tracer->turns : turns;
  for (size_t i = 0; i < loop->cells.count; i++)
    variable(tracer, loop, FIRST_CELL + i)->next = ur_tracer_cell(tracer, loop->cells.items[i]);
  ur_term stays =
      m->flow == UR_FLOW_ON ? ur_term_with(graph, UR_OP_EQ, m->path.leaving, 0) : UR_FALSE;
  ur_term again = ur_term_and(graph, stays, ur_term_not(graph, tracer->stopped));
  graph->loops.items[loop->number].again = again;
}

// The carried cells were written first, so any entry after theirs is for a cell that is not
// carried.
static bool carry_changed_cells(ur_tracer *tracer, kept_loop *loop) {
  ur_trace_memory *m = tracer->memory;
  size_t carried = loop->cells.count;
  for (size_t i = m->scopes.items[m->scopes.count - 1].mark + carried; i < m->undo.count; i++) {
    ur_trace_write write = m->undo.items[i];
    if (m->cells.items[write.address].term != write.term &&
        !ur_trace_allocated(tracer, UR_LIST_PUSH(&loop->cells, write.address) &&
                                        UR_LIST_PUSH(&loop->initial, write.term)))
      break;
  }
  return loop->cells.count > carried;
}

// Traces a turn until it changes no cell that is not carried.
static void find_variables(ur_tracer *tracer, kept_loop *loop, ur_term entered) {
  ur_trace_memory *m = tracer->memory;
  ur_loop head = {.parent = m->loop, .entered = entered, .span = loop->stmt->span};
  if (!ur_trace_allocated(tracer, UR_LIST_PUSH(&loop->initial, UR_FALSE) &&
                                      UR_LIST_PUSH(&loop->initial, leaving_code(tracer, 0)) &&
                                      UR_LIST_PUSH(&loop->initial, leaving_code(tracer, 0))) ||
      !ur_paths_enter(tracer, NULL, UR_TRUE))
    return;
  for (bool grew = true; grew;) {
    head.count = (uint32_t)loop->initial.count;
    loop->number = ur_loop_open(tracer->graph, head, loop->initial.items);
    if (!ur_trace_spend(tracer, head.count, head.span))
      break;
    m->flow = UR_FLOW_ON;
    trace_turn(tracer, loop);
    grew = carry_changed_cells(tracer, loop);
    ur_paths_undo(tracer);
  }
  ur_paths_leave(tracer);
}

static ur_term break_side(ur_tracer *tracer, const void *depth) {
  if (depth)
    ur_paths_break(tracer, *(const uint32_t *)depth);
  return UR_NO_TERM;
}

static bool breaks_to(const ur_stmt *list, const ur_stmt *target) {
  for (; list; list = list->next)
    if (list->target == target || breaks_to(list->body, target) ||
        breaks_to(list->otherwise, target))
      return true;
  return false;
}

// Sends on the runs that left the kept loop for a scope around it.
static void resume_breaks(ur_tracer *tracer, const ur_stmt *loop, ur_term leaving) {
  ur_trace_memory *m = tracer->memory;
  for (uint32_t depth = 0; depth + 1 < m->scopes.count && m->flow == UR_FLOW_ON; depth++) {
    const ur_stmt *target = m->scopes.items[depth].stmt;
    if (target && breaks_to(loop->body, target))
      ur_paths_branch(tracer, ur_term_with(tracer->graph, UR_OP_EQ, leaving, depth + 1), loop->span,
                      break_side, &depth, NULL);
  }
}

static void take_results(ur_tracer *tracer, const kept_loop *loop, ur_term stopped_before) {
  ur_trace_memory *m = tracer->memory;
  ur_graph *graph = tracer->graph;
  const ur_loop *head = ur_loop_of(graph, loop->number);
  if (head->again == UR_TRUE && head->entered == UR_TRUE && !head->parent) {
    ur_trace_fail(tracer, UR_FAIL(m->diag, UR_ERR_BUDGET, head->span, "this loop never ends"));
    return;
  }
  ur_term stopped = ur_loop_result(graph, loop->number, STOPPED);
  ur_term leaving = ur_loop_result(graph, loop->number, LEAVING);
  if (tracer->turns)
    tracer->turns = ur_term_op(graph, UR_OP_ADD, UR_UINT_TYPE(32), tracer->turns,
                               ur_loop_result(graph, loop->number, TURNS));
  for (uint32_t i = 0; i < loop->cells.count; i++)
    ur_paths_write(tracer, loop->cells.items[i],
                   ur_loop_result(graph, loop->number, FIRST_CELL + i));
  tracer->stopped = ur_term_or(graph, stopped_before, stopped);
  if (loop->draws)
    m->path.draws = ur_paths_unlike_draws(tracer);
  resume_breaks(tracer, loop->stmt, leaving);
}

static void keep_loop(ur_tracer *tracer, const ur_stmt *stmt) {
  ur_trace_memory *m = tracer->memory;
  kept_loop loop = {.stmt = stmt};
  ur_path path = m->path;
  ur_term stopped = tracer->stopped;
  ur_term turns = tracer->turns;
  uint32_t outer = m->loop;
  uint32_t outer_depth = m->loop_depth;
  // Once the model has stopped its values mean nothing, and might keep the loop turning for ever.
  ur_term running = ur_term_not(tracer->graph, stopped);
  find_variables(tracer, &loop, ur_term_and(tracer->graph, ur_paths_guard(tracer), running));
  tracer->turns = turns;
  m->loop = outer;
  m->loop_depth = outer_depth;
  m->path = path;
  m->flow = UR_FLOW_ON;
  if (ur_trace_spend(tracer, 1, stmt->span))
    take_results(tracer, &loop, stopped);
  UR_LIST_FREE(&loop.cells);
  UR_LIST_FREE(&loop.initial);
}

// Decides what follows a turn in which some runs left the loop.
static ur_fork_choice after_fork(ur_tracer *tracer, const ur_stmt *loop, bool drew,
                                 uint32_t forks) {
  ur_trace_memory *m = tracer->memory;
  if (drew && tracer->choose && !m->loop)
    return tracer->choose(tracer->context,
                          &(ur_fork){ur_paths_guard(tracer), true, forks, loop->span});
  if (forks < (drew ? MOST_DRAWING_FORKS : MOST_FORKS))
    return UR_FORK_MERGE;
  ur_trace_allocated(tracer, UR_LIST_PUSH(&m->known_loops, loop));
  return UR_FORK_KEEP_LOOP;
}

static bool has_conjunct(const ur_graph *graph, ur_term all, ur_term part, unsigned depth) {
  const ur_node *node = ur_node_of(graph, all);
  return all == part || (depth && node->kind == UR_TERM_OP && node->op == UR_OP_AND &&
                         (has_conjunct(graph, node->a, part, depth - 1) ||
                          has_conjunct(graph, node->b, part, depth - 1)));
}

// Assumes another turn, and decides the choices that follow from it. So the counter in
// `while (bad && ++tries < 20)` stays a constant, and ends the loop.
static void take_turn(ur_tracer *tracer) {
  enum { DEPTH = 4 };
  ur_trace_memory *m = tracer->memory;
  ur_graph *graph = tracer->graph;
  ur_term guard = ur_paths_guard(tracer);
  for (size_t i = 0; i < m->undo.count; i++) {
    ur_term *term = &m->cells.items[m->undo.items[i].address].term;
    while (ur_node_of(graph, *term)->kind == UR_TERM_CHOICE) {
      ur_node node = *ur_node_of(graph, *term);
      bool holds = has_conjunct(graph, guard, node.a, DEPTH);
      if (!holds && !has_conjunct(graph, guard, ur_term_not(graph, node.a), DEPTH))
        break;
      *term = holds ? node.b : node.c;
    }
  }
  ur_paths_settle(tracer);
}

// False if it gave up with the loop still turning.
static bool unroll(ur_tracer *tracer, const ur_stmt *loop) {
  ur_trace_memory *m = tracer->memory;
  for (uint32_t turn = 0, forks = 0; turn < MOST_TURNS; turn++) {
    size_t exits = m->exits.count;
    uint64_t state_writes = m->state_writes;
    ur_trace_statements(tracer, loop->body);
    if (m->flow != UR_FLOW_ON || !ur_trace_spend(tracer, 1, loop->span))
      return true;
    if (m->exits.count <= exits)
      continue;
    switch (after_fork(tracer, loop, m->state_writes != state_writes, forks++)) {
    case UR_FORK_MERGE: break;
    case UR_FORK_KEEP_LOOP: return false;
    case UR_FORK_TAKE: take_turn(tracer); break;
    case UR_FORK_AVOID: m->flow = UR_FLOW_ENDED; return true;
    }
  }
  return false;
}

bool ur_trace_knows_loop(const ur_tracer *tracer, const ur_stmt *loop) {
  const ur_trace_memory *m = tracer->memory;
  for (size_t i = 0; i < m->known_loops.count; i++)
    if (m->known_loops.items[i] == loop)
      return true;
  return false;
}

void ur_trace_loop(ur_tracer *tracer, const ur_stmt *loop) {
  ur_trace_memory *m = tracer->memory;
  ur_path path = m->path;
  ur_term stopped = tracer->stopped;
  ur_term turns = tracer->turns;
  size_t exits = m->exits.count;
  uint64_t settlements = m->settlements;
  if (!ur_trace_knows_loop(tracer, loop) && unroll(tracer, loop))
    return;
  // The unrolled turns are thrown away, unless assumptions rest on them.
  if (m->settlements == settlements) {
    ur_paths_undo(tracer);
    ur_paths_drop_exits(tracer, exits);
    m->path = path;
    tracer->stopped = stopped;
    tracer->turns = turns;
  }
  keep_loop(tracer, loop);
}
