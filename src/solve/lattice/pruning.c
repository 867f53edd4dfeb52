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
static const double reduction_share = 2;  // Of LLL's time, for the first rounds of BKZ.
// Fitted to runs: how many standard deviations too far from the centre a typical solution and an
// unlucky one lie, and how many fewer for each factor of e in the number of windows.
static const double typical_deviations = 0.5;
static const double unlucky_deviations = 3.5;
static const double luck = 0.15;
// Also fitted: the share of the mean path's nodes that extreme pruning visits.
static const double visited_share = 0.2;
// The forecast is nearly flat over many dimensions, and runs favour the larger ones: each more row
// is worth this factor in time.
static const double row_worth = 1.12;

// The standard deviation of the whole squared offset.
static double deviation(unsigned size) { return sqrt(size / 180.0); }

void ur_pruning_bounds(double *bound, const double *heights, unsigned size, double effort) {
  double allowed = effort;
  for (unsigned k = size; k-- > 0;) {
    allowed += log(peak_density * heights[k]);
    bound[k] = 2 * variance * allowed;
  }
  bound[0] = fmin(bound[0], size * variance + most_deviations * deviation(size));
  for (unsigned k = 1; k < size; k++)
    bound[k] = fmin(bound[k], bound[k - 1] - headroom * variance);
}

// For a typical lattice. A level's nodes number about one over the chance of the solution's own. A
// new basis spreads the offset over the directions afresh but keeps its length, which the lattice's
// dimension must therefore allow for.
static double search_seconds(unsigned size, double log_volume, double targets, double deviations) {
  double excess = (deviations - luck * log(targets)) * deviation(size) / size;
  double height = exp(log_volume / size - log(height_ratio) * (size - 1) / 2);
  double surprise = exp((variance + excess) / (2 * variance)) / peak_density;
  double width = 1;
  double nodes = 0;
  for (unsigned depth = 0; depth < size; depth++) {
    width *= surprise / height;
    height *= height_ratio;
    nodes += width;
  }
  return visited_share * nodes * UR_ZIGZAG_NODE_SECONDS;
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
    least *= row_worth;
    if (unlucky < least) {
      least = unlucky;
      best.dimension = size;
      best.seconds = reduction + search_seconds(size, log_volume, targets, wanted);
    }
  }
  return best;
}
