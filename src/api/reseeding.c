#include "api/reseeding.h"

#include <stdlib.h>

enum {
  WRITTEN = 1,    // On some path, in whole or in part.
  ASSIGNED = 2,   // Whole, on every path so far.
  READ_FIRST = 4, // On some path, before it was assigned.
};

// It follows the order of evaluation.
typedef struct {
  const ur_program *program;
  uint8_t *globals; // By address.
  // By place in `program->functions`. A later call can read first no more than the first did.
  uint8_t *visited;
  const ur_stmt *body; // Of the function that is being walked.
  bool may_have_returned;
} walk;

static void visit_function(const walk *caller, const ur_function *function, bool is_sure);

static void note(walk *w, const ur_expr *place, uint8_t use) {
  while (place->kind == UR_EXPR_INDEX || place->kind == UR_EXPR_FIELD)
    place = place->a;
  if (place->kind != UR_EXPR_VARIABLE || place->variable->storage != UR_STORAGE_GLOBAL)
    return;
  uint8_t *uses = &w->globals[place->variable->address];
  if (use != READ_FIRST || !(*uses & ASSIGNED))
    *uses |= use;
}

static bool is_first_call(walk *w, const ur_function *function) {
  for (uint32_t i = 0; i < w->program->function_count; i++) {
    if (w->program->functions[i] == function) {
      bool is_first = !w->visited[i];
      w->visited[i] = true;
      return is_first;
    }
  }
  return true;
}

// `is_sure` says that every path through seed() comes here.
static void visit(walk *w, const ur_expr *expr, bool is_sure) {
  if (!expr)
    return;
  switch (expr->kind) {
  case UR_EXPR_VARIABLE: note(w, expr, READ_FIRST); break;
  case UR_EXPR_ASSIGN:
    for (const ur_expr *place = expr->a; place->kind != UR_EXPR_VARIABLE; place = place->a)
      visit(w, place->b, false);
    if (expr->gives_old || ur_expr_reads_old(expr->b))
      note(w, expr->a, READ_FIRST);
    visit(w, expr->b, is_sure);
    note(w, expr->a, is_sure && expr->a->kind == UR_EXPR_VARIABLE ? WRITTEN | ASSIGNED : WRITTEN);
    break;
  case UR_EXPR_CALL:
    for (uint32_t i = 0; i < expr->function->argument_count; i++) {
      visit(w, expr->arguments[i], is_sure);
      if (expr->arguments[i]->type->kind == UR_TYPE_ARRAY &&
          (ur_expr_effects(expr) & UR_WRITES_GLOBALS))
        note(w, expr->arguments[i], WRITTEN);
    }
    if (is_first_call(w, expr->function))
      visit_function(w, expr->function, is_sure);
    break;
  default:
    visit(w, expr->a, is_sure);
    visit(w, expr->b, is_sure && expr->kind != UR_EXPR_CHOICE);
    visit(w, expr->c, false);
  }
}

static void visit_list(walk *w, const ur_stmt *stmt, bool is_sure) {
  for (; stmt; stmt = stmt->next) {
    visit(w, stmt->expr, is_sure && !w->may_have_returned);
    visit_list(w, stmt->body, is_sure && stmt == w->body);
    visit_list(w, stmt->otherwise, false);
    w->may_have_returned |= stmt->kind == UR_STMT_BREAK && stmt->target == w->body;
  }
}

static void visit_function(const walk *caller, const ur_function *function, bool is_sure) {
  walk w = {caller->program, caller->globals, caller->visited, function->body, false};
  visit_list(&w, function->body, is_sure);
}

ur_status ur_seed_accumulates(const ur_program *program, bool *accumulates, ur_diag *diag) {
  *accumulates = false;
  if (!program->seed || !(program->seed->effects & UR_WRITES_GLOBALS))
    return UR_OK;
  uint8_t *flags = calloc((size_t)program->global_end + program->function_count + 1, 1);
  if (!flags)
    return ur_fail_memory(diag);
  walk top = {.program = program, .globals = flags, .visited = flags + program->global_end};
  visit_function(&top, program->seed, true);
  for (uint32_t address = 0; address < program->global_end; address++)
    *accumulates |= (flags[address] & WRITTEN) && (flags[address] & READ_FIRST);
  free(flags);
  return UR_OK;
}
