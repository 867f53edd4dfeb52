// The method is run alone, whatever the planner would choose, against a replay of every candidate.
#include <math.h>

#include "observe/replay.h"
#include "search/confirm.h"
#include "search/via_state.h"
#include "support/cracking.h"

typedef struct {
  test_model model;
  ur_space space;
  ur_stream *stream;
  ur_observations seen;
  ur_problem problem;
  ur_confirmer found;
} trial;

static void add_axis(trial *t, ur_axis_kind kind, ur_scalar type, ur_i128 low, ur_i128 high) {
  ur_u128 all = ur_mask(type.bits);
  ur_range keys = {ur_key(type, (ur_u128)low & all), ur_key(type, (ur_u128)high & all)};
  assert_true(UR_LIST_PUSH(&t->space.axes, (ur_axis){kind, 0, type, keys, all}));
}

static void add_seeds(trial *t, ur_i128 low, ur_i128 high) {
  add_axis(t, UR_AXIS_SEED, t->model.program->seed->arguments[0]->type->scalar, low, high);
}

static void add_advances(trial *t, ur_i128 low, ur_i128 high) {
  add_axis(t, UR_AXIS_ADVANCE, UR_UINT_TYPE(128), low, high);
}

// Observes `count` values of `of` from the planted candidate.
static void plant(trial *t, const ur_value *planted, const char *of, size_t count) {
  ur_diag diag = {0};
  ur_machine *machine = &t->model.machine;
  const ur_expr *step = t->model.program->step;
  assert_ok(ur_stream_new(&t->stream, machine, step, &diag), &diag);
  t->problem = (ur_problem){.start = machine,
                            .step = step,
                            .stream = t->stream,
                            .space = &t->space,
                            .effort = UR_EFFORT_EXHAUSTIVE,
                            .threads = 2};
  assert_ok(ur_candidate_load(machine, &t->problem, planted, &diag), &diag);
  ur_buf text = {0};
  append_values(&text, &t->model, of, count);
  t->seen = observe_text(&t->model, of, text.text);
  ur_buf_free(&text);
  t->problem.entries = t->seen.entries.items;
  t->problem.entry_count = t->seen.entries.count;
  assert_ok(ur_machine_restart(machine, &diag), &diag);
  assert_ok(ur_confirmer_init(&t->found, &t->problem, 1 << 20, &diag), &diag);
}

// False if the method does not apply.
static bool solve(trial *t) {
  ur_diag diag = {0};
  ur_plan plan = {0};
  ur_status status = ur_method_via_state.plan(&plan, &t->problem, &diag);
  if (status != UR_ERR_LIMIT) {
    assert_ok(status, &diag);
    assert_true(isfinite(plan.seconds));
    ur_sink sink = ur_confirmer_sink(&t->found);
    ur_coverage coverage = {0};
    assert_ok(ur_method_via_state.run(&coverage, plan.work, &sink, &diag), &diag);
    assert_false(coverage.left_out);
    ur_confirmer_sort(&t->found);
  }
  ur_method_via_state.release(plan.work);
  return status == UR_OK;
}

static void assert_brute_force_agrees(trial *t) {
  size_t width = t->space.axes.count, count = 0;
  ur_u128 size = 1;
  for (size_t i = 0; i < width; i++)
    size *= ur_axis_last(&t->space.axes.items[i]) + 1;
  for (ur_u128 number = 0; number < size; number++) {
    ur_value candidate[2];
    ur_replay outcome;
    ur_space_candidate(candidate, &t->space, number);
    if (ur_candidate_load(&t->model.machine, &t->problem, candidate, NULL) != UR_OK ||
        ur_replay_entries(&outcome, &t->model.machine, t->stream, t->problem.entries,
                          t->problem.entry_count, NULL) != UR_OK)
      continue;
    assert_true(count < t->found.count);
    assert_memory_equal(candidate, &t->found.found.items[count++ * width],
                        width * sizeof(ur_value));
  }
  assert_true(count > 0);
  assert_int_equal(count, t->found.count);
}

static void finish(trial *t) {
  ur_confirmer_release(&t->found);
  ur_observations_release(&t->seen);
  ur_stream_free(t->stream);
  ur_space_release(&t->space);
  model_free(&t->model);
}

static trial trial_of(const char *generator, const char *seeding) {
  ur_buf text = {0};
  ur_buf_printf(&text, "%s\nvoid seed(short x) { %s; }\n", generator, seeding);
  trial t = {.model = model_compile(text.text)};
  ur_buf_free(&text);
  return t;
}

#define GENERATOR(state, step, value)                                                              \
  "state " state "; void step() { s = " step "; } int next() { step(); return " value "; }"

#define FULL_PERIOD GENERATOR("u32 s : 12", "s * 1229 + 351", "s >> 8")
#define PRIME GENERATOR("int s in 1..4092", "s * 219 % 4093", "s / 256")

static const char *const generators[] = {
    FULL_PERIOD,
    GENERATOR("u16 s", "s * 25173 + 13849", "s >> 11"),
    GENERATOR("short s", "s * 25173 + 13849", "s >> 11"),
    GENERATOR("u64 s", "s * 1103515245 + 12345", "(s >> 7) & 15"), // Mostly dead bits.
    GENERATOR("u32 s : 12", "s * 65", "s >> 7"),                   // Short cycles.
    GENERATOR("u32 s : 12", "s * 6 + 1", "s >> 7"),                // A tail into a fixed point.
    GENERATOR("u32 s", "(s * 1229 + 351) & 4095", "s >> 8"),       // Seeds above the modulus.
};

static void check_space(trial t, bool seeds, int advances, test_random *random, bool must_apply) {
  int low = -(int)random_below(random, 5000), first = (int)random_below(random, 2) * 4000;
  if (seeds)
    add_seeds(&t, low, low + (advances > 100 ? 2 : advances ? 1500 : 9000));
  t.space.has_seed = !seeds;
  t.space.seed = random_below(random, 30000);
  if (advances)
    add_advances(&t, first, first + advances);
  ur_value planted[2];
  ur_space_sample(planted, &t.space, random_u64(random));
  plant(&t, planted, "next()", 2 + random_below(random, 2));
  if (solve(&t))
    assert_brute_force_agrees(&t);
  else
    assert_false(must_apply);
  finish(&t);
}

TEST(seeds_agree_with_brute_force) {
  static const char *const seedings[] = {
      "s = x",
      "s = x ^ 0xE66D",
      "s = (x << 4) + 14",
      "s = (u32)x << 3 | 5",
      "s = x * 69069 + 1",
      "s = x * 12",
      "s = 77 - x",
      "s = -x",
      "s = ~x",
      "s = x >> 3",
      "s = (u16)x >> 2",
      "s = (u8)x",
      "s = (i8)x",
      "s = x | 1",
      "s = (x & 0xF3C) + 9",
      "s = ((x + 5) >> 1) * 3 ^ 0x55",
      "assert(x % 3 != 1 || x < 32000); s = x",
  };
  test_random random = {1};
  for (size_t g = 0; g < UR_COUNT_OF(generators); g++)
    for (size_t i = 0; i < UR_COUNT_OF(seedings); i++)
      check_space(trial_of(generators[g], seedings[i]), true, 0, &random, true);
}

TEST(advances_agree_with_brute_force) {
  test_random random = {2};
  for (int round = 0; round < 6; round++) {
    for (size_t g = 0; g < UR_COUNT_OF(generators); g++)
      check_space(trial_of(generators[g], "s = x"), false, round % 2 ? 9000 : 6, &random, true);
    check_space(trial_of(PRIME, "s = x % 4093"), false, 9000, &random, true);
  }
}

TEST(seeds_with_advances_agree_with_brute_force) {
  test_random random = {3};
  for (size_t g = 0; g < UR_COUNT_OF(generators); g++) {
    check_space(trial_of(generators[g], "s = x ^ 0x66D"), true, 5, &random, true);
    check_space(trial_of(generators[g], "s = x * x + 1"), true, 5000, &random, true);
  }
  check_space(trial_of(PRIME, "s = (u8)x"), true, 5000, &random, true);
}

#define XORSHIFT GENERATOR("u16 s", "s ^ s << 7; s ^= s >> 9; s ^= s << 8", "s >> 11")

TEST(seeds_of_a_step_that_is_linear_over_gf2) {
  test_random random = {5};
  check_space(trial_of(XORSHIFT, "s = x * 3 + 1"), true, 0, &random, true);
}

TEST(advances_by_the_streams_distances) {
  static const char *const linear[][2] = {
      {XORSHIFT, "s = x | 1"},
      {GENERATOR("u16 s", "s >> 1 ^ (s & 1) * 0xB8", "s & 15"), "s = x"}, // A tail, and many laps.
      {GENERATOR("u8 s; state u8 t", "s ^ t << 3; t ^= s >> 2; s ^= t >> 5; t ^= s << 1", "s >> 3"),
       "s = x; t = x >> 8"},
  };
  test_random random = {6};
  for (size_t g = 0; g < UR_COUNT_OF(linear); g++)
    for (int round = 0; round < 4; round++)
      check_space(trial_of(linear[g][0], linear[g][1]), round == 3, round ? 5000 : 6, &random,
                  true);
}

TEST(a_seed_may_leave_the_declared_range) {
  test_random random = {4};
  const char *narrow = GENERATOR("u16 s in 0..99", "s * 25173 + 13849", "s >> 11");
  check_space(trial_of(narrow, "s = x"), true, 0, &random, true);
  check_space(trial_of(narrow, "s = x"), false, 9000, &random, true);
  check_space(trial_of(PRIME, "s = x"), true, 0, &random, false);
}

static void assert_does_not_apply(const char *generator, const char *seeding, bool seeds) {
  trial t = trial_of(generator, seeding);
  t.space.has_seed = !seeds;
  t.space.seed = 9;
  (seeds ? add_seeds : add_advances)(&t, 0, 999);
  plant(&t, &(ur_value){5}, "next()", 4);
  assert_false(solve(&t));
  finish(&t);
}

TEST(what_cannot_be_mapped_back_does_not_apply) {
  const char *biased = "int g; " GENERATOR("u16 s", "s * 25173 + 13849", "(s >> 11) + g");
  assert_does_not_apply(FULL_PERIOD, "s = x * x", true);
  assert_does_not_apply(biased, "s = x; g = x & 3", true);
  assert_does_not_apply(biased, "s = x; g = 1", false);
  assert_does_not_apply("int g; " GENERATOR("u16 s", "s * 5 + 1; g = s & 1", "(s >> 11) + g"),
                        "s = x", false);
  assert_does_not_apply(GENERATOR("u16 s", "s * s + 1", "s >> 11"), "s = x", false);
}

TEST(java_gives_every_long_seed_of_a_state) {
  trial t = {.model = model_load("java")};
  add_seeds(&t, INT64_MIN, INT64_MAX);
  plant(&t, &(ur_value){123456789012345}, "nextInt()", 3);
  assert_true(solve(&t));
  assert_int_equal(t.found.count, 1 << 16);
  for (size_t i = 0; i < t.found.count; i++)
    assert_true((t.found.found.items[i] & ur_mask(48)) == 123456789012345);
  finish(&t);
}

TEST(java_gives_an_advance_in_each_period) {
  trial t = {.model = model_load("java"), .space = {.has_seed = true, .seed = 1}};
  add_advances(&t, 0, (ur_i128)1 << 50);
  plant(&t, &(ur_value){55555555555555}, "nextInt()", 3);
  assert_true(solve(&t));
  assert_int_equal(t.found.count, 4);
  for (ur_u128 lap = 0; lap < 4; lap++)
    assert_true(t.found.found.items[lap] == 55555555555555 + (lap << 48));
  finish(&t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(seeds_agree_with_brute_force),
      cmocka_unit_test(advances_agree_with_brute_force),
      cmocka_unit_test(seeds_with_advances_agree_with_brute_force),
      cmocka_unit_test(seeds_of_a_step_that_is_linear_over_gf2),
      cmocka_unit_test(advances_by_the_streams_distances),
      cmocka_unit_test(a_seed_may_leave_the_declared_range),
      cmocka_unit_test(what_cannot_be_mapped_back_does_not_apply),
      cmocka_unit_test(java_gives_every_long_seed_of_a_state),
      cmocka_unit_test(java_gives_an_advance_in_each_period),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
