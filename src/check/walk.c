#include "check/walk.h"

bool ur_walk_expr(const ur_expr *expr, ur_visitor *visit, void *context) {
  if (!expr || visit(context, expr))
    return expr;
  for (uint32_t i = 0; expr->kind == UR_EXPR_CALL && i < expr->function->argument_count; i++)
    if (ur_walk_expr(expr->arguments[i], visit, context))
      return true;
  return ur_walk_expr(expr->a, visit, context) || ur_walk_expr(expr->b, visit, context) ||
         ur_walk_expr(expr->c, visit, context);
}

bool ur_walk_list(const ur_stmt *list, ur_visitor *visit, void *context) {
  for (; list; list = list->next)
    if (ur_walk_expr(list->expr, visit, context) || ur_walk_list(list->body, visit, context) ||
        ur_walk_list(list->otherwise, visit, context))
      return true;
  return false;
}
