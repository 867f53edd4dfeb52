#include "solve/lattice/misses.h"

#include <stdlib.h>

#include "base/hash.h"
#include "solve/lattice/vector.h"

enum { ENOUGH_MISSED = 24, MOST_DRAWN = 1 << 20 };

ur_pruned_round *ur_pruned_round_new(const ur_basis *basis, const double *bound) {
  ur_pruned_round *round = calloc(1, sizeof *round);
  for (unsigned k = 0; round && k < basis->size; k++) {
    round->bound[k] = bound[k];
    memcpy(round->directions[k], ur_basis_direction(basis, k), basis->size * sizeof(double));
  }
  return round;
}

UR_INLINE bool within_bounds(const ur_pruned_round *round, const double *point, unsigned size) {
  double square = 0;
  for (unsigned k = size; k-- > 0;) {
    double along = ur_vector_dot(point, round->directions[k], size);
    square += along * along;
    if (square > round->bound[k])
      return false;
  }
  return true;
}

// Whether point `number` escapes the rounds from `latest` back to, but not including, `known`.
UR_VECTORISED static bool escapes(const ur_misses *misses, uint32_t number,
                                  const ur_pruned_round *latest, const ur_pruned_round *known) {
  const ur_windows *windows = misses->windows;
  double point[UR_WINDOW_ROWS + 4];
  uint64_t seed = ur_hash(ur_hash(1, number), 1);
  for (unsigned i = 0; i < windows->count + 4; i++)
    point[i] = (double)(int64_t)ur_hash(ur_hash(seed, i), i) * 0x1p-64;
  for (const ur_pruned_round *round = latest; round != known; round = round->earlier)
    for (unsigned start = 0; start < windows->count; start++)
      if (windows->reach[start] >= misses->size &&
          within_bounds(round, point + start, misses->size))
        return false;
  return true;
}

bool ur_misses_update(ur_misses *misses, const ur_pruned_round *latest, double goal,
                      ur_walker *walker) {
  size_t kept = 0;
  for (size_t i = 0; i < misses->missed.count; i++)
    if (escapes(misses, misses->missed.items[i], latest, misses->latest))
      misses->missed.items[kept++] = misses->missed.items[i];
  misses->missed.count = kept;
  misses->latest = latest;
  while (misses->missed.count < ENOUGH_MISSED && misses->drawn < MOST_DRAWN &&
         ur_misses_chance(misses) > goal && !walker->stopped) {
    if (escapes(misses, misses->drawn, latest, NULL) &&
        !UR_LIST_PUSH(&misses->missed, misses->drawn))
      return false;
    misses->drawn++;
    ur_walker_tick(walker);
  }
  return true;
}

// The search stops when this first looks low, which would flatter it without the margin.
double ur_misses_chance(const ur_misses *misses) {
  double missed = (double)misses->missed.count;
  return fmin(1, (missed + sqrt(missed) + 3) / (misses->drawn + 1.0));
}
