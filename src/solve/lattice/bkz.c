#include "solve/lattice/bkz.h"

#include <math.h>

#include "base/hash.h"
#include "solve/lattice/reduce.h"

// A new vector must shrink a squared height by this factor.
static const double gain = 0.99;
// The share of the squared radius that a block's search allows before any direction is fixed.
static const double head_start = 0.1;
// For each entry of the block and of the basis, to insert a vector and reduce again.
static const double seconds_per_entry = 1e-8;
static const double seconds_per_coordinate = 3e-8; // To certify the basis afterwards.

typedef struct {
  double times[UR_BASIS_LIMIT];
  bool found;
  ur_walker *walker;
} shortest;

static void set_radius(ur_zigzag *zigzag, double square) {
  unsigned n = zigzag->size;
  for (unsigned k = 0; k < n; k++) {
    double share = head_start + (double)(n - k) / n;
    zigzag->bound[k] = share < 1 ? share * square : square;
  }
}

static bool keep_vector(ur_zigzag *zigzag, double square) {
  shortest *best = zigzag->context;
  if (square > 0) {
    memcpy(best->times, zigzag->times, zigzag->size * sizeof(double));
    best->found = true;
    set_radius(zigzag, gain * square);
  }
  return true;
}

static bool check_in(ur_zigzag *zigzag) {
  shortest *best = zigzag->context;
  ur_walker_check_in(best->walker);
  return !best->walker->stopped;
}

double ur_bkz_tour(ur_basis *basis, ur_zigzag *scratch, unsigned block, ur_walker *walker) {
  unsigned n = basis->size;
  shortest best = {.walker = walker};
  scratch->leaf = keep_vector;
  scratch->pause = check_in;
  scratch->context = &best;
  scratch->nodes = 0;
  double entries = 0;
  bool sound = true;
  for (unsigned first = 0; sound && first + 1 < n && !walker->stopped; first++) {
    unsigned count = block < n - first ? block : n - first;
    ur_zigzag_load(scratch, basis, first, count);
    set_radius(scratch, gain * scratch->height[0] * scratch->height[0]);
    best.found = false;
    ur_zigzag_run(scratch, NULL);
    if (best.found)
      ur_reduce_insert(basis, first, best.times, count);
    unsigned end = first + count;
    sound = ur_reduce_range(basis, best.found ? first : end, end < n ? end + 1 : n);
    entries += best.found ? count * n : n;
  }
  scratch->context = NULL;
  return scratch->nodes * UR_ZIGZAG_NODE_SECONDS + entries * seconds_per_entry +
         n * n * seconds_per_coordinate;
}

void ur_bkz_shuffle(ur_basis *basis, uint64_t seed) {
  unsigned n = basis->size;
  for (unsigned first = 0; first + 1 < n; first++) {
    seed = ur_hash(ur_hash(seed, first), 1);
    unsigned count = (unsigned)(seed % (n - first)) + 1;
    double times[UR_BASIS_LIMIT] = {0};
    times[count - 1] = 1;
    ur_reduce_insert(basis, first, times, count);
  }
  ur_basis_refresh(basis);
  (void)ur_reduce_range(basis, 0, n);
}
