// The chances of an expression's values.
#ifndef UR_ODDS_DISTRIBUTION_H
#define UR_ODDS_DISTRIBUTION_H

#include <gmp.h>

#include "base/list.h"
#include "lang/tree.h"

enum { UR_MOST_OUTCOMES = 1 << 20 };

typedef struct {
  ur_value value;
  mpq_t chance;
} ur_chance;

// The outcomes' chances, `error_mass` and `left_out` add up to 1. All are under the condition.
typedef struct {
  const ur_type *type;         // A scalar.
  UR_LIST(ur_chance) outcomes; // None has the chance 0.
  mpq_t error_mass;            // The model stops with an error, or uses up its step budget;
  ur_diag first_error;         // for example so.
  mpq_t left_out;              // In a loop with endless outcomes, which was cut short
  ur_span endless_loop;        // here.
  mpq_t given;                 // The chance of the condition itself; 1 without one.
  uint64_t samples;            // When not 0, the chances are shares of this many, and not exact.
} ur_distribution;

// With no outcomes, and a condition that is certain.
void ur_distribution_init(ur_distribution *distribution, const ur_type *type);
void ur_distribution_release(ur_distribution *distribution);

// The value that stands for all NaNs, or for both zeros; any other as it is.
ur_value ur_outcome_value(ur_scalar type, ur_value value);

// Appends numerator / denominator, for a value that may be there already.
ur_status ur_distribution_add(ur_distribution *distribution, ur_value value, const mpz_t numerator,
                              const mpz_t denominator, ur_diag *diag);

// Sorts the outcomes by value and joins equal ones; all NaNs are one, and so are the two zeros.
// Then takes what the masses add up to as `given`, and divides them by it. UR_NO if that is 0.
ur_status ur_distribution_finish(ur_distribution *distribution, const ur_expr *given,
                                 ur_diag *diag);

#endif
