#include "check/order/reorder.h"

// An original and its copy, in a chain.
typedef struct pair {
  const struct pair *next;
  const void *original, *copy;
} pair;

typedef struct {
  const ur_reordering *how;
  const ur_expr *temporaries[UR_MAX_ARGUMENTS];
  const pair *functions;
  ur_arena *arena;
  bool failed;
} copier;

static const ur_expr *copy_expr(copier *c, const ur_expr *expr);

static void *keep(copier *c, const void *from, size_t size) {
  void *copy = ur_arena_copy(c->arena, from, size);
  c->failed |= !copy;
  return copy;
}

static const void *copy_of(const pair *chain, const void *original) {
  while (chain && chain->original != original)
    chain = chain->next;
  return chain ? chain->copy : NULL;
}

static const ur_stmt *copy_list(copier *c, const ur_stmt *list, const pair *enclosing) {
  const ur_stmt *head = NULL;
  for (const ur_stmt **link = &head; list; list = list->next) {
    ur_stmt *copy = keep(c, list, sizeof *list);
    if (!copy)
      break;
    pair scope = {enclosing, list, copy};
    copy->expr = copy_expr(c, list->expr);
    copy->body = copy_list(c, list->body, &scope);
    copy->otherwise = copy_list(c, list->otherwise, &scope);
    copy->target = copy_of(enclosing, list->target);
    *link = copy;
    link = &copy->next;
  }
  return head;
}

static const ur_function *copy_function(copier *c, const ur_function *function) {
  const ur_function *known = copy_of(c->functions, function);
  if (known)
    return known;
  ur_function copy = *function;
  copy.body = copy_list(c, function->body, NULL);
  known = keep(c, &copy, sizeof copy);
  c->functions = keep(c, &(pair){c->functions, function, known}, sizeof(pair));
  return known;
}

static const ur_expr *copy_node(copier *c, const ur_expr *expr) {
  ur_expr copy = *expr;
  copy.a = copy_expr(c, expr->a);
  copy.b = copy_expr(c, expr->b);
  copy.c = copy_expr(c, expr->c);
  if (expr->kind == UR_EXPR_CALL) {
    const ur_expr *arguments[UR_MAX_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < expr->function->argument_count; i++)
      arguments[i] = copy_expr(c, expr->arguments[i]);
    copy.arguments = keep(c, arguments, sizeof arguments);
    copy.function = copy_function(c, expr->function);
  }
  return keep(c, &copy, sizeof copy);
}

static const ur_expr *copy_expr(copier *c, const ur_expr *expr) {
  if (!expr || c->failed)
    return NULL;
  for (uint32_t i = 0; i < c->how->count; i++)
    if (expr == c->how->early[i])
      return c->temporaries[i];
  const ur_expr *copy = copy_node(c, expr);
  for (uint32_t i = expr == c->how->whole ? c->how->count : 0; i-- > 0;) {
    const ur_expr *early = c->how->early[i];
    ur_expr store = {UR_EXPR_ASSIGN, .type = early->type, c->temporaries[i], copy_node(c, early),
                     .span = early->span};
    ur_expr both = {UR_EXPR_SEQUENCE, .type = expr->type, keep(c, &store, sizeof store), copy,
                    .span = expr->span};
    copy = keep(c, &both, sizeof both);
  }
  return copy;
}

static bool add_temporaries(copier *c, ur_program *wider, const ur_program *program) {
  *wider = *program;
  wider->cell_count += c->how->count;
  ur_value *initial = ur_arena_array(c->arena, wider->cell_count, sizeof *initial);
  ur_scalar *types = ur_arena_array(c->arena, wider->cell_count, sizeof *types);
  if (!initial || !types)
    return false;
  wider->initial = memcpy(initial, program->initial, program->cell_count * sizeof *initial);
  wider->cell_types = memcpy(types, program->cell_types, program->cell_count * sizeof *types);
  for (uint32_t i = 0; i < c->how->count; i++) {
    const ur_expr *early = c->how->early[i];
    ur_variable variable = {"", early->type, UR_STORAGE_LOCAL, .address = program->cell_count + i};
    ur_expr place = {UR_EXPR_VARIABLE, .type = early->type, .span = early->span,
                     .variable = keep(c, &variable, sizeof variable)};
    c->temporaries[i] = keep(c, &place, sizeof place);
    types[variable.address] = early->type->scalar;
  }
  return true;
}

ur_status ur_reorder(const ur_expr **out, ur_program *wider, const ur_program *program,
                     const ur_expr *expr, const ur_reordering *how, ur_arena *arena,
                     ur_diag *diag) {
  copier c = {how, .arena = arena};
  if (!add_temporaries(&c, wider, program))
    return ur_fail_memory(diag);
  *out = copy_expr(&c, expr);
  return c.failed ? ur_fail_memory(diag) : UR_OK;
}
