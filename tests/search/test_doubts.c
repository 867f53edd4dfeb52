// Gaps and errors: against brute force on small generators, and on planted states at full size.
#include <stdio.h>

#include "support/cracking.h"

enum { MOST_ENTRIES = 320, MOST_ENDS = 4096 };

// A list of values, and what went into it.
typedef struct {
  ur_buf text;
  size_t entries, gap_count, wrong_count;
  ur_u128 gaps[MOST_ENTRIES];
  size_t wrong[UR_MAX_ERRORS];
} story;

typedef struct {
  const char *of;
  int64_t values; // `of` gives 0 to values - 1.
  size_t runs;    // With a gap between each two,
  size_t shortest, longest;
  unsigned least_gap, most_gap;
  size_t errors;
  size_t long_run, long_length; // One run may have its own length.
} recipe;

static void tell_gap(story *s, test_model *model, const recipe *r, test_random *random) {
  uint64_t steps = r->least_gap + random_below(random, r->most_gap - r->least_gap + 1);
  ur_buf_printf(&s->text, "skip %u..%u\n", r->least_gap, r->most_gap);
  s->gaps[s->gap_count++] = steps;
  s->entries++;
  while (steps--)
    assert_int_equal(ur_eval(NULL, &model->machine, model->program->step, NULL), UR_OK);
}

static story tell(test_model *model, const recipe *r, ur_value state, test_random *random) {
  story s = {0};
  size_t lengths[MOST_ENTRIES], left = 0;
  for (size_t run = 0; run < r->runs; run++)
    left += lengths[run] = r->long_length && run == r->long_run
                               ? r->long_length
                               : r->shortest + random_below(random, r->longest - r->shortest + 1);
  assert_int_equal(ur_machine_restart(&model->machine, NULL), UR_OK);
  model->machine.cells[0] = state;
  for (size_t run = 0; run < r->runs; run++) {
    if (run)
      tell_gap(&s, model, r, random);
    for (size_t i = 0; i < lengths[run]; i++, s.entries++) {
      int64_t value = model_integer(model, r->of);
      if (random_below(random, left--) < r->errors - s.wrong_count) {
        s.wrong[s.wrong_count++] = s.entries;
        value = (value + 1 + (int64_t)random_below(random, (uint64_t)r->values - 1)) % r->values;
        value = r->values > 2 && random_below(random, 8) == 0 ? 1000 : value;
      }
      ur_buf_printf(&s.text, "%d\n", (int)value);
    }
  }
  return s;
}

// The fewest wrong entries with which each value of the state can be reached; more than `errors`
// where it cannot.
typedef struct {
  test_model *model;
  const ur_observations *seen;
  size_t errors, count;
  uint8_t fewest[MOST_ENDS];
} brute_force;

static void try_every_way(brute_force *b, size_t at, size_t wrong) {
  ur_machine *machine = &b->model->machine;
  for (; at < b->seen->entries.count; at++) {
    const ur_entry *entry = &b->seen->entries.items[at];
    ur_value value = 0;
    for (ur_u128 steps = 0; entry->kind == UR_ENTRY_SKIP; steps++) {
      ur_value saved[] = {machine->cells[0], machine->cells[machine->program->global_end - 1]};
      if (steps >= entry->least_steps)
        try_every_way(b, at + 1, wrong);
      if (steps == entry->most_steps)
        return;
      machine->cells[0] = saved[0];
      machine->cells[machine->program->global_end - 1] = saved[1];
      ur_eval(NULL, machine, b->model->program->step, NULL);
    }
    if (ur_eval(&value, machine, entry->expr, NULL) != UR_OK)
      return;
    wrong += !ur_entry_accepts(entry, value);
    if (wrong > b->errors)
      return;
  }
  uint8_t *fewest = &b->fewest[machine->cells[0]];
  b->count += *fewest > b->errors;
  *fewest = wrong < *fewest ? (uint8_t)wrong : *fewest;
}

static void check_against_brute_force(test_model *model, const ur_observations *seen, size_t errors,
                                      uint32_t least, uint32_t most) {
  ur_search search = search_of(model, seen);
  search.errors = errors;
  search.exhaustive = true;
  ur_search_result result;
  ur_diag diag = {0};
  ur_status status = ur_search_run(&result, &search, &diag);
  brute_force b = {model, seen, errors, .count = 0};
  memset(b.fewest, UINT8_MAX, sizeof b.fewest);
  size_t at = 0;
  for (uint32_t state = least; state <= most; state++) {
    assert_int_equal(ur_machine_restart(&model->machine, NULL), UR_OK);
    model->machine.cells[0] = state;
    try_every_way(&b, 0, 0);
    for (; at < b.count; at++) {
      assert_ok(status, &diag);
      assert_true(at < result.listed);
      const ur_solution *solution = &result.solutions[at];
      assert_int_equal(solution->state[0], state);
      assert_int_equal(solution->wrong_count, b.fewest[solution->after[0]]);
      b.fewest[solution->after[0]] = UINT8_MAX;
    }
  }
  assert_int_equal(result.count, b.count);
  assert_int_equal(status, b.count ? UR_OK : UR_NO);
  assert_true(result.complete);
  ur_search_result_release(&result);
}

static const struct {
  const char *code;
  uint32_t least, most;
} generators[] = {
    {"state u16 s : 12; void step() { s = s * 733 + 11; } int top() { step(); return s >> 6; }", 0,
     4095},
    {"state int s in 1..4092; void step() { s = s * 219 % 4093; }"
     "int top() { step(); return s * 64 / 4093; }",
     1, 4092},
    // A step that loses information, and a range narrower than the sequences.
    {"state int s in 0..3999; void step() { s = (s * 1862 + 49) % 4000; }"
     "int top() { step(); return s * 64 / 4000; }",
     0, 3999},
    {"state int s in 0..3000; void step() { s = (s * 733 + 11) % 4096; }"
     "int top() { step(); return s >> 6; }",
     0, 3000},
    {"state u16 s : 12; void step() { s = s >> 1 ^ (s & 1 ? 0x829 : 0); }"
     "int top() { step(); step(); step(); return s >> 6; }",
     0, 4095},
};

static const char draws[] =
    "int below(int n) { int r; do r = top(); while (r >= 64 / n * n); return r / (64 / n); }\n"
    "int maybe() { if (top() < 40) return top() >> 3; return 0; }\n";

TEST(small_generators_give_exactly_what_brute_force_does) {
  static const recipe questions[] = {
      {.of = "top()", 64}, {.of = "top() >> 3", 8}, {.of = "below(10)", 10}, {.of = "maybe()", 8}};
  test_random random = {1};
  for (size_t g = 0; g < UR_COUNT_OF(generators); g++) {
    char code[1024];
    snprintf(code, sizeof code, "%s\n%s", generators[g].code, draws);
    test_model model = model_compile(code);
    for (size_t trial = 0; trial < 32; trial++) {
      recipe r = questions[trial % UR_COUNT_OF(questions)];
      // The lossy step and the register can stick at a value that `below` draws again for ever.
      r = (g == 2 || g == 4) && r.values == 10 ? questions[0] : r;
      r.runs = 1 + random_below(&random, 3);
      r.errors = r.runs == 1 ? 1 + random_below(&random, 3) : random_below(&random, 3) / 2;
      r.shortest = r.runs == 1 ? 7 : 1;
      r.longest = r.shortest + 5;
      r.least_gap = (unsigned)random_below(&random, 3);
      r.most_gap = r.least_gap + 1 + (unsigned)random_below(&random, r.runs == 2 ? 30 : 5);
      uint32_t least = generators[g].least, most = generators[g].most;
      story s = tell(&model, &r, least + random_below(&random, most - least + 1), &random);
      if (trial % 7 == 0)
        ur_buf_puts(&s.text, trial % 2 ? "skip 0..2\n" : "3 3\n");
      ur_observations seen = observe_text(&model, r.of, s.text.text);
      check_against_brute_force(&model, &seen, r.errors, least, most);
      ur_observations_release(&seen);
      ur_buf_free(&s.text);
    }
    model_free(&model);
  }
}

TEST(gaps_longer_than_the_cycle) {
  test_random random = {2};
  for (size_t trial = 0; trial < 8; trial++) {
    char code[1024];
    snprintf(code, sizeof code, "%s\n%s", generators[trial % 2].code, draws);
    test_model model = model_compile(code);
    recipe r = {"top() >> 1", 32, 2, 2, 2, .most_gap = 5000};
    story s = tell(&model, &r, 1 + random_below(&random, 4000), &random);
    ur_observations seen = observe_text(&model, r.of, s.text.text);
    check_against_brute_force(&model, &seen, 0, generators[trial % 2].least,
                              generators[trial % 2].most);
    ur_observations_release(&seen);
    ur_buf_free(&s.text);
    model_free(&model);
  }
}

static const ur_solution *find_solution(const ur_search_result *result, ur_value state,
                                        ur_value after) {
  for (size_t i = 0; i < result->listed; i++)
    if (result->solutions[i].state[0] == state && result->solutions[i].after[0] == after)
      return &result->solutions[i];
  fail_msg("the planted state is missing");
  return NULL;
}

// With `is_plain`, the observations tell so much that only the planted lengths and errors fit.
static void check_planted(const char *name, recipe r, size_t trials, bool is_plain) {
  test_model model = model_load(name);
  test_random random = {r.runs + 100 * r.errors};
  for (size_t trial = 0; trial < trials; trial++) {
    ur_value state = random_u64(&random) >> 16;
    story s = tell(&model, &r, state, &random);
    ur_value after = model.machine.cells[0];
    ur_observations seen = observe_text(&model, r.of, s.text.text);
    ur_search search = search_of(&model, &seen);
    search.errors = r.errors;
    ur_search_result result;
    ur_diag diag = {0};
    assert_ok(ur_search_run(&result, &search, &diag), &diag);
    assert_true(result.complete || (result.miss_chance > 0 && result.miss_chance < 0.01));
    const ur_solution *found = find_solution(&result, state, after);
    assert_int_equal(found->gap_count, s.gap_count);
    assert_in_range(found->wrong_count, is_plain ? s.wrong_count : 0, s.wrong_count);
    for (size_t i = 0; is_plain && i < s.gap_count; i++)
      assert_int_equal(found->gaps[i].length, s.gaps[i]);
    for (size_t i = 0; is_plain && i < s.wrong_count; i++)
      assert_int_equal(found->wrong[i].entry, s.wrong[i]);
    ur_search_result_release(&result);
    ur_observations_release(&seen);
    ur_buf_free(&s.text);
  }
  model_free(&model);
}

TEST(a_gap_with_too_little_on_either_side) {
  check_planted("java", (recipe){"nextInt(64)", 64, 2, 5, 6, .most_gap = 30}, 20, true);
}

TEST(long_gaps_around_one_telling_run) {
  for (size_t run = 0; run < 3; run++)
    check_planted("java", (recipe){"nextInt(256)", 256, 3, 3, 4, 5, 3000, 0, run, 8}, 25, true);
}

TEST(long_gaps_with_too_little_on_either_side) {
  check_planted("java", (recipe){"nextInt(64)", 64, 3, 7, 7, 3, 20000, .errors = 0}, 20, true);
}

TEST(draws_of_varying_length_before_the_telling_run) {
  check_planted("java",
                (recipe){"nextBoolean() ? nextInt(256) : nextInt(256) ^ nextInt(1)", 256, 2, 3, 3,
                         0, 5000, 0, 1, 8},
                2, true);
}

TEST(a_gap_between_every_two_entries) {
  check_planted("java", (recipe){"nextInt(4096)", 4096, 40, 1, 1, .most_gap = 2}, 10, false);
}

TEST(wrong_entries) {
  for (size_t errors = 1; errors <= 3; errors++)
    check_planted("java", (recipe){"nextInt(64)", 64, 1, 18, 30, .errors = errors}, 25, true);
}

TEST(gaps_and_wrong_entries_together) {
  check_planted("java", (recipe){"nextInt(256)", 256, 2, 6, 14, 0, 40, .errors = 1}, 25, true);
}

TEST(droppers) {
  const char *lamp = "dropper(8) == 7";
  check_planted("minecraft", (recipe){lamp, 2, 2, 150, 150, .most_gap = 9}, 2, false);
  check_planted("minecraft", (recipe){lamp, 2, 1, 300, 300, .errors = 2}, 2, true);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(small_generators_give_exactly_what_brute_force_does),
      cmocka_unit_test(gaps_longer_than_the_cycle),
      cmocka_unit_test(a_gap_with_too_little_on_either_side),
      cmocka_unit_test(long_gaps_around_one_telling_run),
      cmocka_unit_test(long_gaps_with_too_little_on_either_side),
      cmocka_unit_test(draws_of_varying_length_before_the_telling_run),
      cmocka_unit_test(a_gap_between_every_two_entries),
      cmocka_unit_test(wrong_entries),
      cmocka_unit_test(gaps_and_wrong_entries_together),
      cmocka_unit_test(droppers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
