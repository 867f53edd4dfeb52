#include "solve/lattice/windows.h"

#include "solve/lattice/rows.h"

static bool clearly_narrower(const ur_lattice_row *a, const ur_lattice_row *b) {
  return a->slack < b->slack - (b->slack >> 10);
}

static void remove_row(ur_windows *windows, unsigned i) {
  memmove(&windows->rows[i], &windows->rows[i + 1], (--windows->count - i) * sizeof *windows->rows);
}

static void admit(ur_windows *windows, ur_lattice_row row) {
  ur_lattice_row *rows = windows->rows;
  if (windows->count == UR_WINDOW_ROWS && !clearly_narrower(&row, &rows[UR_WINDOW_ROWS - 1]))
    return;
  ur_u128 opposite = windows->modulus - row.map.multiplier;
  for (unsigned i = 0; i < windows->count; i++) {
    if (rows[i].map.multiplier != row.map.multiplier && rows[i].map.multiplier != opposite)
      continue;
    if (!clearly_narrower(&row, &rows[i]))
      return;
    remove_row(windows, i);
    break;
  }
  unsigned place = windows->count < UR_WINDOW_ROWS ? windows->count++ : UR_WINDOW_ROWS - 1;
  for (; place > 0 && clearly_narrower(&row, &rows[place - 1]); place--)
    rows[place] = rows[place - 1];
  rows[place] = row;
}

static unsigned reach_from(const ur_windows *windows, unsigned start) {
  const ur_lattice_row *first = windows->rows;
  const ur_lattice_row *moved = first + start;
  ur_u128 m = windows->modulus;
  bool units = ur_is_power_of_two(m)
                   ? first->map.multiplier & moved->map.multiplier & 1
                   : ur_gcd(first->map.multiplier, m) == 1 && ur_gcd(moved->map.multiplier, m) == 1;
  if (start > 0 && !units)
    return 0;
  unsigned i = 0;
  while (i < UR_BASIS_LIMIT && start + i < windows->count &&
         !clearly_narrower(&first[i], &moved[i]) &&
         ur_mod_mul(moved[i].map.multiplier, first->map.multiplier, m) ==
             ur_mod_mul(first[i].map.multiplier, moved->map.multiplier, m))
    i++;
  return i;
}

void ur_windows_find(ur_windows *out, const ur_lattice_problem *problem) {
  ur_u128 m = out->modulus = problem->modulus;
  out->count = 0;
  for (size_t i = 0; i < problem->row_count; i++) {
    ur_lattice_row row = problem->rows[i];
    row.map = (ur_affine){ur_mod(row.map.multiplier, m), ur_mod(row.map.increment, m)};
    if (row.map.multiplier != 0 && ur_row_share(&row, m) <= UR_ROW_WIDEST_SHARE)
      admit(out, row);
  }
  for (unsigned start = 0; start < out->count; start++)
    out->reach[start] = reach_from(out, start);
}

unsigned ur_windows_count(const ur_windows *windows, unsigned size) {
  unsigned count = 0;
  for (unsigned start = 0; start < windows->count; start++)
    count += windows->reach[start] >= size;
  return count;
}

ur_u128 ur_window_rows(ur_lattice_row *out, const ur_windows *windows, unsigned start,
                       unsigned size) {
  for (unsigned i = 0; i < size; i++) {
    out[i] = windows->rows[start + i];
    out[i].map.multiplier = windows->rows[i].map.multiplier;
  }
  ur_u128 inverse = 0;
  if (start == 0 ||
      !ur_mod_inverse(&inverse, windows->rows[start].map.multiplier, windows->modulus))
    return 1;
  return ur_mod_mul(inverse, windows->rows[0].map.multiplier, windows->modulus);
}
