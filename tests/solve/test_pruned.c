#include "support/testing.h"

#include <math.h>

#include "base/buf.h"
#include "solve/lattice/pruned.h"
#include "solve/lattice/windows.h"
#include "support/cracking.h"

enum { THREADS = 3, ROW_LIMIT = 160, FOUND_LIMIT = 256 };

#define POWER(bits) ((ur_u128)1 << (bits))

static const ur_affine java_step = {0x5DEECE66D, 11};

typedef struct {
  ur_u128 modulus, planted;
  ur_lattice_row rows[ROW_LIMIT];
  size_t count;
} puzzle;

typedef struct {
  ur_u128 found[THREADS][FOUND_LIMIT];
  size_t counts[THREADS], total;
  ur_lattice_cost spent;
} outcome;

static ur_lattice_problem as_problem(const puzzle *p) {
  return (ur_lattice_problem){p->modulus, p->rows, p->count};
}

// Observes which half each state lies in, with up to `most_skipped` unseen steps between them.
static puzzle plant(test_random *random, ur_u128 m, ur_affine step, size_t count,
                    unsigned most_skipped) {
  puzzle p = {.modulus = m, .planted = random_u128(random) % m, .count = count};
  step = (ur_affine){step.multiplier % m, step.increment % m};
  ur_affine map = UR_AFFINE_IDENTITY;
  for (size_t i = 0; i < count; i++) {
    map = ur_affine_then(map, ur_affine_power(step, 1 + random_below(random, most_skipped + 1), m),
                         m);
    bool upper = ur_affine_apply(map, p.planted, m) >= m / 2;
    ur_affine from_low = {map.multiplier, ur_mod_sub(map.increment, upper ? m / 2 : 0, m)};
    p.rows[i] = (ur_lattice_row){from_low, (upper ? m - m / 2 : m / 2) - 1};
  }
  return p;
}

static bool fits(const puzzle *p, ur_u128 x) {
  for (size_t i = 0; i < p->count; i++)
    if (ur_affine_apply(p->rows[i].map, x, p->modulus) > p->rows[i].slack)
      return false;
  return true;
}

static size_t count_by_brute_force(const puzzle *p) {
  size_t count = 0;
  for (ur_u128 x = 0; x < p->modulus; x++)
    count += fits(p, x);
  return count;
}

static ur_status gather(void *context, unsigned worker, ur_u128 x) {
  outcome *out = context;
  if (worker >= THREADS || out->counts[worker] == FOUND_LIMIT)
    return UR_ERR_MEMORY;
  out->found[worker][out->counts[worker]++] = x;
  return UR_OK;
}

static size_t times_found(const outcome *out, ur_u128 x) {
  size_t times = 0;
  for (unsigned w = 0; w < THREADS; w++)
    for (size_t i = 0; i < out->counts[w]; i++)
      times += out->found[w][i] == x;
  return times;
}

// Checks that all it reports are solutions, and come once.
static outcome solve(const puzzle *p, double accepted_miss, unsigned threads) {
  outcome out = {0};
  ur_lattice_problem problem = as_problem(p);
  ur_lattice_sink sink = {gather, &out, threads, NULL};
  ur_diag diag = {0};
  assert_ok(ur_pruned_solve(&out.spent, &problem, accepted_miss, &sink, &diag), &diag);
  for (unsigned w = 0; w < THREADS; w++) {
    for (size_t i = 0; i < out.counts[w]; i++, out.total++) {
      assert_true(out.found[w][i] < p->modulus && fits(p, out.found[w][i]));
      assert_int_equal(times_found(&out, out.found[w][i]), 1);
    }
  }
  return out;
}

TEST(planted_states_are_found) {
  const ur_u128 moduli[] = {POWER(24), POWER(31) - 1, 1000000000, POWER(32), POWER(34) - 41};
  test_random random = {1};
  for (unsigned i = 0; i < 100; i++) {
    puzzle p = plant(&random, moduli[i % UR_COUNT_OF(moduli)], java_step, 96, i % 4 == 3);
    outcome out = solve(&p, 1e-4, i % 3 ? 1 : THREADS);
    assert_int_equal(times_found(&out, p.planted), 1);
    assert_true(out.spent.miss_chance > 0 && out.spent.miss_chance < 1e-12);
  }
}

TEST(few_observations_give_what_brute_force_does) {
  test_random random = {2};
  size_t solutions = 0;
  for (unsigned i = 0; i < 12; i++) {
    puzzle p = plant(&random, i % 2 ? POWER(20) : 1048573, java_step, 17 + i / 3, 0);
    outcome out = solve(&p, 1e-2, i % 3 ? 1 : THREADS);
    assert_int_equal(out.total, count_by_brute_force(&p));
    assert_true(out.spent.miss_chance <= 1e-2);
    solutions += out.total;
  }
  assert_true(solutions > 24);
}

// A search that finds nothing claims the chance that it had of missing.
TEST(misses_are_as_frequent_as_claimed) {
  enum { SEEDS = 120 };
  test_random random = {3};
  double claimed = 0;
  double missed = 0;
  for (unsigned i = 0; i < SEEDS; i++) {
    puzzle p = plant(&random, POWER(40), java_step, 80, 1);
    outcome out = solve(&p, 0.4, 1);
    missed += out.total == 0;
    claimed += out.total == 0 ? out.spent.miss_chance : 0;
  }
  assert_true(missed > 0);
  double chance = claimed / missed;
  double deviation = sqrt(SEEDS * chance * (1 - chance));
  assert_true(chance <= 0.4);
  assert_true(missed < SEEDS * chance + 2 * deviation);
  assert_true(missed > SEEDS * chance / 3);
}

TEST(a_wrong_row_leaves_nothing_and_a_small_chance) {
  test_random random = {4};
  puzzle p = plant(&random, POWER(30), java_step, 96, 0);
  p.rows[50].map.increment ^= POWER(29);
  outcome out = solve(&p, 1e-3, THREADS);
  assert_int_equal(out.total, 0);
  assert_true(out.spent.miss_chance > 0 && out.spent.miss_chance <= 1e-3);
}

TEST(states_that_no_row_tells_apart_all_come) {
  test_random random = {5};
  puzzle p = plant(&random, POWER(30), java_step, 96, 0);
  p.modulus *= 4;
  for (size_t i = 0; i < p.count; i++) {
    ur_lattice_row *row = &p.rows[i];
    *row = (ur_lattice_row){{row->map.multiplier * 4, row->map.increment * 4}, row->slack * 4 + 3};
  }
  assert_int_equal(solve(&p, 1e-4, 1).total, 4);
}

// With this multiplier, x and x + 2^10 stay 2^10 apart for ever.
TEST(clustered_solutions_get_the_complete_search) {
  test_random random = {6};
  for (unsigned i = 0; i < 4; i++) {
    puzzle p = plant(&random, POWER(20), (ur_affine){1 + POWER(10), 12345}, 64, 0);
    if (count_by_brute_force(&p) > FOUND_LIMIT)
      continue;
    outcome out = solve(&p, 1e-4, 1);
    assert_int_equal(out.total, count_by_brute_force(&p));
    assert_true(out.spent.miss_chance == 0);
    return;
  }
  fail_msg("every puzzle had too many solutions");
}

TEST(a_search_that_cannot_be_sure_hands_over) {
  test_random random = {10};
  puzzle p = plant(&random, POWER(20), java_step, 18, 0);
  outcome out = solve(&p, 0, 1);
  assert_int_equal(out.total, count_by_brute_force(&p));
  assert_true(out.spent.miss_chance == 0);
}

TEST(only_consecutive_steps_make_windows) {
  test_random random = {7};
  for (unsigned skipped = 0; skipped < 2; skipped++) {
    puzzle p = plant(&random, POWER(48), java_step, 128, skipped);
    ur_lattice_problem problem = as_problem(&p);
    ur_windows windows;
    ur_windows_find(&windows, &problem);
    assert_int_equal(ur_windows_count(&windows, 64), skipped ? 1 : 65);
  }
}

TEST(a_quick_complete_search_is_kept) {
  test_random random = {8};
  for (unsigned bits = 28; bits <= 48; bits += 20) {
    puzzle p = plant(&random, POWER(bits), java_step, 128, 0);
    ur_lattice_problem problem = as_problem(&p);
    assert_int_equal(ur_pruned_or_complete(&problem).miss_chance > 0, bits == 48);
  }
}

static bool cancel(void *context, const ur_work *work) {
  (void)context, (void)work;
  return false;
}

TEST(the_host_can_cancel) {
  test_random random = {9};
  puzzle p = plant(&random, POWER(61) - 1, java_step, 70, 0);
  ur_lattice_problem problem = as_problem(&p);
  outcome out = {0};
  ur_lattice_sink sink = {gather, &out, THREADS, &(ur_host){.proceed = cancel}};
  ur_diag diag = {0};
  assert_int_equal(ur_pruned_solve(&out.spent, &problem, 1e-4, &sink, &diag), UR_ERR_CANCELLED);
}

TEST(coin_flips_give_a_whole_state_and_are_not_called_complete) {
  const char *flips[] = {"nextBoolean()", "dropper(2)", "nextFloat() < 0.5"};
  for (size_t i = 0; i < UR_COUNT_OF(flips); i++) {
    test_model model = model_load("minecraft");
    ur_value planted = model.machine.cells[0] = 0x123456789ABC + i;
    ur_buf text = {0};
    append_values(&text, &model, flips[i], 128);
    ur_observations seen = observe_text(&model, flips[i], text.text);
    ur_search search = search_of(&model, &seen);
    ur_search_result result;
    ur_diag diag = {0};
    assert_ok(ur_search_run(&result, &search, &diag), &diag);
    assert_true(has_state(&result, &model, &planted));
    assert_true(!result.complete && result.miss_chance > 0 && result.miss_chance < 1e-12);
    ur_search_result_release(&result);
    ur_observations_release(&seen);
    ur_buf_free(&text);
    model_free(&model);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(planted_states_are_found),
      cmocka_unit_test(few_observations_give_what_brute_force_does),
      cmocka_unit_test(misses_are_as_frequent_as_claimed),
      cmocka_unit_test(a_wrong_row_leaves_nothing_and_a_small_chance),
      cmocka_unit_test(states_that_no_row_tells_apart_all_come),
      cmocka_unit_test(clustered_solutions_get_the_complete_search),
      cmocka_unit_test(a_search_that_cannot_be_sure_hands_over),
      cmocka_unit_test(only_consecutive_steps_make_windows),
      cmocka_unit_test(a_quick_complete_search_is_kept),
      cmocka_unit_test(the_host_can_cancel),
      cmocka_unit_test(coin_flips_give_a_whole_state_and_are_not_called_complete),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
