#include "stream/primes.h"

#include <stdlib.h>

#include "base/number.h"

enum {
  TRIAL_LIMIT = 1 << 10,
  WITNESS_LIMIT = 64,
  RHO_LIMIT = 1 << 23,
  RHO_BATCH = 128,
  MAX_BABY_STEPS = 1 << 20,
  POLL_EVERY = 1 << 13,
};

static ur_u128 power_of(ur_u128 base, ur_u128 exponent, ur_u128 m) {
  ur_u128 result = 1;
  for (; exponent; exponent >>= 1) {
    if (exponent & 1)
      result = ur_mod_mul(result, base, m);
    base = ur_mod_mul(base, base, m);
  }
  return result;
}

static ur_number_text decimal(ur_u128 number) {
  return ur_number_format(UR_UINT_TYPE(128), number, 10);
}

// Miller and Rabin's test, for a number with no factor below TRIAL_LIMIT. The bases up to 41 make
// it a proof below 2^81.
static bool is_prime(ur_u128 n) {
  unsigned twos = ur_trailing_zeros(n - 1);
  for (unsigned base = 2; base < WITNESS_LIMIT; base += 1 + (base > 2)) {
    ur_u128 x = power_of(base, (n - 1) >> twos, n);
    if (x == 1)
      continue;
    for (unsigned i = 1; i < twos && x != n - 1; i++)
      x = ur_mod_mul(x, x, n);
    if (x != n - 1)
      return false;
  }
  return true;
}

// Pollard's rho with Brent's cycle finding, on x -> x^2 + c, with one gcd for `batch` steps. Gives
// n when all factors showed at once, and 1 when `work` has run out.
static ur_status run_rho(ur_u128 *divisor, uint32_t *work, ur_u128 n, ur_u128 c, unsigned batch,
                         const ur_host *host, ur_diag *diag) {
  ur_u128 x = 2;
  ur_u128 saved = x;
  ur_u128 product = 1;
  *divisor = 1;
  for (uint32_t i = 1; *divisor == 1 && *work < RHO_LIMIT; i++) {
    x = ur_mod_add(ur_mod_mul(x, x, n), c, n);
    product = ur_mod_mul(product, ur_mod_sub(x, saved, n), n);
    if (i % batch == 0)
      *divisor = ur_gcd(product, n);
    if (ur_is_power_of_two(i))
      saved = x;
    if (++*work % POLL_EVERY == 0)
      UR_TRY(ur_host_poll(host, (ur_work){"factoring", *work, 0, 0}, diag));
  }
  return UR_OK;
}

static ur_status find_divisor(ur_u128 *divisor, ur_u128 n, const ur_host *host, ur_diag *diag) {
  uint32_t work = 0;
  *divisor = n;
  for (unsigned c = 1; *divisor == n; c++)
    UR_TRY(run_rho(divisor, &work, n, c, c < 3 ? RHO_BATCH : 1, host, diag));
  if (*divisor == 1)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "the distance needs the factors of %s, and they are too large to find",
                   decimal(n).text);
  return UR_OK;
}

static int compare_numbers(const void *a, const void *b) {
  return (*(const ur_u128 *)a > *(const ur_u128 *)b) - (*(const ur_u128 *)a < *(const ur_u128 *)b);
}

ur_status ur_factor(ur_factors *out, ur_u128 number, const ur_host *host, ur_diag *diag) {
  unsigned twos = ur_trailing_zeros(number);
  for (out->count = 0; out->count < twos; out->count++)
    out->primes[out->count] = 2;
  number = number ? number >> twos : 1;
  for (unsigned divisor = 3; divisor < TRIAL_LIMIT && number > 1; divisor += 2)
    for (; number % divisor == 0; number /= divisor)
      out->primes[out->count++] = divisor;
  unsigned proved = out->count;
  if (number > 1)
    out->primes[out->count++] = number;
  while (proved < out->count) {
    if (is_prime(out->primes[proved])) {
      proved++;
      continue;
    }
    ur_u128 divisor;
    UR_TRY(find_divisor(&divisor, out->primes[proved], host, diag));
    out->primes[proved] /= divisor;
    out->primes[out->count++] = divisor;
  }
  qsort(out->primes, out->count, sizeof *out->primes, compare_numbers);
  return UR_OK;
}

// One logarithm in a group of prime order.
typedef struct {
  ur_u128 base, power, order, prime;
  const ur_host *host;
} problem;

// Open addressing, from 32 bits of a hash of base^j to j + 1.
typedef struct {
  uint32_t check, exponent;
} baby_step;

static uint64_t hash_of(ur_u128 value) {
  return (uint64_t)(value ^ value >> 64 ^ value >> 32) * UINT64_C(0x9e3779b97f4a7c15);
}

// Shanks's method: n = i * babies + j when power / base^(i * babies) is base^j.
static ur_status meet(ur_u128 *out, const problem *task, baby_step *table, uint32_t babies,
                      uint64_t giants, ur_diag *diag) {
  uint32_t mask = 2 * babies - 1;
  ur_u128 p = task->prime;
  ur_u128 value = 1;
  for (uint32_t j = 0; j < babies; j++, value = ur_mod_mul(value, task->base, p)) {
    uint32_t slot = hash_of(value) >> 40 & mask;
    while (table[slot].exponent)
      slot = (slot + 1) & mask;
    table[slot] = (baby_step){(uint32_t)hash_of(value), j + 1};
    if (j % POLL_EVERY == POLL_EVERY - 1)
      UR_TRY(ur_host_poll(task->host, (ur_work){"discrete logarithm", 0, 0, 0}, diag));
  }
  ur_u128 stride = power_of(value, task->order - 1, p);
  value = task->power;
  for (uint64_t i = 0; i < giants; i++, value = ur_mod_mul(value, stride, p)) {
    uint64_t hash = hash_of(value);
    for (uint32_t slot = hash >> 40 & mask; table[slot].exponent; slot = (slot + 1) & mask) {
      *out = (ur_u128)i * babies + table[slot].exponent - 1;
      if (table[slot].check == (uint32_t)hash && power_of(task->base, *out, p) == task->power)
        return UR_OK;
    }
    if (i % POLL_EVERY == POLL_EVERY - 1)
      UR_TRY(ur_host_poll(task->host, (ur_work){"discrete logarithm", (double)i, (double)giants, 0},
                          diag));
  }
  return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                 "the distance is a discrete logarithm that is too hard: the period has the prime "
                 "factor %s, and no distance below %s fits",
                 decimal(task->order).text, decimal((ur_u128)giants * babies).text);
}

static ur_status solve_problem(ur_u128 *out, const problem *task, ur_diag *diag) {
  uint32_t babies = 1;
  while (babies < MAX_BABY_STEPS && (ur_u128)babies * babies < task->order)
    babies *= 2;
  uint64_t most = UINT64_C(1) << (task->prime >> 64 ? 22 : 26); // Wide products are slow.
  ur_u128 giants = task->order / babies + 1;
  baby_step *table = calloc(2 * (size_t)babies, sizeof *table);
  if (!table)
    return ur_fail_memory(diag);
  ur_status status = meet(out, task, table, babies, giants < most ? (uint64_t)giants : most, diag);
  free(table);
  return status;
}

// Pohlig and Hellman's method. Once n is known modulo `known`, what is left of the power lies in
// the group of base^known, and raising it to the right power leaves one digit's worth.
ur_status ur_logarithm(ur_u128 *out, ur_u128 *order, ur_u128 base, ur_u128 power, ur_u128 prime,
                       const ur_host *host, ur_diag *diag) {
  ur_factors factors;
  UR_TRY(ur_factor(&factors, prime - 1, host, diag));
  *order = prime - 1;
  for (unsigned i = 0; i < factors.count; i++)
    if (power_of(base, *order / factors.primes[i], prime) == 1)
      *order /= factors.primes[i];
  if (power_of(power, *order, prime) != 1)
    return UR_NO;
  *out = 0;
  ur_u128 known = 1;
  for (unsigned i = 0; i < factors.count; i++) {
    ur_u128 factor = factors.primes[i];
    if (*order / known % factor)
      continue;
    ur_u128 left = ur_mod_mul(power, power_of(base, *order - *out, prime), prime);
    problem task = {power_of(base, *order / factor, prime),
                    power_of(left, *order / known / factor, prime), factor, prime, host};
    ur_u128 digit;
    UR_TRY(solve_problem(&digit, &task, diag));
    *out += digit * known;
    known *= factor;
  }
  return UR_OK;
}
