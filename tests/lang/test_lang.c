// Runs each .roll file under tests/lang/ against the expectations in its comments:
//
//   // expect: EXPR => VALUE          in order, on one machine; see value_is for VALUE
//   // expect: EXPR => error: WORDS   compiling or running EXPR fails
//   // expect error: WORDS            compiling the file fails on this line
//   // expect warning: WORDS          compiling the file warns on this line, and on no other
//
// WORDS must be part of the message or of the hint. The tracer must agree with each value, from
// known cells and from unknown ones. Files that only other files `use` go in a folder named parts.
// An argument, such as '*java*', picks the files to run.
#include <glob.h>

#include "base/list.h"
#include "support/expectations.h"
#include "support/models.h"
#include "support/traced.h"

// With more cells than this, they are traced as constants only.
enum { MOST_UNKNOWNS = 64 };

typedef enum { EXPECT_VALUE, EXPECT_ERROR, EXPECT_WARNING, EXPECT_KINDS } expectation_kind;

typedef struct {
  expectation_kind kind;
  uint32_t line;
  char *text;
  bool met;
} expectation;

typedef struct {
  const char *path;
  UR_LIST(expectation) expectations;
  test_model model;
  unsigned faults;
} test_file;

UR_PRINTF(3) static void fault(test_file *file, uint32_t line, const char *format, ...) {
  ur_buf text = {0};
  va_list arguments;
  va_start(arguments, format);
  ur_buf_vprintf(&text, format, arguments);
  va_end(arguments);
  print_error("%s:%u: %s\n", file->path, line, text.text);
  ur_buf_free(&text);
  file->faults++;
}

static void read_line(test_file *file, char *text, uint32_t line) {
  static const char *const marks[] = {"// expect: ", "// expect error: ", "// expect warning: "};
  char *comment = strstr(text, "// expect");
  if (!comment)
    return;
  for (expectation_kind kind = 0; kind < EXPECT_KINDS; kind++) {
    size_t length = strlen(marks[kind]);
    if (strncmp(comment, marks[kind], length) == 0 && comment[length]) {
      assert_true(
          UR_LIST_PUSH(&file->expectations, (expectation){kind, line, comment + length, false}));
      return;
    }
  }
  fault(file, line, "this expectation is misspelt");
}

static bool says(const ur_diag *diag, const char *words) {
  return strstr(diag->message, words) || strstr(diag->hint, words);
}

static void match_diagnostic(test_file *file, expectation_kind kind, const ur_diag *diag) {
  for (size_t i = 0; i < file->expectations.count; i++) {
    expectation *expected = &file->expectations.items[i];
    if (expected->kind == kind && expected->line == diag->line &&
        strcmp(diag->file, file->path) == 0 && says(diag, expected->text)) {
      expected->met = true;
      return;
    }
  }
  fault(file, diag->line, "unexpected %s in %s: %s (%s)",
        kind == EXPECT_ERROR ? "error" : "warning", diag->file, diag->message, diag->hint);
}

static void warn(void *file, const ur_diag *warning) {
  match_diagnostic(file, EXPECT_WARNING, warning);
}

static void check_tracer(test_file *file, uint32_t line, const ur_expr *expr, interpreted_run truth,
                         uint32_t unknown_end) {
  traced_run run;
  ur_diag why = {0};
  if (traced_init(&run, file->model.program, expr, truth.before, unknown_end, &why) != UR_OK ||
      !traced_agrees(&run, expr, truth, &why))
    fault(file, line, "traced with %u unknowns: %s", unknown_end, why.message);
  traced_release(&run);
}

static ur_status run_everywhere(ur_value *out, test_file *file, uint32_t line, const ur_expr *expr,
                                ur_diag *diag) {
  ur_machine *machine = &file->model.machine;
  ur_machine before;
  assert_ok(ur_machine_clone(&before, machine, diag), diag);
  ur_status status = ur_eval(out, machine, expr, diag);
  if (status == UR_OK || status == UR_ERR_MODEL) {
    interpreted_run truth = {before.cells, machine->cells, status, *out};
    uint32_t cells = machine->program->global_end;
    check_tracer(file, line, expr, truth, 0);
    if (cells > 0 && cells <= MOST_UNKNOWNS)
      check_tracer(file, line, expr, truth, cells);
  }
  ur_machine_release(&before);
  return status;
}

static void check_value(test_file *file, expectation *expected) {
  char *arrow = strstr(expected->text, " => ");
  if (!arrow)
    return;
  expected->met = true;
  *arrow = '\0';
  const char *wanted = arrow + strlen(" => ");
  const char *words = strncmp(wanted, "error: ", 7) == 0 ? wanted + 7 : NULL;

  const ur_expr *expr = NULL;
  ur_value value = 0;
  ur_diag diag = {0};
  ur_span span = model_span(&file->model, expected->text);
  if (ur_program_expression(&expr, file->model.program, span, NULL, &diag) != UR_OK ||
      run_everywhere(&value, file, expected->line, expr, &diag) != UR_OK) {
    if (!words || !says(&diag, words))
      fault(file, expected->line, "%s should give %s, but failed: %s (%s)", expected->text, wanted,
            diag.message, diag.hint);
  } else if (words || !value_is(expr->type, value, wanted)) {
    ur_buf got = {0};
    value_spell(&got, expr->type, value);
    fault(file, expected->line, "%s should give %s, not %s", expected->text, wanted, got.text);
    ur_buf_free(&got);
  }
}

static void run_expectations(test_file *file) {
  test_model *model = &file->model;
  ur_host host = {.context = file, .warn = warn};
  ur_diag diag = {0};
  if (ur_program_load(&model->program, file->path, &host, &diag) != UR_OK ||
      ur_machine_init(&model->machine, model->program, &diag) != UR_OK ||
      ur_machine_restart(&model->machine, &diag) != UR_OK) {
    match_diagnostic(file, EXPECT_ERROR, &diag);
    return;
  }
  for (size_t i = 0; i < file->expectations.count; i++)
    if (file->expectations.items[i].kind == EXPECT_VALUE)
      check_value(file, &file->expectations.items[i]);
}

static void test_one_file(void **path) {
  test_file file = {.path = *path};
  ur_buf text = {0};
  read_test_file(&text, file.path);
  char *rest = text.text;
  for (uint32_t line = 1; rest; line++)
    read_line(&file, strsep(&rest, "\n"), line);
  if (file.expectations.count == 0)
    fault(&file, 1, "this file expects nothing");

  run_expectations(&file);
  for (size_t i = 0; i < file.expectations.count; i++) {
    const expectation *expected = &file.expectations.items[i];
    if (!expected->met)
      fault(&file, expected->line, "not met: %s", expected->text);
  }
  model_free(&file.model);
  UR_LIST_FREE(&file.expectations);
  ur_buf_free(&text);
  assert_int_equal(file.faults, 0);
}

int main(int argc, char **argv) {
  glob_t paths;
  if (glob("tests/lang/{,*/,*/*/}*.roll", GLOB_BRACE, NULL, &paths) != 0) {
    print_error("no tests/lang/*.roll here: run from the project's root\n");
    return 1;
  }
  if (argc > 1)
    cmocka_set_test_filter(argv[1]);
  UR_LIST(struct CMUnitTest) tests = {0};
  for (size_t i = 0; i < paths.gl_pathc; i++) {
    char *path = paths.gl_pathv[i];
    struct CMUnitTest test = {.name = path, .test_func = test_one_file, .initial_state = path};
    if (!strstr(path, "/parts/") && !UR_LIST_PUSH(&tests, test))
      abort();
  }
  int failed = _cmocka_run_group_tests("lang", tests.items, tests.count, NULL, NULL);
  UR_LIST_FREE(&tests);
  globfree(&paths);
  return failed != 0;
}
