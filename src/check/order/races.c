#include "check/order/races.h"

#include "check/walk.h"

static bool uses_state(const ur_expr *expr) {
  return expr && ur_expr_effects(expr) & (UR_READS_STATE | UR_WRITES_STATE);
}

static bool is_kind(void *kind, const ur_expr *expr) { return expr->kind == *(ur_expr_kind *)kind; }

static bool holds_kind(const ur_expr *expr, ur_expr_kind kind) {
  return ur_walk_expr(expr, is_kind, &kind);
}

typedef struct {
  const ur_expr *items[UR_MAX_ARGUMENTS];
  uint32_t count;
  unsigned effects;
} operands;

static void add(operands *list, const ur_expr *expr) {
  if (!uses_state(expr) || expr->type->kind != UR_TYPE_SCALAR || list->count == UR_MAX_ARGUMENTS)
    return;
  list->items[list->count++] = expr;
  list->effects |= ur_expr_effects(expr);
}

static void add_indices(operands *list, const ur_expr *place) {
  if (place->kind != UR_EXPR_INDEX && place->kind != UR_EXPR_FIELD)
    return;
  add_indices(list, place->a);
  add(list, place->b);
}

// In `place += value`, only the value can run before the place is found.
static void add_assigned(operands *list, const ur_expr *value) {
  if (!holds_kind(value, UR_EXPR_OLD)) {
    add(list, value);
  } else if (value->kind == UR_EXPR_OP) {
    add_assigned(list, value->a);
    if (value->b)
      add_assigned(list, value->b);
  }
}

bool ur_find_race(ur_reordering *out, const ur_expr *expr) {
  operands list = {0};
  if (expr->kind == UR_EXPR_OP && expr->b && !holds_kind(expr->b, UR_EXPR_OLD)) {
    add(&list, expr->a);
    add(&list, expr->b);
  } else if (expr->kind == UR_EXPR_CALL) {
    for (uint32_t i = 0; i < expr->function->argument_count; i++)
      add(&list, expr->arguments[i]);
  } else if (expr->kind == UR_EXPR_ASSIGN) {
    add_indices(&list, expr->a);
    add_assigned(&list, expr->b);
  } else if (expr->type->kind == UR_TYPE_SCALAR) {
    add_indices(&list, expr);
  }
  *out = (ur_reordering){.whole = expr};
  for (uint32_t i = list.count; i-- > 1;)
    out->early[out->count++] = list.items[i];
  return list.count > 1 && list.effects & UR_WRITES_STATE;
}

static bool are_alike(const ur_expr *x, const ur_expr *y) {
  if (!x || !y)
    return x == y;
  if (x->kind != y->kind || x->op != y->op || x->value != y->value || x->variable != y->variable ||
      x->function != y->function || x->gives_old != y->gives_old ||
      !ur_scalar_equal(x->type->scalar, y->type->scalar))
    return false;
  for (uint32_t i = 0; x->kind == UR_EXPR_CALL && i < x->function->argument_count; i++)
    if (!are_alike(x->arguments[i], y->arguments[i]))
      return false;
  return are_alike(x->a, y->a) && are_alike(x->b, y->b) && are_alike(x->c, y->c);
}

// Whether each term of a chain of `op` is like *draw, or has nothing to do with the state.
static bool repeats(const ur_expr **draw, const ur_expr *expr, ur_op op) {
  if (!(ur_expr_effects(expr) & ~(unsigned)UR_READS_PARAMS))
    return true;
  if (expr->kind == UR_EXPR_OP && expr->op == op)
    return repeats(draw, expr->a, op) && repeats(draw, expr->b, op);
  if (expr->kind == UR_EXPR_OP && expr->op == UR_OP_SUB && op == UR_OP_ADD &&
      !(ur_expr_effects(expr->b) & ~(unsigned)UR_READS_PARAMS))
    return repeats(draw, expr->a, op);
  *draw = *draw ? *draw : expr;
  return are_alike(*draw, expr);
}

bool ur_is_symmetric(const ur_expr *expr) {
  if (expr->kind != UR_EXPR_OP || holds_kind(expr, UR_EXPR_ASSIGN))
    return false;
  const ur_expr *draw = NULL;
  switch (expr->op) {
  case UR_OP_ADD:
  case UR_OP_MUL:
  case UR_OP_AND:
  case UR_OP_OR:
  case UR_OP_XOR:
  case UR_OP_MIN:
  case UR_OP_MAX:
    if (expr->type->scalar.kind != UR_FLOAT) // Floats round differently when regrouped.
      return repeats(&draw, expr, expr->op);
    return are_alike(expr->a, expr->b);
  case UR_OP_EQ:
  case UR_OP_NE: return are_alike(expr->a, expr->b);
  default: return false;
  }
}
