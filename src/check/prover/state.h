// What the prover's files share. Questions are copied to a graph of its own that has no loops, the
// flat graph, where it may make new inputs and terms without its caller seeing them.
#ifndef UR_CHECK_PROVER_STATE_H
#define UR_CHECK_PROVER_STATE_H

#include "check/prover.h"
#include "check/prover/slice.h"

// Holds for a loop's variable whenever a turn begins.
typedef struct {
  bool known;
  ur_range range;
} ur_turn_bound;

struct ur_prover {
  const ur_graph *graph;
  const ur_host *host;
  double seconds, deadline, hurry_at;
  bool solver_only; // Skips the cheap steps, so that tests reach Z3 with small questions.
  uint64_t seed;
  ur_graph flat;
  UR_LIST(ur_term) flat_inputs;       // By the graph's input number; UR_NO_TERM until it is used.
  UR_LIST(ur_value) model;            // By the flat graph's input number: the last find.
  UR_LIST(ur_turn_bound) turn_bounds; // As the graph's `loop_variables`.
  ur_places scratch;
  struct ur_smt *smt; // NULL until Z3 is needed.
};

// Whether a bool of the flat graph can hold, within `seconds` and the deadline. If so, sets its
// inputs in `model`. A bool that the flat graph had no room for gives up.
ur_status ur_prover_decide(ur_verdict *out, ur_prover *prover, ur_term holds, double seconds,
                           ur_diag *diag);

// Sets *out to the slice's root with `inputs[i]` for its input i, unless that is UR_NO_TERM.
ur_status ur_prover_substitute(ur_term *out, ur_prover *prover, const ur_slice *slice,
                               const ur_term *inputs, ur_diag *diag);

// Starts the clock for a question, and sets `inputs` to plain values.
ur_status ur_prover_begin(ur_value *inputs, ur_prover *prover, ur_diag *diag);

// Gives a question's status. A flat graph that grew too large only leaves the question open, but
// one that ran out of memory fails it.
ur_status ur_prover_end(const ur_prover *prover, ur_status status, ur_diag *diag);

// The flat graph's term for an INPUT of the caller's.
ur_term ur_prover_flat_input(ur_prover *prover, ur_term input);

// An INPUT of the flat graph in `model`, or its plain value if no find has set it.
ur_value ur_prover_model_value(const ur_prover *prover, const ur_node *input);

// Sets each of the caller's inputs that the flat graph has to its value in `model`.
void ur_prover_read_model(ur_value *inputs, const ur_prover *prover);

// Sets *out to an array that the caller frees: for each of its terms, whether the roots need it.
ur_status ur_prover_needed(bool **out, const ur_prover *prover, const ur_term *roots, size_t count,
                           ur_diag *diag);

// Fills in `turn_bounds` for the loops that the caller's term needs.
ur_status ur_prover_bound_loops(ur_prover *prover, ur_term term, ur_diag *diag);

// Whether ur_term_compute says that the caller's bool holds, within some turns.
ur_status ur_prover_confirm(bool *out, const ur_prover *prover, ur_term holds,
                            const ur_value *inputs, ur_diag *diag);

#endif
