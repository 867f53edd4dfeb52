#include "solve/lattice/rows.h"

#include <stdlib.h>

static int compare(ur_u128 a, ur_u128 b) { return (a > b) - (a < b); }

static int by_slack(const void *left, const void *right) {
  const ur_lattice_row *a = left;
  const ur_lattice_row *b = right;
  int order = compare(a->slack, b->slack);
  return order ? order : compare(a->map.multiplier, b->map.multiplier);
}

static int by_multiplier(const void *left, const void *right) {
  const ur_lattice_row *a = left;
  const ur_lattice_row *b = right;
  int order = compare(a->map.multiplier, b->map.multiplier);
  return order ? order : compare(a->slack, b->slack);
}

// v <= slack just when slack - v does, so a row can always have the lesser of a and -a.
static ur_lattice_row with_least_multiplier(ur_lattice_row row, ur_u128 m) {
  ur_u128 opposite = ur_mod_sub(0, row.map.multiplier, m);
  if (opposite < row.map.multiplier)
    row.map = (ur_affine){opposite, ur_mod_sub(row.slack, row.map.increment, m)};
  return row;
}

typedef enum { MERGED, DISJOINT, TWO_PIECES } overlap;

// Narrows `kept` by a row with the same multiplier and at least as much slack.
static overlap intersect(ur_lattice_row *kept, const ur_lattice_row *other, ur_u128 m) {
  // The other row's value where this one's is 0, and how far on it wraps to 0.
  ur_u128 start = ur_mod_sub(other->map.increment, kept->map.increment, m);
  ur_u128 wrap = m - start;
  bool wraps = start != 0 && wrap <= kept->slack;
  if (start <= other->slack) {
    if (wraps)
      return TWO_PIECES;
    if (other->slack - start < kept->slack)
      kept->slack = other->slack - start;
    return MERGED;
  }
  if (!wraps)
    return DISJOINT;
  *kept = (ur_lattice_row){other->map, kept->slack - wrap};
  return MERGED;
}

static bool merge_repeats(ur_lattice_row *rows, size_t *count, ur_u128 m) {
  qsort(rows, *count, sizeof *rows, by_multiplier);
  size_t kept = 0;
  size_t narrowest = 0; // Of those with the present multiplier.
  for (size_t i = 0; i < *count; i++) {
    overlap result = TWO_PIECES;
    if (kept && rows[narrowest].map.multiplier == rows[i].map.multiplier)
      result = intersect(&rows[narrowest], &rows[i], m);
    else
      narrowest = kept;
    if (result == DISJOINT)
      return false;
    if (result == TWO_PIECES)
      rows[kept++] = rows[i];
  }
  *count = kept;
  return true;
}

bool ur_rows_tidy(ur_lattice_row *out, size_t *count, const ur_lattice_problem *problem) {
  ur_u128 m = problem->modulus;
  *count = 0;
  for (size_t i = 0; i < problem->row_count; i++) {
    ur_lattice_row row = problem->rows[i];
    row.map = (ur_affine){ur_mod(row.map.multiplier, m), ur_mod(row.map.increment, m)};
    if (row.map.multiplier == 0 && row.map.increment > row.slack)
      return false;
    if (row.map.multiplier != 0 && row.slack < m - 1)
      out[(*count)++] = with_least_multiplier(row, m);
  }
  if (!merge_repeats(out, count, m))
    return false;
  qsort(out, *count, sizeof *out, by_slack);
  return true;
}
