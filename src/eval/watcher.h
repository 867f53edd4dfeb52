// Lets a caller see what an evaluation does. Without one, the interpreter pays a test a call.
#ifndef UR_EVAL_WATCHER_H
#define UR_EVAL_WATCHER_H

#include "lang/tree.h"

typedef enum {
  UR_SEE_OP,         // `expr` is about to work on a, or a and b.
  UR_SEE_BAD_INDEX,  // `expr` asks for element a of b, which stops the run.
  UR_SEE_BAD_ASSERT, // `expr` stops the run.
  // `function`, or `uniform` if that is NULL, is about to take a `type` from a to b from the
  // script, which the watcher may change.
  UR_SEE_DRAW,
  UR_SEE_YIELDS, // `function` gave `value`, and its `yields` promised a to b.
  UR_SEE_BOUNDS, // The same for its `draws` bounds.
  UR_SEE_TURN,   // `loop` begins turn a, counted from 0.
} ur_sight_kind;

typedef struct {
  ur_sight_kind kind;
  const ur_expr *expr;
  const ur_stmt *loop;
  const ur_function *function;
  ur_scalar type;
  ur_value a, b, value;
} ur_sight;

typedef struct {
  bool (*see)(void *context, const ur_sight *sight); // False stops the run with UR_ERR_LIMIT.
  void *context;
} ur_watcher;

#endif
