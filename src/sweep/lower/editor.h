// What the passes that weigh a whole round share. They edit a finished copy of the kernel: they
// add terms and inputs to it, and then point its tests at those. Loops are left as they are.
#ifndef UR_SWEEP_LOWER_EDITOR_H
#define UR_SWEEP_LOWER_EDITOR_H

#include "sweep/lower/pass.h"

// Each covers what is built from it and those before it.
typedef enum {
  UR_FROM_UNIFORM,  // The same in all rounds.
  UR_FROM_SUPPLIED, // Made of inputs that the caller supplies, so it can be an `initial`.
  UR_FROM_ANYTHING,
} ur_origin;

typedef struct {
  ur_pass *pass;
  ur_lowered *kernel;
  ur_graph *graph;
  ur_term count; // The terms that there were at the start. The arrays below are by those.
  // The share of rounds in which a vector computes the term. 0 if only loops and `initial`s read
  // it.
  double *weight;
  uint8_t *origin; // A ur_origin.
  ur_term *next;   // For an input, as in the spec.
  ur_term *map;    // What stands for the term; at first itself.
  ur_kernel_input *inputs;
  size_t input_count, input_limit;
} ur_editor;

// False when the pass has failed. The editor's memory is the pass's.
bool ur_editor_init(ur_editor *editor, ur_pass *pass, ur_lowered *kernel);

// The share of rounds in which some lane of a vector passes the first `count` tests.
double ur_editor_reach(const ur_editor *editor, size_t count);

// About how many simple vector operations the term itself takes in a round.
double ur_editor_cost(const ur_editor *editor, ur_term term);

// By term: the greatest weight among its readers that are not `inside`, where the spec is a reader
// too. NULL when the pass has failed.
double *ur_editor_exits(const ur_editor *editor, const bool *inside);

// The term on the operands that `map` gives.
ur_term ur_editor_rebuild(const ur_editor *editor, const ur_term *map, ur_term term);

// Sets the term's entry in the editor's map to `equal`, which takes over its range, or else to the
// term rebuilt. Call it for every term, in order.
void ur_editor_replace(ur_editor *editor, ur_term term, ur_term equal);

// Adds an input that starts at `initial`; the caller sets its `next`. NULL when there are so many
// that another would not pay.
ur_kernel_input *ur_editor_carry(ur_editor *editor, ur_term initial, ur_range range);

// Gives the kernel the added inputs, and maps its tests, its value and each `next`.
void ur_editor_commit(ur_editor *editor);

#endif
