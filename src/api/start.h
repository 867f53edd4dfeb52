// Where a command starts from.
#ifndef UR_API_START_H
#define UR_API_START_H

#include "api/session.h"

// Applies "seed" or "state" to a started session's machine. With `reads_state`, it warns of state
// that nothing has set.
ur_status ur_start_point(ur_session *session, bool reads_state);

// Every state that lies `steps` on from the machine's, or back. When there is none the status is
// UR_NO. The caller frees out->cells whatever the status. The machine may have moved.
ur_status ur_start_moved(ur_states *out, ur_session *session, ur_integer steps);

#endif
