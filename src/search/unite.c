// Every recorded match was confirmed, so all are pooled. A record that left nothing out must then
// have all of the pool's matches in its range.
#include "search/unite.h"

const ur_stretch **ur_records_sorted(const ur_stretches *records,
                                     int (*compare)(const void *, const void *)) {
  const ur_stretch **order = calloc(records->count + 1, sizeof(const ur_stretch *));
  if (!order)
    return NULL;
  for (size_t i = 0; i < records->count; i++)
    order[i] = &records->items[i];
  qsort(order, records->count, sizeof(const ur_stretch *), compare);
  return order;
}

size_t ur_numbers_sort(ur_u128 *numbers, size_t count) {
  qsort(numbers, count, sizeof *numbers, ur_numbers_compare);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (!kept || numbers[i] != numbers[kept - 1])
      numbers[kept++] = numbers[i];
  return kept;
}

// The caller frees the pool's matches.
static bool pool_matches(ur_stretch *pool, const ur_stretches *records) {
  size_t count = 0;
  for (size_t i = 0; i < records->count; i++)
    count += records->items[i].match_count;
  ur_u128 *numbers = calloc(count + 1, sizeof *numbers), *to = numbers;
  if (!numbers)
    return false;
  for (size_t i = 0; i < records->count; i++)
    for (size_t m = 0; m < records->items[i].match_count; m++)
      *to++ = records->items[i].matches[m];
  *pool = (ur_stretch){0, ur_mask(128), numbers, .match_count = ur_numbers_sort(numbers, count)};
  return true;
}

static bool has_match(const ur_stretch *record, ur_u128 number) {
  return record->match_count &&
         bsearch(&number, record->matches, record->match_count, sizeof number, ur_numbers_compare);
}

static bool find_clash(ur_clash *out, const ur_stretches *records, const ur_stretch *pool) {
  for (size_t i = 0; i < records->count; i++) {
    const ur_stretch *record = &records->items[i];
    ur_stretch due = ur_stretch_part(pool, (ur_range){record->first, record->last});
    if (record->left_out || due.match_count == record->match_count)
      continue;
    const ur_u128 *lacking = due.matches;
    while (has_match(record, *lacking))
      lacking++;
    *out = (ur_clash){i, 0, {*lacking, *lacking}};
    while (!has_match(&records->items[out->other], *lacking))
      out->other++;
    return true;
  }
  return false;
}

static double doubt_of(const ur_stretch *record) {
  return (record->unfinished ? 4 : 0) + (record->left_out ? 1 + record->miss_chance : 0);
}

static int surest_first(const void *a, const void *b) {
  const ur_stretch *x = *(const ur_stretch *const *)a, *y = *(const ur_stretch *const *)b;
  if (doubt_of(x) != doubt_of(y))
    return doubt_of(x) < doubt_of(y) ? -1 : 1;
  return ur_numbers_compare(&x->first, &y->first);
}

static bool fill_holes(ur_stretches *out, const ur_stretch *record, const ur_stretch *pool) {
  ur_stretch pooled = *record;
  pooled.matches = pool->matches;
  pooled.match_count = pool->match_count;
  pooled.last = pool->last;
  for (ur_range hole; ur_stretches_hole(&hole, out, (ur_range){record->first, record->last});) {
    ur_stretch part = ur_stretch_part(&pooled, hole);
    if (!ur_stretches_add(out, &part))
      return false;
  }
  return true;
}

static ur_status unite_matches(ur_stretches *out, ur_clash *clash, const ur_stretches *records) {
  ur_stretch pool = {0};
  const ur_stretch **order = ur_records_sorted(records, surest_first);
  ur_status status = order && pool_matches(&pool, records) ? UR_OK : UR_ERR_MEMORY;
  if (status == UR_OK && find_clash(clash, records, &pool))
    status = UR_NO;
  for (size_t i = 0; i < records->count && status == UR_OK; i++)
    status = fill_holes(out, order[i], &pool) ? UR_OK : UR_ERR_MEMORY;
  free((void *)pool.matches);
  free(order);
  return status;
}

ur_status ur_unite(ur_stretches *out, ur_clash *clash, const ur_stretches *records) {
  bool has_counts = records->count && records->items[0].counts;
  for (size_t i = 1; i < records->count; i++) {
    *clash = (ur_clash){0, i, {records->items[i].first, records->items[i].last}};
    if (has_counts != (records->items[i].counts != NULL))
      return UR_NO;
  }
  return has_counts ? ur_unite_counts(out, clash, records) : unite_matches(out, clash, records);
}
