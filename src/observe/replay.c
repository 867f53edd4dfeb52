#include "observe/replay.h"

static ur_status replay_skip(ur_machine *machine, const ur_stream *stream, const ur_entry *skip,
                             ur_diag *diag) {
  if (ur_entry_is_gap(skip)) {
    ur_diag_set(diag, skip->span, "a gap of unknown length cannot be replayed");
    ur_diag_hint(diag, "give its length, or let crack find it");
    return UR_ERR_INPUT;
  }
  if (!stream) {
    ur_diag_set(diag, skip->span, "cannot skip: the model does not say what a step is");
    ur_diag_hint(diag, "define step() in the model, or give --step EXPR");
    return UR_ERR_INPUT;
  }
  return ur_stream_advance(stream, machine, skip->least_steps, diag);
}

ur_status ur_replay_entries(ur_replay *out, ur_machine *machine, const ur_stream *stream,
                            const ur_entry *entries, size_t count, ur_diag *diag) {
  for (*out = (ur_replay){0}; out->fitted < count; out->fitted++) {
    const ur_entry *entry = &entries[out->fitted];
    ur_value got = 0;
    UR_TRY(entry->kind == UR_ENTRY_SKIP ? replay_skip(machine, stream, entry, diag)
                                        : ur_eval(&got, machine, entry->expr, diag));
    if (!ur_entry_accepts(entry, got)) {
      out->got = got;
      return UR_NO;
    }
  }
  return UR_OK;
}
