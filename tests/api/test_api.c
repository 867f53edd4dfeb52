// What only a caller of the C API can see. The commands themselves are tested in tests/cli.
#include <fenv.h>
#include <locale.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/scratch.h"
#include "support/testing.h"
#include "unroll/unroll.h"

static const char counter[] = "state u32 s = 0; void step() { s++; } u32 next() { return ++s; }";

static ur_query *count_to(const char *last) {
  ur_query *query = ur_query_new();
  assert_non_null(query);
  ur_query_add_file(query, "counter", counter, strlen(counter));
  ur_query_set(query, "model", "counter");
  ur_query_set(query, "expr", "next()");
  ur_query_set(query, "n", last);
  return query;
}

static const ur_node *member(const ur_query *query, const char *key) {
  return ur_node_get(ur_query_answer(query), key);
}

static bool append(void *buf, const char *bytes, size_t length) {
  ur_buf_add(buf, bytes, length);
  return true;
}

TEST(an_answer_is_a_tree_and_json) {
  ur_query *query = count_to("3");
  assert_null(ur_query_answer(query));
  for (int round = 0; round < 2; round++) {
    assert_int_equal(ur_query_ask(query, "run"), UR_OK);
    assert_null(ur_query_error(query));
    const ur_node *values = member(query, "values");
    assert_int_equal(ur_node_kind_of(values), UR_NODE_LIST);
    assert_string_equal(ur_node_key(values), "values");
    assert_string_equal(ur_node_text(ur_node_at(values, 2)), "3");
    assert_null(ur_node_at(values, 3));
    ur_buf json = {0};
    assert_true(ur_node_write_json(ur_query_answer(query), append, &json));
    assert_string_equal(json.text,
                        "{\"version\":\"" UR_VERSION "\",\"values\":[1,2,3],\"state\":{\"s\":3}}");
    ur_buf_free(&json);
  }
  ur_query_free(query);
}

TEST(a_missing_node_reads_as_null) {
  assert_int_equal(ur_node_kind_of(NULL), UR_NODE_NULL);
  assert_string_equal(ur_node_text(ur_node_get(ur_node_at(NULL, 0), "key")), "");
  assert_int_equal(ur_node_count(NULL), 0);
  ur_query_free(NULL);
}

TEST(options_are_judged_by_the_command) {
  ur_query *query = count_to("3");
  assert_int_equal(ur_query_ask(query, "show"), UR_ERR_INPUT);
  assert_string_equal(ur_query_error(query)->message, "show has no option --expr");
  assert_string_equal(ur_node_text(ur_node_get(member(query, "error"), "kind")), "input");
  assert_int_equal(ur_query_ask(query, "run"), UR_OK);
  assert_null(member(query, "error"));
  ur_query_free(query);
}

static bool take_until_50000(void *context, const ur_node *item) {
  unsigned long *taken = context;
  assert_int_equal(strtoul(ur_node_text(item), NULL, 10), ++*taken);
  return *taken < 50000;
}

TEST(results_stream_and_can_be_cut_short) {
  ur_query *query = count_to("1e15");
  unsigned long taken = 0;
  ur_query_on_result(query, take_until_50000, &taken);
  assert_int_equal(ur_query_ask(query, "run"), UR_ERR_CANCELLED);
  assert_int_equal(taken, 50000);
  assert_non_null(member(query, "values"));
  assert_int_equal(ur_node_count(member(query, "values")), 0);
  ur_query_free(query);
}

static bool cancel(void *context, const ur_progress *progress) {
  *(double *)context = progress->total;
  return false;
}

TEST(progress_cancels) {
  ur_query *query = count_to("1e15");
  double total = 0;
  ur_query_on_progress(query, cancel, &total);
  assert_int_equal(ur_query_ask(query, "run"), UR_ERR_CANCELLED);
  assert_true(total == 1e15);
  ur_query_free(query);
}

static bool supply_parts(void *query, const char *path) {
  if (strcmp(path, "part.roll") != 0)
    return false;
  ur_query_add_file(query, path, counter, strlen(counter));
  return true;
}

static ur_status run_guarded(const char *source, const char *option, const char *value,
                             const char *saying) {
  ur_query *query = ur_query_new();
  ur_query_on_file(query, supply_parts, query);
  ur_query_add_file(query, "main.roll", source, strlen(source));
  ur_query_set(query, NULL, "main.roll");
  ur_query_set(query, NULL, "next()");
  ur_query_set(query, option, value);
  ur_status status = ur_query_ask(query, "run");
  if (status != UR_OK)
    assert_non_null(strstr(ur_query_error(query)->message, saying));
  ur_query_free(query);
  return status;
}

TEST(the_caller_decides_which_files_are_read) {
  assert_int_equal(run_guarded("use \"part.roll\";", "n", "1", ""), UR_OK);
  assert_int_equal(run_guarded("use \"library/java.roll\";", "n", "1", "not allowed"),
                   UR_ERR_INPUT);
  assert_int_equal(run_guarded(counter, "against", "examples/lamps.txt", "not allowed"),
                   UR_ERR_INPUT);
  assert_int_equal(run_guarded(counter, "state", "@examples/lamps.txt", "not allowed"),
                   UR_ERR_INPUT);
}

TEST(the_caller_decides_whether_a_journal_is_written) {
  ur_query *query = ur_query_new();
  ur_query_on_file(query, supply_parts, query);
  ur_query_set(query, "model", "java");
  ur_query_set(query, "cond", "nextInt(6) == 0");
  ur_query_set(query, "seeds", "0..9");
  ur_query_set(query, "journal", "no-such-folder/journal");
  assert_int_equal(ur_query_ask(query, "find"), UR_ERR_INPUT);
  assert_non_null(strstr(ur_query_error(query)->message, "not allowed"));
  ur_query_free(query);
}

static void note_warning(void *buf, const ur_diagnostic *warning) {
  ur_buf_puts(buf, warning->message);
}

TEST(warnings_reach_the_caller) {
  ur_query *query = ur_query_new();
  ur_buf heard = {0};
  ur_query_on_warning(query, note_warning, &heard);
  ur_query_set(query, "model", "java");
  ur_query_set(query, "expr", "nextInt()");
  assert_int_equal(ur_query_ask(query, "run"), UR_OK);
  assert_string_equal(heard.text, "nothing has set the state 'seed', so it starts at 0");
  ur_buf_free(&heard);
  ur_query_free(query);
}

static bool refuse_to_go_on(void *context, const ur_progress *progress) {
  (void)context, (void)progress;
  return false;
}

TEST(progress_is_asked_between_a_few_costly_steps) {
  static const char model[] = "void f() { for (int i = 0; i < 99; i++) { int big[99999]; } }";
  ur_query *query = ur_query_new();
  ur_query_add_file(query, "m", model, strlen(model));
  ur_query_set(query, "model", "m");
  ur_query_set(query, "expr", "f()");
  ur_query_set(query, "budget", "101");
  assert_int_equal(ur_query_ask(query, "run"), UR_OK);
  ur_query_on_progress(query, refuse_to_go_on, NULL);
  assert_int_equal(ur_query_ask(query, "run"), UR_ERR_CANCELLED);
  ur_query_free(query);
}

TEST(the_callers_rounding_changes_no_answer) {
  ur_query *query = ur_query_new();
  ur_query_set(query, "model", "dice");
  ur_query_set(query, "expr", "1 + 1e-30 == 1");
  assert_int_equal(fesetround(FE_UPWARD), 0);
  ur_status status = ur_query_ask(query, "run");
  int rounding = fegetround();
  assert_int_equal(fesetround(FE_TONEAREST), 0);
  assert_int_equal(status, UR_OK);
  assert_int_equal(rounding, FE_UPWARD);
  assert_string_equal(ur_node_text(ur_node_at(member(query, "values"), 0)), "true");
  ur_query_free(query);
}

static void write_numbers_as_in_germany(void **fixture) {
  scratch_path path = scratch_file(fixture, "de_DE");
  char words[][16] = {"localedef", "-ide_DE", "-fISO-8859-1"};
  char *arguments[] = {words[0], words[1], words[2], path.text, NULL};
  pid_t child = 0;
  assert_int_equal(posix_spawnp(&child, words[0], NULL, NULL, arguments, environ), 0);
  assert_int_equal(waitpid(child, NULL, 0), child);
  assert_int_equal(setenv("LOCPATH", *fixture, 1), 0);
  assert_non_null(setlocale(LC_NUMERIC, "de_DE"));
  assert_int_equal(unsetenv("LOCPATH"), 0);
}

TEST(the_callers_decimal_mark_changes_no_answer) {
  ur_query *query = ur_query_new();
  const char *words[] = {"model", "civ1", "expr",  "special(x, y)", "x",
                         "0..20", "y",    "0..20", "drawing",       NULL};
  for (size_t i = 0; i < sizeof words / sizeof *words; i += 2)
    ur_query_set(query, words[i], words[i + 1]);
  ur_buf json[2] = {0};
  for (size_t i = 0; i < 2; i++) {
    if (i)
      write_numbers_as_in_germany(fixture);
    assert_int_equal(ur_query_ask(query, "map"), UR_OK);
    assert_true(ur_node_write_json(ur_query_answer(query), append, &json[i]));
  }
  assert_string_equal(localeconv()->decimal_point, ",");
  assert_non_null(setlocale(LC_NUMERIC, "C"));
  assert_string_equal(json[1].text, json[0].text);
  ur_buf_free(&json[0]);
  ur_buf_free(&json[1]);
  ur_query_free(query);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_answer_is_a_tree_and_json),
      cmocka_unit_test(a_missing_node_reads_as_null),
      cmocka_unit_test(options_are_judged_by_the_command),
      cmocka_unit_test(results_stream_and_can_be_cut_short),
      cmocka_unit_test(progress_cancels),
      cmocka_unit_test(the_caller_decides_which_files_are_read),
      cmocka_unit_test(the_caller_decides_whether_a_journal_is_written),
      cmocka_unit_test(warnings_reach_the_caller),
      cmocka_unit_test(progress_is_asked_between_a_few_costly_steps),
      cmocka_unit_test(the_callers_rounding_changes_no_answer),
      cmocka_unit_test_setup_teardown(the_callers_decimal_mark_changes_no_answer, scratch_set_up,
                                      scratch_tear_down),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
