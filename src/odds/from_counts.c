#include "odds/from_counts.h"

ur_status ur_distribution_of_counts(ur_distribution *out, const ur_counts *counts, uint64_t total,
                                    const ur_expr *given, ur_diag *diag) {
  mpz_t part, whole;
  mpz_init(part);
  mpz_init_set_ui(whole, total);
  ur_status status = UR_OK;
  for (size_t i = 0; i < counts->slot_count && status == UR_OK; i++) {
    mpz_set_ui(part, counts->slots[i].count);
    status = ur_distribution_add(out, counts->slots[i].value, part, whole, diag);
  }
  mpz_clears(part, whole, NULL);
  mpq_set_ui(out->error_mass, counts->stopped, total);
  mpq_canonicalize(out->error_mass);
  return status == UR_OK ? ur_distribution_finish(out, given, diag) : status;
}
