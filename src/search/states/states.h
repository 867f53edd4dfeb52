// Questions about all of a step's states. Each is answered by algebra where that applies, and
// otherwise by trying up to 2^32 states. The stream was read from `machine`. 0 threads means all.
#ifndef UR_SEARCH_STATES_STATES_H
#define UR_SEARCH_STATES_STATES_H

#include "stream/stream.h"

typedef struct {
  const ur_stream *stream;
  const ur_machine *machine;
  bool wants_period; // Of the machine's state.
  bool must_walk;
  unsigned threads;
} ur_cycle_question;

typedef struct {
  ur_cycles cycles;
  bool has_cycles; // If not, only the period could be found.
  bool has_walked;
  mpz_t period;
  uint64_t tail;
} ur_cycle_answer;

// Lists at most `limit` cycles. Release the answer whatever the status.
ur_status ur_find_cycles(ur_cycle_answer *out, const ur_cycle_question *question, size_t limit,
                         ur_diag *diag);
void ur_cycle_answer_release(ur_cycle_answer *answer);

// As ur_stream_rewind.
ur_status ur_find_earlier(ur_states *out, const ur_stream *stream, ur_machine *machine,
                          ur_u128 steps, unsigned threads, ur_diag *diag);

#endif
