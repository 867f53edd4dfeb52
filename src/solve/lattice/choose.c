// Rows go in one at a time, narrowest first, and stay if they shrink the forecast of the real
// basis. Widths alone would be fooled by rows that nearly depend on each other.
#include "solve/lattice/choose.h"

#include <math.h>

#include "solve/lattice/cost.h"
#include "solve/lattice/reduce.h"
#include "solve/lattice/rows.h"

static const double condition_limit = 0x1p24;
static const double poll_seconds = 2e-3;
static const double endless_seconds = 1e7;

// Reduction that gains nothing may go on until it has cost this share of the search.
static const double patience = 0.1;

typedef struct {
  ur_basis *basis;
  ur_basis spare; // What to go back to.
  const ur_lattice_problem *problem;
  double seconds; // The forecast for `basis`.
  double spent, polled;
  const ur_host *host;
  ur_diag *diag;
} chooser;

static double forecast_seconds(const ur_basis *basis) {
  ur_tree_forecast tree;
  ur_forecast_tree(&tree, basis);
  return tree.seconds;
}

// Counts forecast time, not real time, so that the choice is the same on every run.
static ur_status spend(chooser *self, double seconds) {
  self->spent += seconds;
  if (self->spent < self->polled + poll_seconds)
    return UR_OK;
  self->polled = self->spent;
  return ur_host_poll(self->host, (ur_work){.task = "lattice reduction"}, self->diag);
}

// Keeps the row if it leaves less than `ratio` of the forecast.
static ur_status try_row(chooser *self, bool *kept, size_t index, double ratio) {
  const ur_lattice_row *row = &self->problem->rows[index];
  ur_basis_axis axis = {row->map.multiplier, 1 / ((double)row->slack + 1), 0, index};
  ur_basis_copy(&self->spare, self->basis);
  if (!ur_reduce_with(self->basis, axis))
    UR_TRY(ur_reduce_exactly(self->basis, self->diag));
  double seconds = forecast_seconds(self->basis);
  *kept = seconds < ratio * self->seconds;
  if (*kept)
    self->seconds = seconds;
  else
    ur_basis_copy(self->basis, &self->spare);
  return spend(self, ur_forecast_row_seconds(self->basis->size));
}

static bool has_row(const ur_basis *basis, size_t index) {
  for (unsigned k = 0; k < basis->size; k++)
    if (basis->axes[k].row == index)
      return true;
  return false;
}

static ur_status add_rows(chooser *self, size_t count, double ratio) {
  ur_basis *basis = self->basis;
  double wasted = 0;
  for (size_t i = 0; i < count && basis->size < basis->capacity; i++) {
    double price = ur_forecast_row_seconds(basis->size + 1);
    if (self->seconds < 2 * price || wasted > patience * self->seconds)
      break;
    if (has_row(basis, i))
      continue;
    bool kept = false;
    UR_TRY(try_row(self, &kept, i, ratio));
    wasted += kept ? 0 : price;
  }
  return UR_OK;
}

static ur_status strengthen(chooser *self) {
  enum { SWAPS_PER_ROW = 16, ROUND_LIMIT = 1000 };
  ur_basis *basis = self->basis;
  double price = 2 * ur_forecast_row_seconds(basis->size);
  bool finished = basis->size < 3;
  ur_basis_copy(&self->spare, basis);
  for (unsigned round = 1; !finished && round < ROUND_LIMIT; round++) {
    if (round * price > 2 * patience * self->seconds ||
        !ur_reduce_deeply(basis, &finished, SWAPS_PER_ROW * basis->size))
      break;
    double seconds = forecast_seconds(basis);
    if (seconds < self->seconds) {
      self->seconds = seconds;
      ur_basis_copy(&self->spare, basis);
    }
    UR_TRY(spend(self, price));
  }
  ur_basis_copy(basis, &self->spare);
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

static ur_status choose(chooser *self, size_t count) {
  self->seconds = forecast_seconds(self->basis);
  UR_TRY(add_rows(self, count, 0.9));
  // A row that looks redundant may yet rule out a vast part of the tree, or all of it.
  if (self->seconds > 0.1)
    UR_TRY(add_rows(self, count, 1.1));
  // A search that can never end is of use only for its first solutions, which come soonest when
  // no row is left to the filter.
  if (self->seconds > endless_seconds)
    UR_TRY(add_rows(self, count, INFINITY));
  return strengthen(self);
}

ur_status ur_choose_basis(ur_basis *out, double *condition, const ur_lattice_problem *problem,
                          const ur_host *host, ur_diag *diag) {
  size_t count = 0;
  while (count < problem->row_count &&
         ur_row_share(&problem->rows[count], problem->modulus) <= UR_ROW_WIDEST_SHARE)
    count++;
  unsigned capacity = count < UR_BASIS_LIMIT ? (unsigned)count : UR_BASIS_LIMIT;
  chooser self = {.basis = out, .problem = problem, .host = host, .diag = diag};
  bool allocated = ur_basis_init(out, problem->modulus, capacity) &&
                   ur_basis_init(&self.spare, problem->modulus, capacity);
  ur_status status = allocated ? choose(&self, count) : ur_fail_memory(diag);
  ur_basis_free(&self.spare);
  return status == UR_OK ? ur_certify_basis(out, condition, diag) : status;
}
