#include "search/lowbits/levels.h"

#include <math.h>

#include "sweep/coset/coset_kernel.h"

enum { MOST_LEVEL_BITS = 62 }; // As for a coset.

static const double INTERPRETED_SECONDS = 5e-8; // For one candidate at one level.

static unsigned missing_bits(const ur_hint *hint, const ur_axis_words *known) {
  ur_axis_words missing = ur_words_without(&hint->reads, known);
  return ur_words_count(&missing);
}

// Of those not taken, or NULL.
static const ur_hint *nearest_hint(const ur_hints *hints, const bool *taken,
                                   const ur_axis_words *known) {
  const ur_hint *nearest = NULL;
  unsigned fewest = MOST_LEVEL_BITS + 1;
  for (size_t i = 0; i < hints->list.count; i++) {
    unsigned missing = taken[i] ? fewest : missing_bits(&hints->list.items[i], known);
    if (missing < fewest) {
      fewest = missing;
      nearest = &hints->list.items[i];
    }
  }
  return nearest;
}

// Adds the hints that `known` completes to the level. False when memory runs out.
static bool take_hints(ur_level *level, size_t *escapes, ur_levels *levels, const ur_hints *hints,
                       bool *taken, const ur_axis_words *known) {
  for (size_t i = 0; i < hints->list.count; i++) {
    const ur_hint *hint = &hints->list.items[i];
    if (taken[i] || missing_bits(hint, known))
      continue;
    taken[i] = true;
    level->count++;
    level->told += hint->bits;
    *escapes = hint->escapes > *escapes ? hint->escapes : *escapes;
    if (!UR_LIST_PUSH(&levels->tests, (ur_kernel_test){hint->holds, exp2(-hint->bits)}))
      return false;
  }
  return true;
}

static double level_seconds(ur_level *level, const ur_problem *problem, double arrivals) {
  unsigned bits = ur_words_count(&level->bits);
  double interpreted = arrivals * exp2(bits) * INTERPRETED_SECONDS;
  double swept = ur_coset_seconds_for(problem, arrivals, bits);
  level->compiled = swept < interpreted;
  return fmin(swept, interpreted);
}

static bool add_levels(ur_levels *levels, const ur_hints *hints, bool *taken, double survivors) {
  ur_axis_words known = {0};
  size_t best = 0, escapes = 0;
  double spent = 0;
  for (const ur_hint *next; (next = nearest_hint(hints, taken, &known));) {
    ur_level level = {ur_words_without(&next->reads, &known), .first = levels->tests.count};
    for (size_t i = 0; i < UR_HINT_AXES; i++)
      known.on[i] |= level.bits.on[i];
    spent += level_seconds(&level, hints->problem, survivors);
    if (!take_hints(&level, &escapes, levels, hints, taken, &known) ||
        !UR_LIST_PUSH(&levels->list, level))
      return false;
    // The answer survives, however unlikely that is.
    survivors = 1 + survivors * exp2(ur_words_count(&level.bits) - level.told);
    ur_axis_words rest = ur_words_without(&hints->open, &known);
    double seconds = spent + ur_coset_seconds_for(hints->problem, survivors, ur_words_count(&rest));
    if (seconds < levels->seconds && ur_words_count(&rest) <= MOST_LEVEL_BITS) {
      best = levels->list.count;
      *levels = (ur_levels){levels->list, levels->tests, rest, escapes, seconds};
    }
  }
  levels->list.count = best;
  return true;
}

ur_status ur_levels_choose(ur_levels *levels, const ur_hints *hints, double roots, ur_diag *diag) {
  levels->list.count = levels->tests.count = 0;
  // The sweep is the one to do it if the levels gain little: it has no rare cases to go back for,
  // and no small cosets that keep to one core.
  levels->seconds = ur_coset_seconds_for(hints->problem, roots, ur_words_count(&hints->open)) / 3;
  bool *taken = calloc(hints->list.count + 1, sizeof *taken);
  bool added = taken && add_levels(levels, hints, taken, roots);
  free(taken);
  return added ? UR_OK : ur_fail_memory(diag);
}

void ur_levels_release(ur_levels *levels) {
  UR_LIST_FREE(&levels->list);
  UR_LIST_FREE(&levels->tests);
}
