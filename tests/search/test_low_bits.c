// The method is run alone, whatever the planner would choose, against a replay of every candidate.
#include <stdio.h>

#include "base/hash.h"
#include "observe/replay.h"
#include "search/confirm.h"
#include "search/lowbits/low_bits.h"
#include "support/cracking.h"
#include "support/scratch.h"

typedef struct {
  test_model model;
  ur_space space;
  ur_observations seen;
  ur_problem problem;
  ur_confirmer found;
  ur_coverage coverage;
  ur_value planted[2];
  ur_diag diag;
} trial;

static void add_axis(trial *t, ur_axis_kind kind, uint32_t address, ur_i128 low, ur_i128 high) {
  const ur_program *program = t->model.program;
  ur_scalar type = kind == UR_AXIS_SEED ? program->seed->arguments[0]->type->scalar
                                        : program->cell_types[address];
  ur_u128 all = ur_mask(type.bits);
  ur_range keys = {ur_key(type, (ur_u128)low & all), ur_key(type, (ur_u128)high & all)};
  assert_true(UR_LIST_PUSH(&t->space.axes, (ur_axis){kind, address, type, keys, all}));
}

static void all_states(trial *t) {
  assert_ok(ur_space_of_states(&t->space, t->model.program, &t->diag), &t->diag);
}

static void load_planted(trial *t) {
  t->problem = (ur_problem){
      .start = &t->model.machine, .space = &t->space, .effort = UR_EFFORT_NORMAL, .threads = 2};
  assert_ok(ur_candidate_load(&t->model.machine, &t->problem, t->planted, &t->diag), &t->diag);
}

static void observe(trial *t, const char *of, ur_buf *text) {
  t->seen = observe_text(&t->model, of, text->text);
  ur_buf_free(text);
  t->problem.entries = t->seen.entries.items;
  t->problem.entry_count = t->seen.entries.count;
  assert_ok(ur_machine_restart(&t->model.machine, &t->diag), &t->diag);
}

static void observe_values(trial *t, const char *of, size_t count) {
  ur_buf text = {0};
  load_planted(t);
  append_values(&text, &t->model, of, count);
  observe(t, of, &text);
}

// UR_ERR_LIMIT if the method does not apply, or refuses.
static ur_status solve(trial *t) {
  ur_plan plan = {0};
  assert_ok(ur_confirmer_init(&t->found, &t->problem, 1 << 20, &t->diag), &t->diag);
  ur_sink sink = ur_confirmer_sink(&t->found);
  ur_status status = ur_method_low_bits.plan(&plan, &t->problem, &t->diag);
  if (status == UR_OK)
    status = ur_method_low_bits.run(&t->coverage, plan.work, &sink, &t->diag);
  ur_confirmer_sort(&t->found);
  ur_method_low_bits.release(plan.work);
  return status;
}

static void assert_finds_planted(trial *t) {
  assert_ok(solve(t), &t->diag);
  size_t width = t->space.axes.count, matches = 0;
  for (size_t i = 0; i < t->found.count; i++)
    matches += !memcmp(&t->found.found.items[i * width], t->planted, width * sizeof(ur_value));
  assert_int_equal(matches, 1);
}

static void assert_as_brute_force(trial *t) {
  ur_confirmer all;
  ur_value candidate[2];
  ur_u128 last;
  assert_ok(ur_confirmer_init(&all, &t->problem, 1 << 20, &t->diag), &t->diag);
  ur_sink sink = ur_confirmer_sink(&all);
  assert_true(ur_space_last(&last, &t->space));
  for (ur_u128 number = 0; number <= last; number++) {
    ur_space_candidate(candidate, &t->space, number);
    assert_int_equal(sink.propose(sink.context, 0, candidate), UR_OK);
  }
  assert_int_equal(t->found.count, all.count);
  assert_memory_equal(t->found.found.items, all.found.items, all.found.count * sizeof(ur_value));
  ur_confirmer_release(&all);
}

static void end(trial *t) {
  ur_confirmer_release(&t->found);
  ur_observations_release(&t->seen);
  ur_space_release(&t->space);
  model_free(&t->model);
}

static void check_small(trial *t, uint64_t number, const char *of, size_t count) {
  ur_space_sample(t->planted, &t->space, number);
  observe_values(t, of, count);
  assert_finds_planted(t);
  assert_false(t->coverage.left_out);
  assert_as_brute_force(t);
  end(t);
}

static void small_states_equal_brute_force(void **state) {
  (void)state;
  static const char *const views[] = {"(next() >> 4) % 6",       "next() >> 3 & 3",
                                      "(next() >> 2) % 12 / 2",  "(int) (next() << 26) >> 29",
                                      "table[next() >> 2 & 7]",  "(next() >> 3 & 15) * 0.25 > 1.1",
                                      "(next() >> 2 & 255) % 10"};
  for (uint64_t i = 0; i < 140; i++) {
    trial t = {.model =
                   model_compile("state u32 s : 13; const int table[8] = {0, 1, 1, 2, 0, 3, 2, 2};"
                                 "u32 next() { s = s * s * 6 + s * 3 + 77; return s; }")};
    all_states(&t);
    check_small(&t, i, views[i % UR_COUNT_OF(views)], 4 + i % 11);
  }
}

static void seeds_in_any_range_equal_brute_force(void **state) {
  (void)state;
  for (uint64_t i = 0; i < 100; i++) {
    trial t = {.model = model_compile("state u32 s; void seed(int n) { s = n * 5 ^ 0x2545F491; }"
                                      "u32 next() { s = s * 69069 + 1; return s >> 4; }")};
    static const ur_i128 lows[] = {-2500, 0, 1000003, INT32_MIN, INT32_MAX - 9000};
    ur_i128 low = lows[i % UR_COUNT_OF(lows)];
    add_axis(&t, UR_AXIS_SEED, 0, low, low + 3000 + ur_hash(i, 1) % 6001);
    check_small(&t, i, "next() % 12", 3 + i % 5);
  }
}

static void two_axes_equal_brute_force(void **state) {
  (void)state;
  for (uint64_t i = 0; i < 60; i++) {
    trial t = {.model = model_compile("state u16 s; param u16 c = 1; void seed(u8 n) { s = n; }"
                                      "u16 next() { s = (s * 141 ^ 0x35) + c; return s >> 1; }")};
    add_axis(&t, UR_AXIS_PARAM, 1, 300, 360 + i);
    add_axis(&t, UR_AXIS_SEED, 0, i % 3, 127);
    check_small(&t, i, "next() % 20", 3 + i % 4);
  }
}

static void full_size_states_are_found(void **state) {
  (void)state;
  static const struct {
    const char *model, *of;
  } cases[] = {
      {"state u64 s; u64 next() { s = s * s * 2 + s * 3 + 1; return s; }", "next() >> 8"},
      {"state u32 s; u32 next() { s += s * s | 5; return s; }", "(next() >> 6) % (3 << 20)"},
      {"state u32 a; state u32 b; u32 next() { a = a * 69069 + b; b += a * a | 5; return a ^ b; }",
       "next()"},
  };
  for (uint64_t i = 0; i < 90; i++) {
    trial t = {.model = model_compile(cases[i % 3].model)};
    all_states(&t);
    ur_space_sample(t.planted, &t.space, i);
    observe_values(&t, cases[i % 3].of, 12);
    assert_finds_planted(&t);
    end(&t);
  }
}

// The first bit that shows is so high that the level takes a kernel.
static void a_wide_level_is_compiled(void **state) {
  (void)state;
  trial t = {.model = model_compile("state u64 s : 36; u64 next() { s += s * s | 5; return s; }")};
  all_states(&t);
  ur_space_sample(t.planted, &t.space, 7);
  observe_values(&t, "(next() >> 22) % 12", 24);
  assert_finds_planted(&t);
  end(&t);
}

static void start_world(trial *t, uint64_t world, ur_i128 low, ur_i128 high) {
  *t = (trial){.model = model_compile("dialect java; use minecraft;"), .planted = {world}};
  add_axis(t, UR_AXIS_PARAM, model_expression(&t->model, "world_seed")->variable->address, low,
           high);
  load_planted(t);
}

// From chunk (0, 0) on, with a few that have no slimes.
static void observe_slimes(trial *t, unsigned wanted) {
  ur_buf text = {0};
  for (int i = 0; wanted; i++) {
    char call[40];
    snprintf(call, sizeof call, "slime(%d, %d)", i * 37 % 1009, -i * 11);
    bool found = model_eval(&t->model, call);
    if (found || i % 50 == 0)
      ur_buf_printf(&text, "%s%s\n", found ? "" : "!", call);
    wanted -= found;
  }
  observe(t, NULL, &text);
}

static void observe_temples(trial *t, int count) {
  ur_buf text = {0};
  for (int i = 0; i < count; i++) {
    int at[2];
    for (int axis = 0; axis < 2; axis++) {
      char call[80];
      snprintf(call, sizeof call, "structure_%c(%d, %d, 32, 8, 14357617)", "xz"[axis], i * i - 9,
               i * i * i % 17 - 3 * i);
      at[axis] = (int)model_eval(&t->model, call);
    }
    ur_buf_printf(&text, "desert_pyramid(%d, %d)\n", at[0], at[1]);
  }
  observe(t, NULL, &text);
}

static void world_seeds_are_found(void **state) {
  (void)state;
  for (uint64_t i = 0; i < 8; i++) {
    trial t;
    uint64_t world = ur_hash(i, 5) >> 16;
    uint64_t span = (uint64_t)ur_mask(i < 2 ? 42 : 32); // The wider leaves enough for a kernel.
    start_world(&t, world, world & ~span, world | span);
    if (i % 2)
      observe_slimes(&t, 24);
    else
      observe_temples(&t, 6);
    assert_finds_planted(&t);
    assert_true(t.coverage.left_out && t.coverage.miss_chance < 1e-6);
    end(&t);
  }
}

static void unread_bits_are_multiplied_out(void **state) {
  (void)state;
  static const char source[] = "state u32 s : 12; void seed(u64 n) { s = n ^ 0x9A5; }"
                               "u32 next() { s = s * 1229 + 1; return s >> 4; }";
  for (unsigned bits = 20; bits <= 40; bits += 20) {
    trial t = {.model = model_compile(source), .planted = {0xABCDE}};
    add_axis(&t, UR_AXIS_SEED, 0, 0, (ur_i128)ur_mask(bits));
    observe_values(&t, "next()", 6);
    if (bits == 20) {
      assert_finds_planted(&t);
      assert_int_equal(t.found.count, 256);
    } else {
      assert_int_equal(solve(&t), UR_ERR_LIMIT);
      assert_string_equal(t.diag.hint, "search those alone, with --seeds 0..0xfff");
    }
    end(&t);
  }
}

// The world in which nextInt(10) for chunk (0, 0) draws 2^31 - 1, and then again.
static uint64_t world_that_retries(uint64_t low_bits) {
  uint64_t drawn = (uint64_t)INT32_MAX << 17 | low_bits;
  uint64_t before = (drawn - 11) * UINT64_C(0xDFE05BCB1365);
  return (before ^ 0x5DEECE66D ^ 987234911) & (uint64_t)ur_mask(48);
}

static void a_retry_is_tried_when_nothing_fits(void **state) {
  (void)state;
  for (uint64_t low_bits = 0, planted = 0; planted < 3; low_bits++) {
    trial t;
    uint64_t world = world_that_retries(low_bits), low = world >> 24 << 24;
    start_world(&t, world, low, low + 0xFFFFFF);
    if (!model_eval(&t.model, "slime(0, 0)")) {
      ur_space_release(&t.space);
      model_free(&t.model);
      continue;
    }
    observe_slimes(&t, 24);
    t.problem.effort = UR_EFFORT_LIKELY;
    assert_ok(solve(&t), &t.diag);
    assert_int_equal(t.found.count, 0);
    assert_true(t.coverage.left_out);
    ur_confirmer_release(&t.found);
    t.problem.effort = UR_EFFORT_EXHAUSTIVE;
    assert_int_equal(solve(&t), UR_ERR_LIMIT);
    ur_confirmer_release(&t.found);
    t.problem.effort = UR_EFFORT_NORMAL;
    assert_finds_planted(&t);
    end(&t);
    planted++;
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(small_states_equal_brute_force),
      cmocka_unit_test(seeds_in_any_range_equal_brute_force),
      cmocka_unit_test(two_axes_equal_brute_force),
      cmocka_unit_test(full_size_states_are_found),
      cmocka_unit_test(a_wide_level_is_compiled),
      cmocka_unit_test(world_seeds_are_found),
      cmocka_unit_test(unread_bits_are_multiplied_out),
      cmocka_unit_test(a_retry_is_tried_when_nothing_fits),
  };
  return cmocka_run_group_tests(tests, scratch_cache_set_up, scratch_tear_down);
}
