#include "solve/lattice/halves.h"

#include <math.h>

#include "base/workers.h"
#include "solve/lattice/join.h"
#include "solve/lattice/rows.h"

enum { MOST_ROWS = 48, LEAST_LOW_BITS = 9, MOST_LOW_BITS = 18 };

static const double least_seconds = 5e-4; // No join is quicker.

typedef struct {
  const ur_lattice_problem *problem;
  const ur_lattice_sink *sink;
  ur_lattice_row rows[MOST_ROWS], high_rows[MOST_ROWS]; // Narrowest first.
  size_t count;
  unsigned low_bits;
} halves;

// A row whose multiplier has many factors of two sees little of the high half, so it only filters.
static void keep_if_narrow(halves *h, const ur_lattice_row *row) {
  if (row->map.multiplier % 8 == 0 ||
      ur_row_share(row, h->problem->modulus) > UR_ROW_WIDEST_SHARE ||
      (h->count == MOST_ROWS && h->rows[MOST_ROWS - 1].slack <= row->slack))
    return;
  size_t place = h->count < MOST_ROWS ? h->count++ : MOST_ROWS - 1;
  for (; place > 0 && h->rows[place - 1].slack > row->slack; place--)
    h->rows[place] = h->rows[place - 1];
  h->rows[place] = *row;
}

static ur_lattice_problem high_half(halves *h, unsigned low_bits) {
  ur_u128 m = h->problem->modulus >> low_bits;
  for (size_t i = 0; i < h->count; i++)
    h->high_rows[i] =
        (ur_lattice_row){{h->rows[i].map.multiplier & (m - 1), 0}, h->rows[i].slack >> low_bits};
  return (ur_lattice_problem){m, h->high_rows, h->count};
}

// Chooses the rows and the place to split, and gives the time.
static double plan(halves *h) {
  double best = INFINITY;
  ur_u128 m = h->problem->modulus;
  if (!ur_is_power_of_two(m) || (m - 1) >> 64)
    return best;
  for (size_t i = 0; i < h->problem->row_count; i++)
    keep_if_narrow(h, &h->problem->rows[i]);
  for (unsigned bits = LEAST_LOW_BITS; bits <= MOST_LOW_BITS && m >> bits > 1; bits++) {
    ur_lattice_problem high = high_half(h, bits);
    double seconds = ur_join_estimate(&high, exp2(bits)).seconds;
    if (seconds < best) {
      best = seconds;
      h->low_bits = bits;
    }
  }
  return best;
}

double ur_halves_seconds(const ur_lattice_problem *problem, double to_beat) {
  if (to_beat < least_seconds)
    return INFINITY;
  halves h = {.problem = problem};
  return plan(&h);
}

static uint64_t increment_of(void *context, size_t low, size_t row) {
  const halves *h = context;
  return (uint64_t)ur_affine_apply(h->rows[row].map, low, h->problem->modulus) >> h->low_bits;
}

static ur_status filter_point(void *context, unsigned worker, size_t low, uint64_t high) {
  const halves *h = context;
  const ur_lattice_problem *problem = h->problem;
  ur_u128 x = low | high << h->low_bits;
  for (size_t i = 0; i < problem->row_count; i++)
    if (ur_affine_apply(problem->rows[i].map, x, problem->modulus) > problem->rows[i].slack)
      return UR_OK;
  return h->sink->found(h->sink->context, worker, x);
}

ur_status ur_halves_solve(ur_lattice_cost *spent, const ur_lattice_problem *problem,
                          const ur_lattice_sink *sink, ur_diag *diag) {
  double started = ur_seconds();
  halves h = {.problem = problem, .sink = sink};
  plan(&h);
  ur_join join = {.shape = high_half(&h, h.low_bits),
                  .members = (size_t)1 << h.low_bits,
                  .increment = increment_of,
                  .found = filter_point,
                  .context = &h,
                  .threads = sink->threads,
                  .host = sink->host};
  ur_status status = ur_join_solve(spent, &join, diag);
  spent->seconds = ur_seconds() - started;
  return status;
}
