#include "base/modular.h"

// (high * 2^64 + digit) mod m, where high < m and m has its top bit set. This is one step of
// Knuth's algorithm D; with a divisor of two digits, its test makes the quotient exact.
static ur_u128 shift_in(ur_u128 high, uint64_t digit, ur_u128 m) {
  uint64_t top = (uint64_t)(m >> 64);
  uint64_t quotient = high >> 64 == top ? UINT64_MAX : (uint64_t)(high / top);
  ur_u128 rest = high - (ur_u128)quotient * top;
  for (; !(rest >> 64) && (ur_u128)quotient * (uint64_t)m > (rest << 64 | digit); rest += top)
    quotient--;
  return (high << 64 | digit) - quotient * m;
}

ur_u128 ur_mod_mul_wide(ur_u128 a, ur_u128 b, ur_u128 m) {
  if (!(m >> 64))
    return ur_mod(a * b, m);
  // Scaling `a` and m alike scales the remainder.
  int scale = __builtin_clzll((uint64_t)(m >> 64));
  a = (a < m ? a : a % m) << scale;
  m <<= scale;
  ur_u128 low = (ur_u128)(uint64_t)a * (uint64_t)b;
  ur_u128 cross = (a >> 64) * (uint64_t)b + (low >> 64);
  ur_u128 middle = (uint64_t)a * (b >> 64) + (uint64_t)cross;
  ur_u128 high = (a >> 64) * (b >> 64) + (cross >> 64) + (middle >> 64);
  return shift_in(shift_in(high, (uint64_t)middle, m), (uint64_t)low, m) >> scale;
}

ur_u128 ur_gcd(ur_u128 a, ur_u128 m) {
  if (ur_is_power_of_two(m))
    return (a | m) & -(a | m);
  while (a) {
    ur_u128 rest = m % a;
    m = a;
    a = rest;
  }
  return m;
}

// Newton's iteration doubles the correct low bits each time, from three.
static ur_u128 inverse_of_odd(ur_u128 a) {
  ur_u128 inverse = a;
  for (int i = 0; i < 6; i++)
    inverse *= 2 - a * inverse;
  return inverse;
}

bool ur_mod_inverse(ur_u128 *out, ur_u128 a, ur_u128 m) {
  if (ur_gcd(a, m) != 1)
    return false;
  if (ur_is_power_of_two(m)) {
    *out = ur_mod(inverse_of_odd(a), m);
    return true;
  }
  // Euclid's algorithm, keeping r = t * a (mod m) in both rows.
  ur_u128 r[2] = {m, a};
  ur_u128 t[2] = {0, 1};
  while (r[1] > 1) {
    ur_u128 quotient = r[0] / r[1];
    ur_u128 next_r = r[0] - quotient * r[1];
    ur_u128 next_t = ur_mod_sub(t[0], ur_mod_mul(quotient, t[1], m), m);
    r[0] = r[1];
    t[0] = t[1];
    r[1] = next_r;
    t[1] = next_t;
  }
  *out = t[1];
  return true;
}

// The power modulo 2^64, without a branch on the bits of `times`.
static ur_affine wrapping_power(uint64_t multiplier, uint64_t increment, uint64_t times) {
  uint64_t product = 1, sum = 0;
  for (; times; times >>= 1) {
    uint64_t taken = -(times & 1);
    uint64_t factor = ((multiplier - 1) & taken) + 1;
    product *= factor;
    sum = sum * factor + (increment & taken);
    increment *= multiplier + 1;
    multiplier *= multiplier;
  }
  return (ur_affine){product, sum};
}

ur_affine ur_affine_power(ur_affine map, ur_u128 times, ur_u128 m) {
  if (ur_is_power_of_two(m) && ((m - 1) | times) <= UINT64_MAX) {
    map = wrapping_power((uint64_t)map.multiplier, (uint64_t)map.increment, (uint64_t)times);
    return (ur_affine){map.multiplier & (m - 1), map.increment & (m - 1)};
  }
  ur_affine power = {ur_mod(1, m), 0};
  for (; times; times >>= 1) {
    if (times & 1)
      power = ur_affine_then(power, map, m);
    map = ur_affine_then(map, map, m);
  }
  return power;
}
