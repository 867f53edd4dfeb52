#include "sweep/exact/counts.h"

enum { FIRST_SLOTS = 256 };

void ur_counts_release(ur_counts *counts) {
  free(counts->slots);
  *counts = (ur_counts){.most_values = counts->most_values};
}

static ur_status grow(ur_counts *counts) {
  ur_count_slot *old = counts->slots;
  size_t old_count = old ? counts->slot_count : 0, count = old ? 2 * old_count : FIRST_SLOTS;
  ur_count_slot *slots = calloc(count, sizeof *slots);
  if (!slots)
    return UR_ERR_MEMORY;
  counts->slots = slots;
  counts->slot_count = count;
  for (size_t i = 0; i < old_count; i++)
    if (old[i].count)
      *ur_counts_slot(counts, old[i].value) = old[i];
  free(old);
  return UR_OK;
}

ur_status ur_counts_reserve(ur_counts *counts, size_t value_count) {
  while (counts->slot_count < 2 * value_count)
    UR_TRY(grow(counts));
  return UR_OK;
}

ur_status ur_counts_add(ur_counts *counts, ur_value value, uint64_t count) {
  if (count == 0)
    return UR_OK;
  if (2 * counts->value_count > counts->slot_count || !counts->slots)
    UR_TRY(grow(counts));
  ur_count_slot *slot = ur_counts_slot(counts, value);
  if (!slot->count && counts->value_count == counts->most_values)
    return UR_ERR_LIMIT;
  counts->value_count += !slot->count;
  *slot = (ur_count_slot){value, slot->count + count};
  return UR_OK;
}

ur_status ur_counts_add_ending(ur_counts *counts, ur_ending ending, uint64_t first,
                               uint64_t count) {
  if (ending.fate == UR_FATE_VALUE)
    return ur_counts_add(counts, ending.value, count);
  if (ending.fate == UR_FATE_EXCLUDED) {
    counts->excluded += count;
    return UR_OK;
  }
  if (count && (!counts->stopped || first < counts->first_stopped))
    counts->first_stopped = first;
  counts->stopped += count;
  return UR_OK;
}

ur_status ur_counts_merge(ur_counts *into, const ur_counts *from) {
  // A table that is filled in the order of a larger one's slots would clump.
  while (into->slot_count < from->slot_count)
    UR_TRY(grow(into));
  for (size_t i = 0; i < from->slot_count; i++)
    UR_TRY(ur_counts_add(into, from->slots[i].value, from->slots[i].count));
  into->excluded += from->excluded;
  return ur_counts_add_ending(into, (ur_ending){UR_FATE_STOPPED, 0}, from->first_stopped,
                              from->stopped);
}

ur_status ur_counts_explain(const ur_counts *counts, ur_status status, const ur_expr *expr,
                            ur_diag *diag) {
  if (status != UR_ERR_LIMIT)
    return status == UR_ERR_MEMORY ? ur_fail_memory(diag) : status;
  ur_diag_set(diag, expr->span, "this has over %zu different values", counts->most_values);
  ur_diag_hint(diag, "compare it with a bound, or group its values by dividing or rounding");
  return status;
}
