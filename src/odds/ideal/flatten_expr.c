#include "odds/ideal/flatten.h"

#define ADDRESS UR_UINT_TYPE(32)

// Where a value lies: at a known cell, or at the address in a cell.
typedef struct {
  uint32_t cell;
  bool is_indirect;
  uint32_t holder;
} place;

static uint32_t scalar(ur_flattener *f, const ur_expr *expr, bool is_reduced);
static place place_of(ur_flattener *f, const ur_expr *expr);

static bool changes_cells(const ur_expr *expr) {
  if (expr && expr->kind == UR_EXPR_CALL && expr->function->draws.low) {
    bool changes = false;
    for (uint32_t i = 0; i < expr->function->argument_count; i++)
      changes |= changes_cells(expr->arguments[i]);
    return changes;
  }
  return expr && (expr->kind == UR_EXPR_ASSIGN || expr->kind == UR_EXPR_CALL ||
                  changes_cells(expr->a) || changes_cells(expr->b) || changes_cells(expr->c));
}

static uint32_t move(ur_flattener *f, uint32_t to, uint32_t from) {
  if (to != from)
    ur_flat_emit(f, (ur_action){UR_ACT_MOVE, .to = to, .a = from});
  return to;
}

// A variable's cell stands for its value only until something may change it.
static uint32_t held(ur_flattener *f, uint32_t cell, bool may_change) {
  bool is_variable = cell && cell <= f->routines->program->cell_count;
  return may_change && is_variable ? move(f, ur_flat_temporary(f), cell) : cell;
}

static uint32_t address_of(ur_flattener *f, place at) {
  return at.is_indirect ? at.cell : ur_flat_constant(f, at.cell - 1);
}

static uint32_t load(ur_flattener *f, place from) {
  if (!from.is_indirect)
    return from.cell;
  uint32_t to = ur_flat_temporary(f);
  ur_flat_emit(f, (ur_action){UR_ACT_LOAD, .to = to, .a = from.cell, .read = from.holder});
  return to;
}

static place copy(ur_flattener *f, place to, place from, const ur_type *type) {
  bool is_whole = !to.is_indirect && f->routines->holders.items[to.holder].count == type->cells;
  uint32_t target = address_of(f, to);
  ur_flat_emit(f,
               (ur_action){UR_ACT_COPY, .a = target, .b = address_of(f, from), .count = type->cells,
                           .read = from.holder, .written = to.holder, .writes_whole = is_whole});
  return to;
}

static place place_of_variable(ur_flattener *f, const ur_variable *variable) {
  place at = {variable->address + 1, false, ur_flat_holder(f, variable)};
  for (const ur_array_binding *array = f->arrays; array; array = array->outer)
    if (array->reference == variable)
      return (place){at.cell, true, array->holder};
  return at;
}

static uint32_t length_of(ur_flattener *f, const ur_expr *array) {
  if (array->kind == UR_EXPR_VARIABLE && array->variable->storage == UR_STORAGE_REFERENCE)
    return array->variable->address + 2;
  return ur_flat_constant(f, array->type->count);
}

static place element(ur_flattener *f, const ur_expr *expr) {
  place array = place_of(f, expr->a);
  ur_scalar type = expr->b->type->scalar;
  if (!array.is_indirect && expr->b->kind == UR_EXPR_CONSTANT &&
      (ur_u128)ur_as_integer(type, expr->b->value) < expr->a->type->count)
    return (place){array.cell + (uint32_t)expr->b->value * expr->type->cells, false, array.holder};
  ur_action action = {UR_ACT_INDEX, .type = type, .count = expr->type->cells, .span = expr->span};
  action.a = address_of(f, array);
  action.b = scalar(f, expr->b, false);
  action.c = length_of(f, expr->a);
  action.to = ur_flat_temporary(f);
  ur_flat_emit(f, action);
  return (place){action.to, true, array.holder};
}

static uint32_t operation(ur_flattener *f, ur_action action) {
  action.kind = UR_ACT_OPERATE;
  action.to = ur_flat_temporary(f);
  ur_flat_emit(f, action);
  return action.to;
}

static place field(ur_flattener *f, const ur_expr *expr) {
  place at = place_of(f, expr->a);
  if (!at.is_indirect)
    return (place){at.cell + (uint32_t)expr->value, false, at.holder};
  at.cell = operation(
      f,
      (ur_action){
          .op = UR_OP_ADD, ADDRESS, ADDRESS, .a = at.cell, .b = ur_flat_constant(f, expr->value)});
  return at;
}

static bool reduces(ur_op op) {
  return ur_op_compares(op) || op == UR_OP_REM || op == UR_OP_DIV || op == UR_OP_SHR ||
         op == UR_OP_AND;
}

static uint32_t operate(ur_flattener *f, const ur_expr *expr, bool is_reduced) {
  ur_scalar type = expr->a->type->scalar;
  bool feeds = reduces(expr->op) || (expr->op == UR_OP_CONVERT && is_reduced);
  uint32_t a = held(f, scalar(f, expr->a, feeds), changes_cells(expr->b));
  uint32_t b = expr->b ? scalar(f, expr->b, ur_op_compares(expr->op)) : 0;
  bool divides = (expr->op == UR_OP_DIV || expr->op == UR_OP_REM) && type.kind != UR_FLOAT;
  if (divides && expr->b && (expr->b->kind != UR_EXPR_CONSTANT || expr->b->value == 0)) {
    uint32_t is_sound = operation(f, (ur_action){.op = UR_OP_NE,
                                                 type,
                                                 UR_BOOL_TYPE,
                                                 .a = b,
                                                 .b = ur_flat_constant(f, 0),
                                                 .span = expr->span});
    ur_flat_emit(f, (ur_action){UR_ACT_REQUIRE, .a = is_sound, .expr = expr, .span = expr->span});
  }
  return operation(f, (ur_action){.op = expr->op,
                                  type,
                                  expr->type->scalar,
                                  is_reduced,
                                  .a = a,
                                  .b = b,
                                  .span = expr->span});
}

// Has the operation that has just made a temporary write to the variable instead.
static bool redirect(ur_flattener *f, const ur_expr *value, uint32_t from, uint32_t to) {
  size_t count = f->routine.actions.count;
  if (value->kind != UR_EXPR_OP || !count || f->routine.actions.items[count - 1].to + 1 != from)
    return false;
  f->routine.actions.items[count - 1].to = to - 1;
  return true;
}

static uint32_t assign_scalar(ur_flattener *f, const ur_expr *expr, bool gives_old) {
  place to = place_of(f, expr->a);
  uint32_t outer = f->old, old = 0;
  if (gives_old || ur_expr_reads_old(expr->b))
    old = f->old = held(f, load(f, to), gives_old || changes_cells(expr->b));
  uint32_t value = scalar(f, expr->b, false);
  f->old = outer;
  if (to.is_indirect)
    ur_flat_emit(f, (ur_action){UR_ACT_STORE, .a = to.cell, .b = value, .written = to.holder});
  else if (redirect(f, expr->b, value, to.cell))
    value = to.cell;
  else
    move(f, to.cell, value);
  return gives_old ? old : value;
}

static uint32_t draw(ur_flattener *f, const ur_expr *expr, ur_bounds bounds, bool is_reduced) {
  ur_action action = {UR_ACT_DRAW, .type = expr->type->scalar, .is_reduced = is_reduced,
                      .span = expr->span};
  action.a = held(f, scalar(f, bounds.low, false), changes_cells(bounds.high));
  action.b = scalar(f, bounds.high, false);
  action.to = ur_flat_temporary(f);
  ur_flat_emit(f, (ur_action){UR_ACT_MERGE, .span = expr->span});
  ur_flat_emit(f, action);
  return action.to;
}

// Sets the function's arguments, and adds a binding for each array. False if there is none.
static bool pass_arguments(ur_flattener *f, const ur_expr *call, ur_array_binding *bindings) {
  const ur_function *function = call->function;
  const ur_array_binding *outer = f->arrays;
  place values[UR_MAX_ARGUMENTS] = {0};
  for (uint32_t i = 0; i < function->argument_count; i++) {
    const ur_expr *argument = call->arguments[i];
    if (argument->type->kind == UR_TYPE_SCALAR)
      values[i].cell = held(f, scalar(f, argument, false), function->argument_count > 1);
    else
      values[i] = place_of(f, argument);
  }
  for (uint32_t i = 0; i < function->argument_count; i++) {
    const ur_variable *to = function->arguments[i];
    place own = {to->address + 1, false, ur_flat_holder(f, to)};
    if (to->storage == UR_STORAGE_REFERENCE) {
      move(f, own.cell, address_of(f, values[i]));
      move(f, own.cell + 1, length_of(f, call->arguments[i]));
      bindings[i] = (ur_array_binding){f->arrays, to, values[i].holder};
      f->arrays = &bindings[i];
    } else if (to->type->kind == UR_TYPE_SCALAR) {
      move(f, own.cell, values[i].cell);
    } else {
      copy(f, own, values[i], to->type);
    }
  }
  return f->arrays != outer;
}

static place call(ur_flattener *f, const ur_expr *expr, bool is_reduced) {
  const ur_function *function = expr->function;
  const ur_array_binding *outer = f->arrays;
  ur_array_binding bindings[UR_MAX_ARGUMENTS];
  bool takes_array = pass_arguments(f, expr, bindings);
  place result = {0};
  if (function->draws.low) {
    result.cell = draw(f, expr, function->draws, is_reduced);
  } else if (takes_array) {
    ur_flat_statements(f, function->body);
  } else {
    if (function->effects & UR_DRAWS)
      ur_flat_emit(f, (ur_action){UR_ACT_MERGE, .span = expr->span});
    ur_flat_emit(
        f, (ur_action){UR_ACT_CALL, .target = ur_flat_routine(f, function), .span = expr->span});
  }
  f->arrays = outer;
  if (function->draws.low || !function->result)
    return result;
  result = place_of_variable(f, function->result);
  if (expr->type->kind != UR_TYPE_SCALAR)
    return copy(f, place_of_variable(f, expr->variable), result, expr->type);
  return (place){.cell = held(f, result.cell, true)};
}

// Each side's value goes to `to`, whose cell is 0 for void.
static void take_side(ur_flattener *f, place to, const ur_expr *side) {
  if (side->type->kind > UR_TYPE_SCALAR) {
    copy(f, to, place_of(f, side), side->type);
    return;
  }
  uint32_t value = ur_flat_value(f, side);
  if (to.cell)
    move(f, to.cell, value);
}

static place choose(ur_flattener *f, const ur_expr *expr) {
  place to = {0};
  if (expr->type->kind == UR_TYPE_SCALAR)
    to.cell = ur_flat_temporary(f);
  else if (expr->type->kind != UR_TYPE_VOID)
    to.cell = ur_flat_block(f, expr->type->cells, &to.holder);
  uint32_t skip = ur_flat_emit(
      f, (ur_action){UR_ACT_BRANCH, .a = scalar(f, expr->a, false), .span = expr->a->span});
  take_side(f, to, expr->b);
  uint32_t over = ur_flat_emit(f, (ur_action){.kind = UR_ACT_JUMP});
  ur_flat_land(f, skip);
  take_side(f, to, expr->c);
  ur_flat_land(f, over);
  return to;
}

static place place_of(ur_flattener *f, const ur_expr *expr) {
  switch (expr->kind) {
  case UR_EXPR_VARIABLE: return place_of_variable(f, expr->variable);
  case UR_EXPR_INDEX: return element(f, expr);
  case UR_EXPR_FIELD: return field(f, expr);
  case UR_EXPR_CALL: return call(f, expr, false);
  case UR_EXPR_CHOICE: return choose(f, expr);
  case UR_EXPR_SEQUENCE: ur_flat_value(f, expr->a); return place_of(f, expr->b);
  default: { // An assignment.
    place to = place_of(f, expr->a);
    return copy(f, to, place_of(f, expr->b), expr->a->type);
  }
  }
}

static uint32_t scalar(ur_flattener *f, const ur_expr *expr, bool is_reduced) {
  switch (expr->kind) {
  case UR_EXPR_CONSTANT: return ur_flat_constant(f, expr->value);
  case UR_EXPR_LENGTH:
    return operation(
        f, (ur_action){
               .op = UR_OP_CONVERT, ADDRESS, expr->type->scalar, .a = expr->variable->address + 2});
  case UR_EXPR_OP: return operate(f, expr, is_reduced);
  case UR_EXPR_SEQUENCE: ur_flat_value(f, expr->a); return ur_flat_value(f, expr->b);
  case UR_EXPR_ASSIGN: return assign_scalar(f, expr, expr->gives_old);
  case UR_EXPR_OLD: return f->old;
  case UR_EXPR_CALL: return call(f, expr, is_reduced).cell;
  case UR_EXPR_UNIFORM: return draw(f, expr, (ur_bounds){expr->a, expr->b}, is_reduced);
  case UR_EXPR_ASSERT:
    ur_flat_emit(f, (ur_action){UR_ACT_REQUIRE, .a = scalar(f, expr->a, false), .expr = expr,
                                .span = expr->span});
    return 0;
  default: return load(f, place_of(f, expr));
  }
}

uint32_t ur_flat_value(ur_flattener *f, const ur_expr *expr) {
  bool copies = expr->kind == UR_EXPR_ASSIGN && expr->a->type->kind > UR_TYPE_SCALAR;
  if (expr->type->kind <= UR_TYPE_SCALAR && !copies)
    return scalar(f, expr, false);
  place_of(f, expr);
  return 0;
}

void ur_flat_effects(ur_flattener *f, const ur_expr *expr) {
  if (expr->kind == UR_EXPR_ASSIGN && expr->a->type->kind == UR_TYPE_SCALAR)
    assign_scalar(f, expr, false);
  else
    ur_flat_value(f, expr);
}
