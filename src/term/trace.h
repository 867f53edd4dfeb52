// The tracer: runs a model on terms instead of values.
#ifndef UR_TERM_TRACE_H
#define UR_TERM_TRACE_H

#include "lang/program.h"
#include "term/watch.h"

// A place where runs part that take different numbers of draws. Merging them is always right, but
// hides which step of the generator a later draw comes from.
typedef struct {
  ur_term condition; // Holds on one side, with all that it takes to get there.
  bool repeats;      // That side takes another turn of a loop; the other has left it.
  uint32_t turn;     // How many times this run of the loop has forked before.
  ur_span span;
} ur_fork;

typedef enum {
  UR_FORK_MERGE,     // Follow both sides. A loop is unrolled for one more turn.
  UR_FORK_KEEP_LOOP, // Follow both sides, with the loop left as a loop.
  UR_FORK_TAKE,      // Assume the condition.
  UR_FORK_AVOID,     // Assume its opposite.
} ur_fork_choice;

// Cells hold UR_NO_TERM until they are first used; read them with ur_tracer_cell.
typedef struct {
  ur_graph *graph;
  const ur_program *program;
  // Decides forks outside kept loops, and records what it assumes. When NULL, all paths are merged,
  // and a loop stays a loop unless it ends by itself within a few turns.
  ur_fork_choice (*choose)(void *context, const ur_fork *fork);
  void *context;
  const ur_host *host;
  // A bool that holds where the model has stopped with an error. Values mean nothing there.
  // It grows with each trace until the caller sets it back to UR_FALSE.
  ur_term stopped;
  // UR_NO_TERM, unless the caller sets it to a u32. Each kept loop then adds a RESULT that counts
  // its turns, with those of the kept loops in it.
  ur_term turns;
  ur_watch *watch; // NULL, unless the caller sets it. `choose` must then be NULL.
  struct ur_trace_memory *memory;
} ur_tracer;

// Cells start as constants: those below the program's `global_end` from `start` (a machine's cells,
// which must outlive the tracer), or all from the program when `start` is NULL.
ur_status ur_tracer_init(ur_tracer *tracer, ur_graph *graph, const ur_program *program,
                         const ur_value *start, ur_diag *diag);
void ur_tracer_release(ur_tracer *tracer);

// Between traces, the term in a cell.
ur_term ur_tracer_cell(ur_tracer *tracer, uint32_t address);
void ur_tracer_set_cell(ur_tracer *tracer, uint32_t address, ur_term term);

// A new input for one cell of state or of a param, within the variable's declared range.
ur_term ur_tracer_unknown(ur_tracer *tracer, uint32_t address);

// Makes state and globals new inputs, so that a trace holds wherever in a run it starts. Only
// `: BITS` bounds them, since a later state may lie outside the range that the first is declared
// in.
void ur_tracer_forget(ur_tracer *tracer);

// Runs `expr`, leaving its effects in the cells. *out is UR_NO_TERM unless it is a scalar.
// UR_ERR_LIMIT means that the terms grew too large, and UR_ERR_BUDGET that it never ends for any
// input. After a failure the cells mean nothing until they are set again.
ur_status ur_trace(ur_term *out, ur_tracer *tracer, const ur_expr *expr, ur_diag *diag);

// The same for a call of a function whose arguments are all scalars.
ur_status ur_trace_call(ur_term *out, ur_tracer *tracer, const ur_function *function,
                        const ur_term *arguments, ur_diag *diag);

#endif
