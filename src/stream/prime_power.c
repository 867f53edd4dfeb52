// A map with a fixed point is a product about that point, so its cycles are the cosets of the
// multiplier's powers among the units, once for each power of the prime that can divide the offset.
// A map with none moves every residue alike, and all its cycles have one length.
#include "stream/prime_power.h"

#include "stream/primes.h"

static ur_u128 raised(ur_u128 base, ur_u128 exponent, ur_u128 m) {
  return ur_affine_power((ur_affine){ur_mod(base, m), 0}, exponent, m).multiplier;
}

// m / divisor, where either may be 2^128.
static ur_u128 quotient(ur_u128 m, ur_u128 divisor) {
  return divisor ? (m - divisor) / divisor + 1 : 1;
}

static ur_u128 order_of(ur_u128 unit, ur_u128 prime, const ur_factors *of_units) {
  ur_u128 order = prime - 1;
  for (unsigned i = 0; i < of_units->count; i++)
    if (raised(unit, order / of_units->primes[i], prime) == 1)
      order /= of_units->primes[i];
  return order;
}

// Its powers are all the units; for the prime 2, they and their negatives are.
static ur_u128 find_root(const ur_prime_power *power, const ur_factors *of_units) {
  ur_u128 p = power->prime;
  if (p == 2)
    return 5;
  ur_u128 root = 2;
  while (root % p == 0 || order_of(root, p, of_units) != p - 1 ||
         (power->modulus != p && raised(root, p - 1, p * p) == 1))
    root++;
  return root;
}

static void add_family(ur_prime_power *power, ur_cycle_family family) {
  power->families[power->family_count++] = family;
}

static ur_status add_cosets(ur_prime_power *power, ur_u128 origin, const ur_host *host,
                            ur_diag *diag) {
  ur_u128 p = power->prime, a = power->map.multiplier;
  ur_factors of_units;
  UR_TRY(ur_factor(&of_units, p - 1, host, diag));
  ur_cycle_family family = {.length = order_of(a, p, &of_units),
                            .origin = origin,
                            .root = find_root(power, &of_units),
                            .takes_negates = p == 2 && a % 4 == 1};
  for (ur_u128 below = 1; below != power->modulus; below *= p) {
    if (raised(a, family.length, below * p) != 1)
      family.length *= p;
    family.count = below * (p - 1) / family.length;
    family.scale = quotient(power->modulus, below * p);
    add_family(power, family);
  }
  return UR_OK;
}

static void add_equal_cycles(ur_prime_power *power) {
  ur_u128 m = power->modulus, count = ur_gcd(power->map.increment, m), scale = 1;
  if (power->prime == 2 && power->map.multiplier % 4 == 3) {
    // The increment is odd, so each cycle has even members, which two steps move by a + 1.
    count = quotient(ur_gcd(ur_mod(power->map.multiplier + 1, m), m), 2);
    scale = 2;
  }
  add_family(power,
             (ur_cycle_family){.length = quotient(m, count), .count = count, .scale = scale});
}

// Solves (1 - a) * x = c.
static bool find_fixed_point(ur_u128 *out, ur_affine map, ur_u128 m) {
  ur_u128 slope = ur_mod_sub(1, map.multiplier, m), shared = ur_gcd(slope, m), inverse = 0;
  *out = 0;
  if (ur_mod(map.increment, shared))
    return false;
  ur_u128 rest = quotient(m, shared);
  if (slope && ur_mod_inverse(&inverse, slope / shared, rest))
    *out = ur_mod_mul(map.increment / shared, inverse, rest);
  return true;
}

ur_status ur_prime_power_init(ur_prime_power *out, ur_affine map, ur_u128 prime, unsigned exponent,
                              const ur_host *host, ur_diag *diag) {
  ur_u128 m = 1, origin = 0;
  while (exponent--)
    m *= prime;
  map = (ur_affine){ur_mod(map.multiplier, m), ur_mod(map.increment, m)};
  *out = (ur_prime_power){.prime = prime, .modulus = m, .map = map};
  if (!find_fixed_point(&origin, map, m)) {
    add_equal_cycles(out);
    return UR_OK;
  }
  add_family(out, (ur_cycle_family){.length = 1, .count = 1, .origin = origin});
  return map.multiplier % prime ? add_cosets(out, origin, host, diag) : UR_OK;
}

ur_u128 ur_family_member(const ur_cycle_family *family, uint64_t index, ur_u128 modulus) {
  ur_u128 unit = index;
  if (family->root)
    unit = raised(family->root, index >> family->takes_negates, modulus);
  if (family->takes_negates && index % 2)
    unit = ur_mod_sub(0, unit, modulus);
  return ur_affine_apply((ur_affine){family->scale, family->origin}, unit, modulus);
}

ur_u128 ur_prime_power_period(uint64_t *tail, const ur_prime_power *power, ur_u128 residue) {
  ur_u128 m = power->modulus, x = ur_mod(residue, m);
  const ur_cycle_family *family = power->families;
  for (*tail = 0; power->map.multiplier % power->prime == 0 && x != family->origin; ++*tail)
    x = ur_affine_apply(power->map, x, m);
  while (ur_affine_apply(ur_affine_power(power->map, family->length, m), x, m) != x)
    family++;
  return family->length;
}
