// The tracer's memory: the cells of the path being followed, and the paths that wait to rejoin it.
#ifndef UR_TERM_PATHS_H
#define UR_TERM_PATHS_H

#include "term/trace.h"

typedef struct {
  ur_term term;    // UR_NO_TERM while it has its starting value.
  uint32_t undo;   // 1 + the place of its newest entry in `undo`, or 0.
  ur_term joining; // Scratch: its term on the path being joined.
} ur_trace_cell;

typedef struct {
  uint32_t address;
  ur_term term;
  uint32_t older; // The cell's `undo` before this entry.
} ur_trace_write;

// A block, loop or two-way branch that is being run.
typedef struct {
  const ur_stmt *stmt; // What a break names; NULL for a branch.
  // The path is here only where this holds: the branch's side, and no exit to this scope so far.
  ur_term condition;
  uint32_t mark; // The length of `undo` on entry. The innermost scope has one entry a cell.
  bool settled;  // An assumption has ruled out all other paths through it.
} ur_scope;

// What a path carries besides its cells.
typedef struct {
  uint64_t draws;  // Equal on two paths that have drawn alike.
  ur_term leaving; // In a kept loop: 1 + the depth of the scope that it broke out to, or 0.
} ur_path;

// A path that waits at the end of a scope.
typedef struct {
  uint32_t depth;
  ur_term selector;         // Tells it from later paths to the same place.
  ur_term guard;            // Holds on this path alone. Only set when forks are offered.
  uint32_t first, count;    // In `exit_writes`: the cells that it changed within the scope.
  ur_term condition_before; // The scope's, before it left.
  ur_path path;
} ur_exit;

typedef enum {
  UR_FLOW_ON,
  UR_FLOW_BREAKING, // Going straight to the end of scope `break_depth`.
  UR_FLOW_ENDED,    // No run goes on from here, or tracing has failed.
} ur_flow;

typedef struct ur_trace_memory {
  const ur_value *start;
  UR_LIST(ur_trace_cell) cells;
  UR_LIST(ur_trace_write) undo;
  UR_LIST(ur_scope) scopes;
  UR_LIST(ur_exit) exits;
  UR_LIST(ur_trace_write) exit_writes;
  UR_LIST(ur_term) elements;            // Scratch for a table.
  UR_LIST(const ur_stmt *) known_loops; // Unrolling these was tried in vain.
  ur_path path;
  ur_flow flow;
  uint32_t break_depth;
  uint32_t loop, loop_depth; // The innermost kept loop and its scope; `loop` is 0 outside one.
  ur_term old;               // For UR_EXPR_OLD.
  uint64_t state_writes, settlements, last_draws, work;
  ur_status status;
  ur_diag *diag;
} ur_trace_memory;

// Ends the trace. The caller sets the diagnostic.
void ur_trace_fail(ur_tracer *tracer, ur_status status);
// Gives `succeeded`, and fails for want of memory unless it is true.
bool ur_trace_allocated(ur_tracer *tracer, bool succeeded);
// Counts work, and checks the limits and the host. False once the trace has failed.
bool ur_trace_spend(ur_tracer *tracer, uint64_t work, ur_span at);

// Makes room for cells that the program has gained.
bool ur_paths_fit_cells(ur_tracer *tracer);
void ur_paths_write(ur_tracer *tracer, uint32_t address, ur_term term);
// Puts the cells back as they were when the innermost scope was entered.
void ur_paths_undo(ur_tracer *tracer);

// Where the present path runs, within the innermost kept loop's turn.
ur_term ur_paths_guard(ur_tracer *tracer);
// The model stops with an error where the present path runs and `condition` holds.
void ur_paths_stop(ur_tracer *tracer, ur_term condition);
// Assumes that the present path is the one taken, and forgets all others.
void ur_paths_settle(ur_tracer *tracer);
// A count of draws that equals no other path's.
uint64_t ur_paths_unlike_draws(ur_tracer *tracer);

bool ur_paths_enter(ur_tracer *tracer, const ur_stmt *stmt, ur_term condition);
// Sends the present path to the end of the scope at `depth`.
void ur_paths_break(ur_tracer *tracer, uint32_t depth);
// Forgets the exits from `count` on, and what they added to their scopes' conditions.
void ur_paths_drop_exits(ur_tracer *tracer, size_t count);
// Joins the paths that wait at the end of the innermost scope, which `at` names, to the present
// one.
void ur_paths_join(ur_tracer *tracer, ur_span at);
void ur_paths_leave(ur_tracer *tracer);

// Runs both sides of a branch and joins them. `side` gives a value, or UR_NO_TERM.
ur_term ur_paths_branch(ur_tracer *tracer, ur_term condition, ur_span at,
                        ur_term (*side)(ur_tracer *tracer, const void *code), const void *yes,
                        const void *no);

#endif
