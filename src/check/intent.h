// Tells the wraps that a model means from those that it does not.
#ifndef UR_CHECK_INTENT_H
#define UR_CHECK_INTENT_H

#include "check/traced.h"

// An expression, and where its value goes.
typedef struct {
  const ur_expr *expr;
  const ur_expr *user;         // That has it as an operand; NULL at the top.
  const ur_variable *variable; // That it reads, if any.
  uint64_t visit;              // The last search that came by.
} ur_use;

typedef struct {
  UR_LIST(ur_use) uses; // Sorted by `expr`.
  uint64_t search;
} ur_intent;

// Release it even on failure.
ur_status ur_intent_init(ur_intent *intent, const ur_checker *checker);
void ur_intent_release(ur_intent *intent);

// The expression that has `expr` as an operand, or NULL.
const ur_expr *ur_user_of(const ur_intent *intent, const ur_expr *expr);

// Whether this operation lies in a `wraps` function, updates the state, or is always cut by a cast
// or a mask to bits that a wrap leaves right.
bool ur_wrap_is_meant(ur_intent *intent, const ur_traced *traced, const ur_event *operation);

#endif
