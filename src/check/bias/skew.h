// The likeliest and the rarest outcome of a term.
#ifndef UR_CHECK_BIAS_SKEW_H
#define UR_CHECK_BIAS_SKEW_H

#include "solve/count.h"

// Outcomes that never come up are left out.
typedef struct {
  ur_value likeliest, rarest;
  mpq_t most, least; // Their chances; 0 when there is no outcome.
  ur_scalar type;
} ur_skew;

void ur_skew_init(ur_skew *skew);
void ur_skew_release(ur_skew *skew);

// Where `given` holds. Of very many outcomes it weighs only those near the ends and near zero,
// where a remainder or a scaling has its extremes. UR_ERR_LIMIT when it cannot count them.
ur_status ur_skew_measure(ur_skew *skew, ur_counter *counter, ur_graph *graph, ur_term outcome,
                          ur_term given, ur_diag *diag);

// Whether the likeliest is over 1% likelier than the rarest.
bool ur_skew_is_biased(const ur_skew *skew);

// Appends "0 is 50% likelier than 56 (a ratio of exactly 3/2)".
void ur_skew_describe(ur_buf *out, const ur_skew *skew);

#endif
