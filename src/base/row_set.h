// A set of rows of values, numbered in the order in which they came.
#ifndef UR_BASE_ROW_SET_H
#define UR_BASE_ROW_SET_H

#include "base/list.h"
#include "base/value.h"

// Set `width`, which may be 0, and zero the rest.
typedef struct {
  size_t width, count;
  UR_LIST(ur_value) values;
  uint32_t *slots; // A row's number plus one, or 0.
  size_t slot_count;
} ur_row_set;

// Valid until the next row is added.
static inline const ur_value *ur_row_set_at(const ur_row_set *set, size_t number) {
  return set->values.items + number * set->width;
}

// The row's number, or `count` if it is absent.
size_t ur_row_set_find(const ur_row_set *set, const ur_value *row);

// Adds a row that is absent. False, with nothing added, when memory runs out.
bool ur_row_set_add(ur_row_set *set, const ur_value *row);

// Takes time in proportion to the rows that it held.
void ur_row_set_clear(ur_row_set *set);
void ur_row_set_release(ur_row_set *set);

#endif
