// Predicts the size of a search from the heights of its basis.
#ifndef UR_SOLVE_LATTICE_COST_H
#define UR_SOLVE_LATTICE_COST_H

#include "solve/lattice/basis.h"

typedef struct {
  double width[UR_BASIS_LIMIT]; // Nodes that have fixed vector k and all later ones; [0] is unused.
  double points;                // Values of x that reach the filter.
  double nodes, seconds;        // In all, points included.
} ur_tree_forecast;

void ur_forecast_tree(ur_tree_forecast *out, const ur_basis *basis);

// The time that it takes to add the last of `size` rows to a basis.
double ur_forecast_row_seconds(unsigned size);

#endif
