#include "odds/ideal/rows.h"

#include <string.h>

enum { FIRST_SLOT_COUNT = 8 };

static const uint64_t MULTIPLIER = UINT64_C(0xD1342543DE82EF95);

#define INLINE __attribute__((always_inline)) static inline

INLINE uint32_t hash_row(const ur_value *row, uint32_t width) {
  uint64_t hash = 0;
  for (uint32_t i = 0; i < width; i++)
    hash = (hash + ((uint64_t)row[i] ^ (uint64_t)(row[i] >> 64))) * MULTIPLIER;
  return (uint32_t)((hash ^ hash >> 32) * MULTIPLIER >> 32);
}

INLINE bool is_same(const ur_value *a, const ur_value *b, uint32_t width) {
  ur_value difference = 0;
  for (uint32_t i = 0; i < width; i++)
    difference |= a[i] ^ b[i];
  return !difference;
}

INLINE uint64_t *find_slot(const ur_rows *rows, const ur_value *row, uint32_t hash) {
  for (size_t at = hash;; at++) {
    uint64_t *slot = &rows->slots[at & (rows->slot_count - 1)];
    if (!*slot ||
        (*slot >> 32 == hash && is_same(ur_row_at(rows, (uint32_t)*slot - 1), row, rows->width)))
      return slot;
  }
}

uint32_t ur_rows_find(const ur_rows *rows, const ur_value *row) {
  return rows->count ? (uint32_t)*find_slot(rows, row, hash_row(row, rows->width)) - 1 : UR_NO_ROW;
}

__attribute__((noinline)) static bool grow(ur_rows *rows) {
  size_t count = rows->slot_count ? 2 * rows->slot_count : FIRST_SLOT_COUNT;
  uint64_t *slots = calloc(count, sizeof *slots);
  if (!slots || !UR_LIST_RESERVE(&rows->values, count / 2 * rows->width + 1)) {
    free(slots);
    return false;
  }
  for (size_t i = 0; i < rows->slot_count; i++) {
    size_t at = rows->slots[i] >> 32;
    while (rows->slots[i] && slots[at & (count - 1)])
      at++;
    if (rows->slots[i])
      slots[at & (count - 1)] = rows->slots[i];
  }
  free(rows->slots);
  rows->slots = slots;
  rows->slot_count = count;
  return true;
}

uint32_t ur_rows_add(ur_rows *rows, const ur_value *row) {
  if (2 * (size_t)rows->count >= rows->slot_count && !grow(rows))
    return UR_NO_ROW;
  uint32_t hash = hash_row(row, rows->width);
  uint64_t *slot = find_slot(rows, row, hash);
  if (!*slot) {
    ur_value *kept = rows->values.items + rows->values.count;
    for (uint32_t i = 0; i < rows->width; i++)
      kept[i] = row[i];
    rows->values.count += rows->width;
    *slot = (uint64_t)hash << 32 | ++rows->count;
  }
  return (uint32_t)*slot - 1;
}

// A table that was once large would otherwise cost its whole size each time that it holds one row.
void ur_rows_clear(ur_rows *rows) {
  if (rows->slot_count > 64 + 16 * (size_t)rows->count)
    ur_rows_release(rows);
  else if (rows->count)
    memset(rows->slots, 0, rows->slot_count * sizeof *rows->slots);
  rows->values.count = rows->count = 0;
}

void ur_rows_release(ur_rows *rows) {
  UR_LIST_FREE(&rows->values);
  free(rows->slots);
  *rows = (ur_rows){.width = rows->width};
}
