// Lists the states that a cut loop can be in, where they are few.
#ifndef UR_CHECK_ENDLESS_STATES_H
#define UR_CHECK_ENDLESS_STATES_H

#include "check/endless/cut.h"

// Sets *out to a bool that holds of every real run: as the turn starts, the deciding cells have one
// of the sets of values that turns lead to from the cut. It is UR_TRUE if there are too many to
// list by `deadline`.
ur_status ur_cut_states(ur_term *out, const ur_cut *loop, double deadline, ur_diag *diag);

#endif
