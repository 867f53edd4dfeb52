// Visits the expressions of a tree, without entering the functions that it calls.
#ifndef UR_CHECK_WALK_H
#define UR_CHECK_WALK_H

#include "lang/tree.h"

// Called for each expression before its operands. True ends the walk, which then gives true.
typedef bool ur_visitor(void *context, const ur_expr *expr);

bool ur_walk_expr(const ur_expr *expr, ur_visitor *visit, void *context);
bool ur_walk_list(const ur_stmt *list, ur_visitor *visit, void *context);

static inline const ur_expr *ur_without_conversions(const ur_expr *expr) {
  while (expr->kind == UR_EXPR_OP && expr->op == UR_OP_CONVERT)
    expr = expr->a;
  return expr;
}

#endif
