// What the language tests cannot reach: budgets, scripts, cancelling and a machine's cells.
#include "base/list.h"
#include "support/models.h"

static ur_diag expect_stop(test_model *model, const char *text, ur_status status,
                           const char *words) {
  ur_diag diag = {0};
  assert_int_equal(ur_eval(NULL, &model->machine, model_expression(model, text), &diag), status);
  if (!strstr(diag.message, words))
    fail_msg("\"%s\" does not say \"%s\"", diag.message, words);
  return diag;
}

static const char loops[] = "int count(int n) { int i = 0; while (i < n) i++; return i; }\n"
                            "int stop;\n"
                            "void spin() {\n"
                            "  while (!stop)\n"
                            "    count(50);\n"
                            "}\n";

TEST(the_budget_counts_turns_and_calls_in_each_evaluation) {
  test_model model = model_compile(loops);
  model.machine.budget = 100002; // The call, and the turn that leaves the loop.
  assert_int_equal(model_integer(&model, "count(100000)"), 100000);
  assert_int_equal(model_integer(&model, "count(100000)"), 100000);
  expect_stop(&model, "count(100001)", UR_ERR_BUDGET, "step budget of 100002");
  model_free(&model);
}

TEST(the_budget_names_the_loop_that_never_ends) {
  test_model model = model_compile(loops);
  for (model.machine.budget = 10000; model.machine.budget < 10060; model.machine.budget++)
    assert_int_equal(expect_stop(&model, "spin()", UR_ERR_BUDGET, "of this loop").line, 4);
  model_free(&model);
}

static bool refuse(void *context, const ur_work *work) {
  (void)context;
  return work->done < 100000;
}

TEST(the_host_can_cancel) {
  test_model model = model_compile(loops);
  model.machine.host = &(ur_host){.proceed = refuse};
  expect_stop(&model, "spin()", UR_ERR_CANCELLED, "interrupted");
  model_free(&model);
}

TEST(a_stop_names_its_place_and_values_and_nothing_runs_after_it) {
  test_model model =
      model_compile("int before, after, list[3];\n"
                    "int share(int total, int ways) {\n"
                    "  return (before = 1) + total / ways + (after = list[9 + ways]);\n"
                    "}\n");
  ur_diag diag = expect_stop(&model, "share(-7, 0)", UR_ERR_MODEL,
                             "division by zero: -7 / 0, in share(total = -7, ways = 0)");
  assert_int_equal(diag.line, 3);
  assert_int_equal(model_integer(&model, "before * 10 + after"), 10);
  expect_stop(&model, "share(1, -10)", UR_ERR_MODEL, "index -1 is outside 'list', an array of 3");
  assert_int_equal(ur_eval(NULL, &model.machine, model_expression(&model, "share(1, 0)"), NULL),
                   UR_ERR_MODEL);
  model_free(&model);
}

TEST(a_stop_in_a_library_names_the_caller) {
  test_model model = model_compile("use java;\nint roll(int n) { return nextInt(n - 1); }\n");
  ur_diag diag = expect_stop(&model, "roll(1)", UR_ERR_MODEL, "in nextInt(bound = 0)");
  assert_string_equal(diag.hint, "called from test.roll:2");
  model_free(&model);
}

TEST(a_script_stands_in_for_draws) {
  test_model model = model_compile("state int s;\n"
                                   "u8 die(int sides) draws 1..sides { return ++s; }\n");
  expect_stop(&model, "uniform(1, 6)", UR_ERR_INPUT, "ideal draw");
  const ur_i128 values[] = {6, -2, 7, 257, 3};
  ur_script script = {.values = values, .count = UR_COUNT_OF(values)};
  model.machine.script = &script;
  assert_int_equal(model_integer(&model, "die(6) * 100 + uniform(-2, 2) + s"), 598);
  expect_stop(&model, "die(6)", UR_ERR_INPUT, "draw 3 is 7, but this call of die draws 1..6");
  expect_stop(&model, "die(6)", UR_ERR_INPUT, "draw 4 is 257");
  expect_stop(&model, "die(s)", UR_ERR_MODEL, "1..0 is empty");
  expect_stop(&model, "die(6) + die(6)", UR_ERR_INPUT, "ran out after 5");
  model_free(&model);
}

TEST(a_restart_keeps_params_and_a_clone_stands_apart) {
  test_model model = model_compile("state int s = 1; param int p = 2; int g = 3, twice = 2 * p;\n");
  model_eval(&model, "s = g = 9");
  model.machine.cells[model.program->state_end] = 20;
  ur_machine clone;
  assert_int_equal(ur_machine_clone(&clone, &model.machine, NULL), UR_OK);
  assert_int_equal(ur_machine_restart(&model.machine, NULL), UR_OK);
  assert_int_equal(model_integer(&model, "s * 10000 + g * 1000 + twice"), 13040);

  ur_value value = 0;
  assert_int_equal(ur_eval(&value, &clone, model_expression(&model, "s + twice"), NULL), UR_OK);
  assert_true(value == 13);
  ur_machine_release(&clone);
  model_free(&model);
}

TEST(a_machine_gains_the_cells_of_a_new_expression) {
  test_model model = model_compile("int third(const char text[]) { return text[2]; }\n");
  uint32_t cells = model.machine.cell_count;
  assert_int_equal(model_integer(&model, "third(\"abcd\")"), 'c');
  assert_true(model.machine.cell_count > cells);
  model_free(&model);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_budget_counts_turns_and_calls_in_each_evaluation),
      cmocka_unit_test(the_budget_names_the_loop_that_never_ends),
      cmocka_unit_test(the_host_can_cancel),
      cmocka_unit_test(a_stop_names_its_place_and_values_and_nothing_runs_after_it),
      cmocka_unit_test(a_stop_in_a_library_names_the_caller),
      cmocka_unit_test(a_script_stands_in_for_draws),
      cmocka_unit_test(a_restart_keeps_params_and_a_clone_stands_apart),
      cmocka_unit_test(a_machine_gains_the_cells_of_a_new_expression),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
