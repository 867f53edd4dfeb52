#include "solve/affine/system.h"

#include <math.h>
#include <stdio.h>

#include "solve/affine/split.h"
#include "solve/lattice/halves.h"
#include "solve/lattice/pruned.h"

enum { MOST_CLUES = 4096 };

// The ball that a lattice search covers is about twice as wide, a dimension, as the box within it.
static const double WASTED_BITS = 1;
static const double FILTER_SECONDS = 2e-8;
static const double BRIEF_SECONDS = 1e-4; // Too short to look for a quicker way.

void ur_system_clear(ur_system *system) {
  system->clues.count = system->rows.count = system->telling_rows.count = 0;
  system->residue_count = 0;
  system->low_bits = system->residue_bits = 0;
  system->bits = system->row_bits = system->strong_bits = 0;
}

void ur_system_release(ur_system *system) {
  UR_LIST_FREE(&system->clues);
  UR_LIST_FREE(&system->rows);
  UR_LIST_FREE(&system->telling_rows);
}

static bool add_row(ur_system *system, ur_lattice_row row, double bits) {
  system->row_bits += bits;
  system->strong_bits += fmax(0, bits - WASTED_BITS);
  return UR_LIST_PUSH(&system->rows, row) && UR_LIST_PUSH(&system->telling_rows, row);
}

static bool add_residue(ur_system *system, const ur_clue *clue) {
  const ur_clue_test *test = clue->test;
  ur_u128 m = system->modulus;
  double bits = log2((double)test->divisor / ((double)test->residue.slack + 1));
  double folded_bits = 0;
  if (test->hull_bits > 0) {
    if (system->low_bits < log2(ur_modulus_size(m) / (double)test->hull_factor)) {
      system->low_bits += test->hull_bits;
      folded_bits = test->hull_bits;
      if (!add_row(system, ur_clue_row(clue, m), test->hull_bits))
        return false;
    } else {
      system->bits -= test->hull_bits;
      bits -= test->hull_bits;
      if (!UR_LIST_PUSH(&system->rows, ur_clue_row(clue, m)))
        return false;
    }
  }
  for (unsigned i = 0; i < test->folds.count; i++) {
    ur_lattice_row row = test->folds.rows[i];
    row.map = ur_affine_then(clue->map, row.map, m);
    double row_bits = fmin(ur_row_bits(&row, m), fmax(0, bits - folded_bits));
    folded_bits += row_bits;
    if (!add_row(system, row, row_bits))
      return false;
  }
  system->residue_count++;
  system->residue_bits += fmax(0, bits - WASTED_BITS);
  return true;
}

bool ur_system_add(ur_system *system, const ur_clue *clues, size_t count, ur_affine to_later) {
  for (size_t i = 0; i < count; i++) {
    const ur_clue_test *test = clues[i].test;
    ur_clue clue = {ur_affine_then(to_later, clues[i].map, system->modulus), test};
    system->bits += test->bits;
    if (!UR_LIST_PUSH(&system->clues, clue))
      return false;
    if (test->divisor ? !add_residue(system, &clue)
                      : test->hull_bits > 0 &&
                            !add_row(system, ur_clue_row(&clue, system->modulus), test->hull_bits))
      return false;
  }
  return true;
}

bool ur_system_is_ample(const ur_system *system) {
  double needed = ur_bit_length(system->modulus - 1) + 2;
  return system->strong_bits >= needed || system->residue_bits >= 2 * needed ||
         system->clues.count >= MOST_CLUES;
}

double ur_system_strays(const ur_system *system) {
  return ur_modulus_size(system->modulus) * exp2(-system->bits);
}

static ur_lattice_problem lattice_of(const ur_system *system) {
  return (ur_lattice_problem){system->modulus, system->rows.items, system->rows.count};
}

// The rows of residues depend on each other, which would spoil the pruned search's chances.
static ur_lattice_cost lattice_cost(const ur_system *system, const ur_lattice_problem *lattice) {
  return system->may_prune && system->residue_count == 0 ? ur_pruned_or_complete(lattice)
                                                         : ur_lattice_estimate(lattice);
}

static double whole_seconds(const ur_system *system) {
  ur_lattice_problem lattice = {system->modulus, system->telling_rows.items,
                                system->telling_rows.count};
  double points = ur_modulus_size(system->modulus) * exp2(-system->row_bits);
  return lattice_cost(system, &lattice).seconds + points * FILTER_SECONDS;
}

typedef struct {
  enum { WHOLE, HALVES, SPLIT, NO_MEMORY } kind;
  unsigned low_bits; // Of a split.
  double seconds;
} way;

static way cheapest_way(const ur_system *system) {
  way best = {WHOLE, 0, whole_seconds(system)};
  if (best.seconds <= BRIEF_SECONDS)
    return best;
  ur_split split = ur_split_plan(system);
  if (split.lacks_memory) // Another way might take years.
    return (way){NO_MEMORY, 0, 0};
  if (split.seconds < best.seconds)
    best = (way){SPLIT, split.bits, split.seconds};
  ur_lattice_problem lattice = lattice_of(system);
  double halves = system->residue_count ? INFINITY : ur_halves_seconds(&lattice, best.seconds);
  halves += ur_modulus_size(system->modulus) * exp2(-system->row_bits) * FILTER_SECONDS;
  // A join cannot adapt to rows that depend on each other, so it must win clearly.
  return 3 * halves < best.seconds ? (way){HALVES, 0, halves} : best;
}

ur_status ur_system_seconds(double *out, const ur_system *system, ur_diag *diag) {
  way best = cheapest_way(system);
  *out = best.seconds;
  return best.kind == NO_MEMORY ? ur_fail_memory(diag) : UR_OK;
}

typedef struct {
  const ur_system *system;
  const ur_lattice_sink *sink;
} filter;

static ur_status filter_point(void *context, unsigned worker, ur_u128 x) {
  const filter *f = context;
  for (size_t i = 0; i < f->system->clues.count; i++)
    if (!ur_clue_holds(&f->system->clues.items[i], x, f->system->modulus))
      return UR_OK;
  return f->sink->found(f->sink->context, worker, x);
}

ur_status ur_system_solve(ur_system_cost *spent, const ur_system *system,
                          const ur_lattice_sink *sink, ur_diag *diag) {
  ur_lattice_problem lattice = lattice_of(system);
  filter f = {system, sink};
  ur_lattice_sink filtered = {filter_point, &f, sink->threads, sink->host};
  ur_system_cost unwanted;
  spent = spent ? spent : &unwanted;
  *spent = (ur_system_cost){0};
  way chosen = cheapest_way(system);
  if (chosen.kind == NO_MEMORY)
    return ur_fail_memory(diag);
  if (chosen.kind == SPLIT)
    return ur_split_solve(spent, system, chosen.low_bits, &filtered, diag);
  spent->joined = chosen.kind == HALVES;
  if (spent->joined)
    return ur_halves_solve(&spent->lattice, &lattice, &filtered, diag);
  double accepted_miss = lattice_cost(system, &lattice).miss_chance;
  if (accepted_miss > 0)
    return ur_pruned_solve(&spent->lattice, &lattice, accepted_miss, &filtered, diag);
  return ur_lattice_solve(&spent->lattice, &lattice, &filtered, diag);
}

void ur_system_describe(char *out, size_t size, const ur_system_cost *spent) {
  char first[64] = "";
  if (spent->low_bits)
    snprintf(first, sizeof first, "the low %u bits first, in %.0f way%s%s; ", spent->low_bits,
             spent->low_parts, spent->low_parts == 1 ? "" : "s",
             spent->joined ? ", all at once" : "");
  else if (spent->joined)
    snprintf(first, sizeof first, "all values of the low bits at once; ");
  if (spent->lattice.miss_chance > 0)
    snprintf(out, size, "BKZ, then a pruned search in %u dimensions", spent->lattice.dimension);
  else if (spent->lattice.dimension)
    snprintf(out, size, "%sLLL, then branch and bound in %u dimensions", first,
             spent->lattice.dimension);
  else
    snprintf(out, size, "%sno lattice was worth reducing, so a walk", first);
}
