// Searches over seeds, advances, params and their products, against brute force.
#include <stdio.h>
#include <unistd.h>

#include "support/cracking.h"

static const char *const generators[] = {
    "state u32 s; void step() { s = s * 1103515245 + 24691 * k; }",
    "state u32 s; void step() { s = rotl(s * s + s * 77 + k, 11) + 0x9e3779b9; }",
    // The step stops the model on the way, from some seeds.
    "state u32 s; void step() { s = s * 69069 + k; assert(s >> 22 != 5); }",
};

static const char game[] = "param int k = 1 in -2..3; int calls = k;\n"
                           "void seed(int n) { s = n * 2654435761u + 1; }\n"
                           "int roll(int n) { step(); calls++; return (s >> 12) % n; }\n";

static const char *const conditions[] = {
    "roll(9) == 0",
    "roll(5) + calls == 3 && roll(2) == 1",
    "12 / roll(4) == 6",
};

// Values from `low` to `high` for the param, the seed and the advance; one value makes no axis.
typedef struct {
  int low[3], high[3];
} box;

static const box boxes[] = {
    {{1, -700, 0}, {1, 900, 0}},  {{1, 5, 3}, {1, 5, 3001}},  {{-2, 9, 0}, {3, 9, 0}},
    {{1, -20, 10}, {1, 20, 111}}, {{-2, -3, 0}, {3, 11, 36}},
};

static ur_space space_of(const box *b) {
  static const ur_axis_kind kinds[] = {UR_AXIS_PARAM, UR_AXIS_SEED, UR_AXIS_ADVANCE};
  ur_space space = {.has_seed = b->low[1] == b->high[1], .seed = (uint32_t)b->low[1]};
  for (int i = 0; i < 3; i++) {
    ur_scalar type = i == 2 ? UR_UINT_TYPE(128) : UR_INT_TYPE(32);
    ur_range range = {ur_key(type, (uint32_t)b->low[i]), ur_key(type, (uint32_t)b->high[i])};
    if (b->low[i] != b->high[i])
      assert_true(
          UR_LIST_PUSH(&space.axes, (ur_axis){kinds[i], 1, type, range, ur_mask(type.bits)}));
  }
  return space;
}

typedef struct {
  ur_value state, column;
} match;

typedef UR_LIST(match) matches;

// Tries each advance on a copy of one walking machine.
static void try_advances(matches *out, ur_machine *walker, const box *b, const ur_expr *condition,
                         const ur_expr *column) {
  for (int advance = 0; advance <= b->high[2]; advance++) {
    ur_machine copy;
    assert_int_equal(ur_machine_clone(&copy, walker, NULL), UR_OK);
    match found = {.state = copy.cells[0]};
    ur_value holds = 0;
    if (advance >= b->low[2] && ur_eval(&holds, &copy, condition, NULL) == UR_OK && holds) {
      assert_int_equal(ur_eval(&found.column, &copy, column, NULL), UR_OK);
      assert_true(UR_LIST_PUSH(out, found));
    }
    ur_machine_release(&copy);
    if (ur_eval(NULL, walker, walker->program->step, NULL) != UR_OK)
      return;
  }
}

static matches brute_force(test_model *model, const box *b, const ur_expr *condition,
                           const ur_expr *column) {
  matches found = {0};
  ur_machine walker;
  assert_int_equal(ur_machine_clone(&walker, &model->machine, NULL), UR_OK);
  for (int k = b->low[0]; k <= b->high[0]; k++) {
    for (int n = b->low[1]; n <= b->high[1]; n++) {
      ur_value seed = (uint32_t)n;
      walker.cells[1] = (uint32_t)k;
      assert_int_equal(ur_machine_restart(&walker, NULL), UR_OK);
      assert_int_equal(ur_eval_call(NULL, &walker, model->program->seed, &seed, NULL), UR_OK);
      try_advances(&found, &walker, b, condition, column);
    }
  }
  ur_machine_release(&walker);
  return found;
}

static void check_search(const ur_search *search, const matches *expected) {
  ur_search_result result;
  ur_diag diag = {0};
  assert_int_equal(ur_search_run(&result, search, &diag), expected->count ? UR_OK : UR_NO);
  size_t listed = expected->count < search->limit ? expected->count : search->limit;
  bool is_cut = search->finds && !search->best && expected->count >= search->limit;
  assert_int_equal(result.listed, listed);
  assert_int_equal(result.count, is_cut ? listed : expected->count);
  assert_int_equal(result.complete, !is_cut);
  for (size_t i = 0; i < listed; i++) {
    assert_int_equal(result.solutions[i].state[0], expected->items[i].state);
    assert_int_equal(result.solutions[i].show[0], expected->items[i].column);
    if (search->best)
      assert_int_equal(result.solutions[i].best, expected->items[i].column);
  }
  ur_search_result_release(&result);
}

// Highest column first; equal ones keep their order.
static void rank_matches(matches *list) {
  for (size_t i = 1; i < list->count; i++) {
    match moved = list->items[i];
    size_t at = i;
    for (; at > 0 && list->items[at - 1].column < moved.column; at--)
      list->items[at] = list->items[at - 1];
    list->items[at] = moved;
  }
}

static size_t check_box(test_model *model, const char *condition, const box *b, unsigned threads) {
  ur_observations seen = observe_text(model, NULL, condition);
  const ur_expr *column = model_expression(model, "s % 200");
  matches expected = brute_force(model, b, seen.entries.items[0].expr, column);
  ur_space space = space_of(b);
  ur_search search = search_of(model, &seen);
  search.space = &space;
  search.threads = threads;
  search.show = &column;
  search.show_count = 1;
  search.exhaustive = true;
  check_search(&search, &expected);
  search.limit = 7;
  check_search(&search, &expected);
  search.finds = true;
  check_search(&search, &expected);
  search.best = column;
  rank_matches(&expected);
  check_search(&search, &expected);
  size_t count = expected.count;
  UR_LIST_FREE(&expected);
  ur_space_release(&space);
  ur_observations_release(&seen);
  return count;
}

static test_model game_on(const char *generator) {
  char text[512];
  snprintf(text, sizeof text, "%s\n%s", generator, game);
  return model_compile(text);
}

TEST(every_kind_of_space_gives_what_brute_force_does) {
  size_t total = 0;
  unsigned round = 0;
  for (size_t g = 0; g < UR_COUNT_OF(generators); g++) {
    test_model model = game_on(generators[g]);
    for (size_t c = 0; c < UR_COUNT_OF(conditions); c++)
      for (size_t b = 0; b < UR_COUNT_OF(boxes); b++)
        total += check_box(&model, conditions[c], &boxes[b], 1 + round++ % 4);
    model_free(&model);
  }
  assert_true(total > 5000);
}

// Runs a search of the second generator, and checks its status and a part of what it says.
static void expect_verdict(const box *b, bool finds, const char *text, ur_status status,
                           const char *words) {
  test_model model = game_on(generators[1]);
  model.machine.budget = 1000;
  ur_observations seen = observe_text(&model, NULL, text);
  ur_space space = space_of(b);
  ur_search search = search_of(&model, &seen);
  search.space = &space;
  search.finds = finds;
  search.limit = 3;
  ur_search_result result;
  ur_diag diag = {0};
  assert_int_equal(ur_search_run(&result, &search, &diag), status);
  if (!strstr(diag.message, words) && !strstr(diag.hint, words))
    fail_msg("`%s` is not in: %s (%s)", words, diag.message, diag.hint);
  ur_search_result_release(&result);
  ur_space_release(&space);
  ur_observations_release(&seen);
  model_free(&model);
}

TEST(refusals_speak_of_the_space_that_was_asked_for) {
  box seeds = {{1, 0, 0}, {1, INT32_MAX, 0}};
  expect_verdict(&seeds, false, "roll(8) == 1", UR_ERR_LIMIT, "3.0 bits of the 31");
  box few = {{1, 0, 0}, {1, 99, 0}};
  expect_verdict(&few, false, "roll(8) < 7\nroll(8) == 9", UR_NO, "no seed fits: entry 2");
  expect_verdict(&few, true, "roll(8) == 9", UR_NO, "holds for no seed");
  box vast = {{1, 0, 0}, {1, INT32_MAX, INT32_MAX}};
  expect_verdict(&vast, true, "roll(1 << 20) == 1 && roll(1 << 20) == 2 && roll(1 << 20) == 3",
                 UR_ERR_LIMIT, "--within, or fewer unknowns, would shorten it; --force");
}

TEST(a_find_with_near_answers_is_not_refused_for_its_range) {
  box vast = {{1, 0, 0}, {1, INT32_MAX, INT32_MAX}};
  expect_verdict(&vast, true, "roll(100) == 1", UR_OK, "");
}

TEST(an_entry_that_only_another_setting_allows_is_possible) {
  box settings = {{-2, 0, 0}, {3, 200000, 0}};
  expect_verdict(&settings, true, "k == -1", UR_OK, "");
}

TEST(a_candidate_that_never_ends_leaves_the_search_incomplete) {
  test_model model = model_compile("state u32 s; void seed(int n) { s = n; }"
                                   "bool f() { while (s % 10 == 3) {} return s % 100 == 0; }");
  model.machine.budget = 500;
  ur_observations seen = observe_text(&model, NULL, "f()");
  ur_space space = space_of(&(box){{0, 0, 0}, {0, 999, 0}});
  ur_search search = search_of(&model, &seen);
  search.space = &space;
  ur_search_result result;
  ur_diag diag = {0};
  assert_ok(ur_search_run(&result, &search, &diag), &diag);
  assert_int_equal(result.count, 10);
  assert_false(result.complete);
  ur_search_result_release(&result);
  ur_space_release(&space);
  ur_observations_release(&seen);
  model_free(&model);
}

typedef struct {
  unsigned polls_left;
  matches reported;
} audience;

static bool proceed(void *context, const ur_work *work) {
  (void)work;
  audience *a = context;
  return a->polls_left && a->polls_left--;
}

static ur_status note(void *context, const ur_solution *solution) {
  audience *a = context;
  assert_true(UR_LIST_PUSH(&a->reported, (match){solution->state[0], solution->show[0]}));
  return UR_OK;
}

TEST(a_journal_lets_an_interrupted_search_go_on) {
  test_model model = game_on(generators[1]);
  ur_observations seen = observe_text(&model, NULL, "roll(40) == 0");
  const ur_expr *column = model_expression(&model, "calls");
  box b = {{1, 0, 0}, {1, 999, 9}};
  matches expected = brute_force(&model, &b, seen.entries.items[0].expr, column);
  char path[] = "/tmp/unroll-scan-XXXXXX";
  assert_int_equal(close(mkstemp(path)), 0);
  assert_int_equal(unlink(path), 0);
  ur_space space = space_of(&b);
  audience a = {0};
  ur_host host = {.context = &a, .proceed = proceed};
  ur_search search = search_of(&model, &seen);
  search.space = &space;
  search.finds = true;
  search.show = &column;
  search.show_count = 1;
  search.host = &host;
  search.journal = path;
  search.report = note;
  search.report_context = &a;
  ur_search_result result = {0};
  ur_status status = UR_ERR_CANCELLED;
  unsigned runs = 0;
  for (; status == UR_ERR_CANCELLED; runs++) {
    ur_search_result_release(&result);
    a.polls_left = runs;
    a.reported.count = 0;
    search.threads = 1 + runs % 3;
    status = ur_search_run(&result, &search, NULL);
  }
  assert_int_equal(status, UR_OK);
  assert_true(runs > 3 && result.complete && result.explanation.candidates < 10000);
  assert_int_equal(a.reported.count, expected.count);
  assert_memory_equal(a.reported.items, expected.items, expected.count * sizeof(match));
  ur_search_result_release(&result);

  a.polls_left = 1000;
  model.machine.cells[1] = 2;
  assert_int_equal(ur_search_run(&result, &search, NULL), UR_ERR_INPUT);
  ur_search_result_release(&result);
  assert_int_equal(unlink(path), 0);
  UR_LIST_FREE(&a.reported);
  UR_LIST_FREE(&expected);
  ur_space_release(&space);
  ur_observations_release(&seen);
  model_free(&model);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_kind_of_space_gives_what_brute_force_does),
      cmocka_unit_test(refusals_speak_of_the_space_that_was_asked_for),
      cmocka_unit_test(a_find_with_near_answers_is_not_refused_for_its_range),
      cmocka_unit_test(an_entry_that_only_another_setting_allows_is_possible),
      cmocka_unit_test(a_candidate_that_never_ends_leaves_the_search_incomplete),
      cmocka_unit_test(a_journal_lets_an_interrupted_search_go_on),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
