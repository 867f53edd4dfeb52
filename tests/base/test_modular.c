#include "base/list.h"
#include "base/modular.h"
#include "support/testing.h"

static unsigned gcd_by_search(unsigned a, unsigned m) {
  unsigned divisor = m;
  while (a % divisor || m % divisor)
    divisor--;
  return divisor;
}

TEST(small_moduli_agree_with_brute_force) {
  for (unsigned m = 1; m <= 70; m++) {
    for (unsigned a = 0; a < m; a++) {
      ur_u128 inverse = 0;
      assert_true(ur_gcd(a, m) == gcd_by_search(a, m));
      assert_true(ur_mod_inverse(&inverse, a, m) == (gcd_by_search(a, m) == 1));
      assert_true(gcd_by_search(a, m) != 1 || (inverse < m && inverse * a % m == 1 % m));
      assert_true(ur_mod_signed((ur_i128)a - 3 * (ur_i128)m, m) == a);
      for (unsigned b = 0; b < m; b++) {
        assert_true(ur_mod_add(a, b, m) == (a + b) % m);
        assert_true(ur_mod_sub(a, b, m) == (a + m - b) % m);
        assert_true(ur_mod_mul(a, b, m) == a * b % m);
        assert_true(ur_mod_mul_wide(a, b, m) == a * b % m);
      }
    }
  }
}

// Fermat's little theorem ties every operation together where C has no wider type to check with.
TEST(wide_primes_obey_fermat) {
  const ur_u128 primes[] = {ur_mask(61), ur_mask(89), ur_mask(127), ur_mask(128) - 158};
  test_random random = {1};
  for (size_t i = 0; i < 10 * UR_COUNT_OF(primes); i++) {
    ur_u128 p = primes[i % UR_COUNT_OF(primes)];
    ur_affine map = {1 + random_u128(&random) % (p - 1), random_u128(&random) % p};
    ur_affine whole_turn = ur_affine_power(map, p - 1, p);
    assert_true(whole_turn.multiplier == 1 && whole_turn.increment == 0);
    ur_u128 inverse = 0;
    assert_true(ur_mod_inverse(&inverse, map.multiplier, p));
    assert_true(inverse == ur_affine_power(map, p - 2, p).multiplier);
  }
}

static ur_u128 product_by_doubling(ur_u128 a, ur_u128 b, ur_u128 m) {
  ur_u128 product = 0;
  for (; b; b >>= 1, a = ur_mod_add(a, a, m))
    if (b & 1)
      product = ur_mod_add(product, a, m);
  return product;
}

// Long runs of equal bits make long division guess a digit wrong.
static ur_u128 with_runs(test_random *random) {
  ur_u128 bits = random_below(random, 2) ? random_u128(random) : 0;
  for (int i = 0; i < 3; i++)
    bits ^= ur_mask(1 + (unsigned)random_below(random, 128));
  return bits;
}

TEST(wide_products_agree_with_doubling) {
  test_random random = {4};
  for (unsigned trial = 0; trial < 50000; trial++) {
    ur_u128 m = with_runs(&random) >> trial % 65 | 1;
    ur_u128 a = trial % 2 ? with_runs(&random) % m : m - 1 - random_below(&random, 4) % m;
    ur_u128 b = trial % 3 ? with_runs(&random) % m : m - 1;
    assert_true(ur_mod_mul(a, b, m) == product_by_doubling(a, b, m));
  }
}

TEST(a_modulus_of_zero_is_two_to_the_128) {
  test_random random = {2};
  for (unsigned shift = 0; shift < 128; shift++) {
    ur_u128 odd = random_u128(&random) | 1;
    ur_u128 other = random_u128(&random);
    ur_u128 inverse = 0;
    assert_true(ur_mod_add(odd, other, 0) == odd + other);
    assert_true(ur_mod_add(odd, 0, 0) == odd);
    assert_true(ur_mod_sub(odd, other, 0) == odd - other);
    assert_true(ur_mod_mul(odd, other, 0) == odd * other);
    assert_true(ur_gcd(odd << shift, 0) == (ur_u128)1 << shift);
    assert_true(ur_mod_inverse(&inverse, odd, 0) && inverse * odd == 1);
    assert_false(ur_mod_inverse(&inverse, odd * 2, 0));
  }
}

TEST(a_power_is_that_many_steps) {
  test_random random = {3};
  for (unsigned trial = 0; trial < 200; trial++) {
    uint64_t m = 1 + (random_u64(&random) >> (1 + trial % 63));
    ur_affine map = {random_below(&random, m), random_below(&random, m)};
    ur_u128 start = random_below(&random, m);
    ur_u128 x = start;
    for (unsigned steps = 0; steps < 40; steps++) {
      assert_true(ur_affine_apply(ur_affine_power(map, steps, m), start, m) == x);
      x = (x * map.multiplier + map.increment) % m;
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(small_moduli_agree_with_brute_force),
      cmocka_unit_test(wide_primes_obey_fermat),
      cmocka_unit_test(wide_products_agree_with_doubling),
      cmocka_unit_test(a_modulus_of_zero_is_two_to_the_128),
      cmocka_unit_test(a_power_is_that_many_steps),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
