// Looks for a start from which a subject and a reordered copy of it end differently.
#ifndef UR_CHECK_ORDER_COMPARE_H
#define UR_CHECK_ORDER_COMPARE_H

#include "check/traced.h"

typedef struct {
  ur_checker *checker;
  const ur_program *program; // It runs both.
  const ur_expr *exprs[2];
  // The rest are set when a difference is found, and come from the interpreter.
  ur_value *start;             // The program's `param_end` cells, which the caller provides.
  const ur_variable *variable; // What differs; NULL for the subject's own value.
  const ur_type *type;
  ur_value values[2];
  bool second_stops; // The difference is that the second stops with an error.
} ur_comparison;

// Tries some states on the real generator.
ur_status ur_compare_samples(bool *differ, ur_comparison *comparison);

// Asks the prover about all of them.
ur_status ur_compare_all(ur_verdict *out, ur_comparison *comparison);

#endif
