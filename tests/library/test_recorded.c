// Checks library models against what the real runtimes printed. Each recorded/MODEL.txt holds:
//
//   # a comment            the first ones give the command and the runtime that made the file
//   declare TEXT           a line of the model under test, which uses MODEL
//   set PARAM EXPR         gives a param a value from here on
//   EXPR => VALUE VALUE …  what EXPR gives when it is run again and again; see value_is
#include <glob.h>

#include "support/expectations.h"
#include "support/models.h"

static test_model compile_declarations(const char *text) {
  static const char mark[] = "\ndeclare ";
  ur_buf source = {0};
  while ((text = strstr(text, mark))) {
    text += strlen(mark);
    ur_buf_add(&source, text, strcspn(text, "\n"));
    ur_buf_puts(&source, "\n");
  }
  assert_non_null(source.text);
  test_model model = model_compile(source.text);
  ur_buf_free(&source);
  return model;
}

static void set_param(test_model *model, char *text) {
  const ur_expr *param = model_expression(model, strsep(&text, " "));
  assert_non_null(text);
  assert_int_equal(param->kind, UR_EXPR_VARIABLE);
  ur_value value = model_eval(model, text);
  model->machine.cells[param->variable->address] = value;
}

static void check_line(test_model *model, char *text, const char *path, unsigned line) {
  char *values = strstr(text, " => ");
  if (!values) {
    fail_msg("%s:%u: there is no =>", path, line);
    return;
  }
  *values = '\0';
  values += strlen(" => ");
  const ur_expr *expr = model_expression(model, text);
  for (unsigned call = 1; values; call++) {
    const char *wanted = strsep(&values, " ");
    ur_value value = 0;
    ur_diag diag = {0};
    assert_ok(ur_eval(&value, &model->machine, expr, &diag), &diag);
    if (value_is(expr->type, value, wanted))
      continue;
    ur_buf got = {0};
    value_spell(&got, expr->type, value);
    fail_msg("%s:%u: call %u of %s should give %s, not %s", path, line, call, text, wanted,
             got.text);
  }
}

static void check_file(const char *path) {
  ur_buf text = {0};
  read_test_file(&text, path);
  test_model model = compile_declarations(text.text);
  unsigned checked = 0;
  char *rest = text.text;
  for (unsigned line = 1; rest; line++) {
    char *entry = strsep(&rest, "\n");
    if (strncmp(entry, "set ", 4) == 0) {
      set_param(&model, entry + 4);
    } else if (*entry && *entry != '#' && strncmp(entry, "declare ", 8) != 0) {
      check_line(&model, entry, path, line);
      checked++;
    }
  }
  assert_true(checked > 0);
  model_free(&model);
  ur_buf_free(&text);
}

TEST(models_give_what_their_runtimes_gave) {
  glob_t paths;
  assert_int_equal(glob("tests/library/recorded/*.txt", 0, NULL, &paths), 0);
  for (size_t i = 0; i < paths.gl_pathc; i++)
    check_file(paths.gl_pathv[i]);
  globfree(&paths);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(models_give_what_their_runtimes_gave)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
