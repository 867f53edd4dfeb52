// The checker's passes. Each looks at every traced subject.
#ifndef UR_CHECK_PASSES_H
#define UR_CHECK_PASSES_H

#include "check/traced.h"

// out-of-range, wraparound, divide, index, shift and assert.
ur_status ur_check_faults(ur_checker *checker);
// endless.
ur_status ur_check_loops(ur_checker *checker);

#endif
