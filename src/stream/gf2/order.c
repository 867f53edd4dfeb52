// An irreducible factor of degree d gives x an order that divides 2^d - 1, and a repeated factor
// adds a power of two. Starting from such a multiple, each prime is taken out while x^n stays 1.
#include "stream/gf2/order.h"

#include "base/list.h"
#include "stream/primes.h"

_Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "limbs are read as a row of bits");

enum { MAX_FACTORED_DEGREE = 1024, PRIMALITY_ROUNDS = 25 };

// The d over MAX_FACTORED_DEGREE, and below 2^16, for which 2^d - 1 is prime: OEIS A000043.
static const size_t mersenne_exponents[] = {1279, 2203,  2281,  3217,  4253,  4423, 9689,
                                            9941, 11213, 19937, 21701, 23209, 44497};

// Published factors of the Fermat numbers F7 to F9, which Pollard's rho would not find in time.
static const char *const fermat_factors[] = {"59649589127497217", "1238926361552897", "2424833",
                                             "7455602825647884208337395736200454918783366342657"};

typedef struct {
  mpz_ptr order;
  ur_polynomial modulus, power, spare;
  mpz_t exponent, prime, part;
  const ur_host *host;
  ur_diag *diag;
} finder;

static ur_status raise_x(finder *it) {
  return ur_polynomial_long_power(it->power, (const uint64_t *)mpz_limbs_read(it->exponent),
                                  mpz_sizeinbase(it->exponent, 2), it->modulus)
             ? UR_OK
             : ur_fail_memory(it->diag);
}

static bool is_one(ur_polynomial p) { return p.words[0] && !ur_polynomial_degree(p); }

static void set_mersenne(mpz_t out, size_t exponent) {
  mpz_ui_pow_ui(out, 2, exponent);
  mpz_sub_ui(out, out, 1);
}

static ur_status take_out(finder *it, const mpz_t prime) {
  while (mpz_divisible_p(it->order, prime)) {
    mpz_divexact(it->exponent, it->order, prime);
    UR_TRY(raise_x(it));
    if (!is_one(it->power))
      break;
    mpz_set(it->order, it->exponent);
  }
  return UR_OK;
}

static ur_status take_out_primes_of_part(finder *it) {
  for (size_t i = 0; i < UR_COUNT_OF(fermat_factors); i++) {
    mpz_set_str(it->prime, fermat_factors[i], 10);
    if (mpz_remove(it->part, it->part, it->prime))
      UR_TRY(take_out(it, it->prime));
  }
  if (mpz_probab_prime_p(it->part, PRIMALITY_ROUNDS))
    return take_out(it, it->part);
  if (mpz_sizeinbase(it->part, 2) > 128)
    return UR_NO;
  ur_factors factors;
  ur_u128 number = (ur_u128)mpz_getlimbn(it->part, 1) << 64 | mpz_getlimbn(it->part, 0);
  ur_status status = ur_factor(&factors, number, it->host, it->diag);
  for (unsigned i = 0; status == UR_OK && i < factors.count; i++) {
    mpz_import(it->prime, 1, 1, sizeof factors.primes[i], 0, 0, &factors.primes[i]);
    status = take_out(it, it->prime);
  }
  return status == UR_ERR_LIMIT ? UR_NO : status;
}

// The part of 2^d - 1 whose primes divide no earlier such number.
static void find_new_part(finder *it, size_t d) {
  set_mersenne(it->part, d);
  for (size_t lower = 2; lower < d; lower++) {
    if (d % lower)
      continue;
    set_mersenne(it->prime, lower);
    for (mpz_gcd(it->prime, it->prime, it->part); mpz_cmp_ui(it->prime, 1);
         mpz_gcd(it->prime, it->prime, it->part))
      mpz_divexact(it->part, it->part, it->prime);
  }
}

// Sums in degrees[d] the distinct irreducible factors of degree d. x^(2^d) - x is the product of
// all irreducible polynomials whose degrees divide d.
static ur_status find_degrees(size_t *degrees, finder *it, size_t degree) {
  for (size_t d = 1, found = 0; found + d <= degree; found += degrees[d++]) {
    UR_TRY(ur_host_poll(it->host, (ur_work){"factoring", (double)d, (double)degree, 0}, it->diag));
    mpz_ui_pow_ui(it->exponent, 2, d);
    UR_TRY(raise_x(it));
    ur_row_flip(it->power.words, 1);
    memcpy(it->spare.words, it->modulus.words, it->spare.size * sizeof(uint64_t));
    degrees[d] = ur_polynomial_common_degree(it->power, it->spare);
    for (size_t lower = 1; lower < d; lower++)
      degrees[d] -= d % lower ? 0 : degrees[lower];
  }
  return UR_OK;
}

static ur_status order_by_factors(finder *it, size_t degree) {
  size_t degrees[MAX_FACTORED_DEGREE + 1] = {0};
  UR_TRY(find_degrees(degrees, it, degree));
  mpz_set_ui(it->order, MAX_FACTORED_DEGREE); // No factor is repeated more often.
  for (size_t d = 2; d <= degree; d++) {
    set_mersenne(it->part, degrees[d] ? d : 1);
    mpz_lcm(it->order, it->order, it->part);
  }
  for (size_t d = 2; d <= degree; d++) {
    bool is_needed = false;
    for (size_t multiple = d; multiple <= degree; multiple += d)
      is_needed |= degrees[multiple] > 0;
    if (!is_needed)
      continue;
    find_new_part(it, d);
    UR_TRY(take_out_primes_of_part(it));
  }
  mpz_set_ui(it->prime, 2);
  return take_out(it, it->prime);
}

static ur_status order_if_prime(finder *it, size_t degree) {
  for (size_t i = 0; i < UR_COUNT_OF(mersenne_exponents); i++) {
    if (mersenne_exponents[i] != degree)
      continue;
    set_mersenne(it->exponent, degree);
    mpz_set(it->order, it->exponent);
    UR_TRY(raise_x(it));
    return is_one(it->power) ? UR_OK : UR_NO;
  }
  return UR_NO;
}

ur_status ur_polynomial_order(mpz_t order, ur_polynomial modulus, const ur_host *host,
                              ur_diag *diag) {
  size_t degree = ur_polynomial_degree(modulus);
  mpz_set_ui(order, 1);
  if (!degree)
    return UR_OK;
  size_t size = modulus.size = ur_polynomial_size(degree);
  uint64_t *words = calloc(2 * size, sizeof *words);
  if (!words)
    return ur_fail_memory(diag);
  finder it = {.order = order,
               .modulus = modulus,
               .power = {words, size},
               .spare = {words + size, size},
               .host = host,
               .diag = diag};
  mpz_inits(it.exponent, it.prime, it.part, NULL);
  ur_status status =
      degree <= MAX_FACTORED_DEGREE ? order_by_factors(&it, degree) : order_if_prime(&it, degree);
  mpz_clears(it.exponent, it.prime, it.part, NULL);
  free(words);
  return status;
}
