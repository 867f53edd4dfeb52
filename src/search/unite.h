// Makes one account of a search from records that may overlap.
#ifndef UR_SEARCH_UNITE_H
#define UR_SEARCH_UNITE_H

#include "search/stretches.h"

// Two records, by their places in the list, that cannot both be true of these candidates.
typedef struct {
  size_t one, other;
  ur_range candidates;
} ur_clash;

// Adds to an empty `out`, which the caller releases whatever the status. UR_NO, with *clash set, if
// records disagree. Sets no diagnostic.
//
// Each candidate gets the surest record that has it. Counts cannot be cut up, so of those it takes
// the records that cover most without overlapping.
ur_status ur_unite(ur_stretches *out, ur_clash *clash, const ur_stretches *records);

// The same for one record or more that all have counts.
ur_status ur_unite_counts(ur_stretches *out, ur_clash *clash, const ur_stretches *records);

// The records, in this order. The caller frees it; NULL when memory runs out.
const ur_stretch **ur_records_sorted(const ur_stretches *records,
                                     int (*compare)(const void *, const void *));

// Sorts numbers and drops repeats. Gives how many are left.
size_t ur_numbers_sort(ur_u128 *numbers, size_t count);

static inline int ur_numbers_compare(const void *a, const void *b) {
  ur_u128 x = *(const ur_u128 *)a, y = *(const ur_u128 *)b;
  return (x > y) - (x < y);
}

#endif
