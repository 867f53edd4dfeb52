// How many runs ended each way.
#ifndef UR_SWEEP_EXACT_COUNTS_H
#define UR_SWEEP_EXACT_COUNTS_H

#include "sweep/exact/runner.h"

typedef struct {
  ur_value value;
  uint64_t count; // 0 in an empty slot.
} ur_count_slot;

// Set `most_values`, and zero the rest.
typedef struct {
  size_t most_values;
  ur_count_slot *slots; // A hash table.
  size_t slot_count, value_count;
  uint64_t excluded, stopped;
  uint64_t first_stopped; // The number of the first run that stopped, if one did.
} ur_counts;

void ur_counts_release(ur_counts *counts);

// These set no diagnostic. They give UR_ERR_MEMORY, or UR_ERR_LIMIT past `most_values`.
ur_status ur_counts_add(ur_counts *counts, ur_value value, uint64_t count);
// Values that come in the order of another table's slots would clump in one that has yet to grow.
ur_status ur_counts_reserve(ur_counts *counts, size_t value_count);
// For `count` runs, of which the first has this number.
ur_status ur_counts_add_ending(ur_counts *counts, ur_ending ending, uint64_t first, uint64_t count);
ur_status ur_counts_merge(ur_counts *into, const ur_counts *from);

// Sets the diagnostic for a status that they gave on values of `expr`, and passes it on.
ur_status ur_counts_explain(const ur_counts *counts, ur_status status, const ur_expr *expr,
                            ur_diag *diag);

// The value's slot, or the empty one where it belongs, in a table that has slots.
static inline ur_count_slot *ur_counts_slot(const ur_counts *counts, ur_value value) {
  // The top bits of this product spread neighbouring values evenly.
  uint64_t hash = ((uint64_t)value + 31 * (uint64_t)(value >> 64)) * UINT64_C(0x9E3779B97F4A7C15);
  size_t at = hash >> (__builtin_clzll(counts->slot_count) + 1);
  while (counts->slots[at].value != value && counts->slots[at].count)
    at = (at + 1) & (counts->slot_count - 1);
  return &counts->slots[at];
}

#endif
