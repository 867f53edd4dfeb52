// The compiler's limits, its layout of a program, and its behaviour on damaged text.
#include <glob.h>

#include "base/list.h"
#include "support/expectations.h"
#include "support/models.h"

static ur_status try_compile(const ur_buf *text, ur_diag *diag) {
  ur_program *program = NULL;
  ur_status status = ur_program_compile(&program, "m", text->text, text->length, NULL, diag);
  ur_program_free(program);
  return status;
}

static ur_program *compile(const char *text) {
  ur_diag diag = {0};
  ur_program *program = NULL;
  assert_ok(ur_program_compile(&program, "m", text, strlen(text), NULL, &diag), &diag);
  return program;
}

// `piece` is written `times` times, with its number for "$" and the next number for "`".
typedef struct {
  const char *before, *piece, *after;
  unsigned times;
  const char *refusal; // NULL if it must compile.
} repetition;

static void write_repetition(ur_buf *text, const repetition *row) {
  ur_buf_puts(text, row->before);
  for (unsigned i = 0; i < row->times; i++)
    for (const char *at = row->piece; *at; at++) {
      if (*at == '$' || *at == '`')
        ur_buf_printf(text, "%u", i + (*at == '`'));
      else
        ur_buf_add(text, at, 1);
    }
  ur_buf_puts(text, row->after);
}

TEST(large_models_compile_or_meet_a_limit) {
  static const repetition rows[] = {
      {"int f() { return ", "(", "", 5000, "nest"},
      {"int f(int x) { return ", "- ", "x; }", 5000, "nest"},
      {"int f(int x) { return ", "x + ", "x; }", 5000, "nest"},
      {"int f(int x) { return ", "x = ", "x; }", 5000, "nest"},
      {"int f(int x) { return ", "x ? 1 : ", "x; }", 5000, "nest"},
      {"int f(int x) { ", "if (x == $) return 1; else ", "return 0; }", 5000, "nest"},
      {"void f(int x) { switch (x) {", "case $: x++;", "} }", 5000, "nest"},
      {"void f(int x) { ", "if (x) goto L$; x++; L$:;", "}", 999, "nest"},
      {"", "void f$() { f`(); }", "void f5000() {}", 5000, "nest"},
      {"typedef int t0;", "typedef t$ t`[1];", "", 100, "nest"},
      {"", "int a$[1000000];", "", 5, "limit"},
      {"#define A0 1\n", "#define A` A$ A$\n", "", 40, "limit"},
      {"int f(int x) { switch (x) {", "case $: return `;", "} return 0; }", 5000, NULL},
      {"int f(int x) { ", "if (x == $) return 1; else ", "return 0; }", 400, NULL},
      {"", "int g$; int f$() { return g$; }\n", "", 10000, NULL},
  };
  for (size_t i = 0; i < UR_COUNT_OF(rows); i++) {
    ur_buf text = {0};
    ur_diag diag = {0};
    write_repetition(&text, &rows[i]);
    ur_status status = try_compile(&text, &diag);
    if (rows[i].refusal ? status != UR_ERR_INPUT || !strstr(diag.message, rows[i].refusal) : status)
      fail_msg("'%s' gave '%s'", rows[i].piece, diag.message);
    ur_buf_free(&text);
  }
}

TEST(a_shadowed_state_variable_keeps_a_name_of_its_own) {
  ur_program *program = compile("use minecraft; use java as cards; param int seed_count;"
                                "state int seed;");
  static const char *const names[] = {"java.seed", "cards.seed", "seed"};
  const ur_variable *variable = NULL;
  for (size_t i = 0; i < UR_COUNT_OF(names); i++) {
    assert_int_equal(ur_program_variable(&variable, program, UR_STORAGE_STATE, names[i], NULL), 0);
    assert_int_equal(variable->kept_bits, i < 2 ? 48 : 0);
  }
  ur_program_free(program);
}

TEST(effects_follow_calls_and_array_arguments) {
  ur_program *program = compile("state int w[2]; param int p; int g;"
                                "void set(int a[]) { a[0] = 1; }"
                                "void pass(int a[]) { set(a); }"
                                "void writes() { pass(w); }"
                                "void stores() { g = p; }"
                                "int draw() draws 0..1 { return g++; }"
                                "int calls() { return draw(); }");
  static const unsigned drawing = UR_DRAWS | UR_READS_GLOBALS | UR_WRITES_GLOBALS;
  const unsigned effects[] = {
      0,       0,      UR_READS_STATE | UR_WRITES_STATE, UR_WRITES_GLOBALS | UR_READS_PARAMS,
      drawing, drawing};
  for (size_t i = 0; i < UR_COUNT_OF(effects); i++)
    assert_int_equal(program->functions[i]->effects, effects[i]);
  assert_ptr_equal(program->step->function, program->functions[4]);
  ur_program_free(program);
}

// Replaces a few bytes with some from elsewhere in the text.
static void damage(ur_buf *out, const ur_buf *text, test_random *random) {
  size_t cut = random_below(random, text->length);
  size_t from = random_below(random, text->length);
  size_t resume = cut + random_below(random, 8);
  size_t length = random_below(random, 8);
  ur_buf_add(out, text->text, cut);
  ur_buf_add(out, text->text + from, from + length < text->length ? length : 1);
  ur_buf_puts(out, resume < text->length ? text->text + resume : "");
}

TEST(damaged_models_compile_or_get_a_placed_error) {
  glob_t paths;
  assert_int_equal(glob("tests/lang/*/*.roll", 0, NULL, &paths), 0);
  test_random random = {1};
  for (size_t i = 0; i < paths.gl_pathc; i++) {
    ur_buf text = {0};
    read_test_file(&text, paths.gl_pathv[i]);
    for (int trial = 0; trial < 100; trial++) {
      ur_buf damaged = {0};
      ur_diag diag = {0};
      damage(&damaged, &text, &random);
      ur_status status = try_compile(&damaged, &diag);
      if (status != UR_OK && (status != UR_ERR_INPUT || !diag.file[0]))
        fail_msg("'%s' for:\n%s", diag.message, damaged.text);
      ur_buf_free(&damaged);
    }
    ur_buf_free(&text);
  }
  globfree(&paths);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(large_models_compile_or_meet_a_limit),
      cmocka_unit_test(a_shadowed_state_variable_keeps_a_name_of_its_own),
      cmocka_unit_test(effects_follow_calls_and_array_arguments),
      cmocka_unit_test(damaged_models_compile_or_get_a_placed_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
