// The command line that shows a bug.
#ifndef UR_API_REPLAY_COMMAND_H
#define UR_API_REPLAY_COMMAND_H

#include "api/session.h"
#include "check/check.h"

// Appends "unroll run ...", quoted for a POSIX shell. The bug must have a witness.
void ur_write_replay(ur_buf *out, const ur_session *session, const ur_bug *bug);

#endif
