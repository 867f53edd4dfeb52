// Rows go in one at a time, narrowest first, and stay if they shrink the forecast of the real
// basis. Widths alone would be fooled by rows that nearly depend on each other.
#include "solve/lattice/choose.h"

#include <math.h>

#include "solve/lattice/cost.h"
#include "solve/lattice/reduce.h"
#include "solve/lattice/rows.h"

static const double condition_limit = 0x1p24;
static const double poll_seconds = 2e-3;
static const double long_seconds = 2e-3;
static const double endless_seconds = 1e7;

// Reduction that gains nothing may go on until it has cost this share of the search.
static const double patience = 0.1;

typedef struct {
  ur_basis *basis;
  ur_basis undo, best;
  ur_tree_forecast tree; // For `basis`.
  double best_seconds;
  const ur_lattice_problem *problem; // Only the rows that are narrow enough.
  double spent, polled;
  const ur_host *host;
  ur_diag *diag;
} chooser;

// The shares of the forecast that a row may leave; meeting one is enough.
typedef struct {
  double seconds, points;
} standard;

// Counts forecast time, not real time, so that the choice is the same on every run.
static ur_status spend(chooser *self, double seconds) {
  self->spent += seconds;
  if (self->spent < self->polled + poll_seconds)
    return UR_OK;
  self->polled = self->spent;
  return ur_host_poll(self->host, (ur_work){.task = "lattice reduction"}, self->diag);
}

static ur_status try_row(chooser *self, bool *kept, size_t index, standard wanted) {
  const ur_lattice_row *row = &self->problem->rows[index];
  ur_basis_axis axis = {row->map.multiplier, 1 / ((double)row->slack + 1), 0, index};
  ur_basis_copy(&self->undo, self->basis);
  if (!ur_reduce_with(self->basis, axis))
    UR_TRY(ur_reduce_exactly(self->basis, self->diag));
  ur_tree_forecast tree;
  ur_forecast_tree(&tree, self->basis);
  *kept = tree.seconds < wanted.seconds * self->tree.seconds ||
          tree.points < wanted.points * self->tree.points;
  if (*kept)
    self->tree = tree;
  else
    ur_basis_copy(self->basis, &self->undo);
  return spend(self, ur_forecast_row_seconds(self->basis->size));
}

// Remembers the basis if its forecast is below `ratio` of the best so far.
static bool note_if_best(chooser *self, double ratio) {
  if (!(self->tree.seconds < ratio * self->best_seconds))
    return false;
  self->best_seconds = self->tree.seconds;
  ur_basis_copy(&self->best, self->basis);
  return true;
}

static void return_to_best(chooser *self) {
  ur_basis_copy(self->basis, &self->best);
  ur_forecast_tree(&self->tree, self->basis);
}

static bool has_row(const ur_basis *basis, size_t index) {
  for (unsigned k = 0; k < basis->size; k++)
    if (basis->axes[k].row == index)
      return true;
  return false;
}

// Ends with the best basis that it met, where one `ratio` times as costly counts as better.
static ur_status add_rows(chooser *self, standard wanted, double ratio) {
  ur_basis *basis = self->basis;
  double wasted = 0;
  for (size_t i = 0; i < self->problem->row_count && basis->size < basis->capacity; i++) {
    double price = ur_forecast_row_seconds(basis->size + 1);
    if (self->best_seconds < 2 * price || wasted > patience * self->best_seconds)
      break;
    if (has_row(basis, i))
      continue;
    bool kept = false;
    UR_TRY(try_row(self, &kept, i, wanted));
    if (!kept || !note_if_best(self, ratio))
      wasted += price;
  }
  return_to_best(self);
  return UR_OK;
}

static ur_status strengthen(chooser *self) {
  enum { SWAPS_PER_ROW = 16, ROUND_LIMIT = 1000 };
  ur_basis *basis = self->basis;
  double price = 2 * ur_forecast_row_seconds(basis->size);
  bool finished = basis->size < 3;
  unsigned round_limit = self->best_seconds > endless_seconds ? ROUND_LIMIT / 10 : ROUND_LIMIT;
  for (unsigned round = 1; !finished && round < round_limit; round++) {
    if (round * price > 2 * patience * self->best_seconds ||
        !ur_reduce_deeply(basis, &finished, SWAPS_PER_ROW * basis->size))
      break;
    ur_forecast_tree(&self->tree, basis);
    note_if_best(self, 1);
    UR_TRY(spend(self, price));
  }
  return_to_best(self);
  return UR_OK;
}

ur_status ur_certify_basis(ur_basis *basis, double *condition, ur_diag *diag) {
  ur_basis_refresh(basis);
  *condition = ur_basis_condition(basis);
  if (*condition <= condition_limit)
    return UR_OK;
  UR_TRY(ur_reduce_exactly(basis, diag));
  *condition = ur_basis_condition(basis);
  if (*condition <= condition_limit)
    return UR_OK;
  return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                 "the lattice of these %u observations is too skewed to search safely",
                 basis->size);
}

static ur_status choose(chooser *self) {
  ur_forecast_tree(&self->tree, self->basis);
  self->best_seconds = self->tree.seconds;
  UR_TRY(add_rows(self, (standard){.seconds = 0.9}, 1));
  // Rows may help only together, and one that looks redundant may rule out a vast part of the tree.
  if (self->best_seconds > long_seconds)
    UR_TRY(add_rows(self, (standard){1.1, 0.7}, 1.02));
  // A search that can never end is of use only for its first solutions, which come soonest when
  // no row is left to the filter.
  if (self->best_seconds > endless_seconds)
    UR_TRY(add_rows(self, (standard){.seconds = INFINITY}, INFINITY));
  return strengthen(self);
}

ur_status ur_choose_basis(ur_basis *out, double *condition, const ur_lattice_problem *problem,
                          const ur_host *host, ur_diag *diag) {
  size_t count = 0;
  while (count < problem->row_count &&
         ur_row_share(&problem->rows[count], problem->modulus) <= UR_ROW_WIDEST_SHARE)
    count++;
  unsigned capacity = count < UR_BASIS_LIMIT ? (unsigned)count : UR_BASIS_LIMIT;
  ur_lattice_problem narrow = {problem->modulus, problem->rows, count};
  chooser self = {.basis = out, .problem = &narrow, .host = host, .diag = diag};
  bool allocated = ur_basis_init(out, problem->modulus, capacity) &&
                   ur_basis_init(&self.undo, problem->modulus, capacity) &&
                   ur_basis_init(&self.best, problem->modulus, capacity);
  ur_status status = allocated ? choose(&self) : ur_fail_memory(diag);
  ur_basis_free(&self.undo);
  ur_basis_free(&self.best);
  return status == UR_OK ? ur_certify_basis(out, condition, diag) : status;
}
