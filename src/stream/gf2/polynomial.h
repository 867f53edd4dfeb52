// Polynomials over GF(2), and the rows of bits that hold them.
#ifndef UR_STREAM_GF2_POLYNOMIAL_H
#define UR_STREAM_GF2_POLYNOMIAL_H

#include <stddef.h>

#include "base/value.h"

// Bit i is the coefficient of x^i. The caller owns the words, and gives every polynomial in one
// call the same number, ur_polynomial_size of the highest degree that can arise.
typedef struct {
  uint64_t *words;
  size_t size;
} ur_polynomial;

static inline size_t ur_polynomial_size(size_t degree) { return degree / 64 + 2; }

static inline bool ur_row_bit(const uint64_t *row, size_t i) { return row[i / 64] >> i % 64 & 1; }
static inline void ur_row_flip(uint64_t *row, size_t i) { row[i / 64] ^= UINT64_C(1) << i % 64; }

// 0 for a constant.
size_t ur_polynomial_degree(ur_polynomial p);
void ur_polynomial_set_one(ur_polynomial p);
// Divides p, which is not 0, by the highest power of x that it can, and gives that exponent.
size_t ur_polynomial_strip(ur_polynomial p);

// The degree of the greatest common divisor. It uses both up; `b` is not 0.
size_t ur_polynomial_common_degree(ur_polynomial a, ur_polynomial b);

// The rest give false when memory runs out.

bool ur_polynomial_multiply(ur_polynomial p, ur_polynomial by);

// x^exponent, or x^-exponent, modulo `modulus`. The latter needs a constant term in the modulus.
bool ur_polynomial_power(ur_polynomial out, ur_u128 exponent, bool is_inverse,
                         ur_polynomial modulus);
// x^exponent, for an exponent that is a row of `length` bits.
bool ur_polynomial_long_power(ur_polynomial out, const uint64_t *exponent, size_t length,
                              ur_polynomial modulus);

// The least polynomial that annihilates a sequence, from `count` of its bits, which must be twice
// that degree or more. `reversed` holds them last first, followed by a spare word.
bool ur_polynomial_of_sequence(ur_polynomial out, const uint64_t *reversed, size_t count);

#endif
