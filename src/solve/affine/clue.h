// A fact about an affine generator, in terms of one earlier state x modulo m.
#ifndef UR_SOLVE_AFFINE_CLUE_H
#define UR_SOLVE_AFFINE_CLUE_H

#include "solve/affine/fold.h"
#include "solve/facts.h"
#include "stream/linear.h"

// What a clue says of y, a number below m.
typedef struct {
  // When not 0, `set` holds (y + residue_offset) mod divisor, which no interval of y captures.
  ur_u128 divisor, residue_offset;
  ur_set set;
  // hull_factor * y - hull_low is at most hull_slack, modulo m. The factor is 1 but for a residue,
  // whose hull is about y modulo what the divisor shares with m.
  ur_u128 hull_factor, hull_low, hull_slack;
  double bits, hull_bits; // What the set tells, and what the hull does.
  ur_residue residue;     // With a divisor: the shortest run of residues that holds the set,
  ur_folds folds;         // and the rows about y that follow from it.
} ur_clue_test;

// y = map(x) passes the test.
typedef struct {
  ur_affine map;
  const ur_clue_test *test;
} ur_clue;

// False when the fact's term is neither affine in x nor a run of bits of such a term.
bool ur_clue_from_fact(ur_affine *map, ur_clue_test *test, const ur_fact *fact,
                       const ur_graph *graph, ur_linear *linear, ur_u128 m);

bool ur_clue_holds(const ur_clue *clue, ur_u128 x, ur_u128 m);

ur_lattice_row ur_clue_row(const ur_clue *clue, ur_u128 m);

#endif
