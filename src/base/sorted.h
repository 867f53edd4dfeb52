// Searches in sorted arrays.
#ifndef UR_BASE_SORTED_H
#define UR_BASE_SORTED_H

#include <stddef.h>

#include "base/value.h"

// How many of `count` ascending numbers are below `bound`.
static inline size_t ur_count_below(const ur_u128 *numbers, size_t count, ur_u128 bound) {
  size_t low = 0, high = count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (numbers[middle] < bound)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

#endif
