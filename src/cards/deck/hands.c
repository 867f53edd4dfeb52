// Deals sample hands.
#include <string.h>

#include "base/hash.h"
#include "cards/deck/mulligan.h"

typedef struct {
  const char *name;
  uint32_t entry;
} library_card;

static int compare_names(const void *a, const void *b) {
  return strcmp(((const library_card *)a)->name, ((const library_card *)b)->name);
}

// In order of name. The caller frees it.
static library_card *lay_out_library(const ur_deck *deck, uint32_t size) {
  library_card *cards = calloc(size, sizeof *cards);
  if (!cards)
    return NULL;
  size_t count = 0;
  for (uint32_t i = 0; i < deck->entries.count; i++) {
    const ur_deck_entry *entry = &deck->entries.items[i];
    for (uint32_t copy = 0; entry->zone == UR_ZONE_MAIN && copy < entry->count; copy++)
      cards[count++] = (library_card){entry->name, i};
  }
  qsort(cards, count, sizeof *cards, compare_names);
  return cards;
}

// Fisher and Yates's shuffle. Places are drawn by rejection, so every order is as likely.
static void shuffle(library_card *cards, uint32_t size, uint64_t *state) {
  for (uint32_t last = size - 1; last; last--) {
    uint64_t mask = UINT64_MAX >> __builtin_clzll(last), place;
    do
      place = ur_splitmix64(state) & mask;
    while (place > last);
    library_card picked = cards[place];
    cards[place] = cards[last];
    cards[last] = picked;
  }
}

// Within a class, the card that was dealt last goes first.
static ur_status bottom_cards(ur_sample_hand *hand, const ur_ways *ways) {
  uint8_t dealt[UR_MOST_CLASSES] = {0}, classes[UR_OPENING_HAND] = {0};
  for (size_t i = 0; i < UR_OPENING_HAND; i++)
    dealt[ur_ways_class_of(ways, hand->hand[i])]++;
  UR_TRY(ur_mulligan_bottom(classes, ways, dealt, hand->mulligans));
  for (uint32_t i = 0; i < hand->mulligans; i++) {
    uint32_t place = --hand->hand_count;
    while (place && ur_ways_class_of(ways, hand->hand[place]) != classes[i])
      place--;
    hand->bottomed[i] = hand->hand[place];
    for (; place < hand->hand_count; place++)
      hand->hand[place] = hand->hand[place + 1];
  }
  return UR_OK;
}

static ur_status deal_until_kept(ur_sample_hand *hand, const ur_draw_question *question,
                                 library_card *cards, uint32_t size, uint64_t *state,
                                 ur_diag *diag) {
  hand->hand_count = ur_cards_seen(size, 1, false);
  for (;; hand->mulligans++) {
    shuffle(cards, size, state);
    for (uint32_t i = 0; i < hand->hand_count; i++)
      hand->hand[i] = cards[i].entry;
    bool is_kept;
    UR_TRY(ur_want_holds(&is_kept, question->keep, hand->hand, hand->hand_count, 1, diag));
    if (is_kept || UR_OPENING_HAND - hand->mulligans == question->least_hand)
      break;
  }
  uint32_t seen = ur_cards_seen(size, question->last_turn, question->on_draw);
  for (uint32_t i = hand->hand_count; i < seen; i++)
    hand->draws[hand->draw_count++] = cards[i].entry;
  return UR_OK;
}

ur_status ur_sample_hand_deal(ur_sample_hand *out, const ur_draw_question *question,
                              uint64_t *state, ur_diag *diag) {
  *out = (ur_sample_hand){0};
  UR_TRY(ur_draw_question_check(question, diag));
  uint32_t size = ur_deck_size(question->deck, UR_ZONE_MAIN);
  library_card *cards = lay_out_library(question->deck, size);
  if (!cards)
    return ur_fail_memory(diag);
  ur_status status = deal_until_kept(out, question, cards, size, state, diag);
  free(cards);
  if (status == UR_OK && out->mulligans) {
    ur_ways *ways;
    status = ur_ways_new(&ways, question, question->last_turn, NULL, diag);
    if (status == UR_OK)
      status = bottom_cards(out, ways);
    ur_ways_free(ways);
  }
  UR_TRY(status);
  uint32_t held[UR_OPENING_HAND + UR_MOST_DRAW_TURNS];
  memcpy(held, out->hand, sizeof out->hand);
  memcpy(held + out->hand_count, out->draws, sizeof out->draws);
  return ur_want_holds(&out->is_wanted, question->want, held, out->hand_count + out->draw_count,
                       question->last_turn, diag);
}
