// Reads a term such as (s >> 16) & 0x7fff as a run of bits of an affine term.
#ifndef UR_SOLVE_AFFINE_FIELD_H
#define UR_SOLVE_AFFINE_FIELD_H

#include "stream/linear.h"

// True when the term's value is map(x) >> *shift, modulo a power of two m.
bool ur_field_of(ur_affine *map, unsigned *shift, const ur_graph *graph, ur_linear *linear,
                 ur_term term, ur_u128 m);

#endif
