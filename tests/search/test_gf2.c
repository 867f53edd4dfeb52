// The GF(2) method against brute force on small generators, and on planted states at full size.
#include <stdio.h>

#include "search/confirm.h"
#include "solve/gf2/hull.h"
#include "support/cracking.h"

// Each has 13 bits of state in one cell, and defines step(), and byte(), which steps.
static const char *const small_generators[] = {
    "state u16 s : 13; void step() { s ^= s << 3; s ^= s >> 5; s ^= s << 1; }"
    "int byte() { step(); return s >> 5; }",
    // Galois, with a branch.
    "state u16 s : 13; void step() { for (int i = 0; i < 8; i++) { bool out = s & 1; s >>= 1;"
    "if (out) s ^= 0x1C80; } } int byte() { step(); return s & 255; }",
    // Fibonacci, with XNOR.
    "state int s in 0..8191; void step() { for (int i = 0; i < 7; i++)"
    "s = s >> 1 | (~(s ^ s >> 1 ^ s >> 2 ^ s >> 5) & 1) << 12; }"
    "int byte() { step(); return s & 255; }",
    // By a table, as a CRC is, and with a sign test.
    "state i16 s in 0..8191; const int t[4] = {0, 0x1234, 0x0F0F, 0x1234 ^ 0x0F0F};"
    "void step() { for (int i = 0; i < 4; i++) s = s >> 2 ^ t[s & 3];"
    "s ^= (i16)(s << 3) < 0 ? 5 : 0; } int byte() { step(); return s >> 2 & 255; }",
};

static const char draws[] =
    "int below(int n) { int r, tries = 0; do { r = byte(); assert(++tries < 9); }"
    "                   while (r >= 256 / n * n); return r % n; }\n"
    "int maybe() { if (byte() < 64) return byte() >> 5; return 9; }\n"
    // In these the ways are equally likely, or are taken to be.
    "int toss() { if (byte() & 1) byte(); return byte() >> 2; }\n"
    "int reroll() { int a = byte() % 8, b = byte() % 8; return a == b ? byte() % 8 : b; }\n"
    "int blink() { int r = byte(); return r & 6 ? 2 : r & 1; }\n";

static const char *const questions[] = {"byte() >> 6",
                                        "byte() * 100 >> 8",
                                        "byte() % 12",
                                        "below(12)",
                                        "maybe()",
                                        "blink()",
                                        "byte() < 100",
                                        "byte() + byte()",
                                        "byte() / 256.0f > 0.7f",
                                        "(byte() & 0x44) == 4",
                                        "toss()",
                                        "reroll()"};

// Runs the method itself: the planner would interpret so small a search.
static void check_method(test_model *model, const ur_observations *seen, unsigned *applied) {
  ur_space space;
  ur_diag diag = {0};
  assert_ok(ur_space_of_states(&space, model->program, &diag), &diag);
  ur_problem problem = {.start = &model->machine,
                        .space = &space,
                        .entries = seen->entries.items,
                        .entry_count = seen->entries.count,
                        .effort = UR_EFFORT_EXHAUSTIVE,
                        .threads = 1};
  ur_plan plan = {0};
  if (ur_method_gf2.plan(&plan, &problem, &diag) == UR_OK) {
    ur_confirmer found;
    assert_ok(ur_confirmer_init(&found, &problem, 1000000, &diag), &diag);
    ur_sink sink = ur_confirmer_sink(&found);
    ur_coverage coverage = {0};
    assert_ok(ur_method_gf2.run(&coverage, plan.work, &sink, &diag), &diag);
    ur_confirmer_sort(&found);
    size_t count = 0;
    for (uint32_t state = 0; state < 8192; state++) {
      if (entries_that_fit(model, seen, state) < seen->entries.count)
        continue;
      assert_true(count < found.count);
      assert_int_equal(found.found.items[count++], state);
    }
    assert_int_equal(found.count, count);
    assert_true(coverage.miss_chance < 1e-6);
    ur_confirmer_release(&found);
    ++*applied;
  }
  ur_method_gf2.release(plan.work);
  ur_space_release(&space);
}

TEST(small_generators_give_what_brute_force_gives) {
  test_random random = {1};
  unsigned applied = 0, trials = 0;
  for (size_t g = 0; g < UR_COUNT_OF(small_generators); g++) {
    ur_buf source = {0};
    ur_buf_printf(&source, "%s\n%s", small_generators[g], draws);
    test_model model = model_compile(source.text);
    for (size_t trial = 0; trial < 2 * UR_COUNT_OF(questions); trial++, trials++) {
      const char *of = questions[trial % UR_COUNT_OF(questions)];
      ur_buf text = {0};
      model.machine.cells[0] = 1 + random_below(&random, 8190);
      append_values(&text, &model, of, 2 + random_below(&random, 4));
      if (trial % 3 == 2) // From another state, so that often nothing fits.
        model.machine.cells[0] = 1 + random_below(&random, 8190);
      append_values(&text, &model, of, 2);
      ur_observations seen = observe_text(&model, of, text.text);
      check_method(&model, &seen, &applied);
      ur_observations_release(&seen);
      ur_buf_free(&text);
    }
    model_free(&model);
    ur_buf_free(&source);
  }
  assert_true(applied > trials * 3 / 4);
}

TEST(a_hull_holds_for_every_member_and_leaves_nothing_out) {
  test_random random = {2};
  ur_graph graph;
  assert_int_equal(ur_graph_init(&graph, NULL), UR_OK);
  ur_term x = ur_term_input(&graph, UR_INT_TYPE(8), ur_full_range(UR_INT_TYPE(8)));
  for (int trial = 0; trial < 3000; trial++) {
    ur_fact fact = {.term = x};
    for (uint64_t pieces = 1 + random_below(&random, 2); pieces > 0; pieces--) {
      ur_u128 low = random_below(&random, 236);
      ur_set_add(&fact.set, (ur_range){low, low + random_below(&random, 20)});
    }
    ur_hull hull;
    ur_hull_of(&hull, &graph, &fact, 255);
    unsigned constant_masks = 0;
    for (unsigned mask = 0; mask < 256; mask++) {
      bool is_constant = true;
      for (unsigned key = 0; key < 256; key++)
        is_constant &=
            !ur_set_has(&fact.set, key) || !__builtin_parity((key ^ 128 ^ hull.sample) & mask);
      constant_masks += is_constant;
      for (unsigned i = 0; i < hull.count; i++)
        assert_true(hull.masks[i] != mask || is_constant);
    }
    assert_int_equal(constant_masks, 1U << hull.count);
  }
  ur_graph_release(&graph);
}

static const char xorshift128[] =
    "state u32 w[4]; void step() { u32 t = w[0] ^ w[0] << 11; w[0] = w[1]; w[1] = w[2];"
    "w[2] = w[3]; w[3] ^= w[3] >> 19 ^ t ^ t >> 8; } u32 next() { step(); return w[3]; }"
    "int nearly() { u32 r; do r = next() >> 20; while (r >= 4000); return r; }"
    "void seed(u32 v) { for (int i = 0; i < 4; i++) w[i] = v = v * 1812433253 + 1; }";

static const char ring[] =
    "state u32 w[16]; state int at in 0..15;"
    "void step() { u32 a = w[at] ^ w[at] << 7; at = at + 1 & 15; w[at] ^= w[at] >> 3 ^ a ^ a >> 9; "
    "}"
    "u32 next() { step(); return w[at]; }"
    "void seed(u32 v) { for (int i = 0; i < 16; i++) w[i] = v = v * v + v * 1812433253 + 1; }";

static const struct {
  const char *model, *of;
  size_t count, trials;
  bool is_complete;
} planted[] = {
    {xorshift128, "next() >> 28", 48, 60, true},
    {xorshift128, "next() % 6", 170, 30, true},
    {xorshift128, "(int)(next() / 4294967296.0 * 100)", 40, 60, true},
    {xorshift128, "nearly()", 16, 60, false},
    {ring, "next() >> 16", 120, 10, true},
    {"use v8;", "(int)(random() * 1000)", 70, 8, true},
    {"use luajit;", "(int)(random() * 256)", 48, 20, true},
    {"use mt19937;", "next()", 630, 2, true},
    {"use php;", "mt_rand() >> 19", 2000, 1, true},
};

// Positions in a buffer count once, so the answer is known by what it predicts.
static void check_planted(test_model *model, size_t row, test_random *random) {
  enum { NEXT = 80 };
  ur_buf text = {0};
  ur_diag diag = {0};
  ur_value seed = 1 + random_below(random, INT32_MAX);
  if (strstr(planted[row].model, "luajit"))
    for (uint32_t i = 0; i < model->program->state_end; i++)
      model->machine.cells[i] = random_u64(random);
  else
    assert_ok(ur_eval_call(NULL, &model->machine, model->program->seed, &seed, &diag), &diag);
  append_values(&text, model, planted[row].of, 1 + random_below(random, 700));
  text.length = 0;
  append_values(&text, model, planted[row].of, planted[row].count);
  ur_value future[NEXT];
  for (size_t i = 0; i < NEXT; i++)
    future[i] = model_eval(model, planted[row].of);
  ur_observations seen = observe_text(model, planted[row].of, text.text);
  ur_search search = search_of(model, &seen);
  search.predict = seen.entries.items[0].expr;
  search.next = NEXT;
  ur_search_result result;
  assert_ok(ur_search_run(&result, &search, &diag), &diag);
  assert_string_equal(result.method, "gf2");
  if (result.count != 1)
    fail_msg("row %zu has %llu solutions", row, (unsigned long long)result.count);
  assert_memory_equal(result.solutions[0].next, future, sizeof future);
  assert_true(planted[row].is_complete ? result.complete : result.miss_chance < 1e-3);
  ur_search_result_release(&result);
  ur_observations_release(&seen);
  ur_buf_free(&text);
}

TEST(planted_states_are_found_once) {
  test_random random = {3};
  for (size_t row = 0; row < UR_COUNT_OF(planted); row++) {
    test_model model = model_compile(planted[row].model);
    for (size_t trial = 0; trial < planted[row].trials; trial++)
      check_planted(&model, row, &random);
    model_free(&model);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(small_generators_give_what_brute_force_gives),
      cmocka_unit_test(a_hull_holds_for_every_member_and_leaves_nothing_out),
      cmocka_unit_test(planted_states_are_found_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
