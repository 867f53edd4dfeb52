#include "stream/gf2/polynomial.h"

#include <stdlib.h>

#ifdef __x86_64__
#include <wmmintrin.h>

__attribute__((target("pclmul"))) static void add_product_fast(uint64_t *out, const uint64_t *row,
                                                               size_t size, uint64_t factor) {
  __m128i by = _mm_cvtsi64_si128((long long)factor);
  uint64_t carry = 0;
  for (size_t i = 0; i < size; i++) {
    __m128i product = _mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)row[i]), by, 0);
    out[i] ^= (uint64_t)_mm_cvtsi128_si64(product) ^ carry;
    carry = (uint64_t)_mm_cvtsi128_si64(_mm_srli_si128(product, 8));
  }
  out[size] ^= carry;
}
#endif

// This and the next reach one word past the shifted row.
static void add_shifted(uint64_t *out, const uint64_t *row, size_t size, size_t shift) {
  out += shift / 64;
  shift %= 64;
  uint64_t carry = 0;
  for (size_t i = 0; i < size; i++) {
    out[i] ^= row[i] << shift | carry;
    carry = row[i] >> 1 >> (63 - shift);
  }
  out[size] ^= carry;
}

static void add_product(uint64_t *out, const uint64_t *row, size_t size, uint64_t factor) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("pclmul")) {
    add_product_fast(out, row, size, factor);
    return;
  }
#endif
  for (; factor; factor &= factor - 1)
    add_shifted(out, row, size, (size_t)__builtin_ctzll(factor));
}

static uint64_t word_at(const uint64_t *row, size_t bit) {
  return row[bit / 64] >> bit % 64 | row[bit / 64 + 1] << 1 << (63 - bit % 64);
}

static void shift_down(uint64_t *row, size_t size, size_t shift) {
  for (size_t i = 0; i < size; i++) {
    size_t from = i + shift / 64;
    row[i] = from + 1 < size ? word_at(row, 64 * i + shift)
             : from < size   ? row[from] >> shift % 64
                             : 0;
  }
}

size_t ur_polynomial_degree(ur_polynomial p) {
  for (size_t i = p.size; i--;)
    if (p.words[i])
      return 64 * i + ur_bit_length(p.words[i]) - 1;
  return 0;
}

void ur_polynomial_set_one(ur_polynomial p) {
  memset(p.words, 0, p.size * sizeof *p.words);
  p.words[0] = 1;
}

size_t ur_polynomial_strip(ur_polynomial p) {
  size_t zeros = 0;
  while (!ur_row_bit(p.words, zeros))
    zeros++;
  shift_down(p.words, p.size, zeros);
  return zeros;
}

size_t ur_polynomial_common_degree(ur_polynomial a, ur_polynomial b) {
  for (;;) {
    size_t high = ur_polynomial_degree(a);
    size_t low = ur_polynomial_degree(b);
    if (!high && !a.words[0])
      return low;
    if (high >= low) {
      add_shifted(a.words, b.words, low / 64 + 1, high - low);
    } else {
      ur_polynomial smaller = a;
      a = b;
      b = smaller;
    }
  }
}

bool ur_polynomial_multiply(ur_polynomial p, ur_polynomial by) {
  uint64_t *product = calloc(2 * p.size, sizeof *product);
  if (!product)
    return false;
  for (size_t i = 0; i < p.size; i++)
    if (p.words[i])
      add_product(product + i, by.words, p.size, p.words[i]);
  memcpy(p.words, product, p.size * sizeof *product);
  free(product);
  return true;
}

// A modulus, shifted until its leading term is x^(64 * size), which is left out of `low`.
typedef struct {
  uint64_t *low;
  size_t size;
  uint64_t reciprocal; // x^(64 * size + 64) over the modulus, less its leading term.
} divisor;

static uint64_t reciprocal_of(uint64_t top) {
  uint64_t rest = top;
  uint64_t quotient = 0;
  for (int i = 0; i < 64; i++) {
    quotient = quotient << 1 | rest >> 63;
    rest = rest << 1 ^ (top & -(rest >> 63));
  }
  return quotient;
}

// Barrett's reduction, a word at a time.
static void reduce(uint64_t *row, size_t size, const divisor *by) {
  for (size_t i = size; i-- > by->size;) {
    if (!row[i])
      continue;
    uint64_t quotient[2] = {0, row[i]};
    add_product(quotient, &by->reciprocal, 1, row[i]);
    add_product(row + i - by->size, by->low, by->size, quotient[1]);
    row[i] = 0;
  }
}

static uint64_t spread_bits(uint64_t half) {
  half = (half | half << 16) & UINT64_C(0x0000FFFF0000FFFF);
  half = (half | half << 8) & UINT64_C(0x00FF00FF00FF00FF);
  half = (half | half << 4) & UINT64_C(0x0F0F0F0F0F0F0F0F);
  half = (half | half << 2) & UINT64_C(0x3333333333333333);
  return (half | half << 1) & UINT64_C(0x5555555555555555);
}

// A square has only even powers, so multiplying it by x carries nothing between words.
static void square(uint64_t *row, size_t size, bool times_x) {
  for (size_t i = size; i--;) {
    row[2 * i + 1] = spread_bits(row[i] >> 32) << times_x;
    row[2 * i] = spread_bits((uint32_t)row[i]) << times_x;
  }
}

static bool raise_x(ur_polynomial out, const uint64_t *exponent, size_t length, bool is_inverse,
                    ur_polynomial modulus) {
  size_t degree = ur_polynomial_degree(modulus);
  size_t used = degree / 64 + 1;
  memset(out.words, 0, out.size * sizeof *out.words);
  if (!degree)
    return true;
  divisor by = {.low = calloc(3 * used + 3, sizeof *by.low), .size = (degree + 63) / 64};
  if (!by.low)
    return false;
  add_shifted(by.low, modulus.words, used, 64 * by.size - degree);
  by.reciprocal = reciprocal_of(by.low[by.size - 1]);
  uint64_t *power = by.low + used + 1;
  power[0] = 1;
  for (size_t i = length; i--;) {
    bool is_set = ur_row_bit(exponent, i);
    square(power, by.size, is_set && !is_inverse);
    reduce(power, 2 * by.size, &by);
    if (is_set && is_inverse) {
      add_product(power, modulus.words, used, power[0] & 1);
      shift_down(power, used, 1);
    }
  }
  for (size_t i = 64 * by.size; i-- > degree;)
    if (ur_row_bit(power, i))
      add_shifted(power, modulus.words, used, i - degree);
  memcpy(out.words, power, by.size * sizeof *power);
  free(by.low);
  return true;
}

bool ur_polynomial_power(ur_polynomial out, ur_u128 exponent, bool is_inverse,
                         ur_polynomial modulus) {
  const uint64_t row[] = {(uint64_t)exponent, (uint64_t)(exponent >> 64)};
  return raise_x(out, row, ur_bit_length(exponent), is_inverse, modulus);
}

bool ur_polynomial_long_power(ur_polynomial out, const uint64_t *exponent, size_t length,
                              ur_polynomial modulus) {
  return raise_x(out, exponent, length, false, modulus);
}

// Berlekamp and Massey's algorithm. Bit i of `taps` weighs the bit i places earlier.
bool ur_polynomial_of_sequence(ur_polynomial out, const uint64_t *reversed, size_t count) {
  size_t size = ur_polynomial_size(count) + 1;
  uint64_t *taps = calloc(3 * size, sizeof *taps);
  if (!taps)
    return false;
  uint64_t *earlier = taps + size;
  uint64_t *spare = earlier + size;
  taps[0] = earlier[0] = 1;
  size_t length = 0;
  size_t earlier_size = 1;
  for (size_t n = 0, gap = 1; n < count; n++, gap++) {
    size_t used = length / 64 + 1;
    uint64_t sum = 0;
    for (size_t i = 0; i < used; i++)
      sum ^= taps[i] & word_at(reversed, count - 1 - n + 64 * i);
    if (!__builtin_parityll(sum))
      continue;
    memcpy(spare, taps, used * sizeof *taps);
    add_shifted(taps, earlier, earlier_size, gap);
    if (2 * length <= n) {
      memcpy(earlier, spare, used * sizeof *taps);
      earlier_size = used;
      length = n + 1 - length;
      gap = 0;
    }
  }
  memset(out.words, 0, out.size * sizeof *out.words);
  for (size_t i = 0; i <= length; i++)
    if (ur_row_bit(taps, i))
      ur_row_flip(out.words, length - i);
  free(taps);
  return true;
}
