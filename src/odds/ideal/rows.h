// A set of rows of values, numbered in the order that they were added.
#ifndef UR_ODDS_IDEAL_ROWS_H
#define UR_ODDS_IDEAL_ROWS_H

#include "base/list.h"
#include "base/value.h"

// Set `width` and zero the rest.
typedef struct {
  uint32_t width, count;
  UR_LIST(ur_value) values;
  uint64_t *slots; // The high half of a row's hash, and 1 + its number.
  size_t slot_count;
} ur_rows;

#define UR_NO_ROW UINT32_MAX

static inline const ur_value *ur_row_at(const ur_rows *rows, uint32_t number) {
  return rows->values.items + (size_t)number * rows->width;
}

uint32_t ur_rows_find(const ur_rows *rows, const ur_value *row);
// Its number, which is the old `count` if it is new. UR_NO_ROW when memory runs out.
uint32_t ur_rows_add(ur_rows *rows, const ur_value *row);

void ur_rows_clear(ur_rows *rows);
void ur_rows_release(ur_rows *rows);

#endif
