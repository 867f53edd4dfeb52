#include "check/absence/scope.h"

#include "check/walk.h"
#include "lang/cells.h"

static void loosen(ur_loose *loose, const ur_expr *place) {
  while (place->kind == UR_EXPR_INDEX || place->kind == UR_EXPR_FIELD)
    place = place->a;
  if (place->kind != UR_EXPR_VARIABLE || place->variable->storage != UR_STORAGE_GLOBAL)
    return;
  loose->effects |= UR_READS_GLOBALS;
  for (uint32_t i = 0; i < place->variable->type->cells; i++)
    loose->is_loose[place->variable->address + i] = true;
}

static bool loosen_written(void *context, const ur_expr *expr) {
  if (expr->kind == UR_EXPR_ASSIGN)
    loosen(context, expr->a);
  for (uint32_t i = 0; expr->kind == UR_EXPR_CALL && i < expr->function->argument_count; i++)
    if (expr->function->arguments[i]->storage == UR_STORAGE_REFERENCE &&
        ur_expr_effects(expr) & UR_WRITES_GLOBALS)
      loosen(context, expr->arguments[i]);
  return false;
}

ur_status ur_loose_init(ur_loose *loose, ur_checker *checker, bool loosens_all) {
  const ur_program *program = checker->program;
  *loose = (ur_loose){checker, calloc(program->global_end + 1, sizeof(bool)),
                      .traced = calloc(checker->traced_count + 1, sizeof(ur_traced))};
  if (!loose->is_loose || !loose->traced)
    return ur_fail_memory(checker->diag);
  for (uint32_t i = 0; i < program->function_count; i++)
    if (program->functions[i] != program->setup)
      ur_walk_list(program->functions[i]->body, loosen_written, loose);
  for (uint32_t cell = 0; loosens_all && cell < program->state_end; cell++) {
    const ur_variable *variable = ur_cell_variable(program, cell);
    loose->is_loose[cell] = variable->has_range && !variable->kept_bits;
    loose->effects |= loose->is_loose[cell] ? UR_READS_STATE : 0;
  }
  for (uint32_t cell = program->state_end; loosens_all && cell < program->param_end; cell++) {
    loose->is_loose[cell] = !ur_is_explored(checker->question, cell);
    loose->effects |= loose->is_loose[cell] ? UR_READS_PARAMS | UR_READS_GLOBALS : 0;
  }
  return UR_OK;
}

void ur_loose_release(ur_loose *loose) {
  for (size_t i = 0; loose->traced && i < loose->checker->traced_count; i++)
    if (loose->traced[i].subject)
      ur_traced_release(&loose->traced[i]);
  free(loose->traced);
  free(loose->is_loose);
  ur_row_set_release(&loose->taken.sides);
}

ur_status ur_loose_trace(ur_traced **out, ur_loose *loose, size_t subject) {
  ur_checker *checker = loose->checker;
  const ur_subject *what = checker->traced[subject].subject;
  bool differs = ur_expr_effects(what->expr) & loose->effects;
  *out = differs ? &loose->traced[subject] : &checker->traced[subject];
  if ((*out)->subject)
    return UR_OK;
  ur_status status =
      ur_traced_init_loose(*out, checker->question, what, loose->is_loose, checker->diag);
  return status == UR_ERR_LIMIT ? UR_OK : status;
}

bool ur_is_subject(const ur_checker *checker, const ur_function *function) {
  for (size_t i = 0; i < checker->traced_count; i++)
    if (checker->traced[i].prover && ur_subject_is(checker->traced[i].subject, function))
      return true;
  return false;
}

static bool calls(void *function, const ur_expr *expr) {
  return expr->kind == UR_EXPR_CALL && expr->function == *(const ur_function **)function;
}

// Callers meet again, so the walk up through them is bounded.
static bool is_covered(const ur_checker *checker, const ur_function *function, unsigned *steps) {
  if (ur_is_subject(checker, function))
    return true;
  if (function->draws.low || !function->in_root || ++*steps > 1000)
    return false;
  for (size_t i = 0; i < checker->traced_count; i++)
    if (ur_walk_expr(checker->traced[i].subject->expr, calls, &function))
      return false;
  bool is_called = false;
  for (uint32_t i = 0; i < checker->program->function_count; i++) {
    const ur_function *caller = checker->program->functions[i];
    if (!ur_walk_list(caller->body, calls, &function))
      continue;
    if (!is_covered(checker, caller, steps))
      return false;
    is_called = true;
  }
  return is_called;
}

bool ur_is_covered(const ur_checker *checker, const ur_function *function) {
  return is_covered(checker, function, &(unsigned){0});
}
