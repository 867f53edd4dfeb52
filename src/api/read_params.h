// The option "read": params from the game's own files.
#ifndef UR_API_READ_PARAMS_H
#define UR_API_READ_PARAMS_H

#include "api/session.h"

// Gives the machine each such cell that is not in session->is_set, and fills session->is_given.
ur_status ur_read_params(ur_session *session);

#endif
