// Clumping and stripes: what is planted is found, and what is random is not.
#include <math.h>

#include "map/marks.h"
#include "support/planted.h"

static uint64_t values[80 * 50];

static unsigned close_pairs(uint32_t placing, int reach) {
  unsigned pairs = 0;
  for (uint32_t a = placing; a; a &= a - 1)
    for (uint32_t b = a & (a - 1); b; b &= b - 1) {
      int i = __builtin_ctz(a), j = __builtin_ctz(b), x = i % 5 - j % 5, y = i / 5 - j / 5;
      pairs += x * x + y * y <= reach;
    }
  return pairs;
}

TEST(clumping_has_the_moments_of_every_placing) {
  const uint32_t placing = 0x9A2C3;
  uint8_t at[20];
  for (int i = 0; i < 20; i++)
    at[i] = placing >> i & 1;
  ur_marks marks = {5, 4, 20, __builtin_popcount(placing), at};
  ur_clumping c;
  assert_int_equal(ur_clumping_measure(&c, &marks, NULL), UR_OK);
  assert_int_equal(c.pairs, close_pairs(placing, (int)c.reach));
  double count = 0, sum = 0, squares = 0;
  for (uint32_t other = 0; other < 1 << 20; other++)
    if (__builtin_popcount(other) == marks.count) {
      double pairs = close_pairs(other, (int)c.reach);
      count++, sum += pairs, squares += pairs * pairs;
    }
  assert_float_equal(c.expected, sum / count, 1e-5);
  assert_float_equal(c.variance, squares / count - pow(sum / count, 2), 1e-5);
}

TEST(random_grids_seldom_raise_an_alarm) {
  static const int shapes[][3] = {
      {80, 50, 6}, {40, 25, 2}, {40, 25, 50}, {21, 21, 85}, {300, 1, 20}};
  test_random random = {3};
  int striped = 0, uneven = 0, repeating = 0;
  for (int round = 0; round < 1500; round++) {
    const int *shape = shapes[round % 5];
    PLANT(values, shape[0], shape[1], (int)random_below(&random, 100) < shape[2]);
    ur_pattern p = pattern_of(values, shape[0], shape[1]);
    striped += p.stripes.found;
    uneven += p.clumping.spread == UR_SPREAD_EVEN || p.clumping.spread == UR_SPREAD_CLUMPED;
    repeating += p.repeats.count > 0;
  }
  assert_in_range(striped, 0, 14);
  assert_in_range(uneven, 3, 25);
  assert_in_range(repeating, 0, 1);
}

TEST(round_clusters_are_clumped_but_not_striped) {
  test_random random = {4};
  int striped = 0;
  for (int round = 0; round < 100; round++) {
    memset(values, 0, sizeof values);
    for (int cluster = 0; cluster < 14; cluster++) {
      int at_x = (int)random_below(&random, 80), at_y = (int)random_below(&random, 50);
      PLANT(values, 80, 50,
            values[y * 80 + x] || ((x - at_x) * (x - at_x) + (y - at_y) * (y - at_y) <= 12 &&
                                   random_below(&random, 2)));
    }
    ur_pattern p = pattern_of(values, 80, 50);
    assert_int_equal(p.clumping.spread, UR_SPREAD_CLUMPED);
    striped += p.stripes.found;
  }
  assert_in_range(striped, 0, 2);
}

static void assert_stripes(double degrees, double period) {
  ur_stripes s = pattern_of(values, 80, 50).stripes;
  assert_true(s.found);
  assert_float_equal(remainder(s.degrees - degrees, 180), 0, 4);
  if (period > 0)
    assert_float_equal(s.period, period, 0.06 * period);
}

TEST(statistical_stripes_are_found_in_any_direction) {
  test_random random = {5};
  for (int degrees = 0; degrees < 180; degrees += 7) {
    double angle = degrees * M_PI / 180, period = 2.5 + degrees % 8;
    PLANT(values, 80, 50,
          (double)random_below(&random, 100) <
              20 + 10 * cos(2 * M_PI * (x * sin(angle) + y * cos(angle)) / period));
    assert_stripes(degrees, period);
  }
}

TEST(exact_lines_have_their_own_period_and_not_an_overtone) {
  for (int period = 2; period <= 12; period++) {
    PLANT(values, 80, 50, x % period == 0);
    assert_stripes(90, period);
  }
  PLANT(values, 80, 50, (x + y) % 7 == 0);
  assert_stripes(45, 7 / sqrt(2));
  PLANT(values, 80, 1, x % 3 == 0);
  assert_float_equal(pattern_of(values, 80, 1).stripes.degrees, 90, 1e-5);
  PLANT(values, 80, 50, x % 4 == 0 && y % 4 == 0);
  assert_false(pattern_of(values, 80, 50).stripes.found);
}

TEST(a_mark_that_copies_its_neighbour_makes_streaks) {
  test_random random = {6};
  PLANT(values, 80, 50,
        x && y && random_below(&random, 3) == 0 ? values[(y - 1) * 80 + x - 1]
                                                : random_below(&random, 6) == 0);
  assert_stripes(135, 0);
}

// Equal multipliers repeat every (4, -4). With 0 and 8 that is one side of a square lattice.
TEST(weak_hashes_from_civilization_are_flagged) {
  for (int multiplier = 1; multiplier < 16; multiplier++) {
    PLANT(values, 80, 50, civ_special(x, y, multiplier, multiplier));
    if (multiplier != 8)
      assert_stripes(45, 0);
  }
  PLANT(values, 80, 50, civ_special(x, y, 13, 11));
  assert_false(pattern_of(values, 80, 50).stripes.found);
  PLANT(values, 80, 50, darkpanda_special(x, y, 0));
  assert_stripes(90, 0);
  PLANT(values, 80, 50, darkpanda_special(x, y, 12345));
  ur_pattern p = pattern_of(values, 80, 50);
  assert_true(p.marked == 796 && p.stripes.found);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(clumping_has_the_moments_of_every_placing),
      cmocka_unit_test(random_grids_seldom_raise_an_alarm),
      cmocka_unit_test(round_clusters_are_clumped_but_not_striped),
      cmocka_unit_test(statistical_stripes_are_found_in_any_direction),
      cmocka_unit_test(exact_lines_have_their_own_period_and_not_an_overtone),
      cmocka_unit_test(a_mark_that_copies_its_neighbour_makes_streaks),
      cmocka_unit_test(weak_hashes_from_civilization_are_flagged),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
