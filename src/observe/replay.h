// Runs observations on the interpreter.
#ifndef UR_OBSERVE_REPLAY_H
#define UR_OBSERVE_REPLAY_H

#include "observe/observations.h"
#include "stream/stream.h"

typedef struct {
  size_t fitted; // Entries that held; when fewer than all, the index of the first that did not.
  ur_value got;  // What that one gave.
} ur_replay;

// Runs `count` entries from the machine's present cells. UR_NO, with no diagnostic, at the first
// that differs; other failures are the interpreter's, and `out` is set for them too. `stream` may
// be NULL if there is no skip. Every skip must have a known length.
ur_status ur_replay_entries(ur_replay *out, ur_machine *machine, const ur_stream *stream,
                            const ur_entry *entries, size_t count, ur_diag *diag);

#endif
