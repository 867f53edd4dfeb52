// One evaluation in progress, as the interpreter's own files share it.
//
// A run that has stopped is not unwound at once. The expression in hand finishes with meaningless
// values but valid addresses, while stores, calls and statements look at `status` first. That
// keeps tests off the path of plain arithmetic.
#ifndef UR_EVAL_RUN_H
#define UR_EVAL_RUN_H

#include "eval/machine.h"

typedef struct ur_run ur_run;
typedef ur_value (*ur_operation_handler)(ur_run *run, const ur_expr *expr);

struct ur_run {
  ur_value *cells;
  const ur_operation_handler *operations; // By ur_op. A watched run has its own.
  ur_status status;
  uint64_t fuel;    // Steps until the next look at the budget and the host.
  uint64_t granted; // Steps handed out as fuel so far.
  ur_value old;     // For UR_EXPR_OLD.
  ur_machine *machine;
  ur_diag *diag;
  ur_span stopped_at;
  bool named_call, named_caller; // What the diagnostic has been told while unwinding.
  uint64_t most_turns;           // Of the loops that the budget has cut short.
};

// Tells the machine's watcher, if it has one and the run goes on.
void ur_run_show(ur_run *run, ur_sight sight);

// Each of these stops the run, unless it has stopped already.
void ur_stop_division(ur_run *run, const ur_expr *expr, ur_value dividend);
void ur_stop_index(ur_run *run, const ur_expr *expr, ur_value index, uint32_t length);
void ur_stop_assert(ur_run *run, const ur_expr *expr);

// Gets more fuel for a step at `at`. False when the budget or the host has stopped the run.
bool ur_run_refuel(ur_run *run, ur_span at);

// A stopped run reports each loop and call that it leaves, innermost first.
void ur_unwind_loop(ur_run *run, const ur_stmt *loop, uint64_t turns);
void ur_unwind_call(ur_run *run, const ur_function *function, const ur_value *arguments,
                    ur_span call);

// The script's next value for a draw from `low` to `high`. Stops the run when there is no such.
// `function` is NULL for `uniform`.
ur_value ur_run_draw(ur_run *run, const ur_function *function, ur_scalar type, ur_value low,
                     ur_value high, ur_span at);

#endif
