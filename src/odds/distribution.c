#include "odds/distribution.h"

#include <math.h>

void ur_distribution_init(ur_distribution *d, const ur_type *type) {
  *d = (ur_distribution){.type = type};
  mpq_inits(d->error_mass, d->left_out, d->given, NULL);
  mpq_set_ui(d->given, 1, 1);
}

void ur_distribution_release(ur_distribution *d) {
  for (size_t i = 0; i < d->outcomes.count; i++)
    mpq_clear(d->outcomes.items[i].chance);
  UR_LIST_FREE(&d->outcomes);
  mpq_clears(d->error_mass, d->left_out, d->given, NULL);
}

ur_value ur_outcome_value(ur_scalar type, ur_value value) {
  if (type.kind != UR_FLOAT)
    return value;
  double real = ur_as_double(type, value);
  return isnan(real) ? ur_from_double(type, NAN) : real == 0 ? 0 : value;
}

ur_status ur_distribution_add(ur_distribution *d, ur_value value, const mpz_t numerator,
                              const mpz_t denominator, ur_diag *diag) {
  if (mpz_sgn(numerator) == 0)
    return UR_OK;
  if (!UR_LIST_PUSH(&d->outcomes, (ur_chance){.value = ur_outcome_value(d->type->scalar, value)}))
    return ur_fail_memory(diag);
  mpq_ptr chance = d->outcomes.items[d->outcomes.count - 1].chance;
  mpz_init_set(mpq_numref(chance), numerator);
  mpz_init_set(mpq_denref(chance), denominator);
  mpq_canonicalize(chance);
  return UR_OK;
}

static int compare_values(const void *a, const void *b, void *type) {
  ur_u128 x = ur_key(*(const ur_scalar *)type, ((const ur_chance *)a)->value);
  ur_u128 y = ur_key(*(const ur_scalar *)type, ((const ur_chance *)b)->value);
  return (x > y) - (x < y);
}

static void join_equal_values(ur_distribution *d) {
  ur_chance *outcomes = d->outcomes.items;
  ur_scalar type = d->type->scalar;
  if (d->outcomes.count < 2)
    return;
  qsort_r(outcomes, d->outcomes.count, sizeof *outcomes, compare_values, &type);
  size_t kept = 1;
  for (size_t i = 1; i < d->outcomes.count; i++) {
    if (outcomes[i].value != outcomes[kept - 1].value) {
      outcomes[kept++] = outcomes[i];
      continue;
    }
    mpq_add(outcomes[kept - 1].chance, outcomes[kept - 1].chance, outcomes[i].chance);
    mpq_clear(outcomes[i].chance);
  }
  d->outcomes.count = kept;
}

ur_status ur_distribution_finish(ur_distribution *d, const ur_expr *given, ur_diag *diag) {
  join_equal_values(d);
  if (!given)
    return UR_OK;
  mpq_add(d->given, d->error_mass, d->left_out);
  for (size_t i = 0; i < d->outcomes.count; i++)
    mpq_add(d->given, d->given, d->outcomes.items[i].chance);
  if (mpq_sgn(d->given) == 0)
    return UR_FAIL(diag, UR_NO, given->span, "this condition never holds");
  for (size_t i = 0; i < d->outcomes.count; i++)
    mpq_div(d->outcomes.items[i].chance, d->outcomes.items[i].chance, d->given);
  mpq_div(d->error_mass, d->error_mass, d->given);
  mpq_div(d->left_out, d->left_out, d->given);
  return UR_OK;
}
