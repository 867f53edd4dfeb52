#include "solve/lattice/pruning.h"

#include <math.h>

#include "solve/lattice/cost.h"
#include "solve/lattice/rows.h"
#include "solve/lattice/zigzag.h"

enum { FEWEST_ROWS = 16 }; // With fewer, offsets are far from normal.

static const double variance = 1.0 / 12;
static const double peak_density = 1.382; // Of a normal offset with that variance.
// A node is kept only if it leaves this share of the variance for each level to come.
static const double headroom = 0.7;
// No bound need be more standard deviations than this above the mean.
static const double most_deviations = 6;
static const double height_ratio = 1.026; // From one vector to the next, after block reduction.
static const double reduction_share = 3;  // Of LLL's time, for the first rounds of BKZ.
// Fitted to runs: the standard deviations that a search must allow to find a typical solution and
// an unlucky one, and by how many fewer it can for each factor of e in the number of windows.
static const double typical_deviations = 1;
static const double unlucky_deviations = 3;
static const double luck = 0.35;

// The standard deviation of the squared offset in `depth` of `size` directions. That of the whole
// offset is less than a normal one's, since the cube has no tails.
static double deviation(unsigned depth, unsigned size) {
  return variance * sqrt(2 * depth * (1 - 0.6 * depth / size));
}

void ur_pruning_bounds(double *bound, const double *heights, unsigned size, double effort) {
  double allowed = effort;
  for (unsigned k = size; k-- > 0;) {
    allowed += log(peak_density * heights[k]);
    bound[k] = 2 * variance * allowed;
  }
  bound[0] = fmin(bound[0], size * variance + most_deviations * deviation(size, size));
  for (unsigned k = 1; k < size; k++)
    bound[k] = fmin(bound[k], bound[k - 1] - headroom * variance);
}

// The effort that keeps a path `deviations` above the mean, in a typical lattice whose heights
// have this mean logarithm.
static double effort_needed(unsigned size, double log_height, double deviations) {
  double log_ratio = log(height_ratio);
  double log_chance = log(peak_density) + log_height - log_ratio * (size - 1) / 2;
  double deficit = 0;
  double effort = 0;
  for (unsigned depth = 1; depth <= size; depth++, log_chance += log_ratio) {
    deficit += 0.5 - log_chance;
    effort = fmax(effort, deficit + deviations * deviation(depth, size) / (2 * variance));
  }
  return effort;
}

// Only the luckiest of the targets has to be found.
static double search_seconds(unsigned size, double log_volume, double targets, double deviations) {
  double effort = effort_needed(size, log_volume / size, deviations - luck * log(targets));
  return targets * exp(effort) * UR_ZIGZAG_NODE_SECONDS;
}

ur_pruning_plan ur_pruning_choose(const ur_windows *windows) {
  ur_u128 m = windows->modulus;
  ur_pruning_plan best = {0, ur_modulus_size(m), INFINITY};
  for (unsigned i = 0; i < windows->count; i++)
    best.strays *= ur_row_share(&windows->rows[i], m);
  double wanted = best.strays < 1e-4 ? typical_deviations : unlucky_deviations;
  double least = INFINITY;
  double log_volume = -log(ur_modulus_size(m));
  double reduction = 0;
  for (unsigned size = 1; size <= windows->count && size <= UR_BASIS_LIMIT; size++) {
    log_volume -= log(ur_row_share(&windows->rows[size - 1], m));
    reduction += reduction_share * ur_forecast_row_seconds(size);
    if (size < FEWEST_ROWS)
      continue;
    double targets = ur_windows_count(windows, size);
    double unlucky = reduction + search_seconds(size, log_volume, targets, unlucky_deviations);
    if (unlucky < least) {
      least = unlucky;
      best.dimension = size;
      best.seconds = reduction + search_seconds(size, log_volume, targets, wanted);
    }
  }
  return best;
}
