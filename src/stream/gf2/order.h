// The period of a linear recurrence.
#ifndef UR_STREAM_GF2_ORDER_H
#define UR_STREAM_GF2_ORDER_H

#include <gmp.h>

#include "base/host.h"
#include "stream/gf2/polynomial.h"

// The least n > 0 with x^n = 1 modulo a polynomial that has a constant term. UR_NO, with no
// diagnostic, when that needs factors that cannot be found.
ur_status ur_polynomial_order(mpz_t order, ur_polynomial modulus, const ur_host *host,
                              ur_diag *diag);

#endif
