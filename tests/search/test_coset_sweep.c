// Cosets swept by a kernel must give what a replay of each candidate gives.
#include "base/hash.h"
#include "search/confirm.h"
#include "support/cracking.h"
#include "support/scratch.h"

enum { WIDTH = 3, WIDE = 18 }; // A coset that wide is worth a kernel.

typedef struct {
  test_model model;
  ur_space space;
  ur_observations seen;
  ur_problem problem;
  ur_confirmer swept, replayed;
  ur_value base[WIDTH], directions[40 * WIDTH];
} trial;

static void begin(trial *t) {
  ur_diag diag = {0};
  *t = (trial){
      .model = model_compile(
          "state u32 a; state i64 b; state u8 c in 3..200;"
          "u32 next() { a = a * 69069 + (u32) (b >> 7) + c; b = b * 5 + a; return a ^ a >> 13; }")};
  assert_ok(ur_space_of_states(&t->space, t->model.program, &diag), &diag);
  t->seen = observe_text(&t->model, "next() % 3", "1 0 2 2");
  t->problem = (ur_problem){.start = &t->model.machine,
                            .space = &t->space,
                            .entries = t->seen.entries.items,
                            .entry_count = t->seen.entries.count,
                            .threads = 2};
  assert_ok(ur_confirmer_init(&t->swept, &t->problem, 1 << 20, &diag), &diag);
  assert_ok(ur_confirmer_init(&t->replayed, &t->problem, 1 << 20, &diag), &diag);
}

static void end(trial *t) {
  ur_confirmer_release(&t->swept);
  ur_confirmer_release(&t->replayed);
  ur_observations_release(&t->seen);
  ur_space_release(&t->space);
  model_free(&t->model);
}

// Direction i has bit `first` + i of b. A `dense` one also changes the other axes.
static void choose_directions(trial *t, unsigned first, bool dense) {
  for (unsigned i = 0; first + i < 64 && i < 40; i++) {
    t->directions[i * WIDTH] = dense ? (uint32_t)ur_hash(i, 1) : 0;
    t->directions[i * WIDTH + 1] = (ur_value)1 << (first + i);
    t->directions[i * WIDTH + 2] = dense ? (uint8_t)ur_hash(i, 2) : 0;
  }
}

static void check_coset(trial *t, uint64_t number, unsigned count) {
  ur_sink swept = ur_confirmer_sink(&t->swept), replayed = ur_confirmer_sink(&t->replayed);
  ur_space_sample(t->base, &t->space, number);
  ur_coset coset = {t->base, t->directions, count};
  assert_int_equal(ur_sink_propose_coset(&swept, &t->problem, &coset), UR_OK);
  assert_int_equal(ur_sink_propose_each(&replayed, &t->problem, &coset), UR_OK);
  assert_int_equal(t->swept.count, t->replayed.count);
}

static void check_directions(unsigned first, bool dense) {
  trial t;
  begin(&t);
  choose_directions(&t, first, dense);
  check_coset(&t, 0, WIDE);
  for (unsigned i = 1; i < 60; i++)
    check_coset(&t, i, i % 15);
  assert_true(t.swept.workers[0].replayed * 10 < t.replayed.workers[0].replayed);
  choose_directions(&t, first - 1, !dense);
  check_coset(&t, 60, 12);
  ur_confirmer_sort(&t.swept);
  ur_confirmer_sort(&t.replayed);
  assert_true(t.swept.count > 1000);
  assert_int_equal(t.swept.count, t.replayed.count);
  assert_memory_equal(t.swept.found.items, t.replayed.found.items,
                      t.swept.found.count * sizeof(ur_value));
  end(&t);
}

static void a_run_of_bits_is_swept(void **state) {
  (void)state;
  check_directions(9, false);
}

static void dense_directions_are_swept(void **state) {
  (void)state;
  check_directions(64 - WIDE, true);
}

// Too wide to replay, so it is checked against its quarters, each of which takes one thread.
static void threads_share_a_coset(void **state) {
  (void)state;
  trial t;
  begin(&t);
  choose_directions(&t, 9, true);
  ur_space_sample(t.base, &t.space, 1);
  ur_sink whole = ur_confirmer_sink(&t.swept), parts = ur_confirmer_sink(&t.replayed);
  assert_int_equal(ur_sink_propose_coset(&whole, &t.problem, &(ur_coset){t.base, t.directions, 22}),
                   UR_OK);
  for (unsigned part = 0; part < 4; part++) {
    assert_int_equal(
        ur_sink_propose_coset(&parts, &t.problem, &(ur_coset){t.base, t.directions, 20}), UR_OK);
    for (size_t i = 0; i < WIDTH; i++)
      t.base[i] ^= t.directions[(20 + part % 2) * WIDTH + i];
  }
  ur_confirmer_sort(&t.swept);
  ur_confirmer_sort(&t.replayed);
  assert_true(t.swept.count > 1000);
  assert_int_equal(t.swept.count, t.replayed.count);
  assert_memory_equal(t.swept.found.items, t.replayed.found.items,
                      t.swept.found.count * sizeof(ur_value));
  end(&t);
}

static bool stop_once_searching(void *context, const ur_work *work) {
  (void)context;
  return work->total != 0x1p40;
}

static void a_sweep_can_be_cancelled(void **state) {
  (void)state;
  trial t;
  begin(&t);
  t.problem.host = &(ur_host){.proceed = stop_once_searching};
  choose_directions(&t, 9, false);
  ur_space_sample(t.base, &t.space, 1);
  ur_sink sink = ur_confirmer_sink(&t.swept);
  assert_int_equal(ur_sink_propose_coset(&sink, &t.problem, &(ur_coset){t.base, t.directions, 40}),
                   UR_ERR_CANCELLED);
  assert_string_equal(t.swept.failure_diag.message, "interrupted");
  end(&t);
}

static void count_warning(void *context, const ur_diag *warning) {
  assert_non_null(strstr(warning->message, "no-such-compiler"));
  ++*(int *)context;
}

// Changes the environment, so it runs last.
static void without_a_compiler_it_warns_once_and_replays(void **state) {
  (void)state;
  trial t;
  int warnings = 0;
  assert_int_equal(setenv("CC", "no-such-compiler", 1), 0);
  begin(&t);
  t.problem.host = &(ur_host){&warnings, .warn = count_warning};
  choose_directions(&t, 20, false);
  check_coset(&t, 0, WIDE);
  check_coset(&t, 1, WIDE);
  assert_int_equal(warnings, 1);
  end(&t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_run_of_bits_is_swept),
      cmocka_unit_test(dense_directions_are_swept),
      cmocka_unit_test(threads_share_a_coset),
      cmocka_unit_test(a_sweep_can_be_cancelled),
      cmocka_unit_test(without_a_compiler_it_warns_once_and_replays),
  };
  return cmocka_run_group_tests(tests, scratch_cache_set_up, scratch_tear_down);
}
