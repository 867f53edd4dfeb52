// The marked squares of a part of a grid, and the steps of ur_pattern_analyse.
#ifndef UR_MAP_MARKS_H
#define UR_MAP_MARKS_H

#include "map/pattern.h"

// Clumping and stripes need this many marks, and as many gaps.
enum { UR_FEWEST_MARKS = 8 };

// A finding is reported when chance would give it less often than this.
#define UR_SIGNIFICANT 0.01

typedef struct {
  int32_t width, height, squares, count;
  uint8_t *at; // 1 or 0, row by row.
} ur_marks;

static inline double ur_marks_density(const ur_marks *marks) {
  return (double)marks->count / marks->squares;
}

static inline int64_t ur_shift_square(ur_shift shift) {
  return (int64_t)shift.x * shift.x + (int64_t)shift.y * shift.y;
}

static inline int64_t ur_shift_cross(ur_shift a, ur_shift b) {
  return (int64_t)a.x * b.y - (int64_t)a.y * b.x;
}

// The value at the first square of `part`. Its rows are the grid's width apart.
static inline const uint64_t *ur_grid_corner(const ur_grid *grid, ur_area part) {
  return grid->values + (part.y - grid->area.y) * grid->area.width + (part.x - grid->area.x);
}

// The grid has two values or more; `blank` is the commonest.
ur_status ur_repeats_find(ur_repeats *out, const ur_grid *grid, ur_area part, ur_value_count blank,
                          ur_diag *diag);

// The hole's place is counted from the corner of `marks`.
ur_status ur_spacing_measure(ur_spacing *out, const ur_marks *marks, ur_diag *diag);

// For the rest, at most half the squares are marked, and at least UR_FEWEST_MARKS.
ur_status ur_clumping_measure(ur_clumping *out, const ur_marks *marks, ur_diag *diag);
ur_status ur_stripes_find(ur_stripes *out, const ur_marks *marks, const ur_repeats *repeats,
                          ur_diag *diag);

// The most prominent wave in the spectrum with at least this period, and, unless `along` is NULL,
// with its crests along that. Leaves `found` false.
ur_status ur_wave_find(ur_stripes *out, const ur_marks *marks, double least_period,
                       const ur_shift *along, ur_diag *diag);

#endif
