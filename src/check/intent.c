// Follows a value through operators, locals, arguments and results.
#include "check/intent.h"

#include "check/overflow.h"

typedef struct call_stack {
  const ur_expr *call;
  const struct call_stack *caller;
  const ur_event *event; // Stands for the callers, when the trace holds them.
} call_stack;

typedef enum { FEEDS_STATE, IS_RETURNED, IS_ALWAYS_CUT } use_claim;

typedef struct {
  ur_intent *intent;
  const ur_traced *traced;
  use_claim claim;
  bool needs_one; // One use can bear the claim out; otherwise, every use must.
} search;

static const ur_variable *root_of(const ur_expr *place) {
  while (place->kind == UR_EXPR_INDEX || place->kind == UR_EXPR_FIELD)
    place = place->a;
  return place->kind == UR_EXPR_VARIABLE ? place->variable : NULL;
}

// `assigned` is the variable that UR_EXPR_OLD reads.
static bool add_expr(ur_intent *intent, const ur_expr *expr, const ur_expr *user,
                     const ur_variable *assigned) {
  if (!expr || expr->kind == UR_EXPR_CONSTANT)
    return true;
  ur_use use = {expr, user, .variable = expr->kind == UR_EXPR_OLD ? assigned : NULL};
  if (expr->kind == UR_EXPR_VARIABLE && !(user && user->kind == UR_EXPR_ASSIGN && user->a == expr))
    use.variable = expr->variable;
  for (uint32_t i = 0; expr->kind == UR_EXPR_CALL && i < expr->function->argument_count; i++)
    if (!add_expr(intent, expr->arguments[i], expr, assigned))
      return false;
  return UR_LIST_PUSH(&intent->uses, use) && add_expr(intent, expr->a, expr, assigned) &&
         add_expr(intent, expr->b, expr,
                  expr->kind == UR_EXPR_ASSIGN ? root_of(expr->a) : assigned) &&
         add_expr(intent, expr->c, expr, assigned);
}

static bool add_statements(ur_intent *intent, const ur_stmt *list) {
  for (; list; list = list->next)
    if (!add_expr(intent, list->expr, NULL, NULL) || !add_statements(intent, list->body) ||
        !add_statements(intent, list->otherwise))
      return false;
  return true;
}

static int by_expr(const void *left, const void *right) {
  uintptr_t a = (uintptr_t)((const ur_use *)left)->expr;
  uintptr_t b = (uintptr_t)((const ur_use *)right)->expr;
  return (a > b) - (a < b);
}

ur_status ur_intent_init(ur_intent *intent, const ur_checker *checker) {
  const ur_program *program = checker->program;
  *intent = (ur_intent){0};
  bool fits = UR_LIST_RESERVE(&intent->uses, 1) &&
              (!program->setup || add_statements(intent, program->setup->body));
  for (uint32_t i = 0; i < program->function_count && fits; i++)
    fits = add_statements(intent, program->functions[i]->body);
  for (size_t i = 0; i < checker->question->subject_count && fits; i++)
    fits = add_expr(intent, checker->question->subjects[i].expr, NULL, NULL);
  if (!fits)
    return ur_fail_memory(checker->diag);
  qsort(intent->uses.items, intent->uses.count, sizeof(ur_use), by_expr);
  return UR_OK;
}

void ur_intent_release(ur_intent *intent) { UR_LIST_FREE(&intent->uses); }

static const ur_use *use_of(const ur_intent *intent, const ur_expr *expr) {
  return bsearch(&(ur_use){.expr = expr}, intent->uses.items, intent->uses.count, sizeof(ur_use),
                 by_expr);
}

const ur_expr *ur_user_of(const ur_intent *intent, const ur_expr *expr) {
  const ur_use *use = use_of(intent, expr);
  return use ? use->user : NULL;
}

static call_stack stack_of(const search *s, const ur_event *event) {
  const ur_event *call = ur_event_caller(s->traced, event);
  return (call_stack){call ? call->expr : NULL, .event = call};
}

static call_stack caller_of(const search *s, const call_stack *stack) {
  return stack->caller ? *stack->caller : stack_of(s, stack->event);
}

// `bits` is how many low bits of the value are what they would be without the wrap.
static bool follow(search *s, const ur_expr *expr, const call_stack *stack, unsigned bits);

static bool follow_reads(search *s, const ur_variable *variable, const call_stack *stack,
                         unsigned bits) {
  bool is_read = false;
  for (size_t i = 0; i < s->intent->uses.count; i++) {
    ur_use *use = &s->intent->uses.items[i];
    if (use->variable != variable)
      continue;
    // What only updates the variable itself does not show that anything cuts it.
    is_read |= use->expr->kind != UR_EXPR_OLD;
    if (use->visit == s->intent->search)
      continue;
    use->visit = s->intent->search;
    if (follow(s, use->expr, stack, bits) == s->needs_one)
      return s->needs_one;
  }
  return is_read && !s->needs_one;
}

static bool follow_variable(search *s, const ur_variable *variable, const call_stack *stack,
                            unsigned bits) {
  if (!variable || variable->storage == UR_STORAGE_GLOBAL)
    return false;
  if (variable->storage == UR_STORAGE_STATE)
    return s->claim != IS_RETURNED;
  const ur_function *function = stack->call ? stack->call->function : NULL;
  if (!function || (variable != function->result && variable->storage != UR_STORAGE_REFERENCE))
    return follow_reads(s, variable, stack, bits);
  call_stack caller = caller_of(s, stack);
  for (uint32_t i = 0; i < function->argument_count; i++)
    if (function->arguments[i] == variable)
      return s->needs_one && follow_variable(s, root_of(stack->call->arguments[i]), &caller, bits);
  return follow(s, stack->call, &caller, bits);
}

static bool follow_argument(search *s, const ur_expr *expr, const ur_expr *call,
                            const call_stack *stack, unsigned bits) {
  call_stack callee = {call, .caller = stack};
  uint32_t i = 0;
  while (call->arguments[i] != expr)
    i++;
  return follow_reads(s, call->function->arguments[i], &callee, bits);
}

static bool fits_bits(const ur_expr *mask, ur_value less, unsigned bits) {
  return mask->kind == UR_EXPR_CONSTANT && mask->value - less <= ur_mask(bits);
}

static bool cuts(const ur_expr *user, const ur_expr *operand, unsigned bits) {
  ur_scalar type = user->type->scalar;
  const ur_expr *other = user->a == operand ? user->b : user->a;
  switch (user->op) {
  case UR_OP_CONVERT: return !user->is_implicit && type.bits <= bits;
  case UR_OP_AND: return type.bits <= bits || fits_bits(other, 0, bits);
  case UR_OP_REM:
    return type.kind == UR_UNSIGNED && other == user->b && fits_bits(other, 1, bits) &&
           ur_popcount(other->value) == 1;
  default: return false;
  }
}

// How many low bits of the result are right, when `bits` of this operand are.
static unsigned bits_after(const ur_expr *user, const ur_expr *operand, unsigned bits) {
  switch (user->op) {
  case UR_OP_ADD:
  case UR_OP_SUB:
  case UR_OP_MUL:
  case UR_OP_NEG:
  case UR_OP_NOT:
  case UR_OP_AND:
  case UR_OP_OR:
  case UR_OP_XOR:
  case UR_OP_CONVERT: return bits;
  case UR_OP_SHL: return user->a == operand ? bits : 0;
  case UR_OP_SHR:
    return user->b->kind == UR_EXPR_CONSTANT && user->b->value < bits
               ? bits - (unsigned)user->b->value
               : 0;
  default: return 0;
  }
}

static bool follow_operation(search *s, const ur_expr *expr, const ur_expr *user,
                             const call_stack *stack, unsigned bits) {
  if (s->claim == IS_RETURNED && user->type->scalar.kind != UR_FLOAT && cuts(user, expr, bits))
    return false;
  if (s->needs_one)
    return !ur_op_compares(user->op) && follow(s, user, stack, bits);
  if (user->type->scalar.kind == UR_FLOAT)
    return false;
  if (cuts(user, expr, bits))
    return true;
  bits = bits_after(user, expr, bits);
  return bits && follow(s, user, stack, bits);
}

static bool follow_assignment(search *s, const ur_expr *assignment, const call_stack *stack,
                              unsigned bits) {
  bool is_stored = follow_variable(s, root_of(assignment->a), stack, bits);
  if (is_stored == s->needs_one || !ur_user_of(s->intent, assignment))
    return is_stored;
  return follow(s, assignment, stack, bits);
}

static bool follow(search *s, const ur_expr *expr, const call_stack *stack, unsigned bits) {
  const ur_expr *user = ur_user_of(s->intent, expr);
  if (!user)
    return s->claim == IS_RETURNED && expr == s->traced->subject->expr;
  switch (user->kind) {
  case UR_EXPR_OP: return follow_operation(s, expr, user, stack, bits);
  case UR_EXPR_CALL: return follow_argument(s, expr, user, stack, bits);
  case UR_EXPR_ASSIGN:
    return user->a == expr ? !s->needs_one : follow_assignment(s, user, stack, bits);
  case UR_EXPR_INDEX:
  case UR_EXPR_FIELD: return user->a == expr && follow(s, user, stack, bits);
  case UR_EXPR_CHOICE:
  case UR_EXPR_SEQUENCE: return user->a != expr && follow(s, user, stack, bits);
  default: return false;
  }
}

static bool holds(use_claim claim, ur_intent *intent, const ur_traced *traced,
                  const ur_event *operation) {
  search s = {intent, traced, claim, .needs_one = claim != IS_ALWAYS_CUT};
  call_stack stack = stack_of(&s, operation);
  intent->search++;
  // A float that does not fit leaves no bit right.
  unsigned bits = ur_is_truncation(operation->expr) ? 0 : operation->expr->type->scalar.bits;
  return follow(&s, operation->expr, &stack, bits);
}

static bool may_read_state(ur_intent *intent, const ur_function *function, const ur_expr *expr);

// What an argument or an array holds is not followed, so it may.
static bool may_hold_state(ur_intent *intent, const ur_function *function,
                           const ur_variable *variable) {
  if (variable->storage == UR_STORAGE_PARAM || variable->storage == UR_STORAGE_GLOBAL)
    return false;
  if (variable->storage == UR_STORAGE_STATE || variable->type->kind != UR_TYPE_SCALAR)
    return true;
  for (uint32_t i = 0; function && i < function->argument_count; i++)
    if (function->arguments[i] == variable)
      return true;
  for (ur_use *use = intent->uses.items; use < intent->uses.items + intent->uses.count; use++) {
    if (use->expr->kind != UR_EXPR_ASSIGN || root_of(use->expr->a) != variable ||
        use->visit == intent->search)
      continue;
    use->visit = intent->search;
    if (may_read_state(intent, function, use->expr->b))
      return true;
  }
  return false;
}

// Whether the value of `expr`, in `function`, may come from the state other than as a draw.
static bool may_read_state(ur_intent *intent, const ur_function *function, const ur_expr *expr) {
  if (!expr || expr->kind == UR_EXPR_CONSTANT)
    return false;
  if (expr->kind == UR_EXPR_VARIABLE || expr->kind == UR_EXPR_OLD) {
    const ur_variable *variable =
        expr->kind == UR_EXPR_OLD ? use_of(intent, expr)->variable : expr->variable;
    return !variable || may_hold_state(intent, function, variable);
  }
  if (expr->kind == UR_EXPR_CALL && expr->function->draws.low)
    return false;
  if (expr->kind == UR_EXPR_CALL && expr->function->effects & UR_READS_STATE)
    return true;
  for (uint32_t i = 0; expr->kind == UR_EXPR_CALL && i < expr->function->argument_count; i++)
    if (may_read_state(intent, function, expr->arguments[i]))
      return true;
  return may_read_state(intent, function, expr->a) || may_read_state(intent, function, expr->b) ||
         may_read_state(intent, function, expr->c);
}

// A generator may return its new state. Any other value that is returned is the game's, even if it
// is stirred into the state as well.
static bool updates_state(ur_intent *intent, const ur_traced *traced, const ur_event *operation) {
  if (!holds(FEEDS_STATE, intent, traced, operation))
    return false;
  intent->search++;
  return may_read_state(intent, operation->function, operation->expr) ||
         !holds(IS_RETURNED, intent, traced, operation);
}

bool ur_wrap_is_meant(ur_intent *intent, const ur_traced *traced, const ur_event *operation) {
  return (operation->function && operation->function->wraps) ||
         updates_state(intent, traced, operation) ||
         holds(IS_ALWAYS_CUT, intent, traced, operation);
}
