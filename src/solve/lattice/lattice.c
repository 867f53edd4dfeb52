#include "solve/lattice/lattice.h"

#include <stdlib.h>

#include "base/workers.h"
#include "solve/lattice/choose.h"
#include "solve/lattice/enumerate.h"
#include "solve/lattice/rows.h"

// The lattice's own rows nearly always hold for its points, so the filter tries them last.
static void move_chosen_rows_last(ur_lattice_row *rows, size_t count, const ur_basis *basis) {
  ur_lattice_row chosen[UR_BASIS_LIMIT];
  for (unsigned k = 0; k < basis->size; k++) {
    chosen[k] = rows[basis->axes[k].row];
    rows[basis->axes[k].row].map.multiplier = 0; // No tidy row has this.
  }
  size_t others = 0;
  for (size_t i = 0; i < count; i++)
    if (rows[i].map.multiplier != 0)
      rows[others++] = rows[i];
  memcpy(rows + others, chosen, basis->size * sizeof *chosen);
}

static ur_status solve_tidy(ur_lattice_cost *spent, ur_lattice_row *rows, size_t count,
                            ur_u128 modulus, const ur_lattice_sink *sink, ur_diag *diag) {
  ur_lattice_problem problem = {modulus, rows, count};
  ur_basis basis;
  double condition = 0;
  ur_status status = ur_choose_basis(&basis, &condition, &problem, sink->host, diag);
  if (status == UR_OK) {
    ur_target target;
    ur_target_place(&target, &basis, condition, rows);
    move_chosen_rows_last(rows, count, &basis);
    spent->dimension = basis.size;
    status = ur_enumerate(&spent->nodes, &basis, &target, &problem, sink, diag);
  }
  ur_basis_free(&basis);
  return status;
}

ur_status ur_lattice_solve(ur_lattice_cost *spent, const ur_lattice_problem *problem,
                           const ur_lattice_sink *sink, ur_diag *diag) {
  double started = ur_seconds();
  ur_lattice_cost cost = {0};
  size_t count = 0;
  ur_lattice_row *rows = calloc(problem->row_count + 1, sizeof *rows);
  ur_status status = rows ? UR_OK : ur_fail_memory(diag);
  if (rows && ur_rows_tidy(rows, &count, problem))
    status = solve_tidy(&cost, rows, count, problem->modulus, sink, diag);
  free(rows);
  cost.seconds = ur_seconds() - started;
  if (spent)
    *spent = cost;
  return status;
}
