#include "solve/lattice/cost.h"

#include <math.h>

#include "solve/lattice/rows.h"

// Fitted to runs on one core of an AMD EPYC with AVX2.
static const double seconds_per_solve = 0.5e-6;
static const double seconds_per_row = 200e-9;
static const double seconds_per_node = 25e-9;
static const double seconds_per_coordinate = 1.1e-9; // Of a node.
static const double seconds_per_point = 10e-9;
static const double height_ratio = 1.035; // From one vector of a reduced basis to the next.

double ur_forecast_row_seconds(unsigned size) { return 0.5e-6 + 22e-9 * size * size; }

static double at_least_one(double count) { return count > 1 ? count : 1; }

// Pruning keeps roughly a ball, in as many dimensions as have been fixed, and the Gaussian
// heuristic counts the points in it. A level never has fewer than one node, as if a solution were
// known to exist; that is what shows rows that repeat what others have said.
static void forecast(ur_tree_forecast *out, const double *heights, unsigned size, double lifts) {
  double radius = sqrt(size / (2 * M_PI)) + 0.1 / (size + 1);
  double width = 1;
  double points = 1;
  double growth = 2; // The volume of the unit ball in `depth` dimensions over that in one fewer.
  double branches = 0;
  unsigned depth = 1;
  for (unsigned k = size; k-- > 0;) {
    points /= heights[k];
    width *= growth * radius / heights[k];
    growth = 2 * M_PI / (++depth * growth);
    if (width < 1) {
      width = points = depth = 1;
      growth = 2;
    }
    out->width[k] = width;
    branches += k ? width : 0;
  }
  out->points = at_least_one(points) * lifts;
  out->nodes = branches + out->points;
  out->seconds = branches * (seconds_per_node + size * seconds_per_coordinate) +
                 out->points * seconds_per_point;
}

void ur_forecast_tree(ur_tree_forecast *out, const ur_basis *basis) {
  double heights[UR_BASIS_LIMIT];
  for (unsigned k = 0; k < basis->size; k++)
    heights[k] = ur_basis_height(basis, k);
  forecast(out, heights, basis->size, ur_modulus_size(basis->lifts));
}

// Keeps the narrowest rows in order, one for each multiplier.
static void rank_row(const ur_lattice_row **best, unsigned *count, const ur_lattice_row *row) {
  if (*count == UR_BASIS_LIMIT && best[*count - 1]->slack <= row->slack)
    return;
  unsigned place = 0;
  while (place < *count && best[place]->map.multiplier != row->map.multiplier)
    place++;
  if (place < *count && best[place]->slack <= row->slack)
    return;
  if (place == UR_BASIS_LIMIT)
    place--;
  else if (place == *count)
    ++*count;
  for (; place > 0 && best[place - 1]->slack > row->slack; place--)
    best[place] = best[place - 1];
  best[place] = row;
}

// For a random lattice with 2^bits points to the unit of volume.
static void forecast_typical(ur_tree_forecast *out, unsigned size, double bits) {
  double heights[UR_BASIS_LIMIT];
  double height = exp2(-bits / size + log2(height_ratio) * (size - 1) / 2);
  for (unsigned k = 0; k < size; k++) {
    heights[k] = height;
    height *= 1 / height_ratio;
  }
  forecast(out, heights, size, 1);
}

ur_lattice_cost ur_lattice_estimate(const ur_lattice_problem *problem) {
  const ur_lattice_row *best[UR_BASIS_LIMIT];
  unsigned count = 0;
  double whole = ur_modulus_size(problem->modulus);
  for (size_t i = 0; i < problem->row_count; i++) {
    const ur_lattice_row *row = &problem->rows[i];
    if (row->map.multiplier != 0 && ur_row_share(row, problem->modulus) <= UR_ROW_WIDEST_SHARE)
      rank_row(best, &count, row);
  }

  double preparation = seconds_per_solve + seconds_per_row * (double)problem->row_count;
  ur_lattice_cost cheapest = {0, whole, preparation + whole * seconds_per_point, 0};
  double bits = log2(whole);
  for (unsigned size = 1; size <= count && preparation < cheapest.seconds; size++) {
    bits += log2(ur_row_share(best[size - 1], problem->modulus));
    preparation += ur_forecast_row_seconds(size);
    ur_tree_forecast tree;
    forecast_typical(&tree, size, bits);
    if (preparation + tree.seconds < cheapest.seconds)
      cheapest = (ur_lattice_cost){size, tree.nodes, preparation + tree.seconds, 0};
  }
  return cheapest;
}
