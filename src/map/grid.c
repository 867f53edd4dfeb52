#include "map/grid.h"

#include <inttypes.h>

#include "base/share_out.h"
#include "map/squares.h"

enum {
  MOST_COUNTED_VALUES = 1 << 20,
  FILL_UNIT = 1 << 14, // Squares that make a kernel's call worth while.
};

void ur_grid_release(ur_grid *grid) {
  free(grid->values);
  free(grid->counts);
  *grid = (ur_grid){0};
}

static int compare_counts(const void *a, const void *b) {
  ur_value left = ((const ur_value_count *)a)->value, right = ((const ur_value_count *)b)->value;
  return (left > right) - (left < right);
}

static ur_status list_counts(ur_grid *grid, const ur_counts *counts, ur_diag *diag) {
  ur_scalar type = grid->type->scalar;
  grid->counts = malloc((counts->value_count + 1) * sizeof *grid->counts);
  if (!grid->counts)
    return ur_fail_memory(diag);
  for (size_t i = 0; i < counts->slot_count; i++)
    if (counts->slots[i].count)
      grid->counts[grid->count_count++] =
          (ur_value_count){ur_key(type, counts->slots[i].value), counts->slots[i].count};
  qsort(grid->counts, grid->count_count, sizeof *grid->counts, compare_counts);
  for (size_t i = 0; i < grid->count_count; i++)
    grid->counts[i].value = ur_from_key(type, grid->counts[i].value);
  return UR_OK;
}

static int compare_keys(const void *a, const void *b) {
  uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
  return (left > right) - (left < right);
}

// For many different values, sorting takes far less memory than a hash table.
static ur_status count_by_sorting(ur_grid *grid, size_t total, ur_diag *diag) {
  ur_scalar type = grid->type->scalar;
  uint64_t *keys = malloc(total * sizeof *keys);
  if (!keys)
    return ur_fail_memory(diag);
  for (size_t i = 0; i < total; i++)
    keys[i] = (uint64_t)ur_key(type, grid->values[i]);
  qsort(keys, total, sizeof *keys, compare_keys);
  size_t different = 1;
  for (size_t i = 1; i < total; i++)
    different += keys[i] != keys[i - 1];
  grid->counts = malloc(different * sizeof *grid->counts);
  for (size_t i = 0; grid->counts && i < total; i++) {
    if (i == 0 || keys[i] != keys[i - 1])
      grid->counts[grid->count_count++] = (ur_value_count){ur_from_key(type, keys[i]), 0};
    grid->counts[grid->count_count - 1].squares++;
  }
  free(keys);
  return grid->counts ? UR_OK : ur_fail_memory(diag);
}

static ur_status count_held(ur_grid *grid, size_t total, ur_diag *diag) {
  ur_counts counts = {.most_values = MOST_COUNTED_VALUES};
  ur_status status = UR_OK;
  for (size_t at = 0, end = 0; at < total && status == UR_OK; at = end) {
    while (end < total && grid->values[end] == grid->values[at])
      end++;
    status = ur_counts_add(&counts, grid->values[at], end - at);
  }
  if (status == UR_OK)
    status = list_counts(grid, &counts, diag);
  else
    status = count_by_sorting(grid, total, diag);
  ur_counts_release(&counts);
  return status;
}

typedef struct {
  ur_squares *squares;
  uint64_t *values;
} filling;

static ur_status fill_stretch(void *context, unsigned worker, uint64_t first, uint64_t count,
                              ur_diag *diag) {
  const filling *f = context;
  return ur_squares_read(f->values + first, f->squares, worker, first, count, diag);
}

static ur_status fill(ur_grid *grid, ur_squares *squares, ur_diag *diag) {
  grid->values = malloc(squares->total * sizeof *grid->values);
  if (!grid->values)
    return ur_fail_memory(diag);
  ur_shared_job job = {
      .task = "mapping",
      .total = squares->total,
      .unit = ur_exact_is_compiled(squares->exact) ? ur_squares_batch(squares, FILL_UNIT) : 16,
      .threads = squares->threads,
      .work = fill_stretch,
      .context = &(filling){squares, grid->values},
      .host = squares->question->host};
  UR_TRY(ur_share_out(&job, diag));
  UR_TRY(ur_squares_check(squares, diag));
  return count_held(grid, squares->total, diag);
}

static ur_status count(ur_grid *grid, ur_squares *squares, ur_diag *diag) {
  ur_counts counts = {.most_values = MOST_COUNTED_VALUES};
  double patience = squares->question->force ? 0 : UR_MOST_MAP_SECONDS;
  ur_status status = ur_exact_count(&counts, squares->exact, patience, diag);
  if (status == UR_ERR_LIMIT && patience > 0 && ur_exact_seconds(squares->exact) > patience)
    status = ur_squares_refuse(squares, ur_exact_seconds(squares->exact), diag);
  if (status == UR_OK)
    status = ur_squares_check(squares, diag);
  if (status == UR_OK)
    status = list_counts(grid, &counts, diag);
  ur_counts_release(&counts);
  return status;
}

static ur_status make_grid(ur_grid *out, const ur_map_question *question,
                           ur_status (*make)(ur_grid *, ur_squares *, ur_diag *), ur_diag *diag) {
  *out = (ur_grid){.area = question->area, .type = question->expr->type};
  ur_squares squares;
  ur_status status = ur_squares_open(&squares, question, diag);
  if (status == UR_OK)
    status = make(out, &squares, diag);
  ur_squares_release(&squares);
  if (status != UR_OK)
    ur_grid_release(out);
  return status;
}

ur_status ur_grid_fill(ur_grid *out, const ur_map_question *question, ur_diag *diag) {
  ur_area area = question->area;
  if ((uint64_t)area.width * area.height <= UR_MOST_HELD_SQUARES)
    return make_grid(out, question, fill, diag);
  *out = (ur_grid){0};
  ur_diag_set(diag, UR_NOWHERE,
              "%" PRIu32 " by %" PRIu32 " squares are too many to draw or list; the limit is %d",
              area.width, area.height, UR_MOST_HELD_SQUARES);
  ur_diag_hint(diag, "give a smaller --x or --y, or ask only for --count or --densest");
  return UR_ERR_INPUT;
}

ur_status ur_grid_count(ur_grid *out, const ur_map_question *question, ur_diag *diag) {
  return make_grid(out, question, count, diag);
}
