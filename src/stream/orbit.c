// The distance is found a digit at a time, in a mixed radix. Suppose that `from` and `to` agree
// modulo d, and that the map keeps them so. Modulo d * p, for a prime p, it then moves from + d * t
// by an affine map on t. Solving that gives the next digit, and its period the digit's radix. Going
// on to the next prime, and the next orbit, does the work of the Chinese remainder theorem.
#include "stream/orbit.h"

#include "stream/primes.h"
#include "stream/structure.h"

typedef struct {
  ur_u128 steps, period;
} digit;

typedef struct {
  ur_u128 steps, place;
  bool steps_overflow, place_overflows;
} mixed_number;

static void append_digit(mixed_number *number, digit next) {
  ur_u128 part;
  if (next.steps)
    number->steps_overflow |= number->place_overflows ||
                              __builtin_mul_overflow(next.steps, number->place, &part) ||
                              __builtin_add_overflow(number->steps, part, &number->steps);
  number->place_overflows |= __builtin_mul_overflow(number->place, next.period, &number->place);
}

// From 0 to `to`, modulo a prime. After n steps t is c * (a^n - 1) / (a - 1), or c * n if a is 1.
static ur_status solve_digit(digit *out, ur_affine map, ur_u128 to, ur_u128 prime,
                             const ur_host *host, ur_diag *diag) {
  ur_u128 inverse;
  if (!ur_mod_inverse(&inverse, map.increment, prime)) {
    *out = (digit){0, 1};
    return to ? UR_NO : UR_OK;
  }
  ur_u128 ratio = ur_mod_mul(to, inverse, prime);
  if (map.multiplier == 1) {
    *out = (digit){ratio, prime};
    return UR_OK;
  }
  ur_u128 power = ur_affine_apply((ur_affine){map.multiplier - 1, 1}, ratio, prime);
  return ur_logarithm(&out->steps, &out->period, map.multiplier, power, prime, host, diag);
}

// Extends the agreement of the first orbit from modulo `agreed` to modulo agreed * prime.
static ur_status lift(mixed_number *distance, ur_orbit *orbits, size_t count, ur_u128 agreed,
                      ur_u128 prime, const ur_host *host, ur_diag *diag) {
  ur_u128 m = orbits->modulus;
  ur_u128 stride = ur_mod_sub(ur_affine_apply(orbits->map, orbits->from, m), orbits->from, m);
  ur_affine map = {orbits->map.multiplier % prime, stride / agreed % prime};
  ur_u128 to = ur_mod_sub(orbits->to, orbits->from, m) / agreed % prime;
  digit next;
  UR_TRY(solve_digit(&next, map, to, prime, host, diag));
  append_digit(distance, next);
  for (ur_orbit *orbit = orbits; orbit < orbits + count; orbit++) {
    m = orbit->modulus;
    orbit->from = ur_affine_apply(ur_affine_power(orbit->map, next.steps, m), orbit->from, m);
    orbit->map = ur_affine_power(orbit->map, next.period, m);
  }
  return UR_OK;
}

ur_status ur_orbit_distance(ur_u128 *out, ur_orbit *orbits, size_t count, const ur_host *host,
                            ur_diag *diag) {
  mixed_number distance = {.place = 1};
  for (size_t i = 0; i < count; i++) {
    ur_factors factors;
    UR_TRY(ur_factor(&factors, orbits[i].modulus, host, diag));
    ur_u128 agreed = 1;
    for (unsigned j = 0; j < factors.count; j++) {
      UR_TRY(lift(&distance, orbits + i, count - i, agreed, factors.primes[j], host, diag));
      agreed *= factors.primes[j];
    }
  }
  *out = distance.steps;
  return distance.steps_overflow ? ur_fail_too_far(diag) : UR_OK;
}
