// Probabilities as unreduced fractions over shared denominators. Most sums then meet equal
// denominators and cost one addition, where reduced fractions would cost a gcd.
#ifndef UR_ODDS_IDEAL_MASS_H
#define UR_ODDS_IDEAL_MASS_H

#include <gmp.h>

#include "odds/ideal/rows.h"

// A denominator, by its number. Number 0 is 1.
typedef uint32_t ur_whole;

// Once memory has run out, `failed` stays set and results mean nothing.
typedef struct {
  UR_LIST(mpz_ptr) numbers;
  ur_rows hashes;                      // Of those.
  ur_rows pairs;                       // Whose product or least common multiple is known,
  UR_LIST(struct ur_pairing) pairings; // and what that is.
  mpz_t spares[16];                    // Kept for their memory.
  size_t spare_count;
  size_t bytes;
  bool failed;
} ur_wholes;

void ur_wholes_init(ur_wholes *wholes);
void ur_wholes_release(ur_wholes *wholes);

ur_whole ur_whole_of(ur_wholes *wholes, mpz_srcptr number);
ur_whole ur_whole_of_small(ur_wholes *wholes, uint32_t number);
ur_whole ur_whole_product(ur_wholes *wholes, ur_whole a, ur_whole b);
ur_whole ur_whole_common(ur_wholes *wholes, ur_whole a, ur_whole b);

static inline mpz_srcptr ur_whole_number(const ur_wholes *wholes, ur_whole whole) {
  return wholes->numbers.items[whole];
}

// Like mpz_init and mpz_clear, for a number that is soon done with. It starts with any value.
static inline void ur_scratch_init(mpz_t number, ur_wholes *wholes) {
  if (wholes->spare_count)
    *number = *wholes->spares[--wholes->spare_count];
  else
    mpz_init(number);
}

static inline void ur_scratch_clear(mpz_t number, ur_wholes *wholes) {
  if (wholes->spare_count < UR_COUNT_OF(wholes->spares))
    *wholes->spares[wholes->spare_count++] = *number;
  else
    mpz_clear(number);
}

// A fraction that is only read,
typedef struct {
  mpz_srcptr count;
  ur_whole whole;
} ur_weight;

// and one that is added to.
typedef struct {
  mpz_t count;
  ur_whole whole;
} ur_mass;

static inline ur_weight ur_weight_of(const ur_mass *mass) {
  return (ur_weight){mass->count, mass->whole};
}

void ur_mass_add(ur_mass *sum, ur_wholes *wholes, ur_weight weight);
// As a reduced fraction.
void ur_mass_fraction(mpq_t out, const ur_wholes *wholes, const ur_mass *mass);
// Writes it over a multiple of its denominator.
void ur_mass_extend(ur_mass *mass, ur_wholes *wholes, ur_whole multiple);

// Rows with a mass each. Set the rows' width and zero the rest.
typedef struct {
  ur_rows rows;
  UR_LIST(ur_mass) masses; // Those past the rows' count are kept for their memory.
} ur_crowd;

// False when memory runs out.
bool ur_crowd_add(ur_crowd *crowd, ur_wholes *wholes, const ur_value *row, ur_weight weight);
// Brings all its masses over one denominator, which it gives. Without this, each path would have
// its own, and every sum would need a new common multiple.
ur_whole ur_crowd_level(ur_crowd *crowd, ur_wholes *wholes, ur_whole multiple_of);
// Divides out of a levelled crowd, and of `extra` more masses over that denominator, what they all
// have in common with it. Gives the new denominator.
ur_whole ur_crowd_reduce(ur_crowd *crowd, ur_wholes *wholes, ur_whole whole, ur_mass *extras,
                         size_t extra);
// log2 of the total mass.
double ur_crowd_log_mass(const ur_crowd *crowd, ur_wholes *wholes);
void ur_crowd_release(ur_crowd *crowd);

#endif
