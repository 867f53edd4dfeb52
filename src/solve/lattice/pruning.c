#include "solve/lattice/pruning.h"

#include <math.h>

#include "solve/lattice/cost.h"
#include "solve/lattice/descent.h"
#include "solve/lattice/rows.h"

enum { FEWEST_ROWS = 16 }; // With fewer, offsets are far from normal.

static const double variance = 1.0 / 12;
static const double peak_density = 1.382; // Of a normal offset with that variance.
// A node is kept only if it leaves this share of the variance for each level to come.
static const double headroom = 0.6;
// No bound need be more standard deviations than this above the mean.
static const double most_deviations = 6;
static const double height_ratio = 1.026; // From one vector to the next, after block reduction.
static const double reduction_share = 3;  // Of LLL's time, for the first rounds of BKZ.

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

ur_pruning_plan ur_pruning_choose(const ur_windows *windows) {
  ur_u128 m = windows->modulus;
  ur_pruning_plan best = {0, ur_modulus_size(m), INFINITY};
  for (unsigned i = 0; i < windows->count; i++)
    best.strays *= ur_row_share(&windows->rows[i], m);
  // One lucky window is enough to find a solution, but ruling out others takes unlucky ones too.
  double thoroughness = best.strays < 1e-4 ? 0.3 : 2;
  double log_volume = -log(ur_modulus_size(m));
  double reduction = 0;
  for (unsigned size = 1; size <= windows->count && size <= UR_BASIS_LIMIT; size++) {
    log_volume -= log(ur_row_share(&windows->rows[size - 1], m));
    reduction += reduction_share * ur_forecast_row_seconds(size);
    if (size < FEWEST_ROWS)
      continue;
    double targets = ur_windows_count(windows, size);
    double effort = effort_needed(size, log_volume / size, thoroughness - 0.35 * log(targets));
    double seconds = reduction + targets * exp(effort) * UR_DESCENT_NODE_SECONDS;
    if (seconds < best.seconds)
      best = (ur_pruning_plan){size, best.strays, seconds};
  }
  return best;
}
