#include "odds/ideal/flatten.h"

enum { MOST_ACTIONS = 200000 };

typedef struct ur_flattening {
  UR_LIST(uint32_t) temporaries; // Shared by all routines: a call puts its caller's cells back.
  size_t actions;
  ur_status status;
} flattening;

static bool allocated(ur_flattener *f, bool succeeded) {
  if (!succeeded && f->shared->status == UR_OK)
    f->shared->status = UR_ERR_MEMORY;
  return f->shared->status == UR_OK;
}

uint32_t ur_flat_emit(ur_flattener *f, ur_action action) {
  uint32_t *cells[] = {&action.to, &action.a, &action.b, &action.c};
  for (size_t i = 0; i < UR_COUNT_OF(cells); i++)
    *cells[i] = *cells[i] ? *cells[i] - 1 : f->routines->nowhere;
  if (++f->shared->actions > MOST_ACTIONS)
    f->shared->status = UR_ERR_LIMIT;
  if (f->shared->status == UR_OK)
    allocated(f, UR_LIST_PUSH(&f->routine.actions, action) && UR_LIST_PUSH(&f->breaks, NULL));
  return (uint32_t)f->routine.actions.count - 1;
}

void ur_flat_land(ur_flattener *f, uint32_t place) {
  if (f->shared->status == UR_OK)
    f->routine.actions.items[place].target = (uint32_t)f->routine.actions.count;
}

uint32_t ur_flat_constant(ur_flattener *f, ur_value value) {
  ur_routines *r = f->routines;
  bool added = allocated(f, UR_LIST_PUSH(&r->cells, value) && UR_LIST_PUSH(&r->holder_of, 0));
  return added ? (uint32_t)r->cells.count : 0;
}

static uint32_t add_holder(ur_flattener *f, ur_holder holder) {
  ur_routines *r = f->routines;
  if (!allocated(f, UR_LIST_PUSH(&r->holders, holder)))
    return 0;
  for (uint32_t i = 0; i < holder.count; i++)
    r->holder_of.items[holder.address + i] = (uint32_t)r->holders.count - 1;
  return (uint32_t)r->holders.count - 1;
}

uint32_t ur_flat_block(ur_flattener *f, uint32_t count, uint32_t *holder) {
  uint32_t address = (uint32_t)f->routines->cells.count;
  for (uint32_t i = 0; i < count; i++)
    ur_flat_constant(f, 0);
  *holder = add_holder(f, (ur_holder){address, count, false});
  return *holder ? address + 1 : 0;
}

uint32_t ur_flat_temporary(ur_flattener *f) {
  if (f->temporaries == f->shared->temporaries.count) {
    uint32_t cell = ur_flat_block(f, 1, &(uint32_t){0});
    if (!cell || !allocated(f, UR_LIST_PUSH(&f->shared->temporaries, cell)))
      return 0;
  }
  return f->shared->temporaries.items[f->temporaries++];
}

uint32_t ur_flat_holder(ur_flattener *f, const ur_variable *variable) {
  ur_storage storage = variable->storage;
  uint32_t address = variable->address;
  bool is_empty = storage != UR_STORAGE_REFERENCE && variable->type->cells == 0;
  if (storage == UR_STORAGE_PARAM || storage == UR_STORAGE_CONSTANT || is_empty)
    return 0;
  if (f->routines->holder_of.items[address])
    return f->routines->holder_of.items[address];
  if (storage != UR_STORAGE_REFERENCE)
    return add_holder(f, (ur_holder){address, variable->type->cells, storage != UR_STORAGE_LOCAL});
  add_holder(f, (ur_holder){address + 1, 1, false});
  return add_holder(f, (ur_holder){address, 1, false});
}

static void land_breaks(ur_flattener *f, const ur_stmt *target, size_t first) {
  for (size_t place = first; place < f->breaks.count; place++)
    if (f->breaks.items[place] == target) {
      f->breaks.items[place] = NULL;
      ur_flat_land(f, (uint32_t)place);
    }
}

static void flatten_if(ur_flattener *f, const ur_stmt *stmt) {
  size_t temporaries = f->temporaries;
  uint32_t skip = ur_flat_emit(
      f, (ur_action){UR_ACT_BRANCH, .a = ur_flat_value(f, stmt->expr), .span = stmt->expr->span});
  f->temporaries = temporaries;
  ur_flat_statements(f, stmt->body);
  if (stmt->otherwise) {
    uint32_t over = ur_flat_emit(f, (ur_action){.kind = UR_ACT_JUMP});
    ur_flat_land(f, skip);
    ur_flat_statements(f, stmt->otherwise);
    skip = over;
  }
  ur_flat_land(f, skip);
}

static void flatten_loop(ur_flattener *f, const ur_stmt *stmt) {
  uint32_t head = ur_flat_emit(f, (ur_action){UR_ACT_LOOP, .span = stmt->span});
  ur_flat_statements(f, stmt->body);
  ur_flat_land(f, head);
  ur_flat_emit(f, (ur_action){UR_ACT_REPEAT, .target = head, .span = stmt->span});
}

static void flatten_statement(ur_flattener *f, const ur_stmt *stmt) {
  size_t first = f->breaks.count;
  switch (stmt->kind) {
  case UR_STMT_EXPR: ur_flat_effects(f, stmt->expr); break;
  case UR_STMT_CLEAR:
    if (ur_flat_holder(f, stmt->variable))
      ur_flat_emit(f, (ur_action){UR_ACT_CLEAR, .to = stmt->variable->address + 1,
                                  .count = stmt->variable->type->cells});
    break;
  case UR_STMT_IF: flatten_if(f, stmt); break;
  case UR_STMT_BLOCK: ur_flat_statements(f, stmt->body); break;
  case UR_STMT_LOOP: flatten_loop(f, stmt); break;
  case UR_STMT_BREAK:
    ur_flat_emit(f, (ur_action){.kind = UR_ACT_JUMP});
    if (f->shared->status == UR_OK)
      f->breaks.items[first] = stmt->target;
    break;
  }
  if (stmt->kind == UR_STMT_BLOCK || stmt->kind == UR_STMT_LOOP)
    land_breaks(f, stmt, first);
}

void ur_flat_statements(ur_flattener *f, const ur_stmt *list) {
  size_t temporaries = f->temporaries;
  for (; list && f->shared->status == UR_OK; list = list->next) {
    flatten_statement(f, list);
    f->temporaries = temporaries;
  }
}

static uint32_t finish_routine(ur_flattener *f, ur_span span) {
  ur_flat_emit(f, (ur_action){UR_ACT_RETURN, .span = span});
  UR_LIST_FREE(&f->breaks);
  if (f->shared->status != UR_OK || !allocated(f, UR_LIST_PUSH(&f->routines->routines, f->routine)))
    UR_LIST_FREE(&f->routine.actions);
  return (uint32_t)f->routines->routines.count - 1;
}

uint32_t ur_flat_routine(ur_flattener *f, const ur_function *function) {
  for (uint32_t i = 0; i < f->routines->routines.count; i++)
    if (f->routines->routines.items[i].function == function)
      return i;
  ur_flattener own = {f->routines, f->shared, .routine.function = function};
  own.routine.result = function->result ? ur_flat_holder(f, function->result) : 0;
  ur_flat_statements(&own, function->body);
  return finish_routine(&own, function->span);
}

static void flatten_question(ur_flattener *f, const ur_expr *given, const ur_expr *expr) {
  ur_routines *r = f->routines;
  r->nowhere = ur_flat_constant(f, 0) - 1;
  r->condition = ur_flat_constant(f, 0) - 1;
  if (given) {
    uint32_t fails = ur_flat_emit(
        f, (ur_action){UR_ACT_BRANCH, .a = ur_flat_value(f, given), .span = given->span});
    uint32_t holds = ur_flat_emit(f, (ur_action){.kind = UR_ACT_JUMP});
    ur_flat_land(f, fails);
    ur_flat_emit(f, (ur_action){.kind = UR_ACT_REJECT});
    ur_flat_land(f, holds);
  }
  uint32_t value = ur_flat_value(f, expr);
  uint32_t result = ur_flat_temporary(f);
  ur_flat_emit(f, (ur_action){UR_ACT_MOVE, .to = result, .a = value});
  ur_flat_emit(f, (ur_action){UR_ACT_SETTLE, .a = result, .span = expr->span});
  f->routine.result = result ? r->holder_of.items[result - 1] : 0;
  finish_routine(f, expr->span);
}

ur_status ur_routines_make(ur_routines *out, const ur_program *program, const ur_value *cells,
                           const ur_expr *given, const ur_expr *expr, ur_diag *diag) {
  *out = (ur_routines){.program = program};
  flattening shared = {0};
  ur_flattener f = {out, &shared, .old = 0};
  for (uint32_t i = 0; i < program->cell_count; i++)
    ur_flat_constant(&f, i < program->global_end ? cells[i] : program->initial[i]);
  if (allocated(&f, UR_LIST_PUSH(&out->holders, (ur_holder){0})))
    flatten_question(&f, given, expr);
  UR_LIST_FREE(&shared.temporaries);
  ur_status status = shared.status == UR_OK ? ur_routines_find_live(out) : shared.status;
  if (status == UR_ERR_LIMIT)
    return UR_FAIL(diag, UR_ERR_LIMIT, expr->span,
                   "this runs too much code for exact odds: the limits are %d operations, and %.0f "
                   "for operations times variables",
                   MOST_ACTIONS, UR_MOST_LIVE_BITS);
  if (status != UR_OK)
    return ur_fail_memory(diag);
  ur_routines_find_shortcuts(out);
  return UR_OK;
}

void ur_routines_release(ur_routines *routines) {
  for (size_t i = 0; i < routines->routines.count; i++)
    UR_LIST_FREE(&routines->routines.items[i].actions);
  UR_LIST_FREE(&routines->routines);
  UR_LIST_FREE(&routines->holders);
  UR_LIST_FREE(&routines->cells);
  UR_LIST_FREE(&routines->holder_of);
  ur_arena_release(&routines->arena);
}
