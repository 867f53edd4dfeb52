// Sums over a distribution. They are taken over one denominator, since adding fractions would cost
// a gcd for each outcome.
#include <float.h>
#include <math.h>

#include "api/odds/figures.h"
#include "api/odds/report.h"
#include "stream/cycles.h"

void ur_odds_weigh(mpz_t weight, const ur_odds_case *of, mpq_srcptr chance) {
  mpz_divexact(weight, of->whole, mpq_denref(chance));
  mpz_mul(weight, weight, mpq_numref(chance));
}

uint64_t ur_odds_hits(const ur_odds_case *of, const mpz_t top, const mpz_t bottom) {
  return (uint64_t)llround(ur_ratio(top, bottom) * (double)of->odds.samples);
}

ur_confidence ur_odds_interval(const ur_odds_case *of, uint64_t hits) {
  return ur_confidence_of_share((double)hits / (double)of->odds.samples, of->odds.samples);
}

static void find_whole(ur_odds_case *of) {
  mpz_lcm(of->whole, mpq_denref(of->odds.error_mass), mpq_denref(of->odds.left_out));
  for (size_t i = 0; i < of->odds.outcomes.count; i++) {
    mpz_srcptr denominator = mpq_denref(of->odds.outcomes.items[i].chance);
    if (!mpz_divisible_p(of->whole, denominator))
      mpz_lcm(of->whole, of->whole, denominator);
  }
}

// Whether the values have a mean. Times 2^*shift, each is a whole number.
static bool find_shift(int *shift, const ur_distribution *odds) {
  ur_scalar type = odds->type->scalar;
  *shift = 0;
  for (size_t i = 0; type.kind == UR_FLOAT && i < odds->outcomes.count; i++) {
    double real = ur_as_double(type, odds->outcomes.items[i].value);
    if (!isfinite(real))
      return false;
    int exponent = 0;
    (void)frexp(real, &exponent);
    *shift = DBL_MANT_DIG - exponent > *shift ? DBL_MANT_DIG - exponent : *shift;
  }
  return odds->outcomes.count && type.kind != UR_BOOL && !odds->type->enumerators;
}

static void set_shifted(mpz_t out, ur_scalar type, ur_value value, int shift) {
  if (type.kind == UR_FLOAT) {
    int exponent = 0;
    mpz_set_d(out, ldexp(frexp(ur_as_double(type, value), &exponent), DBL_MANT_DIG));
    mpz_mul_2exp(out, out, (mp_bitcnt_t)(shift + exponent - DBL_MANT_DIG));
    return;
  }
  ur_integer number = ur_integer_of(type, value);
  ur_mpz_set_wide(out, number.magnitude);
  if (number.negative)
    mpz_neg(out, out);
}

// `sum` and `squares` are of the shifted values, each times its weight.
static void set_moments(ur_odds_case *of, const mpz_t sum, const mpz_t squares, int shift) {
  mpz_set(mpq_numref(of->mean), sum);
  mpz_mul_2exp(mpq_denref(of->mean), of->weight, (mp_bitcnt_t)shift);
  mpz_mul(mpq_numref(of->variance), squares, of->weight);
  mpz_submul(mpq_numref(of->variance), sum, sum);
  mpz_mul(mpq_denref(of->variance), mpq_denref(of->mean), mpq_denref(of->mean));
  mpq_canonicalize(of->mean);
  mpq_canonicalize(of->variance);
}

void ur_odds_summarise(ur_odds_case *of) {
  int shift = 0;
  find_whole(of);
  of->has_mean = find_shift(&shift, &of->odds);
  mpz_t term, value, sum, squares;
  mpz_inits(term, value, sum, squares, NULL);
  for (size_t i = 0; i < of->odds.outcomes.count; i++) {
    const ur_chance *outcome = &of->odds.outcomes.items[i];
    ur_odds_weigh(term, of, outcome->chance);
    mpz_add(of->weight, of->weight, term);
    if (!of->has_mean)
      continue;
    set_shifted(value, of->odds.type->scalar, outcome->value, shift);
    mpz_mul(term, term, value);
    mpz_add(sum, sum, term);
    mpz_addmul(squares, term, value);
  }
  if (of->has_mean)
    set_moments(of, sum, squares, shift);
  mpz_clears(term, value, sum, squares, NULL);
}

// Adds to `excess` what `a` has over `b`.
static void add_excess(mpq_t excess, mpq_srcptr a, mpq_srcptr b) {
  if (b && mpq_cmp(a, b) <= 0)
    return;
  mpq_add(excess, excess, a);
  if (b)
    mpq_sub(excess, excess, b);
}

// Whether `b` would need more than its left-out mass to come up to `a` everywhere. If it would not,
// some one distribution fits both.
bool ur_odds_differ(const ur_odds_report *report) {
  const ur_distribution *a = &report->cases[0].odds, *b = &report->cases[1].odds;
  ur_scalar type = a->type->scalar;
  mpq_t excess;
  mpq_init(excess);
  add_excess(excess, a->error_mass, b->error_mass);
  for (size_t i = 0, j = 0; i < a->outcomes.count && mpq_cmp(excess, b->left_out) <= 0; i++) {
    const ur_chance *mine = &a->outcomes.items[i], *theirs = b->outcomes.items;
    while (j < b->outcomes.count && ur_key(type, theirs[j].value) < ur_key(type, mine->value))
      j++;
    bool is_shared = j < b->outcomes.count && theirs[j].value == mine->value;
    add_excess(excess, mine->chance, is_shared ? theirs[j].chance : NULL);
  }
  bool differ = mpq_cmp(excess, b->left_out) > 0;
  mpq_clear(excess);
  return differ;
}
