// Small cells of a state that go their own way, such as a place in a buffer. The GF(2) method tries
// each of their values, and solves for the rest.
#ifndef UR_SOLVE_GF2_POSITIONS_H
#define UR_SOLVE_GF2_POSITIONS_H

#include "solve/method.h"

enum { UR_POSITION_TERM_LIMIT = 1 << 16 };

typedef struct {
  ur_space space;           // An axis for each such cell.
  uint64_t first, count;    // The candidates of that space to try.
  bool are_interchangeable; // Each gives the same sequences, so one stands for all.
  double bits_ruled_out;    // Of the problem's space, by ur_narrow_index.
} ur_positions;

// For a space of all states. The caller releases *out, even on failure.
ur_status ur_positions_find(ur_positions *out, const ur_problem *problem, ur_diag *diag);
void ur_positions_release(ur_positions *positions);

// If the cell indexes the state's longest array, narrows its range to that array. Every value left
// out is proved to stop the model, or to run exactly as one that is kept.
ur_status ur_narrow_index(ur_axis *axis, const ur_problem *problem, ur_diag *diag);

// Sets the position's cells among the state's.
void ur_positions_set(ur_value *state, const ur_positions *positions, uint64_t number);

bool ur_positions_has(const ur_positions *positions, uint32_t address);

// If the rest of the state is one buffer, and the position says only where its sequence is written
// down, keeps one position. It is the second: in a Twister no step leads to the first.
ur_status ur_positions_merge(ur_positions *positions, const ur_problem *problem, ur_diag *diag);

#endif
