// What a search does not know. A candidate is one value for each axis.
#ifndef UR_SOLVE_SPACE_H
#define UR_SOLVE_SPACE_H

#include "base/list.h"
#include "lang/program.h"

// A space has its axes in this order. It never has both a seed and state.
typedef enum {
  UR_AXIS_PARAM,   // One cell of a param.
  UR_AXIS_SEED,    // The argument of the program's `seed`.
  UR_AXIS_STATE,   // One cell of the state; then every cell has an axis.
  UR_AXIS_ADVANCE, // The number of steps taken before the first observation, as a u128.
} ur_axis_kind;

typedef struct {
  ur_axis_kind kind;
  uint32_t address; // Of a param's or the state's cell.
  ur_scalar type;
  ur_range range;
  // The bits that can affect a later draw. Candidates that differ only in the others count as one,
  // and have them at 0.
  ur_u128 live;
} ur_axis;

// A candidate is loaded by setting its params, restarting the machine, seeding it or setting its
// state, and taking its steps. Candidates are numbered from 0 in sorted order: the last axis runs
// fastest.
typedef struct {
  UR_LIST(ur_axis) axes;
  // The start point, for a space with no seed or state axis: `seed` if `has_seed`, else the cells
  // at `state`, else the state's initial value.
  bool has_seed;
  ur_value seed;
  const ur_value *state;
} ur_space;

// Every state of the program, with all bits live. The caller releases *out, even on failure.
ur_status ur_space_of_states(ur_space *out, const ur_program *program, ur_diag *diag);
void ur_space_release(ur_space *space);

// The number of an axis's values, less one.
ur_u128 ur_axis_last(const ur_axis *axis);
// The bits that vary over the axis's range, if each does so freely; else 0.
ur_u128 ur_axis_free_bits(const ur_axis *axis);
// Its value number `index`.
ur_value ur_axis_value(const ur_axis *axis, ur_u128 index);

// The candidate with this number, in a space of at most 2^128.
void ur_space_candidate(ur_value *candidate, const ur_space *space, ur_u128 number);

// The reverse.
ur_u128 ur_space_number(const ur_space *space, const ur_value *candidate);

// The number of the last candidate; false if there are over 2^128.
bool ur_space_last(ur_u128 *out, const ur_space *space);

// Whether each of the candidate's values is in its axis's range.
bool ur_space_has(const ur_space *space, const ur_value *candidate);

// The advance axis, or NULL.
const ur_axis *ur_space_advance(const ur_space *space);

// What messages call a candidate: "state", "seed", "advance", "setting" or "candidate".
const char *ur_space_noun(const ur_space *space);

// Whether the axes are just the state's cells.
bool ur_space_is_states(const ur_space *space);

// A candidate that looks random, and is always the same for one `number`.
void ur_space_sample(ur_value *candidate, const ur_space *space, uint64_t number);

// The state's array with the most cells, or NULL.
const ur_variable *ur_longest_state_array(const ur_program *program);

// log2 of the number of candidates.
double ur_space_bits(const ur_space *space);

#endif
