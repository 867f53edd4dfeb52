// The reference interpreter. What it says is the truth; every other engine is checked against it.
#ifndef UR_EVAL_MACHINE_H
#define UR_EVAL_MACHINE_H

#include "eval/watcher.h"
#include "lang/program.h"

// Loop turns and calls that one evaluation may take.
#define UR_DEFAULT_BUDGET UINT64_C(10000000)

// Results for calls of `draws` functions and `uniform`, in order. A scripted call skips its body.
typedef struct {
  const ur_i128 *values;
  size_t count, used;
  // When not NULL, it stands in for the list: gives which of a draw's values, from 0 to `last`.
  ur_u128 (*pick)(void *context, ur_u128 last);
  void *context;
} ur_script;

// One thread at a time; any number of machines may share a program.
typedef struct {
  const ur_program *program;
  ur_value *cells; // Callers read and set state and params here, between evaluations.
  uint32_t cell_count;
  uint64_t budget;
  ur_script *script;         // NULL to run draws as written; `uniform` is then an error.
  const ur_host *host;       // Polled during a long evaluation. Leave it NULL on a worker thread.
  const ur_watcher *watcher; // Usually NULL.
} ur_machine;

// Gives every cell its initial value. Set any params, then call ur_machine_restart.
ur_status ur_machine_init(ur_machine *machine, const ur_program *program, ur_diag *diag);

// A machine with a copy of `original`'s cells and its budget, but no script, host or watcher.
ur_status ur_machine_clone(ur_machine *machine, const ur_machine *original, ur_diag *diag);

// Adds the cells that the program has gained, which may move `cells`. Evaluating does this too.
ur_status ur_machine_grow(ur_machine *machine, ur_diag *diag);

void ur_machine_release(ur_machine *machine);

// Puts state and globals back to their initial values and runs the program's setup. Params stay.
ur_status ur_machine_restart(ur_machine *machine, ur_diag *diag);

// `out` may be NULL. For an array or struct it gets the address of the first cell. The status is
// UR_ERR_MODEL or UR_ERR_BUDGET when the model stops, and UR_ERR_INPUT when a draw needs a script
// that is missing, too short or out of bounds.
ur_status ur_eval(ur_value *out, ur_machine *machine, const ur_expr *expr, ur_diag *diag);

// Calls a function whose arguments are all scalars, such as the program's `seed`.
ur_status ur_eval_call(ur_value *out, ur_machine *machine, const ur_function *function,
                       const ur_value *arguments, ur_diag *diag);

#endif
