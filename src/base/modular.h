// Arithmetic modulo m, for m up to 2^128.
#ifndef UR_BASE_MODULAR_H
#define UR_BASE_MODULAR_H

#include "base/value.h"

// Everywhere, a modulus of 0 stands for 2^128. Operands are already reduced.

static inline bool ur_is_power_of_two(ur_u128 m) { return (m & (m - 1)) == 0; }

static inline ur_u128 ur_mod(ur_u128 a, ur_u128 m) {
  return ur_is_power_of_two(m) ? a & (m - 1) : a % m;
}

static inline ur_u128 ur_mod_sub(ur_u128 a, ur_u128 b, ur_u128 m) {
  return a >= b ? a - b : a - b + m;
}

static inline ur_u128 ur_mod_add(ur_u128 a, ur_u128 b, ur_u128 m) {
  return ur_mod_sub(a, m - b, m);
}

ur_u128 ur_mod_mul_wide(ur_u128 a, ur_u128 b, ur_u128 m);

static inline ur_u128 ur_mod_mul(ur_u128 a, ur_u128 b, ur_u128 m) {
  return ur_is_power_of_two(m) || !((a | b) >> 64) ? ur_mod(a * b, m) : ur_mod_mul_wide(a, b, m);
}

// The residue of a signed number.
static inline ur_u128 ur_mod_signed(ur_i128 a, ur_u128 m) {
  return a < 0 ? ur_mod_sub(0, ur_mod(-(ur_u128)a, m), m) : ur_mod((ur_u128)a, m);
}

// gcd(a, m); m itself when `a` is 0.
ur_u128 ur_gcd(ur_u128 a, ur_u128 m);

// False when `a` shares a factor with m.
bool ur_mod_inverse(ur_u128 *out, ur_u128 a, ur_u128 m);

static inline double ur_modulus_size(ur_u128 m) { return m ? (double)m : 0x1p128; }

// x -> multiplier * x + increment, modulo an m that is kept elsewhere.
typedef struct {
  ur_u128 multiplier, increment;
} ur_affine;

#define UR_AFFINE_IDENTITY ((ur_affine){1, 0})

static inline ur_u128 ur_affine_apply(ur_affine map, ur_u128 x, ur_u128 m) {
  return ur_mod_add(ur_mod_mul(map.multiplier, x, m), map.increment, m);
}

// `first`, then `second`.
static inline ur_affine ur_affine_then(ur_affine first, ur_affine second, ur_u128 m) {
  return (ur_affine){ur_mod_mul(first.multiplier, second.multiplier, m),
                     ur_affine_apply(second, first.increment, m)};
}

// `map` applied `times` times, in O(log times).
ur_affine ur_affine_power(ur_affine map, ur_u128 times, ur_u128 m);

#endif
