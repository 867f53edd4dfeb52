// The checker's passes. Each looks at every traced subject.
#ifndef UR_CHECK_PASSES_H
#define UR_CHECK_PASSES_H

#include "check/traced.h"

// out-of-range, wraparound, divide, index, shift and assert.
ur_status ur_check_faults(ur_checker *checker);
// endless.
ur_status ur_check_loops(ur_checker *checker);
// unreachable: promised values, maxima, and branches and enum results.
ur_status ur_check_yields(ur_checker *checker);
ur_status ur_check_maxima(ur_checker *checker);
ur_status ur_check_dead_code(ur_checker *checker);
// bias.
ur_status ur_check_bias(ur_checker *checker);
// order.
ur_status ur_check_order(ur_checker *checker);

#endif
