// Factors and discrete logarithms. Both give UR_ERR_LIMIT after some seconds of work.
#ifndef UR_STREAM_PRIMES_H
#define UR_STREAM_PRIMES_H

#include "base/host.h"
#include "base/modular.h"

typedef struct {
  ur_u128 primes[128]; // Rising, each as often as it divides.
  unsigned count;
} ur_factors;

// 0 stands for 2^128. It can be relied on when all factors but one are below about 2^42.
ur_status ur_factor(ur_factors *out, ur_u128 number, const ur_host *host, ur_diag *diag);

// The least n with base^n = power (mod prime), and the order of `base`, which is not 0. UR_NO, with
// no diagnostic, when there is none. It can be relied on when n, or each prime factor of the order,
// is below 2^46; for a prime of over 64 bits, below 2^42.
ur_status ur_logarithm(ur_u128 *out, ur_u128 *order, ur_u128 base, ur_u128 power, ur_u128 prime,
                       const ur_host *host, ur_diag *diag);

#endif
