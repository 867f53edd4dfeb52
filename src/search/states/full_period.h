// The cycles of a step whose structure gives only periods, when one period takes in every state, or
// all but a fixed zero.
#ifndef UR_SEARCH_STATES_FULL_PERIOD_H
#define UR_SEARCH_STATES_FULL_PERIOD_H

#include "stream/stream.h"

// UR_NO, with no diagnostic, for any other step.
ur_status ur_full_period_cycles(ur_cycles *out, const ur_stream *stream, const ur_machine *machine,
                                ur_diag *diag);

#endif
