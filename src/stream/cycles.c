#include "stream/cycles.h"

#include <string.h>

enum { MAX_LISTED_CELLS = 1 << 24 };

void ur_cycles_init(ur_cycles *cycles, const ur_program *program, size_t limit) {
  *cycles = (ur_cycles){.program = program, .limit = limit};
  mpz_init(cycles->states);
}

void ur_cycles_release(ur_cycles *cycles) {
  for (size_t i = 0; i < cycles->lengths.count; i++)
    mpz_clears(cycles->lengths.items[i].length, cycles->lengths.items[i].count, NULL);
  UR_LIST_FREE(&cycles->lengths);
  UR_LIST_FREE(&cycles->listed);
  UR_LIST_FREE(&cycles->cells);
  mpz_clear(cycles->states);
}

// The first place whose length is no longer.
static size_t place_of(const ur_cycles *cycles, const mpz_t length) {
  size_t low = 0, high = cycles->lengths.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (mpz_cmp(cycles->lengths.items[middle].length, length) > 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

ur_status ur_cycles_count(ur_cycles *cycles, const mpz_t length, const mpz_t count, ur_diag *diag) {
  if (!mpz_sgn(count))
    return UR_OK;
  if (!UR_LIST_RESERVE(&cycles->lengths, cycles->lengths.count + 1))
    return ur_fail_memory(diag);
  size_t place = place_of(cycles, length);
  ur_cycle_length *entry = &cycles->lengths.items[place];
  if (place == cycles->lengths.count || mpz_cmp(entry->length, length) != 0) {
    memmove(entry + 1, entry, (cycles->lengths.count++ - place) * sizeof *entry);
    mpz_init_set(entry->length, length);
    mpz_init(entry->count);
  }
  mpz_add(entry->count, entry->count, count);
  return UR_OK;
}

ur_status ur_cycles_list(ur_cycles *cycles, size_t place, const ur_value *cells, ur_diag *diag) {
  if (!ur_cycles_has_room(cycles))
    return UR_OK;
  size_t size = cycles->program->state_end;
  if (cycles->cells.count + size > MAX_LISTED_CELLS)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "over %zu cycles are too many to list: give a lower --limit",
                   cycles->listed.count);
  if (!UR_LIST_RESERVE(&cycles->cells, cycles->cells.count + size + 1) ||
      !UR_LIST_PUSH(&cycles->listed, place))
    return ur_fail_memory(diag);
  memcpy(cycles->cells.items + cycles->cells.count, cells, size * sizeof *cells);
  cycles->cells.count += size;
  return UR_OK;
}

void ur_mpz_set_wide(mpz_t out, ur_u128 value) {
  uint64_t words[] = {(uint64_t)value, (uint64_t)(value >> 64)};
  mpz_import(out, 2, -1, sizeof *words, 0, 0, words);
}
