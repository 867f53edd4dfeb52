// Distances along affine maps, against brute force and against powers of the map.
#include "base/list.h"
#include "stream/orbit.h"
#include "stream/primes.h"
#include "support/testing.h"

static ur_orbit random_orbit(test_random *random, ur_u128 m) {
  ur_orbit orbit = {{ur_mod(random_u128(random), m), ur_mod(random_u128(random), m)}, m, 0, 0};
  if (!random_below(random, 3))
    orbit.map.increment = 0;
  orbit.from =
      ur_affine_apply(ur_affine_power(orbit.map, 128, m), ur_mod(random_u128(random), m), m);
  orbit.to = ur_mod(random_u128(random), m);
  return orbit;
}

static ur_u128 after(const ur_orbit *orbit, ur_u128 steps) {
  return ur_affine_apply(ur_affine_power(orbit->map, steps, orbit->modulus), orbit->from,
                         orbit->modulus);
}

TEST(pairs_of_small_orbits_agree_with_brute_force) {
  test_random random = {1};
  unsigned reached = 0;
  for (unsigned round = 0; round < 20000; round++) {
    ur_orbit orbits[2];
    for (size_t i = 0; i < 2; i++) {
      orbits[i] = random_orbit(&random, 2 + random_below(&random, 130));
      if (random_below(&random, 4))
        orbits[i].to = after(&orbits[i], random_u64(&random));
    }
    ur_u128 a = orbits[0].from;
    ur_u128 b = orbits[1].from;
    ur_u128 expected = 0;
    bool arrives;
    while (!(arrives = a == orbits[0].to && b == orbits[1].to) &&
           (!expected || a != orbits[0].from || b != orbits[1].from)) {
      a = ur_affine_apply(orbits[0].map, a, orbits[0].modulus);
      b = ur_affine_apply(orbits[1].map, b, orbits[1].modulus);
      expected++;
    }
    ur_u128 distance;
    assert_int_equal(ur_orbit_distance(&distance, orbits, 2, NULL, NULL), arrives ? UR_OK : UR_NO);
    assert_true(!arrives || distance == expected);
    reached += arrives;
  }
  assert_true(reached > 5000);
}

TEST(wide_orbits_arrive_no_later_than_the_steps_taken) {
  const ur_u128 moduli[] = {0,
                            ur_mask(64) + 1,
                            ur_mask(31),
                            ur_mask(61),
                            ur_mask(128),
                            ur_mask(89),
                            (ur_u128)1000003 * 1000003 * 999983,
                            (ur_u128)10000000000 * 10000000000};
  test_random random = {2};
  for (unsigned round = 0; round < 4 * UR_COUNT_OF(moduli); round++) {
    ur_orbit orbit = random_orbit(&random, moduli[round % UR_COUNT_OF(moduli)]);
    ur_u128 steps = random_u128(&random) >> random_below(&random, 100);
    orbit.to = after(&orbit, steps);
    ur_orbit used = orbit;
    ur_u128 distance;
    ur_diag diag;
    assert_ok(ur_orbit_distance(&distance, &used, 1, NULL, &diag), &diag);
    assert_true(distance <= steps && after(&orbit, distance) == orbit.to);
  }
}

TEST(a_distance_past_128_bits_is_refused) {
  ur_orbit orbits[] = {{{1, 1}, 0, 0, 0}, {{1, 1}, 3, 0, 1}};
  ur_u128 distance;
  ur_diag diag;
  assert_int_equal(ur_orbit_distance(&distance, orbits, 2, NULL, &diag), UR_ERR_LIMIT);
  assert_non_null(strstr(diag.message, "2^128 steps away"));
}

// 2^61 - 2373 is twice a prime, plus one.
TEST(a_hard_logarithm_is_found_when_small_and_refused_when_not) {
  ur_orbit near = {{4, 0}, ur_mask(61) - 2372, 1, 0};
  ur_orbit far = near;
  near.to = after(&near, 123456789);
  far.to = after(&far, ur_mask(58));
  ur_u128 distance;
  ur_diag diag;
  assert_ok(ur_orbit_distance(&distance, &near, 1, NULL, &diag), &diag);
  assert_true(distance == 123456789);
  assert_int_equal(ur_orbit_distance(&distance, &far, 1, NULL, &diag), UR_ERR_LIMIT);
  assert_non_null(strstr(diag.message, "too hard"));
}

// The expected factors are those that coreutils' `factor` prints.
TEST(factors_a_number_that_passes_for_prime_to_nine_bases) {
  ur_factors factors;
  assert_int_equal(ur_factor(&factors, 3825123056546413051U, NULL, NULL), UR_OK);
  assert_int_equal(factors.count, 3);
  assert_true(factors.primes[0] == 149491 && factors.primes[1] == 747451 &&
              factors.primes[2] == 34233211);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(pairs_of_small_orbits_agree_with_brute_force),
      cmocka_unit_test(wide_orbits_arrive_no_later_than_the_steps_taken),
      cmocka_unit_test(a_distance_past_128_bits_is_refused),
      cmocka_unit_test(a_hard_logarithm_is_found_when_small_and_refused_when_not),
      cmocka_unit_test(factors_a_number_that_passes_for_prime_to_nine_bases),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
