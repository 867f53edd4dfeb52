#include "cards/deck/draws.h"

#include "cards/deck/mulligan.h"

ur_status ur_draw_question_check(const ur_draw_question *question, ur_diag *diag) {
  uint32_t library = ur_deck_size(question->deck, UR_ZONE_MAIN);
  if (!library)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "the library has no cards");
  if (!question->first_turn || question->first_turn > question->last_turn ||
      question->last_turn > UR_MOST_DRAW_TURNS)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "turns run from 1 to %d", UR_MOST_DRAW_TURNS);
  if (!question->keep)
    return UR_OK;
  if (!question->least_hand || question->least_hand > UR_OPENING_HAND)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "the least hand has from 1 to 7 cards");
  if (question->keep->turn.source)
    return UR_FAIL(diag, UR_ERR_INPUT, question->keep->turn,
                   "a hand is kept before any turn, so 'turn' means nothing here");
  if (library < UR_OPENING_HAND)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                   "mulligans need 7 cards, and the library has only %u", library);
  return UR_OK;
}

// The table after every class, for the caller to free. NULL when memory runs out.
static mp_limb_t *count_all_draws(const ur_ways *ways) {
  mp_limb_t *table = calloc(ur_ways_row_limbs(ways), sizeof *table);
  if (table)
    table[0] = 1;
  for (size_t i = 0; table && i < ways->class_count; i++) {
    mp_limb_t *next = malloc(ur_ways_table_limbs(ways, i + 1) * sizeof *next);
    if (next)
      ur_ways_advance(next, ways, i, table, 0, 0);
    free(table);
    table = next;
  }
  return table;
}

static ur_status odds_without_mulligans(ur_draw_odds *out, const ur_ways *ways, uint32_t first_turn,
                                        uint32_t last_turn) {
  mp_limb_t *table = count_all_draws(ways);
  ur_status status = table ? UR_OK : ur_fail_memory(ways->diag);
  for (uint32_t turn = first_turn; turn <= last_turn && status == UR_OK; turn++) {
    uint32_t seen = ur_cards_seen(ways->library, turn, ways->question->on_draw);
    status = ur_ways_wanted(mpq_numref(out->by_turn[turn]), ways, table, seen);
    mpz_bin_uiui(mpq_denref(out->by_turn[turn]), ways->library, seen);
    mpq_canonicalize(out->by_turn[turn]);
  }
  free(table);
  mpq_set_ui(out->kept[UR_OPENING_HAND], 1, 1);
  mpq_set(out->given_kept[UR_OPENING_HAND], out->by_turn[last_turn]);
  return status;
}

static void for_each_chance(ur_draw_odds *odds, void (*act)(mpq_ptr)) {
  for (size_t i = 0; i <= UR_MOST_DRAW_TURNS; i++)
    act(odds->by_turn[i]);
  for (size_t i = 0; i <= UR_OPENING_HAND; i++) {
    act(odds->kept[i]);
    act(odds->given_kept[i]);
  }
}

ur_status ur_draw_odds_find(ur_draw_odds *out, const ur_draw_question *question,
                            const ur_host *host, ur_diag *diag) {
  for_each_chance(out, mpq_init);
  ur_status status = ur_draw_question_check(question, diag);
  // One pass answers for all turns, unless the condition itself changes with the turn.
  bool changes = question->want && question->want->turn.source;
  for (uint32_t first = question->first_turn; first <= question->last_turn && status == UR_OK;) {
    uint32_t last = changes ? first : question->last_turn;
    ur_ways *ways;
    status = ur_ways_new(&ways, question, last, host, diag);
    if (status == UR_OK)
      status = ways->opening ? ur_mulligan_odds(out, ways, first, last)
                             : odds_without_mulligans(out, ways, first, last);
    ur_ways_free(ways);
    first = last + 1;
  }
  return status;
}

void ur_draw_odds_release(ur_draw_odds *odds) { for_each_chance(odds, mpq_clear); }

void ur_chance_of_any(mpq_t out, uint32_t library, uint32_t copies, uint32_t seen) {
  seen = seen < library ? seen : library;
  mpz_bin_uiui(mpq_denref(out), library, seen);
  mpz_bin_uiui(mpq_numref(out), library - copies, seen);
  mpz_sub(mpq_numref(out), mpq_denref(out), mpq_numref(out));
  mpq_canonicalize(out);
}

static bool is_land_entry(const ur_deck_entry *entry) {
  return entry->card && entry->card->is_land;
}

// The entry that best makes up for a change in another, or NULL.
static ur_deck_entry *best_trade(ur_deck *deck, const ur_draw_question *question, size_t varied) {
  ur_deck_entry *best = NULL;
  uint32_t best_rank = 0;
  for (size_t i = 0; i < deck->entries.count; i++) {
    ur_deck_entry *entry = &deck->entries.items[i];
    if (i == varied || entry->zone != UR_ZONE_MAIN || !entry->count ||
        ur_want_counts(question->want, i) || ur_want_counts(question->keep, i))
      continue;
    bool is_alike = is_land_entry(entry) == is_land_entry(&deck->entries.items[varied]);
    uint32_t rank = entry->count + (is_alike ? UR_MOST_DECK_CARDS : 0);
    if (rank > best_rank) {
      best = entry;
      best_rank = rank;
    }
  }
  return best;
}

ur_status ur_deck_vary(ur_deck *out, const ur_draw_question *question, size_t entry, uint32_t count,
                       ur_diag *diag) {
  const ur_deck *deck = question->deck;
  *out = (ur_deck){.title = deck->title, .format = deck->format};
  if (!UR_LIST_RESERVE(&out->entries, deck->entries.count))
    return ur_fail_memory(diag);
  for (; out->entries.count < deck->entries.count; out->entries.count++)
    out->entries.items[out->entries.count] = deck->entries.items[out->entries.count];
  int64_t added = (int64_t)count - deck->entries.items[entry].count;
  out->entries.items[entry].count = count;
  for (ur_deck_entry *other; added && (other = best_trade(out, question, entry));) {
    int64_t removed = added < other->count ? added : other->count;
    other->count = (uint32_t)(other->count - removed);
    added -= removed;
  }
  if (ur_deck_size(deck, UR_ZONE_MAIN) + added > UR_MOST_DECK_CARDS)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "a deck may have at most %d cards",
                   UR_MOST_DECK_CARDS);
  return UR_OK;
}
