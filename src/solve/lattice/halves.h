// Solves wide rows modulo a power of two by a join, whose members are the values of x's low bits.
// That beats a tree where each row tells only about a bit.
#ifndef UR_SOLVE_LATTICE_HALVES_H
#define UR_SOLVE_LATTICE_HALVES_H

#include "solve/lattice/lattice.h"

// The time on one core. Infinite where it does not apply, or could not come in under `to_beat`.
double ur_halves_seconds(const ur_lattice_problem *problem, double to_beat);

// As ur_lattice_solve, for a problem with a finite time. `spent` may not be NULL.
ur_status ur_halves_solve(ur_lattice_cost *spent, const ur_lattice_problem *problem,
                          const ur_lattice_sink *sink, ur_diag *diag);

#endif
