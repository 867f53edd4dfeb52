// Close pairs of marks (a join count), against their exact mean and variance over every placing of
// as many marks on the same squares.
#include <math.h>
#include <stdlib.h>

#include "map/marks.h"

// The reach is the least at which a random mark, away from the edges, has this many neighbours.
#define NEIGHBOURS 1.5

// The squares within reach of one, less those that no two squares of the part span.
typedef struct {
  int32_t rows;                         // On each side of the middle one.
  int32_t half_widths[UR_PATTERN_SIDE]; // By distance from the middle row.
  int32_t others;
} disc;

static void fill_disc(disc *out, const ur_marks *marks, int32_t reach) {
  out->others = -1;
  for (int32_t y = 0; y * y <= reach && y < marks->height; y++) {
    out->rows = y;
    out->half_widths[y] = (int32_t)fmin(sqrt(reach - y * y), marks->width - 1);
    out->others += (2 * out->half_widths[y] + 1) * (y ? 2 : 1);
  }
}

static int32_t choose_reach(disc *out, const ur_marks *marks) {
  int32_t low = 1, high = marks->width * marks->width + marks->height * marks->height;
  while (low < high) {
    int32_t middle = (low + high) / 2;
    fill_disc(out, marks, middle);
    if (out->others * ur_marks_density(marks) >= NEIGHBOURS)
      high = middle;
    else
      low = middle + 1;
  }
  fill_disc(out, marks, low);
  return low;
}

typedef struct {
  int32_t squares, marks;
} disc_content;

// `before` counts the marks before each square, in reading order.
static disc_content disc_at(const disc *shape, const ur_marks *marks, const int32_t *before,
                            int32_t x, int32_t y) {
  disc_content content = {0};
  for (int32_t row = y < shape->rows ? 0 : y - shape->rows;
       row <= y + shape->rows && row < marks->height; row++) {
    int32_t half = shape->half_widths[abs(row - y)];
    int32_t first = x < half ? 0 : x - half;
    int32_t end = x + half < marks->width ? x + half + 1 : marks->width;
    content.squares += end - first;
    content.marks += before[row * marks->width + end] - before[row * marks->width + first];
  }
  return content;
}

// The chance that `count` given squares are all marked.
static double all_marked(const ur_marks *marks, int count) {
  double chance = 1;
  for (int i = 0; i < count; i++)
    chance *= (double)(marks->count - i) / (marks->squares - i);
  return chance;
}

// Two close pairs of squares are the same pair, or share one square, or share none.
static void count_pairs(ur_clumping *out, const disc *shape, const ur_marks *marks,
                        const int32_t *before) {
  double close = 0, sharing = 0;
  for (int32_t y = 0; y < marks->height; y++)
    for (int32_t x = 0; x < marks->width; x++) {
      disc_content content = disc_at(shape, marks, before, x, y);
      double others = content.squares - 1;
      close += others / 2;
      sharing += others * (others - 1);
      if (marks->at[y * marks->width + x])
        out->pairs += (uint64_t)content.marks - 1;
    }
  out->pairs /= 2;
  out->expected = close * all_marked(marks, 2);
  double apart = close * (close - 1) - sharing;
  out->variance = out->expected + sharing * all_marked(marks, 3) + apart * all_marked(marks, 4) -
                  out->expected * out->expected;
}

// The count is skewed like a Poisson one, so its deviance is nearer to normal than it is itself.
static void judge(ur_clumping *out) {
  double pairs = (double)out->pairs, expected = out->expected;
  double seen = fabs(pairs - expected) <= 0.5 ? expected : pairs - copysign(0.5, pairs - expected);
  double deviance = fmax(0, seen * log(seen / expected) - (seen - expected));
  out->index = pairs / expected;
  out->chance = erfc(sqrt(deviance * expected / out->variance));
  out->spread = out->chance >= UR_SIGNIFICANT ? UR_SPREAD_CHANCE
                : out->index < 1              ? UR_SPREAD_EVEN
                                              : UR_SPREAD_CLUMPED;
}

ur_status ur_clumping_measure(ur_clumping *out, const ur_marks *marks, ur_diag *diag) {
  int32_t *before = calloc((size_t)marks->squares + 1, sizeof *before);
  if (!before)
    return ur_fail_memory(diag);
  for (int32_t i = 0; i < marks->squares; i++)
    before[i + 1] = before[i] + marks->at[i];
  disc shape = {0};
  *out = (ur_clumping){.reach = (uint32_t)choose_reach(&shape, marks)};
  count_pairs(out, &shape, marks, before);
  judge(out);
  free(before);
  return UR_OK;
}
