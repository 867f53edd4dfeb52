#include "support/models.h"

static test_model start(ur_program *program) {
  test_model model = {.program = program};
  ur_diag diag = {0};
  assert_ok(ur_machine_init(&model.machine, program, &diag), &diag);
  assert_ok(ur_machine_restart(&model.machine, &diag), &diag);
  return model;
}

test_model model_compile(const char *text) {
  ur_program *program = NULL;
  ur_diag diag = {0};
  assert_ok(ur_program_compile(&program, "test.roll", text, strlen(text), NULL, &diag), &diag);
  return start(program);
}

test_model model_load(const char *name) {
  ur_program *program = NULL;
  ur_diag diag = {0};
  assert_ok(ur_program_load(&program, name, NULL, &diag), &diag);
  return start(program);
}

void model_free(test_model *model) {
  ur_machine_release(&model->machine);
  ur_program_free(model->program);
  ur_arena_release(&model->arena);
}

ur_span model_span(test_model *model, const char *text) {
  size_t length = strlen(text);
  ur_source source = {
      .name = "expression", .text = ur_arena_string(&model->arena, text, length), .length = length};
  const ur_source *kept = ur_arena_copy(&model->arena, &source, sizeof source);
  assert_true(source.text && kept);
  return (ur_span){kept, 0, (uint32_t)length};
}

const ur_expr *model_expression(test_model *model, const char *text) {
  const ur_expr *expr = NULL;
  ur_diag diag = {0};
  assert_ok(ur_program_expression(&expr, model->program, model_span(model, text), NULL, &diag),
            &diag);
  return expr;
}

static ur_value evaluate(test_model *model, const ur_expr *expr) {
  ur_value value = 0;
  ur_diag diag = {0};
  assert_ok(ur_eval(&value, &model->machine, expr, &diag), &diag);
  return value;
}

ur_value model_eval(test_model *model, const char *text) {
  return evaluate(model, model_expression(model, text));
}

int64_t model_integer(test_model *model, const char *text) {
  const ur_expr *expr = model_expression(model, text);
  return (int64_t)ur_as_integer(expr->type->scalar, evaluate(model, expr));
}
