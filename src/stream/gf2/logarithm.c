// Up to degree 128, the target is written as r(A) v, and x^n = r is solved modulo v's minimal
// polynomial by Pohlig and Hellman's method. Beyond, Shanks's method is run on the vectors.
#include "stream/gf2/logarithm.h"

#include "base/hash.h"
#include "base/number.h"
#include "stream/gf2/order.h"
#include "stream/gf2/span.h"
#include "stream/primes.h"

enum {
  MAX_DEGREE = 128,
  MAX_BABY_STEPS = 1 << 22,
  MAX_GIANT_STEPS = 1 << 24,
  FEWEST_GIANT_STEPS = 8,
  GATE_BUDGET = 1 << 28, // For each half of a search on vectors.
  POLL_EVERY = 1 << 13,
};

// Open addressing, from 32 bits of a hash to a baby step's number plus 1.
typedef struct {
  struct baby_step {
    uint32_t check, number;
  } * slots;
  uint32_t count; // A power of two; there are twice as many slots.
} baby_steps;

static bool make_table(baby_steps *table, uint32_t count) {
  *table = (baby_steps){calloc(2 * (size_t)count, sizeof *table->slots), count};
  return table->slots != NULL;
}

static uint64_t hash_of(const ur_value *values, size_t count) {
  uint64_t hash = 0;
  for (size_t i = 0; i < count; i++)
    hash = ur_hash(ur_hash(hash, (uint64_t)values[i]), (uint64_t)(values[i] >> 64));
  return ur_hash(hash, 0);
}

static struct baby_step *slot_of(const baby_steps *table, uint64_t hash, uint32_t probe) {
  return &table->slots[((hash >> 32) + probe) & (2 * table->count - 1)];
}

static void remember(baby_steps *table, uint64_t hash, uint32_t number) {
  uint32_t probe = 0;
  while (slot_of(table, hash, probe)->number)
    probe++;
  *slot_of(table, hash, probe) = (struct baby_step){(uint32_t)hash, number + 1};
}

// The next baby step that may have this hash. Start `probe` at 0.
static bool recall(uint32_t *number, uint32_t *probe, const baby_steps *table, uint64_t hash) {
  for (const struct baby_step *slot; (slot = slot_of(table, hash, (*probe)++))->number;)
    if (slot->check == (uint32_t)hash) {
      *number = slot->number - 1;
      return true;
    }
  return false;
}

static ur_status poll(const ur_host *host, uint64_t done, uint64_t every, ur_diag *diag) {
  return done % every ? UR_OK : ur_host_poll(host, (ur_work){"discrete logarithm", 0, 0, 0}, diag);
}

static ur_number_text decimal(ur_u128 number) {
  return ur_number_format(UR_UINT_TYPE(128), number, 10);
}

// Polynomials modulo x^degree + low.
typedef struct {
  ur_u128 low, top, order; // `top` is x^(degree - 1), and `order` that of x.
  size_t lap_steps;
  const ur_host *host;
} ring;

static ur_u128 times_x(const ring *r, ur_u128 a) {
  return a & r->top ? (a ^ r->top) << 1 ^ r->low : a << 1;
}

static ur_u128 multiply(const ring *r, ur_u128 a, ur_u128 b) {
  ur_u128 product = 0;
  for (; b; b >>= 1, a = times_x(r, a))
    product ^= b & 1 ? a : 0;
  return product;
}

static ur_u128 power_of(const ring *r, ur_u128 base, ur_u128 exponent) {
  ur_u128 result = 1;
  for (; exponent; exponent >>= 1, base = multiply(r, base, base))
    if (exponent & 1)
      result = multiply(r, result, base);
  return result;
}

// Multiplies by one polynomial, a byte at a time.
typedef struct {
  ur_u128 products[MAX_DEGREE / 8][256];
} multiplier;

static void set_multiplier(multiplier *out, const ring *r, ur_u128 factor) {
  for (size_t i = 0; i < MAX_DEGREE / 8; i++) {
    out->products[i][0] = 0;
    for (unsigned bit = 1; bit < 256; bit *= 2, factor = times_x(r, factor))
      for (unsigned rest = 0; rest < bit; rest++)
        out->products[i][bit + rest] = out->products[i][rest] ^ factor;
  }
}

static ur_u128 multiply_by(const multiplier *by, ur_u128 a) {
  ur_u128 product = 0;
  for (size_t i = 0; a; i++, a >>= 8)
    product ^= by->products[i][(uint8_t)a];
  return product;
}

// base^n = power, where the order of `base` is `prime`.
typedef struct {
  ur_u128 base, power, prime;
} digit_problem;

static ur_status meet(ur_u128 *out, const ring *r, digit_problem task, baby_steps *table,
                      multiplier *by, ur_diag *diag) {
  set_multiplier(by, r, task.base);
  ur_u128 value = 1;
  for (uint32_t j = 0; j < table->count; j++, value = multiply_by(by, value)) {
    *out = j;
    if (value == task.power)
      return UR_OK;
    remember(table, hash_of(&value, 1), j);
    UR_TRY(poll(r->host, j + 1, POLL_EVERY, diag));
  }
  set_multiplier(by, r, power_of(r, value, task.prime - 1));
  value = task.power;
  for (uint64_t i = 0; i < MAX_GIANT_STEPS; i++, value = multiply_by(by, value)) {
    if ((ur_u128)i * table->count >= task.prime)
      return UR_NO;
    for (uint32_t j, probe = 0; recall(&j, &probe, table, hash_of(&value, 1));) {
      *out = (ur_u128)i * table->count + j;
      if (power_of(r, task.base, *out) == task.power)
        return UR_OK;
    }
    UR_TRY(poll(r->host, i + 1, POLL_EVERY, diag));
  }
  return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                 "the distance is a discrete logarithm that is too hard: the period has the prime "
                 "factor %s, and no distance below %s fits",
                 decimal(task.prime).text,
                 decimal((ur_u128)MAX_GIANT_STEPS * table->count * r->lap_steps).text);
}

static ur_status solve_digit(ur_u128 *out, const ring *r, digit_problem task, ur_diag *diag) {
  uint32_t babies = 1;
  while (babies < MAX_BABY_STEPS && (ur_u128)babies * babies * 4 <= task.prime)
    babies *= 2;
  baby_steps table;
  multiplier *by = malloc(sizeof *by);
  ur_status status = make_table(&table, babies) && by ? meet(out, r, task, &table, by, diag)
                                                      : ur_fail_memory(diag);
  free(table.slots);
  free(by);
  return status;
}

// As ur_logarithm, but the units need not form a cyclic group, so any digit may have no answer.
static ur_status ring_logarithm(ur_u128 *out, const ring *r, ur_u128 power, ur_diag *diag) {
  ur_u128 x = times_x(r, 1);
  if (power_of(r, power, r->order) != 1)
    return UR_NO;
  ur_factors factors;
  UR_TRY(ur_factor(&factors, r->order, r->host, diag));
  *out = 0;
  ur_u128 known = 1;
  for (unsigned i = 0; i < factors.count; i++) {
    ur_u128 left = multiply(r, power, power_of(r, x, r->order - *out));
    if (left == 1)
      break;
    ur_u128 prime = factors.primes[i];
    digit_problem task = {power_of(r, x, r->order / prime),
                          power_of(r, left, r->order / known / prime), prime};
    ur_u128 digit;
    UR_TRY(solve_digit(&digit, r, task, diag));
    *out += digit * known;
    known *= prime;
  }
  return power_of(r, x, *out) == power ? UR_OK : UR_NO;
}

// Finds the r with r(A) from = to.
static ur_status express(ur_u128 *out, ur_recurrence *from, const ur_recurrence *to, size_t degree,
                         ur_diag *diag) {
  size_t length = from->length;
  ur_bit_span span = {.length = length, .size = length + 1};
  ur_value *row = calloc(span.size, sizeof *row);
  bool ok = row != NULL;
  for (size_t i = 0; ok && i < degree; i++, ur_recurrence_run(from, 1)) {
    memcpy(row, from->vector, length * sizeof *row);
    row[length] = (ur_u128)1 << i;
    ok = ur_bit_span_reduce(&span, row) || ur_bit_span_add(&span, row);
  }
  ur_status status = ok ? UR_OK : ur_fail_memory(diag);
  if (ok) {
    memcpy(row, to->vector, length * sizeof *row);
    row[length] = 0;
    status = ur_bit_span_reduce(&span, row) ? UR_OK : UR_NO;
    *out = row[length];
  }
  free(row);
  UR_LIST_FREE(&span.rows);
  return status;
}

static ur_status count_by_algebra(ur_lap_count *out, ur_recurrence *from, const ur_recurrence *to,
                                  size_t degree, const ur_host *host, ur_diag *diag) {
  ur_u128 power = 0;
  UR_TRY(express(&power, from, to, degree, diag));
  *out = (ur_lap_count){0, 1};
  if (!degree)
    return UR_OK;
  mpz_t order;
  mpz_init(order);
  ur_status status = ur_polynomial_order(order, from->annihilator, host, diag);
  out->period = (ur_u128)mpz_getlimbn(order, 1) << 64 | mpz_getlimbn(order, 0);
  mpz_clear(order);
  if (status == UR_NO)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "the distance needs the factors of the period, and they are too large to find");
  UR_TRY(status);
  const uint64_t *modulus = from->annihilator.words;
  ring r = {((ur_u128)modulus[1] << 64 | modulus[0]) & ur_mask((unsigned)degree),
            (ur_u128)1 << (degree - 1), out->period, from->lap->places.count, host};
  return ring_logarithm(&out->laps, &r, power, diag);
}

static bool same_vectors(const ur_recurrence *it, const ur_value *other) {
  return !memcmp(it->vector, other, it->length * sizeof *other);
}

// Baby steps go on from the start, which is kept in from->residue, and giant steps go back from
// the target.
static ur_status search_vectors(ur_lap_count *out, ur_recurrence *from, ur_recurrence *to,
                                baby_steps *table, uint64_t giants, const ur_host *host,
                                ur_diag *diag) {
  size_t size = from->length * sizeof *from->vector;
  const ur_value *start = memcpy(from->residue, from->vector, size);
  bool is_found = false;
  *out = (ur_lap_count){0};
  for (uint32_t j = 0; j < table->count; j++) {
    if (same_vectors(from, to->vector)) {
      is_found = true;
      out->laps = j;
    }
    if (is_found && !from->lap->counter_count)
      return UR_OK;
    remember(table, hash_of(from->vector, from->length), j);
    ur_recurrence_run(from, 1);
    if (same_vectors(from, start)) {
      out->period = j + 1;
      return is_found ? UR_OK : UR_NO;
    }
    UR_TRY(poll(host, j + 1, POLL_EVERY, diag));
  }
  // A target on the same cycle has the same minimal polynomial.
  size_t tail;
  UR_TRY(ur_recurrence_settle(&tail, to, diag));
  if (tail || memcmp(to->annihilator.words, from->annihilator.words,
                     to->annihilator.size * sizeof(uint64_t)) != 0)
    return UR_NO;
  if (!ur_polynomial_power(to->power, table->count, true, to->annihilator))
    return ur_fail_memory(diag);
  for (uint64_t i = 0; i < giants; i++, ur_recurrence_apply_power(to)) {
    for (uint32_t j, probe = 0; recall(&j, &probe, table, hash_of(to->vector, to->length));) {
      out->laps = (ur_u128)i * table->count + j;
      if (!ur_polynomial_power(from->power, j, false, from->annihilator))
        return ur_fail_memory(diag);
      memcpy(from->vector, start, size);
      ur_recurrence_apply_power(from);
      if (same_vectors(from, to->vector))
        return UR_OK;
    }
    UR_TRY(poll(host, i, 1, diag));
  }
  return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                 "that state is not among the next %s, and the distance is a discrete logarithm "
                 "that is too hard to take further",
                 decimal((ur_u128)giants * table->count * from->lap->places.count).text);
}

ur_status ur_count_laps(ur_lap_count *out, ur_recurrence *from, ur_recurrence *to,
                        const ur_host *host, ur_diag *diag) {
  size_t degree = ur_polynomial_degree(from->annihilator);
  if (degree <= MAX_DEGREE)
    return count_by_algebra(out, from, to, degree, host, diag);
  size_t laps = GATE_BUDGET / from->lap->circuit.register_count;
  uint32_t babies = 1;
  while (babies < MAX_BABY_STEPS / 4 && 2 * (size_t)babies <= laps)
    babies *= 2;
  uint64_t giants = laps / degree + FEWEST_GIANT_STEPS;
  baby_steps table;
  ur_status status = make_table(&table, babies)
                         ? search_vectors(out, from, to, &table, giants, host, diag)
                         : ur_fail_memory(diag);
  free(table.slots);
  return status;
}
