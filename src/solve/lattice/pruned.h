// A search that prunes by chance, for rows so wide that the complete one would take too long.
#ifndef UR_SOLVE_LATTICE_PRUNED_H
#define UR_SOLVE_LATTICE_PRUNED_H

#include "solve/lattice/lattice.h"

// As ur_lattice_solve, but it may miss solutions. It goes on until spent->miss_chance is at most
// `accepted_miss`, or until it has taken many times its estimate. With nothing found, that is the
// chance of missing a solution if there is one; otherwise, that one more exists and was missed.
//
// Where chance says little, because rows are few or solutions come in clusters, or where it
// proves hardly quicker, it does the complete search instead, and spent->miss_chance is 0.
ur_status ur_pruned_solve(ur_lattice_cost *spent, const ur_lattice_problem *problem,
                          double accepted_miss, const ur_lattice_sink *sink, ur_diag *diag);

// The cost of the search to use where a small chance of a miss will do. Its miss_chance is 0 if
// that is the complete search, and otherwise the chance to accept.
ur_lattice_cost ur_pruned_or_complete(const ur_lattice_problem *problem);

#endif
