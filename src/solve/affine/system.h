// A set of clues about one x, and the search for every x that fits them.
#ifndef UR_SOLVE_AFFINE_SYSTEM_H
#define UR_SOLVE_AFFINE_SYSTEM_H

#include "solve/affine/clue.h"

// Zero-initialise, and set the modulus.
typedef struct {
  ur_u128 modulus;
  bool may_prune; // Whether a solve may take a small chance of a miss, where that is far quicker.
  UR_LIST(ur_clue) clues;
  UR_LIST(ur_lattice_row) rows;
  // Even divisors tell of the same few low bits again and again. This leaves out the rows that come
  // after those bits are known, and the sums below leave out what they tell.
  UR_LIST(ur_lattice_row) telling_rows;
  size_t residue_count;  // Clues with a divisor.
  double low_bits;       // What even divisors have told so far.
  double bits, row_bits; // What all clues tell, and what their rows do.
  double strong_bits;    // The rows' bits, less what a lattice search wastes on each.
  double residue_bits;   // The same for residues, as if they were intervals.
} ur_system;

typedef struct {
  ur_lattice_cost lattice;
  unsigned low_bits; // Not 0 if this many bits of x were fixed first,
  double low_parts;  // in this many ways,
  bool joined;       // which were then solved all at once.
} ur_system_cost;

void ur_system_clear(ur_system *system);
void ur_system_release(ur_system *system);

// Adds clues about a later state, `to_later`(x). False when memory runs out.
bool ur_system_add(ur_system *system, const ur_clue *clues, size_t count, ur_affine to_later);

// Whether more clues would hardly make the search quicker.
bool ur_system_is_ample(const ur_system *system);

// The expected number of x that fit by chance.
double ur_system_strays(const ur_system *system);

// The expected time of a solve on one core.
ur_status ur_system_seconds(double *out, const ur_system *system, ur_diag *diag);

// Reports each x that fits all clues once, as ur_lattice_solve does, or else as ur_pruned_solve.
ur_status ur_system_solve(ur_system_cost *spent, const ur_system *system,
                          const ur_lattice_sink *sink, ur_diag *diag);

// How a solve went, as the start of a sentence for `--explain`.
void ur_system_describe(char *out, size_t size, const ur_system_cost *spent);

#endif
