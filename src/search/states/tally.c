#include "search/states/tally.h"

void ur_cycle_tally_release(ur_cycle_tally *tally) {
  UR_LIST_FREE(&tally->long_lengths);
  UR_LIST_FREE(&tally->longest);
}

static int compare_cycles(const void *left, const void *right) {
  const ur_found_cycle *a = left, *b = right;
  if (a->length != b->length)
    return a->length > b->length ? -1 : 1;
  return (a->rank > b->rank) - (a->rank < b->rank);
}

static void trim(ur_cycle_tally *tally) {
  if (tally->longest.count)
    qsort(tally->longest.items, tally->longest.count, sizeof(ur_found_cycle), compare_cycles);
  if (tally->longest.count > tally->limit) {
    tally->cutoff = tally->longest.items[tally->limit];
    tally->longest.count = tally->limit;
  }
}

static bool offer(ur_cycle_tally *tally, ur_found_cycle cycle) {
  if (compare_cycles(&cycle, &tally->cutoff) > 0)
    return true;
  if (tally->longest.count / 2 > tally->limit)
    trim(tally);
  return UR_LIST_PUSH(&tally->longest, cycle);
}

bool ur_cycle_tally_add(ur_cycle_tally *tally, uint64_t length, uint32_t rank) {
  tally->states += length;
  if (length < UR_SHORT_CYCLE)
    tally->short_counts[length]++;
  else if (!UR_LIST_PUSH(&tally->long_lengths, length))
    return false;
  return offer(tally, (ur_found_cycle){length, rank});
}

bool ur_cycle_tally_merge(ur_cycle_tally *tally, const ur_cycle_tally *other) {
  bool ok = true;
  tally->states += other->states;
  for (size_t i = 0; i < UR_SHORT_CYCLE; i++)
    tally->short_counts[i] += other->short_counts[i];
  for (size_t i = 0; ok && i < other->long_lengths.count; i++)
    ok = UR_LIST_PUSH(&tally->long_lengths, other->long_lengths.items[i]);
  for (size_t i = 0; ok && i < other->longest.count; i++)
    ok = offer(tally, other->longest.items[i]);
  return ok;
}

static ur_status count_cycles(ur_cycles *out, uint64_t length, uint64_t count, ur_diag *diag) {
  mpz_t wide_length, wide_count;
  mpz_init_set_ui(wide_length, length);
  mpz_init_set_ui(wide_count, count);
  ur_status status = ur_cycles_count(out, wide_length, wide_count, diag);
  mpz_clears(wide_length, wide_count, NULL);
  return status;
}

static ur_status list_longest(ur_cycles *out, const ur_cycle_tally *tally, const ur_ranks *ranks,
                              ur_value *cells, ur_diag *diag) {
  memcpy(cells, ranks->step->cells, out->program->state_end * sizeof *cells);
  for (size_t i = 0, place = 0; i < tally->longest.count; i++) {
    place += i && tally->longest.items[i].length != tally->longest.items[i - 1].length;
    ur_rank_put(cells, ranks, tally->longest.items[i].rank);
    UR_TRY(ur_cycles_list(out, place, cells, diag));
  }
  return UR_OK;
}

ur_status ur_cycle_tally_report(ur_cycles *out, ur_cycle_tally *tally, const ur_ranks *ranks,
                                ur_diag *diag) {
  mpz_set_ui(out->states, ranks->count);
  for (size_t i = 0; i < tally->long_lengths.count; i++)
    UR_TRY(count_cycles(out, tally->long_lengths.items[i], 1, diag));
  for (size_t length = UR_SHORT_CYCLE; --length;)
    UR_TRY(count_cycles(out, length, tally->short_counts[length], diag));
  trim(tally);
  ur_value *cells = calloc((size_t)out->program->state_end + 1, sizeof *cells);
  ur_status status = cells ? list_longest(out, tally, ranks, cells, diag) : ur_fail_memory(diag);
  free(cells);
  return status;
}
