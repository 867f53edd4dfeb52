// A set of clues about one x, and the search for every x that fits them.
#ifndef UR_SOLVE_AFFINE_SYSTEM_H
#define UR_SOLVE_AFFINE_SYSTEM_H

#include "solve/affine/clue.h"

// Zero-initialise, and set the modulus.
typedef struct {
  ur_u128 modulus;
  UR_LIST(ur_clue) clues;
  UR_LIST(ur_lattice_row) rows;
  double bits, row_bits; // What all clues tell, and what their rows do.
  double strong_bits;    // The rows' bits, less what a lattice search wastes on each.
} ur_system;

void ur_system_clear(ur_system *system);
void ur_system_release(ur_system *system);

// Adds clues about a later state, `to_later`(x). False when memory runs out.
bool ur_system_add(ur_system *system, const ur_clue *clues, size_t count, ur_affine to_later);

// Whether more clues would hardly make the search quicker.
bool ur_system_is_ample(const ur_system *system);

// The expected number of x that fit by chance.
double ur_system_strays(const ur_system *system);

// The expected time of a solve on one core.
double ur_system_seconds(const ur_system *system);

// Reports each x that fits all clues once, as ur_lattice_solve does.
ur_status ur_system_solve(ur_lattice_cost *spent, const ur_system *system,
                          const ur_lattice_sink *sink, ur_diag *diag);

#endif
