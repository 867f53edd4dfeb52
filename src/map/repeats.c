// Exact repeats. A polynomial hash of each overlap proposes a shift in constant time, and a
// comparison of the values confirms it.
#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "map/marks.h"

// A power of two would not do: it gives 0 for patterns made of parities.
#define PRIME ((UINT64_C(1) << 61) - 1)

// An overlap holds at least one square in this many.
enum { LEAST_OVERLAP = 8 };

typedef struct {
  const uint64_t *values;
  ptrdiff_t stride;
  int32_t width, height;
  uint64_t blank;
  double blank_share;
  uint64_t *x_powers, *y_powers;
  uint64_t *sums; // At (x, y), the hash of all before that column and that row.
} repeat_search;

static uint64_t plus(uint64_t a, uint64_t b) { return a + b >= PRIME ? a + b - PRIME : a + b; }
static uint64_t minus(uint64_t a, uint64_t b) { return a >= b ? a - b : a + PRIME - b; }

static uint64_t times(uint64_t a, uint64_t b) {
  ur_u128 product = (ur_u128)a * b;
  return plus((uint64_t)product & PRIME, (uint64_t)(product >> 61));
}

static void fill_powers(uint64_t *powers, int32_t count, uint64_t base) {
  powers[0] = 1;
  for (int32_t i = 1; i < count; i++)
    powers[i] = times(powers[i - 1], base);
}

// Blank squares count 0, so that a blank overlap is seen at once.
static void fill_sums(repeat_search *s) {
  fill_powers(s->x_powers, s->width, UINT64_C(0x0B7E151628AED2A6));
  fill_powers(s->y_powers, s->height, UINT64_C(0x1243F6A8885A308D));
  ptrdiff_t row = s->width + 1;
  for (int32_t y = 0; y < s->height; y++) {
    uint64_t in_row = 0, *sums = s->sums + (y + 1) * row + 1;
    for (int32_t x = 0; x < s->width; x++) {
      uint64_t term = ur_hash(s->blank, s->values[y * s->stride + x]) % PRIME;
      in_row = plus(in_row, times(term, s->x_powers[x]));
      sums[x] = plus(sums[x - row], times(in_row, s->y_powers[y]));
    }
  }
}

static uint64_t hash_of(const repeat_search *s, int32_t x, int32_t y, int32_t width,
                        int32_t height) {
  ptrdiff_t row = s->width + 1;
  const uint64_t *top = s->sums + y * row + x, *bottom = top + height * row;
  return minus(minus(bottom[width], bottom[0]), minus(top[width], top[0]));
}

// Whether the overlap agrees, and holds so much that under one random grid in 1,000 would agree
// like that at any shift.
static bool confirms(const repeat_search *s, ur_shift shift) {
  int32_t width = s->width - abs(shift.x), height = s->height - shift.y;
  const uint64_t *from = s->values + (shift.x < 0 ? -shift.x : 0);
  const uint64_t *to = from + shift.y * s->stride + shift.x;
  int64_t blanks = 0;
  for (int32_t y = 0; y < height; y++)
    for (int32_t x = 0; x < width; x++) {
      if (from[y * s->stride + x] != to[y * s->stride + x])
        return false;
      blanks += from[y * s->stride + x] == s->blank;
    }
  double others = (double)((int64_t)width * height - blanks);
  double likeliest_other = fmin(s->blank_share, 1 - s->blank_share);
  double surprise = -(double)blanks * log(s->blank_share) - others * log(likeliest_other);
  return surprise >= log(1000.0 * 2 * s->width * s->height);
}

static bool is_repeat(const repeat_search *s, ur_shift shift) {
  int32_t width = s->width - abs(shift.x), height = s->height - shift.y;
  // The two edges of a mirror image agree, so a single line of overlap shows nothing.
  if ((width == 1 && abs(shift.x) > 1) || (height == 1 && shift.y > 1))
    return false;
  int32_t from_x = shift.x < 0 ? -shift.x : 0, to_x = from_x + shift.x;
  uint64_t from = hash_of(s, from_x, 0, width, height);
  uint64_t to = hash_of(s, to_x, shift.y, width, height);
  uint64_t moved = times(times(from, s->x_powers[to_x]), s->y_powers[shift.y]);
  return from != 0 && moved == times(to, s->x_powers[from_x]) && confirms(s, shift);
}

static void try_shift(ur_repeats *out, const repeat_search *s, ur_shift shift) {
  bool shortest = !out->count || ur_shift_square(shift) < ur_shift_square(out->shifts[0]);
  bool turns = !out->count || ur_shift_cross(shift, out->shifts[0]) != 0;
  bool second = out->count < 2 || ur_shift_square(shift) < ur_shift_square(out->shifts[1]);
  if (!(shortest || (turns && second)) || !is_repeat(s, shift))
    return;
  if (turns) {
    out->shifts[1] = shortest ? out->shifts[0] : shift;
    out->count = out->count ? 2 : 1;
  }
  if (shortest)
    out->shifts[0] = shift;
}

static bool is_in_reach(const ur_repeats *found, const repeat_search *s, ur_shift shift) {
  int64_t overlap = (int64_t)(s->width - shift.x) * (s->height - shift.y);
  return overlap * LEAST_OVERLAP >= (int64_t)s->width * s->height &&
         (found->count < 2 || ur_shift_square(shift) < ur_shift_square(found->shifts[1]));
}

static void try_all_shifts(ur_repeats *out, const repeat_search *s) {
  for (int32_t y = 0; y < s->height; y++)
    for (int32_t x = y == 0; is_in_reach(out, s, (ur_shift){x, y}); x++) {
      try_shift(out, s, (ur_shift){x, y});
      if (x && y)
        try_shift(out, s, (ur_shift){-x, y});
    }
  for (unsigned i = 0; i < out->count; i++)
    if (out->shifts[i].x < 0)
      out->shifts[i] = (ur_shift){-out->shifts[i].x, -out->shifts[i].y};
}

ur_status ur_repeats_find(ur_repeats *out, const ur_grid *grid, ur_area part, ur_value_count blank,
                          ur_diag *diag) {
  *out = (ur_repeats){.within = part};
  size_t sum_count = ((size_t)part.width + 1) * (part.height + 1);
  uint64_t *memory = calloc(sum_count + part.width + part.height, sizeof *memory);
  if (!memory)
    return ur_fail_memory(diag);
  repeat_search search = {
      .values = ur_grid_corner(grid, part),
      .stride = grid->area.width,
      .width = (int32_t)part.width,
      .height = (int32_t)part.height,
      .blank = (uint64_t)blank.value,
      .blank_share = (double)blank.squares / grid->area.width / grid->area.height,
      .sums = memory,
      .x_powers = memory + sum_count,
      .y_powers = memory + sum_count + part.width,
  };
  fill_sums(&search);
  try_all_shifts(out, &search);
  free(memory);
  return UR_OK;
}
