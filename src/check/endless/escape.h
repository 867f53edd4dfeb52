// Whether a drawing loop has, from each of its states, some draws that do a certain thing.
#ifndef UR_CHECK_ENDLESS_ESCAPE_H
#define UR_CHECK_ENDLESS_ESCAPE_H

#include "check/endless/cut.h"
#include "check/terms.h"

typedef struct {
  const ur_cut *loop;
  ur_terms terms;
  // The INPUTs that chance sets: the turn's draws, and the generator's state if the turn reads it.
  ur_term_list luck;
  size_t draw_count; // The draws come first.
  bool reads_state;
  ur_term again; // The turn goes round, given that a run has reached it.
  ur_term exact; // The turn passes no cut of a loop within it, so its terms are a real turn's.
  double deadline;
  ur_diag *diag;
} ur_escape;

// Failures go to the graph's status.
void ur_escape_init(ur_escape *escape, const ur_checker *checker, const ur_cut *loop,
                    double deadline);
void ur_escape_release(ur_escape *escape);

// Holds where the turn leaves the loop, stops the run, or makes `otherwise` hold.
ur_term ur_escape_now(const ur_escape *escape, ur_term otherwise);
// Holds where the loop ends within so many turns. Adds the later turns' draws to `luck`.
ur_term ur_escape_within(ur_escape *escape, unsigned turns);

// Looks for a state where `states` holds, and no luck makes `way_out` hold. If there is one, the
// caller frees *inputs.
ur_status ur_escape_find_dead_end(ur_verdict *out, ur_value **inputs, ur_escape *escape,
                                  ur_term states, ur_term way_out);

#endif
