// Ratios of big integers as short decimals. They may lie far outside a double's range.
#ifndef UR_API_ODDS_FIGURES_H
#define UR_API_ODDS_FIGURES_H

#include <gmp.h>

#include "api/node.h"

typedef struct {
  char text[48];
} ur_figure;

// Bytes enough for mpq_get_str.
static inline size_t ur_fraction_size(mpq_srcptr fraction) {
  return mpz_sizeinbase(mpq_numref(fraction), 10) + mpz_sizeinbase(mpq_denref(fraction), 10) + 3;
}

// The nearest double, give or take an ulp or two; 0 or an infinity out of range.
double ur_ratio(const mpz_t top, const mpz_t bottom);

// To `digits` significant digits, at most 15, and never fewer than its whole part has up to 1e9:
// "3.5", "1296", "1.53e-78". It is a JSON number.
ur_figure ur_figure_of(const mpz_t top, const mpz_t bottom, int digits);

// The same for the square root of a ratio.
ur_figure ur_root_figure(mpq_srcptr square, int digits);

// For a share from 0 to 1: "16.67%", "0.0772%", "1.53e-76%". Only a certainty is "100%", and only 0
// is "0%".
ur_figure ur_percent_of(const mpz_t top, const mpz_t bottom);

// Appends it as a string: "11/15", "1".
void ur_add_fraction(ur_node *parent, const char *key, mpq_srcptr fraction);

#endif
