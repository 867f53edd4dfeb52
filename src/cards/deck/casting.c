// Counts the sets of lands that pay a cost, one kind of land at a time. All that matters of the
// lands so far is which parts of the cost's coloured symbols they could pay together.
#include "cards/deck/casting.h"

#include "cards/deck/cost.h"
#include "odds/ideal/rows.h"

enum { MOST_PARTS = 256, MOST_TURNS = 30, OPENING_HAND = 7 };

const char ur_casting_leaves_out[] =
    "Not modelled: lands that enter tapped, conditions on mana, mana from other cards, card draw, "
    "cost changes and mulligans. Each land gives one mana, X is 0, and life pays for Phyrexian "
    "mana.";

// A bit for each part of the cost: so many symbols of each kind, in mixed radix.
typedef struct {
  ur_value words[MOST_PARTS / 128];
} parts;

// For each `parts`, and each number of lands, in how many ways those can be chosen.
typedef struct {
  ur_rows rows;
  UR_LIST(mpz_t) ways;
} tally;

typedef struct {
  ur_mana_cost cost;
  unsigned part_count;
  unsigned seen;
  // By the kinds of symbol that they can pay for.
  uint32_t lands[1 << UR_MOST_SYMBOL_KINDS];
  uint32_t land_count, copies, size;
} problem;

static bool has_part(const parts *set, unsigned part) {
  return set->words[part / 128] >> part % 128 & 1;
}

static parts with_land(const problem *p, const parts *before, unsigned kinds) {
  parts after = *before;
  for (unsigned kind = 0, unit = 1; kind < p->cost.kind_count;
       unit *= p->cost.kinds[kind++].count + 1)
    for (unsigned part = 0; kinds >> kind & 1 && part < p->part_count; part++)
      if (has_part(before, part) &&
          part / unit % (p->cost.kinds[kind].count + 1) < p->cost.kinds[kind].count)
        after.words[(part + unit) / 128] |= (ur_value)1 << (part + unit) % 128;
  return after;
}

static void release_tally(tally *t) {
  for (size_t i = 0; i < t->ways.count; i++)
    mpz_clear(t->ways.items[i]);
  UR_LIST_FREE(&t->ways);
  ur_rows_release(&t->rows);
}

// NULL when memory runs out.
static mpz_t *ways_of(tally *t, const problem *p, const parts *set) {
  t->rows.width = UR_COUNT_OF(set->words);
  uint32_t number = ur_rows_add(&t->rows, set->words);
  size_t needed = (size_t)t->rows.count * (p->seen + 1);
  if (number == UR_NO_ROW || !UR_LIST_RESERVE(&t->ways, needed))
    return NULL;
  while (t->ways.count < needed)
    mpz_init(t->ways.items[t->ways.count++]);
  return t->ways.items + (size_t)number * (p->seen + 1);
}

static bool add_lands(tally *to, const tally *from, const problem *p, unsigned kinds,
                      mpz_t choices) {
  for (uint32_t row = 0; row < from->rows.count; row++) {
    parts set;
    memcpy(set.words, ur_row_at(&from->rows, row), sizeof set.words);
    for (unsigned taken = 0; taken <= p->lands[kinds] && taken <= p->seen; taken++) {
      mpz_t *ways = ways_of(to, p, &set);
      if (!ways)
        return false;
      mpz_bin_uiui(choices, p->lands[kinds], taken);
      for (unsigned before = 0; before + taken <= p->seen; before++)
        mpz_addmul(ways[before + taken], from->ways.items[(size_t)row * (p->seen + 1) + before],
                   choices);
      set = with_land(p, &set, kinds);
    }
  }
  return true;
}

static bool count_lands(tally *out, const problem *p) {
  mpz_t *none = ways_of(out, p, &(parts){{1}});
  if (!none)
    return false;
  mpz_set_ui(none[0], 1);
  mpz_t scratch;
  mpz_init(scratch);
  bool fits = true;
  for (unsigned kinds = 0; kinds < UR_COUNT_OF(p->lands) && fits; kinds++) {
    if (!p->lands[kinds])
      continue;
    tally next = {0};
    fits = add_lands(&next, out, p, kinds, scratch);
    release_tally(out);
    *out = next;
  }
  mpz_clear(scratch);
  return fits;
}

// The ways to fill the hand from the other cards with at least one copy of the spell among them.
static void count_rest(mpz_t out, const problem *p, unsigned lands, mpz_t scratch) {
  mpz_bin_uiui(out, p->size - p->land_count, p->seen - lands);
  mpz_bin_uiui(scratch, p->size - p->land_count - p->copies, p->seen - lands);
  if (p->copies)
    mpz_sub(out, out, scratch);
}

static void set_ratio(mpq_t out, const mpz_t part, const mpz_t whole) {
  mpq_set_num(out, part);
  mpq_set_den(out, whole);
  mpq_canonicalize(out);
}

static void sum_up(ur_casting *out, const problem *p, const tally *t) {
  mpz_t drawn, enough, paid, rest, scratch;
  mpz_inits(drawn, enough, paid, rest, scratch, NULL);
  for (unsigned lands = 0; lands <= p->seen; lands++) {
    count_rest(rest, p, lands, scratch);
    for (uint32_t row = 0; row < t->rows.count; row++) {
      parts set;
      memcpy(set.words, ur_row_at(&t->rows, row), sizeof set.words);
      mpz_mul(scratch, t->ways.items[(size_t)row * (p->seen + 1) + lands], rest);
      mpz_add(drawn, drawn, scratch);
      if (lands >= p->cost.total)
        mpz_add(enough, enough, scratch);
      if (lands >= p->cost.total && has_part(&set, p->part_count - 1))
        mpz_add(paid, paid, scratch);
    }
  }
  set_ratio(out->payable, paid, drawn);
  set_ratio(out->enough_lands, enough, drawn);
  mpz_bin_uiui(scratch, p->size, p->seen);
  set_ratio(out->cast, paid, scratch);
  mpz_clears(drawn, enough, paid, rest, scratch, NULL);
}

// A spell with a land on its back is no land when it is the one to be cast.
static void sort_lands(problem *p, const ur_deck *deck, const ur_deck_entry *spell) {
  for (size_t i = 0; i < deck->entries.count; i++) {
    const ur_deck_entry *entry = &deck->entries.items[i];
    if (entry->zone != UR_ZONE_MAIN)
      continue;
    p->size += entry->count;
    unsigned mana = entry == spell ? 0 : ur_land_mana(deck, entry->card), kinds = 0;
    for (unsigned kind = 0; kind < p->cost.kind_count; kind++)
      kinds |= p->cost.kinds[kind].colours & mana ? 1U << kind : 0;
    p->lands[kinds] += mana ? entry->count : 0;
    p->land_count += mana ? entry->count : 0;
  }
  p->copies = spell->zone == UR_ZONE_MAIN ? spell->count : 0;
}

ur_status ur_casting_chance(ur_casting *out, const ur_deck *deck, const ur_deck_entry *spell,
                            bool on_draw, ur_diag *diag) {
  mpq_inits(out->cast, out->payable, out->enough_lands, NULL);
  problem p = {.part_count = 1};
  if (!spell->card || spell->card->is_land || !spell->count ||
      !ur_mana_cost_read(&p.cost, spell->card->mana_cost) || p.cost.total > MOST_TURNS)
    return UR_NO;
  for (unsigned kind = 0; kind < p.cost.kind_count; kind++)
    p.part_count *= p.cost.kinds[kind].count + 1;
  if (p.part_count > MOST_PARTS)
    return UR_NO;
  sort_lands(&p, deck, spell);
  out->turn = p.cost.total ? p.cost.total : 1;
  p.seen = OPENING_HAND + out->turn - 1 + on_draw;
  p.seen = p.seen < p.size ? p.seen : p.size;
  tally t = {0};
  bool fits = count_lands(&t, &p);
  if (fits)
    sum_up(out, &p, &t);
  release_tally(&t);
  return fits ? UR_OK : ur_fail_memory(diag);
}

void ur_casting_release(ur_casting *casting) {
  mpq_clears(casting->cast, casting->payable, casting->enough_lands, NULL);
}
