// Walks the typed tree.
#include "eval/run.h"

enum { CELLS_A_STEP = 16 };

#define INLINE __attribute__((always_inline)) static inline
// Keeps a handler's registers and stack out of the dispatch that every node goes through.
#define HANDLER __attribute__((noinline)) static

// Each operation has its own handler, so that one jump reaches code with no further choice in it.
#define DECLARE(name, symbol, operands)                                                            \
  HANDLER ur_value do_##name(ur_run *run, const ur_expr *expr);
UR_OPS(DECLARE)
#define NAME(name, symbol, operands) do_##name,
static const ur_operation_handler operations[] = {UR_OPS(NAME)};

HANDLER ur_value watched_operation(ur_run *run, const ur_expr *expr);
#define WATCHED(name, symbol, operands) watched_operation,
static const ur_operation_handler watched_operations[] = {UR_OPS(WATCHED)};

static ur_value dispatch(ur_run *run, const ur_expr *expr);
static const ur_stmt *execute(ur_run *run, const ur_stmt *stmt);

// Where a stopped run breaks to. No block is this one, so it leaves them all.
static const ur_stmt stopped = {0};

INLINE ur_value evaluate(ur_run *run, const ur_expr *expr) {
  if (expr->kind == UR_EXPR_OP)
    return run->operations[expr->op](run, expr);
  if (expr->kind == UR_EXPR_CONSTANT)
    return expr->value;
  if (expr->kind == UR_EXPR_VARIABLE && expr->type->kind == UR_TYPE_SCALAR)
    return run->cells[expr->variable->address];
  return dispatch(run, expr);
}

INLINE bool take_step(ur_run *run, const ur_span *at) {
  if (run->status != UR_OK || (run->fuel == 0 && !ur_run_refuel(run, *at)))
    return false;
  run->fuel--;
  return true;
}

// Writing many cells takes the time of many steps, so it brings the next poll of the host nearer.
// The fuel goes back to the budget.
INLINE void note_writing(ur_run *run, uint32_t cells) {
  uint64_t returned = cells / CELLS_A_STEP < run->fuel ? cells / CELLS_A_STEP : run->fuel;
  run->fuel -= returned;
  run->granted -= returned;
}

static void copy_cells(ur_run *run, uint32_t to, uint32_t from, const ur_type *type) {
  note_writing(run, type->cells);
  memmove(run->cells + to, run->cells + from, type->cells * sizeof *run->cells);
}

// Places

static uint32_t array_length(const ur_run *run, const ur_expr *array) {
  if (array->kind != UR_EXPR_VARIABLE || array->variable->storage != UR_STORAGE_REFERENCE)
    return array->type->count;
  return (uint32_t)run->cells[array->variable->address + 1];
}

static uint32_t element_address(ur_run *run, const ur_expr *expr);

INLINE uint32_t address_of(ur_run *run, const ur_expr *place) {
  if (place->kind == UR_EXPR_VARIABLE) {
    uint32_t address = place->variable->address;
    return place->variable->storage == UR_STORAGE_REFERENCE ? (uint32_t)run->cells[address]
                                                            : address;
  }
  if (place->kind == UR_EXPR_INDEX)
    return element_address(run, place);
  if (place->kind == UR_EXPR_FIELD)
    return (uint32_t)dispatch(run, place->a) + (uint32_t)place->value;
  return (uint32_t)dispatch(run, place);
}

static uint32_t element_address(ur_run *run, const ur_expr *expr) {
  uint32_t first = address_of(run, expr->a);
  ur_value index = evaluate(run, expr->b);
  uint32_t length = array_length(run, expr->a);
  ur_scalar type = expr->b->type->scalar;
  // A negative index of a narrow type has the bits of a small positive one.
  if (index < length && !(type.kind == UR_SIGNED && index >> (type.bits - 1)))
    return first + (uint32_t)index * expr->type->cells;
  ur_stop_index(run, expr, index, length);
  return 0;
}

HANDLER ur_value load(ur_run *run, const ur_expr *place) {
  uint32_t address = address_of(run, place);
  return place->type->kind == UR_TYPE_SCALAR ? run->cells[address] : address;
}

INLINE ur_value assign_inline(ur_run *run, const ur_expr *expr) {
  const ur_type *type = expr->a->type;
  uint32_t address = address_of(run, expr->a);
  ur_value outer = run->old;
  run->old = type->kind == UR_TYPE_SCALAR ? run->cells[address] : address;
  ur_value value = evaluate(run, expr->b);
  ur_value old = run->old;
  run->old = outer;
  if (run->status != UR_OK)
    return 0;
  if (type->kind != UR_TYPE_SCALAR) {
    copy_cells(run, address, (uint32_t)value, type);
    return address;
  }
  run->cells[address] = value;
  return expr->gives_old ? old : value;
}

HANDLER ur_value assign(ur_run *run, const ur_expr *expr) { return assign_inline(run, expr); }

// Calls

HANDLER ur_value scripted_call(ur_run *run, const ur_function *function, const ur_span *at) {
  ur_value low = evaluate(run, function->draws.low);
  ur_value high = evaluate(run, function->draws.high);
  return ur_run_draw(run, function, function->type->scalar, low, high, *at);
}

// An array argument has its address in the low 32 bits, and its length above them.
INLINE void bind(ur_run *run, const ur_variable *argument, ur_value value) {
  if (argument->type->kind == UR_TYPE_SCALAR) {
    run->cells[argument->address] = value;
  } else if (argument->storage == UR_STORAGE_REFERENCE) {
    run->cells[argument->address] = (uint32_t)value;
    run->cells[argument->address + 1] = value >> 32;
  } else {
    copy_cells(run, argument->address, (uint32_t)value, argument->type);
  }
}

// Gives a scalar result, or the address of any other.
INLINE ur_value run_body(ur_run *run, const ur_function *function, const ur_value *arguments,
                         const ur_span *at) {
  if (run->machine->script && function->draws.low)
    return scripted_call(run, function, at);
  if (execute(run, function->body->body) == &stopped) {
    ur_unwind_call(run, function, arguments, *at);
    return 0;
  }
  if (!function->result)
    return 0;
  uint32_t result = function->result->address;
  return function->type->kind == UR_TYPE_SCALAR ? run->cells[result] : result;
}

static ur_sight promise(ur_run *run, ur_sight_kind kind, const ur_function *function,
                        ur_bounds bounds) {
  if (!bounds.low)
    return (ur_sight){0};
  ur_sight sight = {kind, .function = function, function->type->scalar, evaluate(run, bounds.low)};
  sight.b = evaluate(run, bounds.high);
  return sight;
}

HANDLER ur_value watched_body(ur_run *run, const ur_function *function, const ur_value *arguments,
                              const ur_span *at) {
  ur_sight promises[] = {promise(run, UR_SEE_YIELDS, function, function->yields),
                         promise(run, UR_SEE_BOUNDS, function, function->draws)};
  ur_value result = run_body(run, function, arguments, at);
  for (unsigned i = 0; i < 2; i++) {
    promises[i].value = result;
    if (promises[i].function)
      ur_run_show(run, promises[i]);
  }
  return result;
}

INLINE ur_value invoke(ur_run *run, const ur_function *function, const ur_value *arguments,
                       uint32_t count, const ur_span *at) {
  if (!take_step(run, at))
    return 0;
  for (uint32_t i = 0; i < count; i++)
    bind(run, function->arguments[i], arguments[i]);
  return run->machine->watcher ? watched_body(run, function, arguments, at)
                               : run_body(run, function, arguments, at);
}

HANDLER ur_value call(ur_run *run, const ur_expr *expr) {
  const ur_function *function = expr->function;
  uint32_t count = function->argument_count;
  ur_value arguments[UR_MAX_ARGUMENTS];
  for (uint32_t i = 0; i < count; i++) {
    arguments[i] = evaluate(run, expr->arguments[i]);
    if (function->arguments[i]->storage == UR_STORAGE_REFERENCE)
      arguments[i] |= (uint64_t)array_length(run, expr->arguments[i]) << 32;
  }
  ur_value result = invoke(run, function, arguments, count, &expr->span);
  if (expr->type->kind <= UR_TYPE_SCALAR || run->status != UR_OK)
    return result;
  copy_cells(run, expr->variable->address, (uint32_t)result, expr->type);
  return expr->variable->address;
}

// Expressions

INLINE ur_value apply(ur_run *run, const ur_expr *expr, ur_op op, ur_value a, ur_value b) {
  ur_scalar type = expr->a->type->scalar;
  if ((op == UR_OP_DIV || op == UR_OP_REM) && b == 0 && type.kind != UR_FLOAT) {
    ur_stop_division(run, expr, a);
    return 0;
  }
  return ur_op_eval_inline(op, type, expr->type->scalar, a, b);
}

INLINE ur_value operate(ur_run *run, const ur_expr *expr, ur_op op, unsigned operands) {
  ur_value a = evaluate(run, expr->a);
  ur_value b = operands == 2 ? evaluate(run, expr->b) : 0;
  return apply(run, expr, op, a, b);
}

HANDLER ur_value watched_operation(ur_run *run, const ur_expr *expr) {
  ur_value a = evaluate(run, expr->a);
  ur_value b = expr->b ? evaluate(run, expr->b) : 0;
  ur_run_show(run, (ur_sight){UR_SEE_OP, expr, .a = a, .b = b});
  return apply(run, expr, expr->op, a, b);
}

#define DEFINE(name, symbol, operands)                                                             \
  HANDLER ur_value do_##name(ur_run *run, const ur_expr *expr) {                                   \
    return operate(run, expr, UR_OP_##name, operands);                                             \
  }
UR_OPS(DEFINE)

HANDLER ur_value choose(ur_run *run, const ur_expr *expr) {
  return evaluate(run, expr->a) ? evaluate(run, expr->b) : evaluate(run, expr->c);
}

HANDLER ur_value sequence(ur_run *run, const ur_expr *expr) {
  evaluate(run, expr->a);
  return evaluate(run, expr->b);
}

HANDLER ur_value check(ur_run *run, const ur_expr *expr) {
  if (!evaluate(run, expr->a))
    ur_stop_assert(run, expr);
  return 0;
}

HANDLER ur_value uniform(ur_run *run, const ur_expr *expr) {
  ur_value low = evaluate(run, expr->a);
  ur_value high = evaluate(run, expr->b);
  return ur_run_draw(run, NULL, expr->type->scalar, low, high, expr->span);
}

static ur_value dispatch(ur_run *run, const ur_expr *expr) {
  switch (expr->kind) {
  case UR_EXPR_CONSTANT: return expr->value;
  case UR_EXPR_VARIABLE:
  case UR_EXPR_INDEX:
  case UR_EXPR_FIELD: return load(run, expr);
  case UR_EXPR_LENGTH:
    return run->cells[expr->variable->address + 1] & ur_mask(expr->type->scalar.bits);
  case UR_EXPR_OP: return run->operations[expr->op](run, expr);
  case UR_EXPR_CHOICE: return choose(run, expr);
  case UR_EXPR_SEQUENCE: return sequence(run, expr);
  case UR_EXPR_ASSIGN: return assign(run, expr);
  case UR_EXPR_OLD: return run->old;
  case UR_EXPR_CALL: return call(run, expr);
  case UR_EXPR_ASSERT: return check(run, expr);
  case UR_EXPR_UNIFORM: return uniform(run, expr);
  }
  return 0;
}

// Statements. These give the block or loop that a break is leaving, or NULL when there is none.

HANDLER const ur_stmt *watched_repeat(ur_run *run, const ur_stmt *loop) {
  const ur_stmt *leaving = NULL;
  for (uint64_t turn = 0; !leaving; turn++) {
    ur_run_show(run, (ur_sight){UR_SEE_TURN, .loop = loop, .a = turn});
    leaving = take_step(run, &loop->span) ? execute(run, loop->body) : &stopped;
  }
  return leaving;
}

HANDLER const ur_stmt *repeat(ur_run *run, const ur_stmt *loop) {
  if (run->machine->watcher)
    return watched_repeat(run, loop);
  const ur_stmt *leaving = NULL;
  uint64_t turns = 0;
  for (; !leaving; turns++)
    leaving = take_step(run, &loop->span) ? execute(run, loop->body) : &stopped;
  if (leaving == &stopped)
    ur_unwind_loop(run, loop, turns - 1);
  return leaving;
}

static const ur_stmt *execute(ur_run *run, const ur_stmt *stmt) {
  for (; stmt; stmt = stmt->next) {
    const ur_stmt *inner = NULL;
    const ur_stmt *leaving = NULL;
    if (stmt->kind == UR_STMT_EXPR) {
      if (stmt->expr->kind == UR_EXPR_ASSIGN)
        assign_inline(run, stmt->expr);
      else
        dispatch(run, stmt->expr);
    } else if (stmt->kind == UR_STMT_IF) {
      inner = evaluate(run, stmt->expr) ? stmt->body : stmt->otherwise;
    } else if (stmt->kind == UR_STMT_BREAK) {
      return stmt->target;
    } else if (stmt->kind == UR_STMT_BLOCK) {
      inner = stmt->body;
    } else if (stmt->kind == UR_STMT_CLEAR) {
      note_writing(run, stmt->variable->type->cells);
      memset(run->cells + stmt->variable->address, 0,
             stmt->variable->type->cells * sizeof *run->cells);
    } else {
      leaving = repeat(run, stmt);
    }
    if (run->status != UR_OK)
      return &stopped;
    if (inner)
      leaving = execute(run, inner);
    if (leaving && leaving != stmt)
      return leaving;
  }
  return NULL;
}

static ur_run begin(ur_machine *machine, ur_diag *diag) {
  return (ur_run){machine->cells, machine->watcher ? watched_operations : operations,
                  .machine = machine, .diag = diag};
}

static ur_status finish(ur_value *out, const ur_run *run, ur_value value) {
  if (out)
    *out = run->status == UR_OK ? value : 0;
  return run->status;
}

ur_status ur_eval(ur_value *out, ur_machine *machine, const ur_expr *expr, ur_diag *diag) {
  UR_TRY(ur_machine_grow(machine, diag));
  ur_run run = begin(machine, diag);
  return finish(out, &run, dispatch(&run, expr));
}

ur_status ur_eval_call(ur_value *out, ur_machine *machine, const ur_function *function,
                       const ur_value *arguments, ur_diag *diag) {
  UR_TRY(ur_machine_grow(machine, diag));
  ur_run run = begin(machine, diag);
  return finish(out, &run,
                invoke(&run, function, arguments, function->argument_count, &function->span));
}
