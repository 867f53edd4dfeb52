// Each kind of fault, and the code like it that must stay quiet.
#include "lang/library.h"
#include "support/faults.h"

#define DIE "state u32 s; int d(int n) draws 1..n { s = s * 69069 + 1; return s % n + 1; }"

static size_t count_faults(const ur_bug **last, const ur_bug *bugs, size_t count) {
  size_t faults = 0;
  for (size_t i = 0; i < count; i++)
    if (is_fault(bugs[i].kind)) {
      *last = &bugs[i];
      faults++;
    }
  return faults;
}

static void expect_counts(const ur_bug **last, const ur_check_result *result, const char *source,
                          size_t findings, size_t undecided) {
  size_t open = count_faults(last, result->undecided.items, result->undecided.count);
  size_t found = count_faults(last, result->findings.items, result->findings.count);
  if (found != findings || open != undecided)
    fail_msg("%zu found and %zu undecided (%s) in %s", found, open,
             *last ? (*last)->message : "none", source);
}

// f() has this one fault, and its replay ends with `ending`.
static void expect_fault(const char *source, ur_bug_kind kind, const char *words,
                         ur_status ending) {
  test_model model = model_compile(source);
  ur_subject subject;
  ur_check_result result = faults_of(&model, &subject, "f()");
  const ur_bug *bug = NULL;
  expect_counts(&bug, &result, source, 1, 0);
  if (bug) {
    assert_int_equal(bug->kind, kind);
    assert_string_equal(bug->function->name, "f");
    if (!strstr(bug->message, words) && !(bug->detail && strstr(bug->detail, words)))
      fail_msg("'%s' lacks '%s'", bug->message, words);
    assert_int_equal(replay_finding(NULL, &model, bug, NULL), ending);
  }
  ur_check_result_release(&result);
  model_free(&model);
}

static void expect_none(const char *source, size_t undecided) {
  test_model model = model_compile(source);
  ur_subject subject;
  ur_check_result result = faults_of(&model, &subject, "f()");
  const ur_bug *bug = NULL;
  expect_counts(&bug, &result, source, 0, undecided);
  ur_check_result_release(&result);
  model_free(&model);
}

static void expect_quiet(const char *source) { expect_none(source, 0); }

static void expect_wrap(const char *source, const char *words) {
  expect_fault(source, UR_BUG_WRAPAROUND, words, UR_OK);
}

TEST(results_outside_a_promise) {
  expect_fault(DIE "int f() yields 1..5 { return d(6); }", UR_BUG_OUT_OF_RANGE,
               "returns 6, outside the 1..5", UR_OK);
  expect_fault("state u32 s; int f() draws 0..5 { s = s * 5 + 1; return s % 7; }",
               UR_BUG_OUT_OF_RANGE, "returns 6, outside the 0..5", UR_OK);
  expect_fault("use msvc; int f() draws 1..6 { return rand() * 6 / 32767 + 1; }",
               UR_BUG_OUT_OF_RANGE, "returns 7", UR_OK);
  expect_quiet(DIE "param int n = 2 in 1..9; int f() yields 0..n - 1 { return d(n) - 1; }");
  expect_quiet("int g(int n) yields n..n { int m = n; n = 0; return m; } int f() { return g(3); }");
}

TEST(every_operator_that_can_wrap) {
  expect_wrap("u8 anger = 1; int f() { anger -= 2; return anger; }", "11111111  = 255");
  expect_wrap("int f() { return 2147483646 + uniform(1, 2); }", "2147483646 + 2 is 2147483648");
  expect_wrap("u32 f() { return uniform(0u, 9u) - 1; }", "0 - 1 is -1");
  expect_wrap("dialect c16; int f() { return uniform(0, 328) * 100; }", "328 * 100 is 32800");
  expect_wrap("param int n = 0 in INT_MIN..0; int f() { return -n; }", "when n = -2147483648");
  expect_wrap("param int n = 0 in INT_MIN..0; int f() { return abs(n); }", "abs(-2147483648)");
  expect_wrap("param int n = 0 in INT_MIN..0; int f() { return n / -1; }", "is 2147483648");
  expect_wrap("int f() { return 1 << uniform(0, 31); }", "1 << 31");
  expect_wrap("int f() { unsigned left = uniform(0, 5) - 1; return left > 9; }", "to 4294967295");
  expect_wrap("long f() { return (long)(uniform(0, 2) * 1073741824); }", "2 * 1073741824");
  expect_wrap("u128 f() { u128 x = uniform(1, 2); return (x << 126) * 2; }", "round to 0");
  expect_wrap("i128 f() { i128 x = uniform(1, 2); return (x << 125) + (x << 125); }", "128-bit");
}

TEST(floats_that_do_not_fit_an_integer) {
  expect_wrap(
      "use msvc; int f() { int x = (rand() + 1) * 65536.0; return x; }",
      "is 2147483648.0, which a signed 32-bit integer cannot hold, so x86 gives -2147483648");
  expect_wrap("use msvc; int f() { return (int)(rand() * 100000.0) & 255; }", "x86 gives");
  expect_wrap("int f() { int n = uniform(0, 3); return 1.0 * n / n; }", "is nan");
  expect_wrap("u32 f() { return uniform(0, 3) - 1.0; }", "is -1.0");
  expect_wrap("int f() { return -2147483648.0 - uniform(0, 1); }", "is -2147483649.0");
  expect_quiet("int f() { return -2147483648.0 - uniform(0, 1) * 0.5; }");
  expect_quiet("int f() { return uniform(0, 32768) * -65536.0f; }");
  expect_quiet("u32 f() { return uniform(0, 3) - 0.5; }");
  expect_quiet("u32 f() { return (u32)(uniform(0, 3) - 7.5); }");
  expect_quiet("int f() wraps { return uniform(0, 3) * 1e10; }");
  expect_quiet("dialect java; int f() { return (int) (uniform(0, 3) * 1e10); }");
}

TEST(a_returned_wrap_is_not_excused_by_feeding_the_state) {
  expect_wrap(
      "state u32 s; int f() { u8 gold = uniform(0, 255); gold += 10; s += gold; return gold; }",
      "is 256");
  expect_quiet("state u32 s; void f() { u8 salt = uniform(0, 255); salt += 10; s += salt; }");
  expect_quiet("state u32 s; int f() { u32 x = uniform(0u, 9u) - 1; s = x; return x & 255; }");
  expect_quiet("state u32 s; u32 g() { u32 x = s; x ^= x << 13; s = x; return x; }"
               "u32 f() { s = uniform(0, 1 << 30); return g(); }");
}

TEST(wraps_that_are_meant) {
  expect_quiet("state u32 s; u32 f() { s = s * 69069 + 1; return s; }");
  expect_quiet("state u32 s; u32 f() { u32 x = s; x ^= x << 13; s = x; return x; }");
  expect_quiet("state u32 s; u32 mix(u32 x) { return x * 5; } void f() { s = mix(s + 1); }");
  expect_quiet("state u32 s[2]; void g(u32 a[]) { a[0] += a[1]; } void f() { g(s); }");
  expect_quiet("state u32 s; u32 f() wraps { return s * 5; }");
  expect_quiet("state u32 s; int f() { return (u8)(s * 5 + 1); }");
  expect_quiet("state u32 s; u32 f() { return (u32)(s * 5); }");
  expect_quiet("state u32 s; int f() { u32 t = s * 5; return (t >> 16) & 0x7fff; }");
  expect_wrap("state u32 s; int f() { return (u8)(s * 5 / 3); }", "* 5");
  expect_wrap("state u32 s; u32 f() { u32 t = s * 5; return t & 1 ? t : 0; }", "* 5");
}

TEST(faults_that_stop_the_run) {
  expect_fault(DIE "param int n = 1 in 0..9; int f() { return d(6) % n; }", UR_BUG_DIVIDE,
               "when n = 0", UR_ERR_MODEL);
  expect_quiet(DIE "param int n = 1 in 0..9; int f() { return n ? d(6) % n : 0; }");
  expect_quiet("param int n = 4; int f() { return 8 / n; }");
  expect_fault(DIE "int a[6]; int f() { return a[d(6)]; }", UR_BUG_INDEX, "index 6", UR_ERR_MODEL);
  expect_fault(DIE "int a[6]; int f() { return a[d(6) - 2]; }", UR_BUG_INDEX, "index -1",
               UR_ERR_MODEL);
  expect_fault(DIE "void f() { assert(d(6) + d(6) < 12); }", UR_BUG_ASSERT, "draws are 6, 6",
               UR_ERR_MODEL);
  expect_fault("param int n = 1 in 0..3; int g = 6 / max(n, 1); int f() { return 1 / (g - 2); }",
               UR_BUG_DIVIDE, "when n = 3", UR_ERR_MODEL);
  // The run has stopped before it can divide.
  expect_fault(DIE "int f() { int x = d(6) - 1; assert(x); return 6 / x; }", UR_BUG_ASSERT, "fails",
               UR_ERR_MODEL);
}

TEST(shift_counts) {
  expect_fault("int f() { return 5 >> uniform(0, 32); }", UR_BUG_SHIFT, "is 32", UR_OK);
  expect_fault("int f() { return 1 << uniform(-1, 3); }", UR_BUG_SHIFT, "is -1", UR_OK);
  expect_quiet("long f() { return 1L << uniform(0, 62); }");
}

TEST(a_broken_library_condition_is_the_callers_fault) {
  expect_fault("use java; param int n = 1 in 0..9; int f() { return nextInt(n); }", UR_BUG_ASSERT,
               "when n = 0", UR_ERR_MODEL);
  expect_fault("use dotnet; param int n = 1 in -1..9; int f() { return Next(n); }", UR_BUG_ASSERT,
               "when n = -1", UR_ERR_MODEL);
  expect_fault("param int n = 1 in 0..9; int f() { return uniform(1, n); }", UR_BUG_ASSERT,
               "1..0 is empty", UR_ERR_MODEL);
  expect_quiet("use java; param int n = 1 in 1..9; int f() { return nextInt(n); }");
}

TEST(loops_that_never_end) {
  expect_fault(DIE "void f() { u8 x = d(9); while (x) x = (u8)(x + 2); }", UR_BUG_ENDLESS,
               "every 128 turns", UR_ERR_BUDGET);
  expect_fault(DIE "int f() wraps { int x = d(9), n = 0; while (x != 4) { x = x * 2 % 16; n++; }"
                   "return n; }",
               UR_BUG_ENDLESS, "changes none", UR_ERR_BUDGET);
  expect_fault("param int by = 1 in 0..3; void f() { for (int i = 0; i < 1000; i += by) {} }",
               UR_BUG_ENDLESS, "when by = 0", UR_ERR_BUDGET);
  expect_fault("void f() { while (true) {} }", UR_BUG_ENDLESS, "never ends", UR_ERR_BUDGET);
  expect_fault(DIE "param int n = 2 in 1..9; void f() { while (d(n) == 1) {} }", UR_BUG_ENDLESS,
               "when n = 1", UR_ERR_BUDGET);
}

static void expect_trap(const char *source, ur_status ending) {
  expect_fault(source, UR_BUG_ENDLESS, "nothing that it can draw", ending);
}

TEST(drawing_loops_that_trap_some_runs) {
  static const char *const sources[] = {
      "use msvc; void f() { bool used[52]; int k; for (int i = 0; i <= 52; i++) {"
      "do k = rand() % 52; while (used[k]); used[k] = true; } }",
      "use msvc; void f() { int n = rand() % 4 + 1; while (rand() % n == 0) {} }",
      "use msvc; void f() { int at = 0; while (at != 10) at = min(at + rand() % 6 + 1, 12); }",
      "use msvc; void f() { int at = 0; while (at != 100) at = min(at + rand() % 6 + 1, 102); }",
      "use msvc; param int banned = 0 in 0..999; param int n = 5 in 1..9;"
      "param int low = 3 in 0..9; void f() { while (500 + low + rand() % n == banned) {} }",
      "use msvc; void f() { int b = 0; while (b != 7) b = rand() % 50 * 2; }",
      "use msvc; void f() { int b; do { do b = rand() % 8; while (b > 5); } while (b != 6); }",
      "use msvc; int f() { int n = rand() % 9; for (;;) if (rand() % 8 == n) return n; }",
      DIE "void f() { u8 x = d(9); while (x) { x = (u8)(x + 2); d(6); } }",
      "state u8 t; void f() { while (t != 1) t += 2; }",
      "state u32 x; void f() { while ((x = x == 123456789 ? x : x * 69069 + 1) > 99999999) {} }",
  };
  for (size_t i = 0; i < UR_COUNT_OF(sources); i++)
    expect_trap(sources[i], UR_ERR_BUDGET);
  // Only a script reaches these, and it runs out in the loop.
  expect_trap("void f() { int n = uniform(1, 4); while (uniform(1, n) == 1) {} }", UR_ERR_INPUT);
  expect_trap("use msvc; void f() { int n = rand() == 12345 && rand() == 77 ? 1 : 2;"
              "while (rand() % n == 0) {} }",
              UR_ERR_INPUT);
}

TEST(drawing_loops_that_always_have_a_way_out) {
  static const char *const sources[] = {
      "use msvc; void f() { bool used[5]; int k; for (int i = 0; i < 5; i++) {"
      "do k = rand() % 5; while (used[k]); used[k] = true; } }",
      "use msvc; void f() { int a = rand() % 6, b = a; while (b == a) b = rand() % 6; }",
      "use msvc; param int target = 0 in 0..1023; void f() { while (rand() % 1024 != target) {} }",
      "use msvc; void f() { int at = 0; while (at > -5 && at < 5) at += rand() % 2 ? 1 : -1; }",
      "use msvc; void f() { int at = 0; while (at != 30) { int r = rand() % 8 + 1;"
      "if (at + r <= 30) at += r; } }",
      "use msvc; void f() { int b; do { do b = rand() % 8; while (b > 5); } while (b != 3); }",
      "use msvc; void f() { bool seen[4]; int n = 0; while (n < 4) { int k = rand() % 4;"
      "if (!seen[k]) { seen[k] = true; n++; } } }",
      "state u32 x; void f() { while ((x = x * 69069 + 1) >> 30 == 0) {} }",
  };
  for (size_t i = 0; i < UR_COUNT_OF(sources); i++)
    expect_quiet(sources[i]);
}

TEST(a_drawing_loop_that_is_not_decided_stays_open) {
  expect_none("use msvc; void f() { u16 x = 0; while (x != 1) x = (u16)(x + rand() % 2 * 2); }", 1);
  expect_none("state u16 t; void f() { while (t != 1) t += 2; }", 1);
}

TEST(loops_that_end) {
  expect_quiet(DIE "int f() yields 1..5 { int x; do x = d(6); while (x == 6); return x; }");
  expect_quiet(DIE "void f() { u8 x = d(200); while (x) x = (u8)(x + 1); }");
  expect_quiet(DIE "param int n = 1 in 0..1000;"
                   "int f() { int sum = 0; for (int i = 0; i < n; i++) sum += d(6); return sum; }");
  expect_quiet("param int n = 1 in 0..5000; u8 a[5000];"
               "void f() { for (int i = 0; i < n; i++) a[4999 - i]; }");
}

TEST(what_lies_beyond_the_unrolled_turns_is_never_called_proved) {
  expect_wrap(DIE "int f() { u8 sum = 0; int x; do { x = d(6); sum += x; } while (x == 6);"
                  "return sum; }",
              "8-bit");
  expect_fault("void f() { for (int i = 0; i < 30000; i++) assert(i != 20000); }", UR_BUG_ASSERT,
               "fails", UR_ERR_MODEL);
  // It draws, but no draw can end it, so it is no retry.
  expect_none(DIE "void f() { u16 x = d(9); while (x) { x = (u16)(x + 2); d(6); } }", 1);
  expect_none(
      "void f() { int j = 0; for (int i = 0; i < 30000; i++) { assert(j == i); j = i + 1; } }", 1);
}

static void expect_quiet_function(test_model *model, const char *name) {
  ur_buf call = {0};
  ur_buf_printf(&call, "%s()", name);
  ur_subject subject;
  ur_check_result result = faults_of(model, &subject, call.text);
  const ur_bug *bug = NULL;
  expect_counts(&bug, &result, model->program->name, 0, 0);
  ur_check_result_release(&result);
  ur_buf_free(&call);
}

TEST(no_library_generator_raises_an_alarm) {
  size_t checked = 0;
  for (size_t i = 0; i < ur_library_count; i++) {
    test_model model = model_load(ur_library[i].name);
    for (uint32_t f = 0; model.program->state_end && f < model.program->function_count; f++) {
      const ur_function *function = model.program->functions[f];
      if (!function->in_root || function->argument_count || function == model.program->setup)
        continue;
      expect_quiet_function(&model, function->name);
      checked++;
    }
    model_free(&model);
  }
  assert_true(checked > 50);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(results_outside_a_promise),
      cmocka_unit_test(every_operator_that_can_wrap),
      cmocka_unit_test(floats_that_do_not_fit_an_integer),
      cmocka_unit_test(a_returned_wrap_is_not_excused_by_feeding_the_state),
      cmocka_unit_test(wraps_that_are_meant),
      cmocka_unit_test(faults_that_stop_the_run),
      cmocka_unit_test(shift_counts),
      cmocka_unit_test(a_broken_library_condition_is_the_callers_fault),
      cmocka_unit_test(loops_that_never_end),
      cmocka_unit_test(drawing_loops_that_trap_some_runs),
      cmocka_unit_test(drawing_loops_that_always_have_a_way_out),
      cmocka_unit_test(a_drawing_loop_that_is_not_decided_stays_open),
      cmocka_unit_test(loops_that_end),
      cmocka_unit_test(what_lies_beyond_the_unrolled_turns_is_never_called_proved),
      cmocka_unit_test(no_library_generator_raises_an_alarm),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
