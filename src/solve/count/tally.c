// The outcomes found so far, as a stack: a problem's own lie above those of the problems around it.
#include "solve/count/counter.h"

enum { ENTRY_WORK = 200 };

void ur_mpz_set_size(mpz_t out, ur_u128 span) {
  if (span >> 64)
    mpz_import(out, 1, 1, sizeof span, 0, 0, &span);
  else
    mpz_set_ui(out, (uint64_t)span);
  mpz_add_ui(out, out, 1);
}

mpq_ptr ur_tally_slot(ur_counter *c, ur_value value) {
  if (!ur_count_spend(c, ENTRY_WORK) ||
      !ur_count_allocated(c, UR_LIST_RESERVE(&c->tally, c->tally.count + 1)))
    return NULL;
  ur_tally_entry *entry = &c->tally.items[c->tally.count++];
  if (c->initialised < c->tally.count) {
    mpq_init(entry->chance);
    c->initialised++;
  }
  entry->value = value;
  return entry->chance;
}

void ur_tally_add_share(ur_counter *c, ur_value value, ur_u128 part, ur_u128 whole) {
  mpq_ptr chance = ur_tally_slot(c, value);
  if (!chance)
    return;
  ur_mpz_set_size(mpq_numref(chance), part);
  ur_mpz_set_size(mpq_denref(chance), whole);
  mpq_canonicalize(chance);
}

void ur_tally_scale(ur_counter *c, size_t first, const mpq_t factor) {
  if (mpq_sgn(factor) == 0)
    c->tally.count = first;
  for (size_t i = first; i < c->tally.count && ur_count_spend(c, ENTRY_WORK); i++)
    mpq_mul(c->tally.items[i].chance, c->tally.items[i].chance, factor);
}

static int compare_entries(const void *a, const void *b) {
  ur_value x = ((const ur_tally_entry *)a)->value;
  ur_value y = ((const ur_tally_entry *)b)->value;
  return (x > y) - (x < y);
}

static void sort_and_join(ur_counter *c, size_t first) {
  ur_tally_entry *entries = c->tally.items;
  qsort(entries + first, c->tally.count - first, sizeof *entries, compare_entries);
  size_t last = first;
  for (size_t i = first + 1; i < c->tally.count; i++) {
    if (entries[i].value == entries[last].value) {
      mpq_add(entries[last].chance, entries[last].chance, entries[i].chance);
    } else {
      entries[++last].value = entries[i].value;
      mpq_swap(entries[last].chance, entries[i].chance);
    }
  }
  c->tally.count = last + 1;
}

void ur_tally_join(ur_counter *c, size_t first) {
  size_t sorted = first + 1;
  while (sorted < c->tally.count && c->tally.items[sorted - 1].value < c->tally.items[sorted].value)
    sorted++;
  if (sorted < c->tally.count && ur_count_spend(c, ENTRY_WORK * (c->tally.count - first)))
    sort_and_join(c, first);
  if (c->tally.count - first > c->most_values)
    ur_count_fail(c, UR_ERR_LIMIT);
}
