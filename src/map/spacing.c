// Nearest neighbours and the largest hole, exactly.
#include <math.h>
#include <stdlib.h>

#include "map/marks.h"

// More than any distance in a part, and small enough to square.
enum { NO_MARK = 2 * UR_PATTERN_SIDE };

static int32_t lesser(int32_t a, int32_t b) { return a < b ? a : b; }

// For each square, the distance to the nearest mark in its column.
static void fill_column_distances(int32_t *distances, const ur_marks *marks) {
  int32_t width = marks->width;
  for (int32_t i = 0; i < marks->squares; i++)
    distances[i] = marks->at[i] ? 0 : i < width ? NO_MARK : distances[i - width] + 1;
  for (int32_t i = marks->squares - width - 1; i >= 0; i--)
    distances[i] = lesser(distances[i], distances[i + width] + 1);
}

// Lowers the squared distance `best` by looking in the other columns, until it is down to `enough`.
static int32_t look_sideways(const int32_t *row, int32_t width, int32_t x, int32_t best,
                             int32_t enough) {
  for (int32_t step = 1; step * step < best && best > enough; step++) {
    int32_t left = x - step >= 0 ? row[x - step] : NO_MARK;
    int32_t right = x + step < width ? row[x + step] : NO_MARK;
    int32_t rise = lesser(left, right);
    best = lesser(best, step * step + rise * rise);
  }
  return best;
}

static double nearest_other(const ur_marks *marks, const int32_t *row, int32_t x, int32_t y) {
  int32_t width = marks->width, step = 1;
  const uint8_t *column = marks->at + x;
  while (step < NO_MARK && !(y - step >= 0 && column[(y - step) * width]) &&
         !(y + step < marks->height && column[(y + step) * width]))
    step++;
  return sqrt(look_sideways(row, width, x, step * step, 0));
}

ur_status ur_spacing_measure(ur_spacing *out, const ur_marks *marks, ur_diag *diag) {
  *out = (ur_spacing){0};
  if (marks->count < 2)
    return UR_OK;
  int32_t *distances = calloc((size_t)marks->squares, sizeof *distances);
  if (!distances)
    return ur_fail_memory(diag);
  fill_column_distances(distances, marks);
  *out = (ur_spacing){.known = true, .least = INFINITY};
  int32_t hole = 0;
  for (int32_t y = 0; y < marks->height; y++) {
    const int32_t *row = distances + y * marks->width;
    for (int32_t x = 0; x < marks->width; x++) {
      int32_t clear = look_sideways(row, marks->width, x, row[x] * row[x], hole);
      if (clear > hole)
        hole = clear, out->hole_x = x, out->hole_y = y;
      if (row[x] != 0)
        continue;
      double nearest = nearest_other(marks, row, x, y);
      out->least = fmin(out->least, nearest);
      out->greatest = fmax(out->greatest, nearest);
      out->mean += nearest;
    }
  }
  out->mean /= marks->count;
  out->hole = sqrt(hole);
  free(distances);
  return UR_OK;
}
