// Holds the tracer to the interpreter.
#ifndef UR_TESTS_TRACED_H
#define UR_TESTS_TRACED_H

#include "eval/machine.h"
#include "term/term.h"

// One expression, traced once and then computed for any number of starting cells.
typedef struct {
  ur_graph graph;
  const ur_program *program;
  UR_LIST(ur_term) unknowns; // By address.
  // `stopped`, the result (false unless it is a scalar), each cell below `global_end`, and then
  // every term that those depend on and that has one value a run.
  UR_LIST(ur_term) roots;
  UR_LIST(ur_value) values; // Of the roots.
} traced_run;

// Cells below `unknown_end` are unknowns, within their declared range if `cells` is; the rest are
// constants from `cells`. Release `run` whatever the status.
ur_status traced_init(traced_run *run, const ur_program *program, const ur_expr *expr,
                      const ur_value *cells, uint32_t unknown_end, ur_diag *diag);
void traced_release(traced_run *run);

// What the interpreter made of the expression.
typedef struct {
  const ur_value *before, *after; // The cells.
  ur_status status;               // UR_OK or UR_ERR_MODEL.
  ur_value result;
} interpreted_run;

// Whether the terms give the same, each within its claimed range. If not, `why` says what differs.
bool traced_agrees(traced_run *run, const ur_expr *expr, interpreted_run truth, ur_diag *why);

// Equal bits, or both NaN: which NaN comes out of two depends on the compiler's operand order.
bool same_value(ur_scalar type, ur_value a, ur_value b);

#endif
