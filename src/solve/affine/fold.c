#include "solve/affine/fold.h"

#include <math.h>

#include "solve/lattice/rows.h"

// y = base + t + q * divisor modulo m, for some t <= last_t and q <= last_q.
typedef struct {
  ur_u128 m, base, last_t, last_q;
} grid;

// multiplier * divisor is `step` modulo m, or minus that if it `falls`.
typedef struct {
  ur_u128 multiplier, step;
  bool falls;
} convergent;

double ur_row_bits(const ur_lattice_row *row, ur_u128 m) { return -log2(ur_row_share(row, m)); }

// False when the row would be too wide to use.
static bool row_of(ur_lattice_row *out, const grid *g, convergent c) {
  double width = (double)c.multiplier * (double)g->last_t + (double)c.step * (double)g->last_q;
  if (width > UR_ROW_WIDEST_SHARE * ur_modulus_size(g->m))
    return false;
  ur_u128 least = ur_mod_mul(c.multiplier, g->base, g->m);
  if (c.falls)
    least = ur_mod_sub(least, c.step * g->last_q, g->m);
  *out = (ur_lattice_row){{c.multiplier, ur_mod_sub(0, least, g->m)},
                          c.multiplier * g->last_t + c.step * g->last_q};
  return true;
}

static void keep_narrowest(ur_folds *folds, ur_lattice_row row) {
  if (folds->count < 2)
    folds->rows[folds->count++] = row;
  else if (row.slack < folds->rows[1].slack)
    folds->rows[1] = row;
  if (folds->count == 2 && folds->rows[1].slack < folds->rows[0].slack) {
    folds->rows[1] = folds->rows[0];
    folds->rows[0] = row;
  }
}

// Euclid's algorithm on m and the divisor.
static ur_folds best_convergents(const grid *g, ur_u128 divisor) {
  ur_folds folds = {0};
  convergent before = {0, g->m, true};
  for (convergent now = {1, divisor, false}; now.step != 0;) {
    ur_lattice_row row;
    if (row_of(&row, g, now))
      keep_narrowest(&folds, row);
    ur_u128 times = (before.step - now.step) / now.step + 1; // Right for 2^128 too.
    convergent next = {before.multiplier + times * now.multiplier, before.step - times * now.step,
                       !now.falls};
    before = now;
    now = next;
  }
  return folds;
}

ur_folds ur_fold(ur_residue residue, ur_u128 m, unsigned shift) {
  ur_u128 cleared = ((ur_u128)1 << shift) - 1;
  ur_u128 divisor = residue.divisor >> shift;
  ur_u128 low = residue.low >> shift;
  grid g = {ur_modulus_shift(m, shift), low, (residue.slack + (residue.low & cleared)) >> shift, 0};
  if (divisor > g.m - 1 || g.last_t >= divisor - 1)
    return (ur_folds){0};
  g.last_q = (g.m - 1 - low) / divisor;
  if (g.last_t >= divisor - low) { // The run of residues wraps, so one run starts below 0.
    g.base = ur_mod_sub(low, divisor, g.m);
    g.last_q++;
  }
  ur_folds folds = best_convergents(&g, divisor);
  // A second row that seems to tell more than there is to know only repeats the first.
  double known = log2((double)divisor / ((double)g.last_t + 1));
  if (folds.count == 2 &&
      (g.last_t == 0 ||
       ur_row_bits(&folds.rows[0], g.m) + ur_row_bits(&folds.rows[1], g.m) > known + 0.1))
    folds.count = 1;
  for (unsigned i = 0; i < folds.count; i++) {
    folds.rows[i].map.increment <<= shift;
    folds.rows[i].slack = folds.rows[i].slack << shift | cleared;
  }
  return folds;
}
