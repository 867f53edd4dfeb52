// A loop where the tracer cut it: the turn that stands for all later ones.
#ifndef UR_CHECK_ENDLESS_CUT_H
#define UR_CHECK_ENDLESS_CUT_H

#include "check/replay.h"

typedef struct {
  ur_traced *traced;
  const ur_event *turn; // The BEYOND. The turn's events lie between it and `cut`.
  const ur_event *cut, *carries;
  size_t carry_count;
  bool *decides; // By term, of those made so far: it has a say in whether the loop goes on.
} ur_cut;

// Release it even on failure.
ur_status ur_cut_init(ur_cut *loop, ur_traced *traced, const ur_event *cut, ur_diag *diag);
void ur_cut_release(ur_cut *loop);

// Whether the trace cuts that loop nowhere before.
bool ur_is_first_cut(const ur_traced *traced, const ur_event *cut);

static inline uint32_t ur_carry_address(const ur_cut *loop, const ur_event *carry) {
  return (uint32_t)ur_constant_of(&loop->traced->graph, carry->c);
}

// Holds where a and b have the same bits, so that a NaN equals itself and -0.0 is not 0.0.
ur_term ur_same_bits(ur_graph *graph, ur_term a, ur_term b);

// Holds of every real run: each deciding cell is in the range of its value at the cut, or in that
// of what a turn gives it.
ur_term ur_cut_ranges(const ur_cut *loop);

ur_bug ur_cut_bug(const ur_cut *loop, const char *message);

// Reports that the run of `replay` never leaves the loop.
ur_status ur_cut_report(ur_checker *checker, const ur_cut *loop, const ur_replay *replay,
                        const char *reason);

#endif
