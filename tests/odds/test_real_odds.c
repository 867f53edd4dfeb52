// Odds over a real generator: counted, in closed form, and sampled.
#include <math.h>

#include "odds/intervals.h"
#include "odds/odds.h"
#include "support/models.h"
#include "support/scratch.h"

typedef struct {
  test_model model;
  ur_space space;
  ur_odds_question question;
  ur_distribution odds;
  ur_diag diag;
} asked;

#define LCG16                                                                                      \
  "state u16 s; void step() { s = s * 25173 + 13849; }"                                            \
  "int next() draws 0..255 { step(); return s >> 8; }"

// Over all states if `is_real`.
static void ask(asked *a, const char *model, const char *given, const char *expr, bool is_real) {
  *a = (asked){.model = model_compile(model)};
  assert_ok(ur_space_of_states(&a->space, a->model.program, &a->diag), &a->diag);
  a->question = (ur_odds_question){.start = &a->model.machine, .space = is_real ? &a->space : NULL};
  a->question.given = given ? model_expression(&a->model, given) : NULL;
  a->question.expr = model_expression(&a->model, expr);
  ur_distribution_init(&a->odds, a->question.expr->type);
}

static void finish(asked *a) {
  ur_distribution_release(&a->odds);
  ur_space_release(&a->space);
  model_free(&a->model);
}

static ur_status count(asked *a) { return ur_odds_real(&a->odds, &a->question, &a->diag); }

static ur_status sample(asked *a, uint64_t runs, uint64_t seed) {
  ur_distribution_release(&a->odds);
  ur_distribution_init(&a->odds, a->question.expr->type);
  return ur_odds_sample(&a->odds, &a->question, runs, seed, &a->diag);
}

static void assert_fraction(const mpq_t chance, const char *wanted) {
  char text[128];
  gmp_snprintf(text, sizeof text, "%Qd", chance);
  assert_string_equal(text, wanted);
}

static void assert_refused(asked *a, ur_status status, ur_status wanted, const char *words) {
  assert_int_equal(status, wanted);
  if (!strstr(a->diag.message, words))
    fail_msg("`%s` lacks `%s`", a->diag.message, words);
  finish(a);
}

// The step is a bijection, so a draw takes each byte equally often.
TEST(a_condition_and_errors_are_folded_in) {
  asked a;
  ask(&a, LCG16 "int n;", "(n = next()) < 64", "6 / (n % 4)", true);
  assert_ok(count(&a), &a.diag);
  assert_int_equal(a.odds.outcomes.count, 3);
  assert_true(a.odds.outcomes.items[2].value == 6);
  assert_fraction(a.odds.outcomes.items[2].chance, "1/4");
  assert_fraction(a.odds.error_mass, "1/4");
  assert_fraction(a.odds.given, "1/4");
  assert_non_null(strstr(a.odds.first_error.message, "zero"));
  finish(&a);
}

TEST(a_spent_budget_is_error_mass) {
  asked a;
  ask(&a, "state u8 s; int f() { while (s == 7) {} return 1; }", NULL, "f()", true);
  a.model.machine.budget = 1000;
  assert_ok(count(&a), &a.diag);
  assert_fraction(a.odds.error_mass, "1/256");
  finish(&a);
}

TEST(bits_that_nothing_reads_count_once) {
  asked a;
  ask(&a,
      "state u64 s; state u64 t[9]; state int u in 0..999; int f() { s = s * 5 + 1; "
      "int n = 0; for (u8 x = s & 63; x & 1; x >>= 1) n++; return n + (t[3] >> 63 ? 9 : 0); }",
      NULL, "f()", true);
  assert_ok(count(&a), &a.diag);
  assert_int_equal(a.odds.outcomes.count, 14);
  assert_fraction(a.odds.outcomes.items[0].chance, "1/4");
  assert_fraction(a.odds.outcomes.items[13].chance, "1/128");
  finish(&a);
}

// 0.9f is 15099494 / 2^24, and the top 24 bits of Java's next state are uniform.
TEST(a_wide_space_is_counted_in_closed_form) {
  asked a;
  ask(&a, "use java;", NULL, "nextFloat() > 0.9f", true);
  assert_ok(count(&a), &a.diag);
  assert_fraction(a.odds.outcomes.items[1].chance, "1677721/16777216");
  finish(&a);
  ask(&a, "state u64 s;", "s % 4 != 1", "7 / (s % 3 != 0)", true);
  assert_ok(count(&a), &a.diag);
  assert_fraction(a.odds.given, "3/4");
  assert_float_equal(mpq_get_d(a.odds.error_mass), 1.0 / 3, 1e-6);
  assert_non_null(strstr(a.odds.first_error.message, "zero"));
  finish(&a);
}

static bool never_proceed(void *context, const ur_work *work) {
  (void)context, (void)work;
  return false;
}

TEST(what_cannot_be_counted_is_refused) {
  asked a;
  ask(&a, "state u64 s;", NULL, "popcount(s * s * s ^ s >> 7)", true);
  assert_refused(&a, count(&a), UR_ERR_LIMIT, "2^64 states would take about");
  ask(&a, "state u32 s; int f() { while (s % 1000 == 7) {} return s % 3; }", NULL, "f()", true);
  a.question.most_seconds = 20; // Enough for a kernel, but not for the runs that never end.
  assert_refused(&a, count(&a), UR_ERR_LIMIT, "would take about");
  ask(&a, "state u32 s in 0..3000000;", NULL, "s", true);
  assert_refused(&a, count(&a), UR_ERR_LIMIT, "different values");
  ask(&a, LCG16, "next() > 255", "1", true);
  assert_refused(&a, count(&a), UR_NO, "never holds");
  ask(&a, LCG16, NULL, "uniform(1, 6)", true);
  assert_refused(&a, count(&a), UR_ERR_INPUT, "ideal draw");
  ask(&a, LCG16, NULL, "next()", true);
  a.question.host = &(ur_host){.proceed = never_proceed};
  a.question.threads = 1;
  assert_refused(&a, count(&a), UR_ERR_CANCELLED, "interrupted");
}

TEST(what_cannot_be_sampled_is_refused) {
  asked a;
  ask(&a, LCG16, NULL, "next() + (s & 1)", false);
  assert_refused(&a, sample(&a, 100, 1), UR_ERR_INPUT, "depends on the generator's state");
  ask(&a, LCG16, "next() > 255", "1", false);
  assert_refused(&a, sample(&a, 100, 1), UR_NO, "none of 100 samples");
  ask(&a, "state u8 s; float f() draws 0..1 { return s++ / 255.0f; }", NULL, "f() < 0.5", false);
  assert_refused(&a, sample(&a, 100, 1), UR_ERR_INPUT, "not evenly spaced");
  ask(&a, LCG16, NULL, "next()", false);
  a.question.most_seconds = 0.01;
  assert_refused(&a, sample(&a, UINT64_MAX, 1), UR_ERR_LIMIT, "would take about");
}

TEST(samples_depend_on_the_seed_and_not_on_threads) {
  for (int is_real = 0; is_real < 2; is_real++) {
    asked a[3];
    for (unsigned i = 0; i < 3; i++) {
      ask(&a[i], LCG16, "next() < 200", "50 / (next() % 5)", is_real);
      a[i].question.threads = 1 + 4 * i;
      assert_ok(sample(&a[i], 20000, i < 2 ? 7 : 8), &a[i].diag);
      assert_in_range(a[i].odds.samples, 15625 - 300, 15625 + 300);
      assert_int_equal(a[i].odds.outcomes.count, 4);
    }
    for (size_t i = 0; i < 4; i++) {
      mpq_srcptr chance = a[0].odds.outcomes.items[i].chance;
      assert_true(mpq_equal(chance, a[1].odds.outcomes.items[i].chance));
      assert_false(mpq_equal(chance, a[2].odds.outcomes.items[i].chance));
    }
    assert_non_null(strstr(a[0].odds.first_error.message, "zero"));
    for (unsigned i = 0; i < 3; i++)
      finish(&a[i]);
  }
}

// Of 1,000 intervals, 950 should hold the truth, with a deviation of 7.
static void check_coverage(const char *expr, bool is_real, double first_chance, double mean) {
  asked a;
  ask(&a, LCG16, NULL, expr, is_real);
  a.question.threads = 1;
  unsigned shares = 0, means = 0;
  for (uint64_t seed = 0; seed < 1000; seed++) {
    assert_ok(sample(&a, 200, seed), &a.diag);
    ur_confidence range = ur_confidence_of_share(mpq_get_d(a.odds.outcomes.items[0].chance), 200);
    shares += range.low <= first_chance && first_chance <= range.high;
    assert_true(ur_confidence_of_mean(&range, &a.odds));
    means += range.low <= mean && mean <= range.high;
  }
  assert_in_range(shares, 925, 975);
  assert_in_range(means, 925, 975);
  finish(&a);
}

TEST(intervals_hold_the_truth_as_often_as_claimed) {
  check_coverage("uniform(-2, 3)", false, 1.0 / 6, 0.5);
  check_coverage("next() / 100", true, 100.0 / 256, 212.0 / 256);
  check_coverage("uniform((u128)0, ((u128)3 << 100) - 1) >> 100", false, 1.0 / 3, 1);
}

// R. G. Newcombe, Statistics in Medicine 17 (1998), 857-872, table II, the score method.
TEST(intervals_of_shares_are_as_published) {
  static const struct {
    unsigned count, samples;
    double low, high;
  } published[] = {{81, 263, 0.2553, 0.3662},
                   {15, 148, 0.0624, 0.1605},
                   {0, 20, 0, 0.1611},
                   {1, 29, 0.0061, 0.1718}};
  for (size_t i = 0; i < UR_COUNT_OF(published); i++) {
    unsigned samples = published[i].samples;
    ur_confidence range = ur_confidence_of_share((double)published[i].count / samples, samples);
    assert_float_equal(range.low, published[i].low, 0.00005);
    assert_float_equal(range.high, published[i].high, 0.00005);
  }
}

// Student's sleep data (Biometrika 6, 1908), as differences in tenths of an hour. R's t.test gives
// 0.7001142 to 2.4598858 hours.
TEST(the_interval_of_a_mean_is_as_published) {
  static const unsigned tenths[] = {12, 24, 13, 13, 0, 10, 18, 8, 46, 14};
  asked a;
  ask(&a, LCG16, NULL, "1", false);
  mpz_t one, ten;
  mpz_init_set_ui(one, 1);
  mpz_init_set_ui(ten, 10);
  for (size_t i = 0; i < UR_COUNT_OF(tenths); i++)
    assert_ok(ur_distribution_add(&a.odds, tenths[i], one, ten, &a.diag), &a.diag);
  a.odds.samples = 10;
  ur_confidence range;
  assert_true(ur_confidence_of_mean(&range, &a.odds));
  assert_float_equal(range.low, 7.001142, 0.001);
  assert_float_equal(range.high, 24.598858, 0.001);
  a.odds.samples = 1;
  assert_false(ur_confidence_of_mean(&range, &a.odds));
  mpz_clears(one, ten, NULL);
  finish(&a);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_condition_and_errors_are_folded_in),
      cmocka_unit_test(a_spent_budget_is_error_mass),
      cmocka_unit_test(bits_that_nothing_reads_count_once),
      cmocka_unit_test(a_wide_space_is_counted_in_closed_form),
      cmocka_unit_test(what_cannot_be_counted_is_refused),
      cmocka_unit_test(what_cannot_be_sampled_is_refused),
      cmocka_unit_test(samples_depend_on_the_seed_and_not_on_threads),
      cmocka_unit_test(intervals_hold_the_truth_as_often_as_claimed),
      cmocka_unit_test(intervals_of_shares_are_as_published),
      cmocka_unit_test(the_interval_of_a_mean_is_as_published),
  };
  return cmocka_run_group_tests(tests, scratch_cache_set_up, scratch_tear_down);
}
