// The cycles of an affine map modulo a power of a prime.
#ifndef UR_STREAM_PRIME_POWER_H
#define UR_STREAM_PRIME_POWER_H

#include "base/host.h"
#include "base/modular.h"

// Cycles of one length. As in a modulus, 0 stands for 2^128.
typedef struct {
  ur_u128 length, count;
  ur_u128 origin, scale;
  ur_u128 root;       // Cycle i holds origin + scale * root^i, or scale * i if this is 0.
  bool takes_negates; // The odd cycles hold the negatives of the even ones, about the origin.
} ur_cycle_family;

typedef struct {
  ur_u128 prime, modulus;
  ur_affine map;
  ur_cycle_family families[129]; // Shortest first. A fixed point at 0 is the very first cycle.
  unsigned family_count;
} ur_prime_power;

// `map` need not be reduced. UR_ERR_LIMIT if prime - 1 is too hard to factor.
ur_status ur_prime_power_init(ur_prime_power *out, ur_affine map, ur_u128 prime, unsigned exponent,
                              const ur_host *host, ur_diag *diag);

// A residue on a family's cycle number `index`.
ur_u128 ur_family_member(const ur_cycle_family *family, uint64_t index, ur_u128 modulus);

// The length of the cycle that `residue` leads to, and the steps to it.
ur_u128 ur_prime_power_period(uint64_t *tail, const ur_prime_power *power, ur_u128 residue);

#endif
