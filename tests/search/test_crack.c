// `crack` against brute force on small generators, and on planted states at full size.
#include <stdio.h>

#include "support/cracking.h"

// Each defines step(), and top(), which steps and gives 0..255.
static const struct {
  const char *code;
  uint32_t least, most; // The states that can be told apart.
} generators[] = {
    {"state u16 s : 14; void step() { s = s * 4829 + 11; } int top() { step(); return s >> 6; }", 0,
     16383},
    {"state u16 s; void step() { s = s * 2893 + 7; } int top() { step(); return s >> 6 & 255; }", 0,
     16383},
    {"state int s in 1..16380; void step() { s = s * 572 % 16381; }"
     "int top() { step(); return s * 256 / 16381; }",
     1, 16380},
    {"state int s in 0..14999; void step() { s = (s * 1861 + 49) % 15000; }"
     "int top() { step(); return (int)(s / 15000.0 * 256); }",
     0, 14999},
};

static const char draws[] =
    "int below(int n) { int r; do r = top(); while (r >= 256 / n * n); return r / (256 / n); }\n"
    "int residue(int n) { int r = top(); while (r >= 256 / n * n) r = top(); return r % n; }\n"
    "int pick(int n) { int c = 0; for (int k = 0; k < n; k++) if (below(k + 1) == 0) c = k;"
    "                  return c; }\n"
    "int maybe() { if (top() < 90) return top() >> 6; return 0; }\n"
    "const int limits[4] = {20, 70, 150, 256};\n"
    "int loot() { int r = top(), i = 0; while (r >= limits[i]) i++; return i; }\n"
    "int last; int rise() { int before = last; last = top() >> 5; return last > before; }\n"
    "int risky() { return 60 / (top() >> 4); }\n";

static const char *const questions[] = {
    "top() >> 5",    "below(5)", "below(100)", "residue(6)", "pick(4) == 3",
    "pick(3)",       "maybe()",  "loot()",     "rise()",     "top() / 256.0f > 0.7f",
    "top() + top()", "risky()",
};

static void check_against_brute_force(test_model *model, const ur_observations *seen,
                                      uint32_t least, uint32_t most) {
  ur_search search = search_of(model, seen);
  search.exhaustive = true;
  ur_search_result result;
  ur_diag diag = {0};
  ur_status status = ur_search_run(&result, &search, &diag);
  size_t count = 0;
  size_t most_fitted = 0;
  for (uint32_t state = least; state <= most; state++) {
    size_t fitted = entries_that_fit(model, seen, state);
    most_fitted = fitted > most_fitted ? fitted : most_fitted;
    if (fitted < seen->entries.count)
      continue;
    assert_ok(status, &diag);
    assert_true(count < result.listed);
    assert_int_equal(result.solutions[count++].state[0], state);
  }
  assert_int_equal(result.count, count);
  assert_true(result.complete);
  if (count == 0) {
    assert_int_equal(status, UR_NO);
    assert_ptr_equal(result.culprit, &seen->entries.items[most_fitted]);
  }
  ur_search_result_release(&result);
}

// Values from a planted state, with a skip among them, and sometimes a jump to another state.
static void plant(ur_buf *text, test_model *model, const char *of, test_random *random,
                  uint32_t least, uint32_t most) {
  assert_int_equal(ur_machine_restart(&model->machine, NULL), UR_OK);
  const char *safe = strcmp(of, "risky()") == 0 ? "60 / max(1, top() >> 4)" : of;
  model->machine.cells[0] = least + random_below(random, most - least + 1);
  append_values(text, model, safe, 1 + random_below(random, 6));
  uint64_t steps = random_below(random, 4);
  ur_buf_printf(text, "skip %d\n", (int)steps);
  while (steps--)
    model_eval(model, "step()");
  if (random_below(random, 3) == 0)
    model->machine.cells[0] = least + random_below(random, most - least + 1);
  append_values(text, model, safe, 1 + random_below(random, 10));
}

TEST(small_generators_give_exactly_what_brute_force_does) {
  test_random random = {1};
  for (size_t g = 0; g < UR_COUNT_OF(generators); g++) {
    char code[2048];
    snprintf(code, sizeof code, "%s\n%s", generators[g].code, draws);
    test_model model = model_compile(code);
    for (size_t trial = 0; trial < 2 * UR_COUNT_OF(questions); trial++) {
      const char *of = questions[trial / 2];
      ur_buf text = {0};
      plant(&text, &model, of, &random, generators[g].least, generators[g].most);
      ur_observations seen = observe_text(&model, of, text.text);
      check_against_brute_force(&model, &seen, generators[g].least, generators[g].most);
      ur_observations_release(&seen);
      ur_buf_free(&text);
    }
    model_free(&model);
  }
}

// Cracks `count` values of `of` from `state`, which must leave the generator where the first
// solution does.
static ur_search_result crack_planted(test_model *model, ur_value state, const char *of,
                                      size_t count, bool exhaustive) {
  ur_buf text = {0};
  model->machine.cells[0] = state;
  append_values(&text, model, of, count);
  ur_observations seen = observe_text(model, of, text.text);
  ur_search search = search_of(model, &seen);
  search.exhaustive = exhaustive;
  ur_search_result result;
  ur_diag diag = {0};
  assert_ok(ur_search_run(&result, &search, &diag), &diag);
  // A retry among the first draws can leave an equally good start, one step on.
  assert_int_equal(result.solutions[0].after[0], model->machine.cells[0]);
  assert_true(!result.complete || has_state(&result, model, &state));
  assert_string_equal(result.method, "lattice");
  ur_observations_release(&seen);
  ur_buf_free(&text);
  return result;
}

TEST(planted_java_states_are_recovered) {
  static const struct {
    const char *of;
    size_t count;
  } cases[] = {{"dropper(8) == 7", 256},
               {"nextInt(16)", 16},
               {"nextInt()", 2},
               {"nextLong()", 1},
               {"(int)(nextDouble() * 1000)", 7},
               {"dropper_slots(0x1ee) == 5", 400}};
  test_random random = {2};
  test_model model = model_load("minecraft");
  for (size_t i = 0; i < 5 * UR_COUNT_OF(cases); i++) {
    ur_value state = random_u64(&random) >> 16;
    ur_search_result result =
        crack_planted(&model, state, cases[i / 5].of, cases[i / 5].count, false);
    assert_int_equal(result.count, 1);
    assert_true(has_state(&result, &model, &state));
    assert_true(result.complete ? result.miss_chance == 0 : result.miss_chance > 0);
    assert_true(result.miss_chance < 1e-5);
    ur_search_result_release(&result);
  }
  model_free(&model);
}

// The Java state that is `steps` before `state`, by the published inverse multiplier.
static uint64_t java_before(uint64_t state, uint64_t steps) {
  while (steps--)
    state = (state - 11) * UINT64_C(0xDFE05BCB1365) & ((UINT64_C(1) << 48) - 1);
  return state;
}

TEST(a_retry_at_any_place_does_not_lose_the_answer) {
  test_random random = {3};
  test_model model = model_load("minecraft");
  static const uint64_t droppers_before[] = {0, 9, 70, 140, 255};
  for (size_t i = 0; i < UR_COUNT_OF(droppers_before); i++) {
    // The third draw of a dropper is nextInt(3), which draws again when all 31 bits are set.
    uint64_t retried = UINT64_C(0x7FFFFFFF) << 17 | random_below(&random, 1 << 17);
    uint64_t state = java_before(retried, 8 * droppers_before[i] + 3);
    ur_search_result result = crack_planted(&model, state, "dropper(8) == 7", 300, false);
    ur_search_result_release(&result);
  }
  model_free(&model);
}

TEST(an_exhaustive_search_covers_every_retry) {
  test_model model = model_load("java");
  const char *of = "nextInt(3) * 0 + nextInt(64)";
  ur_search_result result = crack_planted(&model, 0x123456789ABC, of, 12, true);
  assert_true(result.complete);
  ur_search_result_release(&result);
  model_free(&model);
}

static void expect_refusal(const char *code, const char *lines, ur_status status,
                           const char *words) {
  test_model model = model_compile(code);
  ur_observations seen = observe_text(&model, NULL, lines);
  ur_search search = search_of(&model, &seen);
  model.machine.budget = 1000;
  ur_search_result result;
  ur_diag diag = {0};
  assert_int_equal(ur_search_run(&result, &search, &diag), status);
  if (!strstr(diag.message, words))
    fail_msg("\"%s\" lacks \"%s\"", diag.message, words);
  assert_int_equal(result.complete, status == UR_NO);
  ur_search_result_release(&result);
  ur_observations_release(&seen);
  model_free(&model);
}

TEST(searches_without_an_answer_say_why) {
  expect_refusal("use java;", "3 x nextInt(16) == 1", UR_ERR_LIMIT, "36.0 more bits");
  expect_refusal("use java;", "nextInt(6) == 1\nnextInt(6) == 61\nnextInt(6) == 2", UR_NO,
                 "entry 2");
  expect_refusal("use java;", "nextInt(0) == 0", UR_ERR_MODEL, "assert");
  expect_refusal("int f() { return 1; }", "f() == 1", UR_ERR_INPUT, "no state");
  expect_refusal("state u32 s; int f() { for (;;) s++; return 0; }", "f() == 1", UR_ERR_BUDGET,
                 "never ends");
  expect_refusal("state u8 s; int f() { while (s != 1) s += 2; return 0; }", "f() == 0",
                 UR_ERR_BUDGET, "budget");
  expect_refusal("state u64 s; u8 f() { s = rotl(s * s + 1, 29); return s >> 56; }", "9 x f() == 1",
                 UR_ERR_LIMIT, "would take");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(small_generators_give_exactly_what_brute_force_does),
      cmocka_unit_test(planted_java_states_are_recovered),
      cmocka_unit_test(a_retry_at_any_place_does_not_lose_the_answer),
      cmocka_unit_test(an_exhaustive_search_covers_every_retry),
      cmocka_unit_test(searches_without_an_answer_say_why),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
