#include "solve/lattice/line.h"

enum { SHORTEST_TASK = 4096, MOST_TASKS = 4096 };

// The first row that x breaks, with its value there; NULL for a solution.
static const ur_lattice_row *broken_row(ur_u128 *value, const ur_lattice_problem *problem,
                                        ur_u128 x) {
  for (size_t i = 0; i < problem->row_count; i++) {
    const ur_lattice_row *row = &problem->rows[i];
    *value = ur_affine_apply(row->map, x, problem->modulus);
    if (*value > row->slack)
      return row;
  }
  return NULL;
}

// How many of the following points are sure to break the row too. A row that changes slowly along
// the line rules out a long stretch at once.
static ur_u128 doomed_points(const ur_lattice_row *row, ur_u128 value, ur_u128 step, ur_u128 m) {
  ur_u128 rise = ur_mod_mul(row->map.multiplier, step, m);
  if (rise == 0)
    return ~(ur_u128)0;
  ur_u128 fall = m - rise;
  ur_u128 pace = rise < fall ? rise : fall;
  ur_u128 room = rise < fall ? m - 1 - value : value - row->slack - 1;
  return pace > room / 4 ? 0 : room / pace;
}

static void search_stretch(ur_walker *walker, const ur_lattice_problem *problem, ur_line line) {
  ur_u128 m = problem->modulus;
  while (!walker->stopped) {
    ur_u128 value = 0;
    const ur_lattice_row *row = broken_row(&value, problem, line.start);
    if (!row)
      ur_walker_report(walker, line.start);
    ur_walker_tick(walker);
    ur_u128 skipped = row && line.last ? doomed_points(row, value, line.step, m) : 0;
    if (skipped >= line.last)
      return;
    ur_u128 advance = skipped ? ur_mod_mul(skipped + 1, line.step, m) : line.step;
    line.start = ur_mod_add(line.start, advance, m);
    line.last -= skipped + 1;
  }
}

void ur_line_search(ur_walker *walker, const ur_lattice_problem *problem, ur_line line,
                    bool shared) {
  if (!shared) {
    search_stretch(walker, problem, line);
    return;
  }
  ur_u128 m = problem->modulus;
  ur_u128 length = line.last / MOST_TASKS + SHORTEST_TASK;
  while (!walker->stopped) {
    ur_line task = {line.start, line.step, line.last < length ? line.last : length - 1};
    if (ur_walker_claim(walker))
      search_stretch(walker, problem, task);
    if (line.last < length)
      return;
    line.start = ur_mod_add(line.start, ur_mod_mul(length, line.step, m), m);
    line.last -= length;
  }
}
