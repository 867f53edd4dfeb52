#include "solve/lattice/family.h"

#include <math.h>

#include "solve/lattice/choose.h"
#include "solve/lattice/cost.h"
#include "solve/lattice/enumerate.h"
#include "solve/lattice/reduce.h"
#include "solve/lattice/rows.h"

enum { MOST_FRUITLESS_ROWS = 24, DEEP_SWAPS_PER_ROW = 256 };

// Placing one member's box in the lattice.
static double placing_seconds(unsigned size) { return 0.3e-6 + 60e-9 * size + 3e-9 * size * size; }

static double reduction_seconds(unsigned size) {
  double seconds = 0;
  for (unsigned k = 1; k <= size; k++)
    seconds += ur_forecast_row_seconds(k);
  return seconds;
}

ur_lattice_cost ur_family_estimate(const ur_lattice_problem *shape, double members) {
  ur_lattice_problem rows = *shape;
  rows.row_count = rows.row_count < UR_BASIS_LIMIT ? rows.row_count : UR_BASIS_LIMIT;
  ur_lattice_cost cost = ur_lattice_estimate(&rows);
  double once = reduction_seconds(cost.dimension);
  cost.seconds = once + members * (fmax(0, cost.seconds - once) + placing_seconds(cost.dimension));
  return cost;
}

static double member_seconds(const ur_basis *basis) {
  ur_tree_forecast tree;
  ur_forecast_tree(&tree, basis);
  return tree.seconds + placing_seconds(basis->size);
}

// Deep insertions pay once the members' searches take longer than they do.
static ur_status add_row(ur_basis *basis, const ur_lattice_problem *shape, size_t index,
                         double members, ur_diag *diag) {
  const ur_lattice_row *row = &shape->rows[index];
  ur_basis_axis axis = {row->map.multiplier, 1 / ((double)row->slack + 1), 0, index};
  bool sound = ur_reduce_with(basis, axis);
  bool finished = false;
  if (sound && basis->size > 8 &&
      members * member_seconds(basis) > 2000 * ur_forecast_row_seconds(basis->size))
    sound = ur_reduce_deeply(basis, &finished, DEEP_SWAPS_PER_ROW * basis->size);
  return sound ? UR_OK : ur_reduce_exactly(basis, diag);
}

static ur_status choose_rows(ur_basis *best, ur_basis *trial, const ur_lattice_problem *shape,
                             double members, ur_diag *diag) {
  double best_seconds = member_seconds(best);
  unsigned fruitless = 0;
  for (size_t i = 0; i < shape->row_count && trial->size < trial->capacity; i++) {
    if (fruitless >= MOST_FRUITLESS_ROWS ||
        members * best_seconds < (2 + 10 * fruitless) * ur_forecast_row_seconds(trial->size + 1))
      break;
    if (shape->rows[i].map.multiplier == 0 ||
        ur_row_share(&shape->rows[i], shape->modulus) > UR_ROW_WIDEST_SHARE)
      continue;
    UR_TRY(add_row(trial, shape, i, members, diag));
    double seconds = member_seconds(trial);
    fruitless++;
    if (seconds < best_seconds) {
      best_seconds = seconds;
      ur_basis_copy(best, trial);
      fruitless = 0;
    }
  }
  return UR_OK;
}

ur_status ur_family_init(ur_family *family, const ur_lattice_problem *shape, double members,
                         ur_diag *diag) {
  *family = (ur_family){0};
  ur_basis *basis = &family->basis;
  ur_basis trial = {0};
  unsigned capacity =
      shape->row_count < UR_BASIS_LIMIT ? (unsigned)shape->row_count : UR_BASIS_LIMIT;
  bool allocated = ur_basis_init(basis, shape->modulus, capacity) &&
                   ur_basis_init(&trial, shape->modulus, capacity);
  ur_status status =
      allocated ? choose_rows(basis, &trial, shape, members, diag) : ur_fail_memory(diag);
  ur_basis_free(&trial);
  UR_TRY(status);
  for (unsigned k = 0; k < basis->size; k++) {
    family->chosen[k] = basis->axes[k].row;
    basis->axes[k].row = k;
  }
  return ur_certify_basis(basis, &family->condition, diag);
}

void ur_family_free(ur_family *family) { ur_basis_free(&family->basis); }

ur_status ur_family_search(double *nodes, const ur_family *family, const ur_lattice_row *rows,
                           const ur_lattice_sink *sink, ur_diag *diag) {
  const ur_basis *basis = &family->basis;
  ur_target target;
  ur_target_place(&target, basis, family->condition, rows);
  ur_lattice_problem filter = {basis->modulus, rows, basis->size};
  return ur_enumerate(nodes, basis, &target, &filter, sink, diag);
}
