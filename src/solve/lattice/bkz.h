// Block reduction (Schnorr and Euchner, 1994), with a pruned search in each block.
#ifndef UR_SOLVE_LATTICE_BKZ_H
#define UR_SOLVE_LATTICE_BKZ_H

#include "solve/lattice/crew.h"
#include "solve/lattice/zigzag.h"

// Makes one pass over an LLL-reduced basis, and gives a forecast of the time that it took. It ends
// early if the walker is stopped or precision runs out, so certify the basis before using it.
// `scratch` is overwritten.
double ur_bkz_tour(ur_basis *basis, ur_zigzag *scratch, unsigned block, ur_walker *walker);

// Turns the basis into another LLL-reduced one, which depends on the seed. Certify it likewise.
void ur_bkz_shuffle(ur_basis *basis, uint64_t seed);

#endif
