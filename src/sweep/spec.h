// What a kernel computes.
//
// A kernel runs many lanes side by side. Each lane walks through candidates of its own, one a
// round.
#ifndef UR_SWEEP_SPEC_H
#define UR_SWEEP_SPEC_H

#include "term/term.h"

typedef struct {
  ur_term term; // An INPUT. Every input that the other terms read is listed.
  // Its value in a lane's next round: term + 1 for a counter, or the step of a generator's state.
  // UR_NO_TERM for an input that is the same in all lanes and rounds of one call.
  ur_term next;
  // When not UR_NO_TERM, the caller does not supply this input: each lane starts it at this term of
  // the inputs that the caller does supply. Such inputs come last.
  ur_term initial;
} ur_kernel_input;

typedef struct {
  ur_term holds; // A bool.
  double chance; // An estimate that it does, among the candidates that passed the tests before it.
} ur_kernel_test;

// Terms other than `tests` and `value` have no loops in them. In a lane's rounds past the end of a
// search, inputs may leave their ranges: the results are then ignored, but nothing may crash or
// hang.
typedef struct {
  const ur_graph *graph;
  const ur_kernel_input *inputs;
  size_t input_count;
  const ur_kernel_test *tests; // In the order worth trying.
  size_t test_count;
  // UR_NO_TERM for a filter. Else an exact kernel: it gives this term, of at most 64 bits, where
  // all tests hold.
  ur_term value;
} ur_kernel_spec;

#endif
