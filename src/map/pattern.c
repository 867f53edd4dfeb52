#include "map/pattern.h"

#include <math.h>
#include <stdlib.h>

#include "map/marks.h"

static uint64_t squares_of(ur_area area) { return (uint64_t)area.width * area.height; }

static bool is_zero(ur_scalar type, ur_value value) {
  return value == 0 || (type.kind == UR_FLOAT && value == ur_sign_bit(type));
}

static ur_value_count commonest_value(const ur_grid *grid) {
  ur_value_count best = grid->counts[0];
  for (size_t i = 1; i < grid->count_count; i++)
    if (grid->counts[i].squares > best.squares)
      best = grid->counts[i];
  return best;
}

// The median, or the value before it if it is the last.
static ur_value median_value(const ur_grid *grid) {
  size_t i = 0;
  uint64_t seen = grid->counts[0].squares;
  while (2 * seen < squares_of(grid->area) && i + 2 < grid->count_count)
    seen += grid->counts[++i].squares;
  return grid->counts[i].value;
}

static void choose_marking(ur_pattern *pattern, const ur_grid *grid) {
  uint64_t zeros = 0;
  for (size_t i = 0; i < grid->count_count; i++)
    if (is_zero(grid->type->scalar, grid->counts[i].value))
      zeros += grid->counts[i].squares;
  if (pattern->flat || 2 * zeros >= squares_of(grid->area) || (zeros && grid->count_count == 2))
    return;
  bool is_enum = grid->type->enumerators;
  pattern->marking = is_enum ? UR_MARK_UNCOMMON : UR_MARK_ABOVE_MEDIAN;
  pattern->pivot = is_enum ? commonest_value(grid).value : median_value(grid);
}

static bool is_marked(const ur_pattern *pattern, uint64_t value) {
  ur_scalar type = pattern->type->scalar;
  if (pattern->marking == UR_MARK_ABOVE_MEDIAN)
    return ur_key(type, value) > ur_key(type, pattern->pivot);
  return pattern->marking == UR_MARK_UNCOMMON ? value != pattern->pivot : !is_zero(type, value);
}

static void count_line(ur_plain_lines *lines, uint32_t marked, uint32_t length) {
  lines->empty += marked == 0;
  lines->full += marked == length;
}

static ur_status count_marks(ur_pattern *pattern, const ur_grid *grid, ur_diag *diag) {
  uint32_t width = grid->area.width, height = grid->area.height;
  uint32_t *in_column = calloc(width, sizeof *in_column);
  if (!in_column)
    return ur_fail_memory(diag);
  for (size_t y = 0; y < height; y++) {
    uint32_t in_row = 0;
    for (size_t x = 0; x < width; x++) {
      bool marked = is_marked(pattern, grid->values[y * width + x]);
      in_row += marked;
      in_column[x] += marked;
    }
    count_line(&pattern->rows, in_row, width);
    pattern->marked += in_row;
  }
  for (size_t x = 0; x < width; x++)
    count_line(&pattern->columns, in_column[x], height);
  free(in_column);
  pattern->density = (double)pattern->marked / (double)squares_of(grid->area);
  return UR_OK;
}

// One side of a grid, as lines from the edge inwards.
typedef struct {
  const uint64_t *first;
  ptrdiff_t along, inwards;
  uint32_t length, lines;
} grid_side;

// The lines of one value at this side. None if they are over a quarter of the grid, which is no
// border, or if chance would leave them blank more often than `most_chance`.
static uint32_t border_depth(grid_side side, const ur_grid *grid, double most_chance) {
  uint32_t depth = 0, at = 0;
  while (depth < side.lines && side.first[depth * side.inwards + at * side.along] == *side.first)
    if (++at == side.length)
      at = 0, depth++;
  if (depth == 0 || depth > side.lines / 4)
    return 0;
  size_t i = 0;
  while (grid->counts[i].value != *side.first)
    i++;
  double share = (double)grid->counts[i].squares / (double)squares_of(grid->area);
  return pow(share, (double)depth * side.length) <= most_chance ? depth : 0;
}

static ur_area without_border(const ur_grid *grid, double most_chance) {
  ur_area area = grid->area;
  const uint64_t *first = grid->values, *last = first + squares_of(area) - 1;
  ptrdiff_t row = area.width;
  uint32_t w = area.width, h = area.height;
  uint32_t top = border_depth((grid_side){first, 1, row, w, h}, grid, most_chance);
  uint32_t bottom = border_depth((grid_side){last, -1, -row, w, h}, grid, most_chance);
  uint32_t left = border_depth((grid_side){first, row, 1, h, w}, grid, most_chance);
  uint32_t right = border_depth((grid_side){last, -row, -1, h, w}, grid, most_chance);
  return (ur_area){area.x + left, area.y + top, w - left - right, h - top - bottom};
}

static bool repeats_sooner(const ur_repeats *a, const ur_repeats *b) {
  if (a->count != b->count)
    return a->count > b->count;
  return ur_shift_square(a->shifts[0]) + ur_shift_square(a->shifts[1]) <
         ur_shift_square(b->shifts[0]) + ur_shift_square(b->shifts[1]);
}

static ur_status find_repeats(ur_repeats *out, const ur_grid *grid, ur_diag *diag) {
  ur_value_count blank = commonest_value(grid);
  UR_TRY(ur_repeats_find(out, grid, grid->area, blank, diag));
  ur_area inside = without_border(grid, 1);
  if (squares_of(inside) == squares_of(grid->area))
    return UR_OK;
  ur_repeats inner;
  UR_TRY(ur_repeats_find(&inner, grid, inside, blank, diag));
  if (repeats_sooner(&inner, out))
    *out = inner;
  return UR_OK;
}

// A border is left out of the statistics only on evidence that it was cut off.
static ur_area choose_part(const ur_grid *grid, const ur_repeats *repeats) {
  bool all_lines_plain = ur_shift_square(repeats->shifts[0]) == 1;
  ur_area part =
      repeats->count == 2 || all_lines_plain ? repeats->within : without_border(grid, 1e-3);
  if (part.width > UR_PATTERN_SIDE) {
    part.x += (part.width - UR_PATTERN_SIDE) / 2;
    part.width = UR_PATTERN_SIDE;
  }
  if (part.height > UR_PATTERN_SIDE) {
    part.y += (part.height - UR_PATTERN_SIDE) / 2;
    part.height = UR_PATTERN_SIDE;
  }
  return part;
}

static void swap_marks_and_gaps(ur_marks *marks) {
  for (int32_t i = 0; i < marks->squares; i++)
    marks->at[i] ^= 1;
  marks->count = marks->squares - marks->count;
}

static ur_status measure_marks(ur_pattern *pattern, ur_marks *marks, ur_diag *diag) {
  UR_TRY(ur_spacing_measure(&pattern->spacing, marks, diag));
  pattern->spacing.hole_x += pattern->part.x;
  pattern->spacing.hole_y += pattern->part.y;
  bool of_gaps = 2 * marks->count > marks->squares;
  if (of_gaps)
    swap_marks_and_gaps(marks);
  if (marks->count < UR_FEWEST_MARKS)
    return UR_OK;
  UR_TRY(ur_clumping_measure(&pattern->clumping, marks, diag));
  pattern->clumping.of_gaps = of_gaps;
  return ur_stripes_find(&pattern->stripes, marks, &pattern->repeats, diag);
}

static ur_status measure_part(ur_pattern *pattern, const ur_grid *grid, ur_diag *diag) {
  ur_area part = pattern->part;
  if (squares_of(part) < 2)
    return UR_OK;
  ur_marks marks = {.width = (int32_t)part.width,
                    .height = (int32_t)part.height,
                    .squares = (int32_t)squares_of(part),
                    .at = malloc(squares_of(part))};
  if (!marks.at)
    return ur_fail_memory(diag);
  const uint64_t *row = ur_grid_corner(grid, part);
  for (size_t y = 0; y < part.height; y++)
    for (size_t x = 0; x < part.width; x++) {
      bool marked = is_marked(pattern, row[y * grid->area.width + x]);
      marks.at[y * part.width + x] = marked;
      marks.count += marked;
    }
  ur_status status = measure_marks(pattern, &marks, diag);
  free(marks.at);
  return status;
}

ur_status ur_pattern_analyse(ur_pattern *out, const ur_grid *grid, ur_diag *diag) {
  *out = (ur_pattern){.area = grid->area,
                      .type = grid->type,
                      .flat = grid->count_count == 1,
                      .repeats.within = grid->area,
                      .part = grid->area};
  choose_marking(out, grid);
  UR_TRY(count_marks(out, grid, diag));
  if (out->flat)
    return UR_OK;
  UR_TRY(find_repeats(&out->repeats, grid, diag));
  out->part = choose_part(grid, &out->repeats);
  return measure_part(out, grid, diag);
}
