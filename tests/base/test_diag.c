#include "support/testing.h"

static ur_diag point_at(const char *text, const char *word) {
  ur_source source = {.name = "a.roll", .text = text, .length = strlen(text)};
  ur_span at = {&source, (uint32_t)(strstr(text, word) - text), (uint32_t)strlen(word)};
  ur_diag diag;
  ur_diag_set(&diag, at, "about %s", "this");
  return diag;
}

TEST(a_place_counts_lines_and_characters) {
  ur_diag diag = point_at("one\n\n\t\xC3\xA9 = caf\xC3\xA9;\nfour", "caf\xC3\xA9");
  assert_string_equal(diag.file, "a.roll");
  assert_int_equal(diag.line, 3);
  assert_int_equal(diag.column, 6);
  assert_string_equal(diag.excerpt, " \xC3\xA9 = caf\xC3\xA9;");
  assert_int_equal(diag.caret, 5);
  assert_int_equal(diag.width, 4);
  assert_string_equal(diag.message, "about this");
  assert_string_equal(diag.hint, "");
}

TEST(a_place_over_several_lines_ends_with_the_first) {
  ur_diag diag = point_at("x = a +\nb;", "a +\nb");
  assert_string_equal(diag.excerpt, "x = a +");
  assert_int_equal(diag.width, 3);
}

TEST(a_long_line_is_cut_between_characters) {
  ur_buf line = {0};
  for (int i = 0; i < 1001; i++)
    ur_buf_puts(&line, i == 500 ? "here" : "\xE2\x82\xAC");
  ur_diag diag = point_at(line.text, "here");
  assert_int_equal(diag.column, 501);
  assert_memory_equal(diag.excerpt + 3 * diag.caret, "here", 4);
  assert_int_equal((strlen(diag.excerpt) - 4) % 3, 0);

  ur_diag_set(&diag, UR_NOWHERE, "%s", line.text);
  assert_true(strlen(diag.message) > sizeof diag.message - 8);
  assert_int_equal(strlen(diag.message) % 3, 0);
  ur_buf_free(&line);
}

TEST(a_new_message_may_quote_the_old_and_replaces_the_rest) {
  ur_diag diag = point_at("x", "x");
  ur_diag_hint(&diag, "try\x1b%d", 7);
  assert_string_equal(diag.hint, "try 7");
  ur_diag_set(&diag, UR_NOWHERE, "more %s", diag.message);
  assert_string_equal(diag.message, "more about this");
  assert_string_equal(diag.file, "");
  assert_string_equal(diag.hint, "");
  assert_int_equal(diag.line, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_place_counts_lines_and_characters),
      cmocka_unit_test(a_place_over_several_lines_ends_with_the_first),
      cmocka_unit_test(a_long_line_is_cut_between_characters),
      cmocka_unit_test(a_new_message_may_quote_the_old_and_replaces_the_rest),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
