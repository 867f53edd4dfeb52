// `jump --cycles`.
#ifndef UR_API_JUMP_CYCLES_H
#define UR_API_JUMP_CYCLES_H

#include "api/session.h"

// The session has started.
ur_status ur_jump_cycles(ur_session *session);

#endif
