#include "base/list.h"
#include "base/text.h"
#include "support/testing.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static void decodes(const char *bytes, size_t length, const char *expected) {
  ur_arena arena = {0};
  ur_diag diag;
  const ur_source *source = NULL;
  assert_ok(ur_text_decode(&source, &arena, "in.txt", bytes, length, &diag), &diag);
  assert_string_equal(source->text, expected);
  assert_int_equal(source->length, strlen(expected));
  assert_string_equal(source->name, "in.txt");
  ur_arena_release(&arena);
}

static ur_diag refused(const char *bytes, size_t length) {
  ur_arena arena = {0};
  ur_diag diag;
  const ur_source *source = NULL;
  assert_int_equal(ur_text_decode(&source, &arena, "in.txt", bytes, length, &diag), UR_ERR_INPUT);
  assert_non_null(strstr(diag.message, "in.txt"));
  ur_arena_release(&arena);
  return diag;
}

TEST(encodings_agree) {
  decodes(BYTES("né € 1"), "né € 1");
  decodes(BYTES("\xef\xbb\xbfné € 1"), "né € 1");
  decodes(BYTES("n\xe9 \x80 1"), "né € 1");
  decodes(BYTES("\xff\xfen\0\xe9\0 \0\xac\x20"), "né €");
  decodes(BYTES("\xfe\xff\0n\0\xe9\0 \x20\xac"), "né €");
  decodes(BYTES("n\0\xe9\0 \0\xac\x20"), "né €");
  decodes(BYTES("\0n\0\xe9\0 \x20\xac"), "né €");
  decodes(BYTES("\xff\xfe\0\0n\0\0\0"), "n");
  decodes(BYTES("\xff\xfe\x3c\xd8\xb2\xdf"), "🎲");
  decodes(BYTES("é€\nadded: \xe9\x81\n"), "é€\nadded: é\ufffd\n");
  decodes(NULL, 0, "");
  decodes(BYTES("\xef\xbb\xbf"), "");
}

TEST(line_ends_become_newlines) {
  decodes(BYTES("a\r\nb\rc\n\r\nd\r"), "a\nb\nc\n\nd\n");
  decodes(BYTES("a\r\n\x1a"), "a\n");
  decodes(BYTES("a\r\r\nb\r\rc"), "a\nb\n\nc");
  decodes(BYTES("// a\nb\u2028c\vd\u2029"), "// a\nb\nc\nd\n");
}

TEST(typography_becomes_ascii) {
  decodes(BYTES("1\u00a02\u202f3\u200b \u22124 \u20135"), "1 2 3 -4 -5");
  decodes(BYTES("\u201ca\u201d \u2018b\u2019 3\u20265"), "\"a\" 'b' 3...5");
  decodes(BYTES("\uff0d\uff11\uff0e\uff15"), "-1.5");
  decodes(BYTES("\x93x\x94\xa0\x96"), "\"x\" -");
}

TEST(typography_ends_no_string_or_comment) {
  decodes(BYTES("f(\"a \u201cb\u201d\", \u201cc\u201d)"), "f(\"a \u201cb\u201d\", \"c\")");
  decodes(BYTES("\"\\\" \u201d\""), "\"\\\" \u201d\"");
  decodes(BYTES("// 5\"\n\u201cc\u201d"), "// 5\"\n\"c\"");
  decodes(BYTES("// a\u2028b"), "// a b");
}

TEST(nothing_is_left_that_drives_a_terminal) {
  decodes(BYTES("\x1b[01;31m\x1b[K7\x1b[m\x1b[K"), "7");
  decodes(BYTES("\x1b[2J \xc2\x9b \x7f\f\x1b"), "\ufffd[2J \ufffd \ufffd \ufffd");
}

TEST(binary_is_refused) {
  assert_non_null(strstr(refused(BYTES("\x89PNG\r\n\x1a\n\0\0\0\r")).message, "binary"));
  assert_non_null(strstr(refused(BYTES("PK\3\4\x14\0")).hint, "CSV"));
  assert_non_null(strstr(refused(BYTES("1 2 3\0 4 5 6")).message, "binary"));
  assert_non_null(strstr(refused(BYTES("\xff\xfen\0n")).message, "UTF-16"));
  assert_non_null(strstr(refused(BYTES("\xff\xfe\x3c\xd8n\0")).message, "UTF-16"));
}

TEST(files_that_cannot_be_read) {
  static const char *const cases[][2] = {{"tests", "it is a directory"},
                                         {"tests/absent.txt", "cannot read tests/absent.txt"},
                                         {"/dev/zero", "the limit is 64 MiB"}};
  for (size_t i = 0; i < UR_COUNT_OF(cases); i++) {
    ur_arena arena = {0};
    ur_diag diag;
    const ur_source *source = NULL;
    assert_int_equal(ur_text_read(&source, &arena, NULL, cases[i][0], &diag), UR_ERR_INPUT);
    assert_non_null(strstr(diag.message, cases[i][1]));
    ur_arena_release(&arena);
  }
}

static ur_status echo_path(void *context, const char *path, ur_buf *out, ur_diag *diag) {
  (void)context, (void)diag;
  ur_buf_printf(out, "%s\r\n", path);
  return UR_OK;
}

TEST(the_host_may_supply_files) {
  ur_arena arena = {0};
  ur_diag diag;
  const ur_source *source = NULL;
  assert_ok(ur_text_read(&source, &arena, &(ur_host){.read_file = echo_path}, "x", &diag), &diag);
  assert_string_equal(source->text, "x\n");
  ur_arena_release(&arena);
}

TEST(any_bytes_give_settled_text_or_an_error) {
  static const char alphabet[] = "a\"\\\r\n\0\x80\x93\xa0\xbb\xbf\xc2\xd8\xe2\xed\xef\xf0\xfe\xff";
  test_random random = {1};
  int accepted = 0;
  for (int round = 0; round < 20000; round++) {
    char bytes[8];
    size_t length = random_below(&random, sizeof bytes + 1);
    for (size_t i = 0; i < length; i++)
      bytes[i] = alphabet[random_below(&random, sizeof alphabet - 1)];
    ur_arena arena = {0};
    const ur_source *source = NULL;
    if (ur_text_decode(&source, &arena, "", bytes, length, NULL) == UR_OK) {
      decodes(source->text, source->length, source->text);
      accepted++;
    }
    ur_arena_release(&arena);
  }
  assert_in_range(accepted, 10000, 19999);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(encodings_agree),
      cmocka_unit_test(line_ends_become_newlines),
      cmocka_unit_test(typography_becomes_ascii),
      cmocka_unit_test(typography_ends_no_string_or_comment),
      cmocka_unit_test(nothing_is_left_that_drives_a_terminal),
      cmocka_unit_test(binary_is_refused),
      cmocka_unit_test(files_that_cannot_be_read),
      cmocka_unit_test(the_host_may_supply_files),
      cmocka_unit_test(any_bytes_give_settled_text_or_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
