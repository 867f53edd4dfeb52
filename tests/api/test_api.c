// What only a caller of the C API can see. The commands themselves are tested in tests/cli.
#include <stdlib.h>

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
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
