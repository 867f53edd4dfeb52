#include "odds/ideal/mass.h"

#include <math.h>

#include "base/hash.h"

typedef struct ur_pairing {
  ur_whole result;
  ur_whole factors[2]; // For a common multiple: what takes each of the two there.
} pairing;

void ur_wholes_init(ur_wholes *wholes) {
  *wholes = (ur_wholes){.hashes.width = 1, .pairs.width = 1};
  ur_whole_of_small(wholes, 1);
}

void ur_wholes_release(ur_wholes *wholes) {
  for (size_t i = 0; i < wholes->numbers.count; i++) {
    mpz_clear(wholes->numbers.items[i]);
    free(wholes->numbers.items[i]);
  }
  while (wholes->spare_count)
    mpz_clear(wholes->spares[--wholes->spare_count]);
  UR_LIST_FREE(&wholes->numbers);
  UR_LIST_FREE(&wholes->pairings);
  ur_rows_release(&wholes->hashes);
  ur_rows_release(&wholes->pairs);
}

ur_whole ur_whole_of(ur_wholes *w, mpz_srcptr number) {
  uint64_t hash = 0;
  for (size_t i = 0; i < mpz_size(number); i++)
    hash = ur_hash(hash + 1, mpz_getlimbn(number, (mp_size_t)i));
  ur_value key = hash;
  for (ur_whole found; (found = ur_rows_find(&w->hashes, &key)) != UR_NO_ROW; key++)
    if (mpz_cmp(w->numbers.items[found], number) == 0)
      return found;
  mpz_ptr copy = malloc(sizeof(mpz_t));
  if (!copy || !UR_LIST_RESERVE(&w->numbers, w->numbers.count + 1) ||
      ur_rows_add(&w->hashes, &key) == UR_NO_ROW) {
    free(copy);
    w->failed = true;
    return 0;
  }
  mpz_init_set(copy, number);
  w->numbers.items[w->numbers.count] = copy;
  w->bytes += 64 + mpz_size(number) * sizeof(mp_limb_t);
  return (ur_whole)w->numbers.count++;
}

ur_whole ur_whole_of_small(ur_wholes *wholes, uint32_t number) {
  mp_limb_t limb = number;
  mpz_t view;
  return ur_whole_of(wholes, mpz_roinit_n(view, &limb, 1));
}

static pairing work_out(ur_wholes *w, ur_whole a, ur_whole b, bool is_product) {
  mpz_t number;
  ur_scratch_init(number, w);
  (is_product ? mpz_mul : mpz_lcm)(number, ur_whole_number(w, a), ur_whole_number(w, b));
  pairing made = {.result = ur_whole_of(w, number)};
  for (int i = 0; i < 2 && !is_product && !w->failed; i++) {
    mpz_divexact(number, ur_whole_number(w, made.result), ur_whole_number(w, i ? b : a));
    made.factors[i] = ur_whole_of(w, number);
  }
  ur_scratch_clear(number, w);
  return made;
}

static pairing pair(ur_wholes *w, ur_whole a, ur_whole b, bool is_product) {
  ur_value key = a | (ur_value)b << 32 | (ur_value)is_product << 64;
  uint32_t found = ur_rows_find(&w->pairs, &key);
  if (found != UR_NO_ROW)
    return w->pairings.items[found];
  pairing made = work_out(w, a, b, is_product);
  w->failed =
      w->failed || !UR_LIST_PUSH(&w->pairings, made) || ur_rows_add(&w->pairs, &key) == UR_NO_ROW;
  w->bytes += 64;
  return made;
}

ur_whole ur_whole_product(ur_wholes *wholes, ur_whole a, ur_whole b) {
  return a && b ? pair(wholes, a, b, true).result : a | b;
}

ur_whole ur_whole_common(ur_wholes *wholes, ur_whole a, ur_whole b) {
  return a && b && a != b ? pair(wholes, a, b, false).result : a | b;
}

void ur_mass_fraction(mpq_t out, const ur_wholes *wholes, const ur_mass *mass) {
  mpz_set(mpq_numref(out), mass->count);
  mpz_set(mpq_denref(out), ur_whole_number(wholes, mass->whole));
  mpq_canonicalize(out);
}

void ur_mass_extend(ur_mass *mass, ur_wholes *wholes, ur_whole multiple) {
  if (mass->whole == multiple)
    return;
  pairing common = pair(wholes, mass->whole, multiple, false);
  mpz_mul(mass->count, mass->count, ur_whole_number(wholes, common.factors[0]));
  mass->whole = multiple;
}

void ur_mass_add(ur_mass *sum, ur_wholes *wholes, ur_weight weight) {
  if (sum->whole == weight.whole) {
    mpz_add(sum->count, sum->count, weight.count);
    return;
  }
  pairing common = pair(wholes, sum->whole, weight.whole, false);
  if (common.factors[0])
    mpz_mul(sum->count, sum->count, ur_whole_number(wholes, common.factors[0]));
  mpz_addmul(sum->count, weight.count, ur_whole_number(wholes, common.factors[1]));
  sum->whole = common.result;
}

bool ur_crowd_add(ur_crowd *crowd, ur_wholes *wholes, const ur_value *row, ur_weight weight) {
  uint32_t count = crowd->rows.count;
  if (count == crowd->masses.count) {
    if (!UR_LIST_PUSH(&crowd->masses, (ur_mass){0}))
      return false;
    mpz_init(crowd->masses.items[count].count);
  }
  uint32_t number = ur_rows_add(&crowd->rows, row);
  if (number == UR_NO_ROW)
    return false;
  ur_mass *mass = &crowd->masses.items[number];
  if (number < count) {
    ur_mass_add(mass, wholes, weight);
  } else {
    mpz_set(mass->count, weight.count);
    mass->whole = weight.whole;
  }
  return true;
}

ur_whole ur_crowd_level(ur_crowd *crowd, ur_wholes *wholes, ur_whole multiple_of) {
  ur_mass *masses = crowd->masses.items;
  ur_whole common = multiple_of;
  for (uint32_t i = 0; i < crowd->rows.count; i++)
    if (i == 0 || masses[i].whole != masses[i - 1].whole)
      common = ur_whole_common(wholes, common, masses[i].whole);
  for (uint32_t i = 0; i < crowd->rows.count; i++)
    if (masses[i].whole != common)
      ur_mass_extend(&masses[i], wholes, common);
  return common;
}

ur_whole ur_crowd_reduce(ur_crowd *crowd, ur_wholes *wholes, ur_whole whole, ur_mass *extras,
                         size_t extra) {
  size_t count = crowd->rows.count + extra;
  mpz_t divisor;
  ur_scratch_init(divisor, wholes);
  mpz_set(divisor, ur_whole_number(wholes, whole));
  for (size_t i = 0; i < count && mpz_cmp_ui(divisor, 1) != 0; i++) {
    const ur_mass *mass = i < extra ? &extras[i] : &crowd->masses.items[i - extra];
    if (!mpz_divisible_p(mass->count, divisor))
      mpz_gcd(divisor, divisor, mass->count);
  }
  if (mpz_cmp_ui(divisor, 1) != 0) {
    mpz_t least;
    ur_scratch_init(least, wholes);
    mpz_divexact(least, ur_whole_number(wholes, whole), divisor);
    whole = ur_whole_of(wholes, least);
    ur_scratch_clear(least, wholes);
    for (size_t i = 0; i < count; i++) {
      ur_mass *mass = i < extra ? &extras[i] : &crowd->masses.items[i - extra];
      mpz_divexact(mass->count, mass->count, divisor);
      mass->whole = whole;
    }
  }
  ur_scratch_clear(divisor, wholes);
  return whole;
}

static double log_of(mpz_srcptr number) {
  long exponent = 0;
  double fraction = mpz_get_d_2exp(&exponent, number);
  return log2(fraction) + (double)exponent;
}

double ur_crowd_log_mass(const ur_crowd *crowd, ur_wholes *wholes) {
  double greatest = -INFINITY, share = 0; // The total is share * 2^greatest.
  mpz_t sum;                              // Of neighbours with one denominator.
  ur_scratch_init(sum, wholes);
  mpz_set_ui(sum, 0);
  for (uint32_t i = 0; i < crowd->rows.count; i++) {
    const ur_mass *mass = &crowd->masses.items[i];
    mpz_add(sum, sum, mass->count);
    if (i + 1 < crowd->rows.count && mass[1].whole == mass->whole)
      continue;
    double size = log_of(sum) - log_of(ur_whole_number(wholes, mass->whole));
    mpz_set_ui(sum, 0);
    share = size > greatest ? share * exp2(greatest - size) + 1 : share + exp2(size - greatest);
    greatest = fmax(greatest, size);
  }
  ur_scratch_clear(sum, wholes);
  return greatest + log2(share);
}

void ur_crowd_release(ur_crowd *crowd) {
  for (size_t i = 0; i < crowd->masses.count; i++)
    mpz_clear(crowd->masses.items[i].count);
  UR_LIST_FREE(&crowd->masses);
  ur_rows_release(&crowd->rows);
}
