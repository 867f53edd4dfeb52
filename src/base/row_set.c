#include "base/row_set.h"

#include <string.h>

#include "base/hash.h"

enum { FIRST_SLOTS = 16 };

// The slot that holds the row, or the empty one where it belongs.
static uint32_t *slot_for(const ur_row_set *set, const ur_value *row) {
  uint64_t hash = 0;
  for (size_t i = 0; i < set->width; i++)
    hash = ur_hash(hash, (uint64_t)row[i] + 3 * (uint64_t)(row[i] >> 64));
  for (;; hash++) {
    uint32_t *slot = &set->slots[hash & (set->slot_count - 1)];
    if (!*slot || memcmp(ur_row_set_at(set, *slot - 1), row, set->width * sizeof *row) == 0)
      return slot;
  }
}

size_t ur_row_set_find(const ur_row_set *set, const ur_value *row) {
  uint32_t held = set->count ? *slot_for(set, row) : 0;
  return held ? held - 1 : set->count;
}

static bool grow(ur_row_set *set) {
  size_t slot_count = set->slot_count ? 2 * set->slot_count : FIRST_SLOTS;
  uint32_t *slots = slot_count <= UINT32_MAX ? calloc(slot_count, sizeof *slots) : NULL;
  if (!slots)
    return false;
  free(set->slots);
  set->slots = slots;
  set->slot_count = slot_count;
  for (size_t i = 0; i < set->count; i++)
    *slot_for(set, ur_row_set_at(set, i)) = (uint32_t)i + 1;
  return true;
}

bool ur_row_set_add(ur_row_set *set, const ur_value *row) {
  if (!UR_LIST_RESERVE(&set->values, set->values.count + set->width + 1) ||
      (2 * set->count >= set->slot_count && !grow(set)))
    return false;
  memcpy(set->values.items + set->values.count, row, set->width * sizeof *row);
  set->values.count += set->width;
  *slot_for(set, row) = (uint32_t)++set->count;
  return true;
}

void ur_row_set_clear(ur_row_set *set) {
  if (set->slot_count > FIRST_SLOTS * (set->count + FIRST_SLOTS))
    ur_row_set_release(set);
  else if (set->count)
    memset(set->slots, 0, set->slot_count * sizeof *set->slots);
  set->count = set->values.count = 0;
}

void ur_row_set_release(ur_row_set *set) {
  UR_LIST_FREE(&set->values);
  free(set->slots);
  *set = (ur_row_set){.width = set->width};
}
