// Loops in a watched trace: unrolled while that is reasonable, then cut.
#include "term/demand.h"
#include "term/trace_code.h"

// Where unrolling stops. A fork is a turn in which some runs leave the loop.
typedef struct {
  uint32_t turns, forks, forked_events, events;
} limits;

static const limits retry_limits = {6, 6, 1 << 15, 1 << 15}; // For a loop that only luck ends.
static const limits usual_limits = {1 << 14, 300, 1 << 15, 1 << 19}; // A byte can come round.
static const limits last_limits = {1 << 12, 1 << 12, 1 << 16, 1 << 16};

// Enough to take the trace back to an earlier point, with the innermost scope's cells.
typedef struct {
  ur_path path;
  ur_term stopped, beyond;
  size_t exits, events, nodes;
  uint64_t draws, state_writes;
} mark;

typedef struct {
  uint32_t address;
  ur_term initial, input;
} carried_cell;

typedef UR_LIST(carried_cell) carried_cells;

static mark mark_here(const ur_tracer *tracer) {
  const ur_trace_memory *m = tracer->memory;
  const ur_watch *watch = tracer->watch;
  return (mark){m->path,           tracer->stopped,     watch->beyond,
                m->exits.count,    watch->events.count, tracer->graph->nodes.count,
                watch->draw_count, m->state_writes};
}

static void go_back(ur_tracer *tracer, const mark *to) {
  ur_paths_undo(tracer);
  ur_paths_drop_exits(tracer, to->exits);
  tracer->memory->path = to->path;
  tracer->stopped = to->stopped;
  tracer->watch->beyond = to->beyond;
  tracer->watch->events.count = to->events;
}

static bool has_drawn(const ur_tracer *tracer, const mark *since) {
  return tracer->watch->draw_count != since->draws ||
         tracer->memory->state_writes != since->state_writes;
}

// False if the loop is still turning.
static bool unroll(ur_tracer *tracer, const ur_stmt *loop, limits most) {
  ur_trace_memory *m = tracer->memory;
  size_t first_event = tracer->watch->events.count;
  for (uint32_t turn = 0, forks = 0; turn < most.turns && forks < most.forks; turn++) {
    size_t exits = m->exits.count;
    ur_trace_statements(tracer, loop->body);
    if (m->flow != UR_FLOW_ON || !ur_trace_spend(tracer, 1, loop->span))
      return true;
    forks += m->exits.count > exits;
    size_t events = tracer->watch->events.count - first_event;
    if (events > (forks ? most.forked_events : most.events))
      break;
  }
  return false;
}

// Whether leaving the loop hangs on what it draws.
static bool ends_by_luck(ur_tracer *tracer, const mark *start) {
  const ur_trace_memory *m = tracer->memory;
  const ur_graph *graph = tracer->graph;
  if (!has_drawn(tracer, start))
    return false;
  if (m->exits.count == start->exits || m->state_writes != start->state_writes)
    return true;
  ur_term stays = ur_paths_guard(tracer);
  bool *is_read = calloc(graph->nodes.count, sizeof *is_read);
  if (!is_read)
    return ur_trace_allocated(tracer, false);
  ur_demand_terms(is_read, graph, &stays, 1);
  bool reads_draw = false;
  for (size_t term = start->nodes; term < graph->nodes.count; term++)
    reads_draw |= is_read[term] && graph->nodes.items[term].kind == UR_TERM_INPUT;
  free(is_read);
  return reads_draw;
}

static void forget_cells(ur_tracer *tracer, carried_cells *cells) {
  for (size_t i = 0; i < cells->count; i++) {
    carried_cell *cell = &cells->items[i];
    ur_scalar type = tracer->program->cell_types[cell->address];
    if (!cell->input)
      cell->input = ur_term_input(tracer->graph, type, ur_full_range(type));
    ur_paths_write(tracer, cell->address, cell->input);
  }
}

// The forgotten cells were written first, so any entry after theirs is for another cell.
static bool add_changed_cells(ur_tracer *tracer, carried_cells *cells) {
  ur_trace_memory *m = tracer->memory;
  size_t known = cells->count;
  for (size_t i = m->scopes.items[m->scopes.count - 1].mark + known; i < m->undo.count; i++) {
    ur_trace_write write = m->undo.items[i];
    carried_cell cell = {write.address, write.term, UR_NO_TERM};
    if (m->cells.items[write.address].term != write.term &&
        !ur_trace_allocated(tracer, UR_LIST_PUSH(cells, cell)))
      return false;
  }
  return cells->count > known;
}

static void record_cut(ur_tracer *tracer, const ur_stmt *loop, const carried_cells *cells,
                       ur_term reached, bool draws) {
  ur_graph *graph = tracer->graph;
  ur_term again = ur_trace_running(tracer);
  ur_term ends = ur_term_or(graph, again, tracer->stopped);
  ur_term leaves = ur_term_and(graph, reached, ur_term_not(graph, ends));
  UR_NOTE(tracer, UR_EVENT_CUT, .stmt = loop, .guard = reached, .a = again, .b = leaves,
          .value = draws ? UR_TRUE : UR_FALSE);
  for (size_t i = 0; i < cells->count; i++) {
    carried_cell cell = cells->items[i];
    UR_NOTE(tracer, UR_EVENT_CARRY, .stmt = loop, .guard = again, .a = cell.input,
            .b = ur_tracer_cell(tracer, cell.address),
            .c = ur_term_constant(graph, UR_UINT_TYPE(32), cell.address), .value = cell.initial);
  }
}

// Traces one turn from any values of the cells that a turn can change.
static void cut(ur_tracer *tracer, const ur_stmt *loop) {
  ur_trace_memory *m = tracer->memory;
  ur_term reached = ur_trace_running(tracer);
  UR_NOTE(tracer, UR_EVENT_BEYOND, .stmt = loop);
  tracer->watch->beyond = ur_term_or(tracer->graph, tracer->watch->beyond, reached);
  if (!ur_paths_enter(tracer, NULL, UR_TRUE))
    return;
  carried_cells cells = {0};
  mark start = mark_here(tracer);
  for (;;) {
    forget_cells(tracer, &cells);
    ur_trace_statements(tracer, loop->body);
    if (m->flow != UR_FLOW_ON || !add_changed_cells(tracer, &cells))
      break;
    go_back(tracer, &start);
  }
  record_cut(tracer, loop, &cells, reached, has_drawn(tracer, &start));
  // A run that would go round again is the same turn, from other values of those inputs.
  ur_paths_stop(tracer, UR_TRUE);
  ur_paths_leave(tracer);
  UR_LIST_FREE(&cells);
}

void ur_trace_watched_loop(ur_tracer *tracer, const ur_stmt *loop) {
  UR_NOTE(tracer, UR_EVENT_LOOP, .stmt = loop);
  mark start = mark_here(tracer);
  bool is_retry = ur_trace_knows_loop(tracer, loop);
  if (!is_retry) {
    if (unroll(tracer, loop, usual_limits))
      return;
    is_retry = ends_by_luck(tracer, &start);
    // Further turns burden the solver, so they are kept only if they reach the loop's end.
    if (!is_retry && unroll(tracer, loop, last_limits))
      return;
    if (is_retry && !ur_trace_allocated(tracer, UR_LIST_PUSH(&tracer->memory->known_loops, loop)))
      return;
    go_back(tracer, &start);
  }
  if (!unroll(tracer, loop, is_retry ? retry_limits : usual_limits))
    cut(tracer, loop);
}
