#include "solve/affine/system.h"

#include <math.h>

enum { MOST_CLUES = 4096 };

// The ball that a lattice search covers is about twice as wide, a dimension, as the box within it.
static const double WASTED_BITS = 1;
static const double FILTER_SECONDS = 2e-8;

void ur_system_clear(ur_system *system) {
  system->clues.count = system->rows.count = 0;
  system->bits = system->row_bits = system->strong_bits = 0;
}

void ur_system_release(ur_system *system) {
  UR_LIST_FREE(&system->clues);
  UR_LIST_FREE(&system->rows);
}

bool ur_system_add(ur_system *system, const ur_clue *clues, size_t count, ur_affine to_later) {
  for (size_t i = 0; i < count; i++) {
    const ur_clue_test *test = clues[i].test;
    ur_clue clue = {ur_affine_then(to_later, clues[i].map, system->modulus), test};
    if (!UR_LIST_PUSH(&system->clues, clue) ||
        (test->hull_bits > 0 && !UR_LIST_PUSH(&system->rows, ur_clue_row(&clue, system->modulus))))
      return false;
    system->bits += test->bits;
    system->row_bits += test->hull_bits;
    system->strong_bits += test->hull_bits > WASTED_BITS ? test->hull_bits - WASTED_BITS : 0;
  }
  return true;
}

bool ur_system_is_ample(const ur_system *system) {
  return system->strong_bits >= ur_bit_length(system->modulus - 1) + 2 ||
         system->clues.count >= MOST_CLUES;
}

double ur_system_strays(const ur_system *system) {
  return ur_modulus_size(system->modulus) * exp2(-system->bits);
}

static ur_lattice_problem lattice_of(const ur_system *system) {
  return (ur_lattice_problem){system->modulus, system->rows.items, system->rows.count};
}

double ur_system_seconds(const ur_system *system) {
  ur_lattice_problem lattice = lattice_of(system);
  double points = ur_modulus_size(system->modulus) * exp2(-system->row_bits);
  return ur_lattice_estimate(&lattice).seconds + points * FILTER_SECONDS;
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

ur_status ur_system_solve(ur_lattice_cost *spent, const ur_system *system,
                          const ur_lattice_sink *sink, ur_diag *diag) {
  ur_lattice_problem lattice = lattice_of(system);
  filter f = {system, sink};
  ur_lattice_sink filtered = {filter_point, &f, sink->threads, sink->host};
  return ur_lattice_solve(spent, &lattice, &filtered, diag);
}
