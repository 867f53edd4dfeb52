// Works out what functions may do, and how deep their trees go.
#include "lang/parser.h"

typedef struct {
  ur_compiler *c; // NULL for a tree that has been analysed before.
  ur_function_info *function;
  unsigned own, called;
  unsigned depth, deepest;
  const ur_expr *noted; // The place of the nearest assignment.
  bool *found_written;  // Set when a `final` array turns out to be no constant.
} walk;

static void analyse(const walk *caller, ur_function_info *info, ur_span at);
static void visit(walk *w, const ur_expr *expr);

static bool reach(walk *w, unsigned depth, ur_span at) {
  if (w->deepest < depth)
    w->deepest = depth;
  if (w->c && depth > UR_MAX_TREE_DEPTH)
    ur_too_deep(w->c, at);
  return !w->c || !ur_failed(w->c);
}

static void note_read(walk *w, const ur_variable_info *root) {
  ur_storage storage = root ? root->variable.storage : UR_STORAGE_LOCAL;
  if (storage == UR_STORAGE_STATE)
    w->own |= UR_READS_STATE;
  else if (storage == UR_STORAGE_PARAM)
    w->own |= UR_READS_PARAMS;
  else if (storage == UR_STORAGE_GLOBAL)
    w->own |= UR_READS_GLOBALS;
}

static void note_write(walk *w, const ur_expr *place) {
  ur_variable_info *root = ur_root_of(place);
  if (!root)
    return;
  ur_variable *variable = &root->variable;
  if (variable->storage == UR_STORAGE_CONSTANT && w->c) {
    if (w->c->is_compiled) {
      ur_error(w->c, place->span, "'%s' is a constant", variable->name);
      return;
    }
    variable->storage = UR_STORAGE_GLOBAL;
    *w->found_written = true;
  }
  if (variable->storage == UR_STORAGE_STATE)
    w->own |= UR_WRITES_STATE;
  else if (variable->storage == UR_STORAGE_GLOBAL)
    w->own |= UR_WRITES_GLOBALS;
  else if (variable->storage == UR_STORAGE_REFERENCE && w->function)
    w->function->written_arguments |= UINT32_C(1) << root->position;
}

static void note_written_argument(walk *w, const ur_expr *call, const ur_expr *argument) {
  const ur_variable_info *root = ur_root_of(argument);
  if (w->c && root) {
    if (root->is_const || root->variable.storage == UR_STORAGE_PARAM)
      ur_refuse(w->c, argument->span, "pass a copy",
                "'%s' writes to this array, which is read-only", call->function->name);
    if (root->variable.kept_bits)
      ur_refuse(w->c, argument->span, "assign its elements by its own name",
                "'%s' writes to this array, which would lose its `: BITS`", call->function->name);
  }
  note_write(w, argument);
}

static void visit_call(walk *w, const ur_expr *call) {
  ur_function_info *callee = ur_function_info_of(call->function);
  if (w->c)
    analyse(w, callee, call->span);
  reach(w, w->depth + callee->height, call->span);
  w->called |= callee->function.effects;
  if (callee->function.draws.low)
    w->own |= UR_DRAWS;
  for (uint32_t i = 0; i < callee->function.argument_count; i++) {
    visit(w, call->arguments[i]);
    if (callee->written_arguments >> i & 1)
      note_written_argument(w, call, call->arguments[i]);
  }
}

static void visit_assignment(walk *w, const ur_expr *expr) {
  unsigned depth = w->depth;
  for (const ur_expr *place = expr->a; place->kind != UR_EXPR_VARIABLE; place = place->a) {
    w->depth++;
    visit(w, place->b);
  }
  w->depth = depth;
  note_write(w, expr->a);
  if (expr->gives_old)
    note_read(w, ur_root_of(expr->a));
  const ur_expr *outer = w->noted;
  w->noted = expr->a;
  visit(w, expr->b);
  w->noted = outer;
}

static void visit(walk *w, const ur_expr *expr) {
  if (!expr || !reach(w, w->depth + 1, expr->span))
    return;
  w->depth++;
  switch (expr->kind) {
  case UR_EXPR_VARIABLE: note_read(w, ur_variable_info_of(expr->variable)); break;
  case UR_EXPR_OLD: note_read(w, w->noted ? ur_root_of(w->noted) : NULL); break;
  case UR_EXPR_ASSIGN: visit_assignment(w, expr); break;
  case UR_EXPR_CALL: visit_call(w, expr); break;
  default:
    w->own |= expr->kind == UR_EXPR_UNIFORM ? UR_DRAWS : 0;
    visit(w, expr->a);
    visit(w, expr->b);
    visit(w, expr->c);
  }
  w->depth--;
}

static void visit_list(walk *w, const ur_stmt *stmt) {
  w->depth++;
  for (; stmt && reach(w, w->depth, stmt->span); stmt = stmt->next) {
    visit(w, stmt->expr);
    visit_list(w, stmt->body);
    visit_list(w, stmt->otherwise);
  }
  w->depth--;
}

static void visit_bound(walk *w, const ur_expr *bound) {
  visit(w, bound);
  if (bound && (w->own | w->called) & ~(unsigned)UR_READS_PARAMS)
    ur_error(w->c, bound->span, "a bound may use only constants, arguments and params");
}

static void analyse(const walk *caller, ur_function_info *info, ur_span at) {
  ur_function *function = &info->function;
  if (info->is_busy)
    ur_refuse(caller->c, at, "write a loop, with an array for a stack if it needs one",
              "recursion is not supported: '%s' ends up calling itself", function->name);
  if (info->height || ur_failed(caller->c))
    return;
  info->is_busy = true;
  walk w = {caller->c, info, .depth = caller->depth, .found_written = caller->found_written};
  visit_bound(&w, function->draws.low);
  visit_bound(&w, function->draws.high);
  visit_bound(&w, function->yields.low);
  visit_bound(&w, function->yields.high);
  visit_list(&w, function->body);
  function->own_effects = w.own;
  function->effects = w.own | w.called | (function->draws.low ? UR_DRAWS : 0);
  info->height = w.deepest - caller->depth;
  info->is_busy = false;
}

void ur_analyse_functions(ur_compiler *c) {
  // The second pass, if there is one, sees which `final` arrays are globals.
  for (bool again = true; again && !ur_failed(c);) {
    again = false;
    for (size_t i = 0; i < c->functions.count; i++)
      c->functions.items[i]->height = 0;
    // Start a few levels down, so that an expression has room to call any function.
    walk top = {c, .depth = 16, .found_written = &again};
    for (size_t i = 0; i < c->functions.count; i++)
      analyse(&top, c->functions.items[i], c->functions.items[i]->function.span);
  }
}

void ur_analyse_expression(ur_compiler *c, const ur_expr *expr) { visit(&(walk){.c = c}, expr); }

unsigned ur_expr_effects(const ur_expr *expr) {
  walk w = {0};
  visit(&w, expr);
  return w.own | w.called;
}

bool ur_expr_reads_old(const ur_expr *expr) {
  if (!expr || expr->kind == UR_EXPR_OLD)
    return expr;
  for (uint32_t i = 0; expr->kind == UR_EXPR_CALL && i < expr->function->argument_count; i++)
    if (ur_expr_reads_old(expr->arguments[i]))
      return true;
  return ur_expr_reads_old(expr->a) || (expr->kind != UR_EXPR_ASSIGN &&
                                        (ur_expr_reads_old(expr->b) || ur_expr_reads_old(expr->c)));
}
