#include "solve/lattice/zigzag.h"

#include "solve/lattice/vector.h"

enum { PAUSE_NODES = 4096 };

typedef struct {
  double centre;
  double above;      // The squared offset in later directions.
  double step, turn; // To the next multiple, in a zigzag from the centre outwards.
  unsigned stale;    // The latest vector whose multiple has changed since the sums below were made.
} level;

void ur_zigzag_load(ur_zigzag *zigzag, const ur_basis *basis, unsigned first, unsigned count) {
  zigzag->size = count;
  for (unsigned k = 0; k < count; k++) {
    zigzag->height[k] = ur_basis_height(basis, first + k);
    double inverse = 1 / zigzag->height[k];
    for (unsigned j = k + 1; j < count; j++)
      zigzag->slope[k][j] = basis->vectors[first + j].along[first + k] * inverse;
  }
}

UR_INLINE void open_level(level *here, double *times, double centre, double above) {
  *times = rint(centre);
  here->centre = centre;
  here->above = above;
  here->step = here->turn = copysign(1, centre - *times);
}

// Only the terms that have changed are added again, which is a few on average.
UR_INLINE double centre_below(ur_zigzag *zigzag, level *levels, unsigned k) {
  unsigned stale = levels[k].stale;
  double *sums = zigzag->sums[k - 1];
  double sum = sums[stale + 1];
  for (unsigned j = stale; j >= k; j--)
    sums[j] = sum -= zigzag->times[j] * zigzag->slope[k - 1][j];
  levels[k - 1].stale = stale > levels[k - 1].stale ? stale : levels[k - 1].stale;
  levels[k].stale = k;
  return sum;
}

UR_INLINE void next_multiple(level *here, double *times, bool symmetric) {
  if (symmetric && here->above == 0) {
    *times += 1;
    return;
  }
  *times += here->step;
  here->turn = -here->turn;
  here->step = here->turn - here->step;
}

UR_VECTORISED static bool descend(ur_zigzag *zigzag, level *levels, bool symmetric) {
  unsigned n = zigzag->size;
  unsigned nodes = 0;
  unsigned highest = n - 1;
  for (unsigned k = n - 1;;) {
    double offset = (zigzag->times[k] - levels[k].centre) * zigzag->height[k];
    double square = levels[k].above + offset * offset;
    if (!(square <= zigzag->bound[k])) {
      if (++k == n)
        break;
      highest = k > highest ? k : highest;
      next_multiple(&levels[k], &zigzag->times[k], symmetric);
      continue;
    }
    if (++nodes == PAUSE_NODES) {
      zigzag->nodes += nodes;
      nodes = 0;
      if (zigzag->pause && !zigzag->pause(zigzag))
        return false;
    }
    if (k > 0) {
      double centre = centre_below(zigzag, levels, k--);
      open_level(&levels[k], &zigzag->times[k], centre, square);
      continue;
    }
    zigzag->changed = highest + 1;
    highest = 0;
    if (!zigzag->leaf(zigzag, square))
      return false;
    next_multiple(&levels[0], &zigzag->times[0], symmetric);
  }
  zigzag->nodes += nodes;
  return true;
}

bool ur_zigzag_run(ur_zigzag *zigzag, const double *along) {
  unsigned n = zigzag->size;
  level levels[UR_BASIS_LIMIT] = {0};
  for (unsigned k = 0; k < n; k++) {
    zigzag->sums[k][n] = along ? -along[k] / zigzag->height[k] : 0;
    levels[k].stale = n - 1;
  }
  open_level(&levels[n - 1], &zigzag->times[n - 1], zigzag->sums[n - 1][n], 0);
  return descend(zigzag, levels, !along);
}
