// The two ways to judge a cut loop. Each reports the loop, counts it as proved, or leaves it open.
#ifndef UR_CHECK_ENDLESS_LOOPS_H
#define UR_CHECK_ENDLESS_LOOPS_H

#include "check/endless/cut.h"

// For one whose end does not hang on what its turns draw.
ur_status ur_check_plain_loop(ur_checker *checker, const ur_cut *at);

// For the rest. It starts no proof after `deadline`. Sets *is_open if it leaves the loop open.
ur_status ur_check_retry(bool *is_open, ur_checker *checker, const ur_cut *loop, double deadline);

#endif
