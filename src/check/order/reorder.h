// A copy of an expression, and of what it calls, in which one place runs its operands in another
// order. Every engine can run the copy.
#ifndef UR_CHECK_ORDER_REORDER_H
#define UR_CHECK_ORDER_REORDER_H

#include "base/arena.h"
#include "lang/program.h"

// The scalars `early`, which lie within `whole` and always run with it, run before the rest of it.
typedef struct {
  const ur_expr *whole;
  const ur_expr *early[UR_MAX_ARGUMENTS];
  uint32_t count;
} ur_reordering;

// *wider is `program` with a few more cells, and runs both `expr` and *out. All lies in `arena`.
ur_status ur_reorder(const ur_expr **out, ur_program *wider, const ur_program *program,
                     const ur_expr *expr, const ur_reordering *how, ur_arena *arena, ur_diag *diag);

#endif
