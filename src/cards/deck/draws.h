// The exact odds of what is drawn from a shuffled library, and sample hands.
#ifndef UR_CARDS_DECK_DRAWS_H
#define UR_CARDS_DECK_DRAWS_H

#include <gmp.h>

#include "cards/deck/want.h"

enum { UR_OPENING_HAND = 7, UR_MOST_DRAW_TURNS = 100 };

// London mulligans: `keep` is asked of each fresh seven. After n mulligans, n cards go to the
// bottom, where they are neither in hand nor drawn. Which ones is settled before any draw, for each
// turn that is asked about, by this rule. Sample hands use the last turn.
#define UR_BOTTOM_RULE                                                                             \
  "the cards whose loss leaves the want likeliest, among those whose loss leaves the keep "        \
  "condition true, if there are any"

typedef struct {
  const ur_deck *deck;
  const ur_want *want; // Of the hand and all draws so far. NULL is always true.
  const ur_want *keep; // NULL for no mulligans.
  uint32_t least_hand; // With `keep`: a hand of this size, from 1 to 7, is kept whatever it holds.
  uint32_t first_turn, last_turn; // From 1 to UR_MOST_DRAW_TURNS.
  bool on_draw;
} ur_draw_question;

typedef struct {
  mpq_t by_turn[UR_MOST_DRAW_TURNS + 1]; // The want's chance; set for the turns that were asked.
  mpq_t kept[UR_OPENING_HAND + 1];       // The chance of starting with each size of hand.
  mpq_t given_kept[UR_OPENING_HAND + 1]; // The want's chance at the last turn, given that size.
} ur_draw_odds;

// UR_ERR_LIMIT, with the limit stated, for a question that is too large. The caller releases *out,
// even on failure.
ur_status ur_draw_odds_find(ur_draw_odds *out, const ur_draw_question *question,
                            const ur_host *host, ur_diag *diag);
void ur_draw_odds_release(ur_draw_odds *odds);

// Without mulligans; never more than the library holds.
static inline uint32_t ur_cards_seen(uint32_t library, uint32_t turn, bool on_draw) {
  uint32_t seen = UR_OPENING_HAND + turn - 1 + on_draw;
  return seen < library ? seen : library;
}

// The chance that `seen` cards of the library include any of `copies`. `out` is initialised.
void ur_chance_of_any(mpq_t out, uint32_t library, uint32_t copies, uint32_t seen);

// Finds a name in the main zone. The error gives the nearest.
ur_status ur_deck_entry_named(size_t *out, const ur_deck *deck, ur_span name, ur_diag *diag);

// Copies the question's deck, with `count` of one entry. The difference is traded against cards
// that neither condition counts, as far as there are any: lands for a land and spells for a spell
// first, then the most numerous. The rest of it changes the deck's size. Entries keep their places,
// even at a count of 0, so compare them to see what was traded. The copy borrows names and cards
// from the original. The caller releases *out with ur_deck_release, even on failure.
ur_status ur_deck_vary(ur_deck *out, const ur_draw_question *question, size_t entry, uint32_t count,
                       ur_diag *diag);

// Cards are places in deck->entries.
typedef struct {
  uint32_t mulligans;
  uint32_t hand[UR_OPENING_HAND], hand_count;     // In the order dealt, less the bottomed cards.
  uint32_t bottomed[UR_OPENING_HAND];             // One for each mulligan.
  uint32_t draws[UR_MOST_DRAW_TURNS], draw_count; // Up to the last turn, or the library's end.
  bool is_wanted;                                 // The want holds after those draws.
} ur_sample_hand;

// Start *state at the seed; each call moves it on to another hand. A seed gives the same hands on
// every machine, however the list is ordered.
ur_status ur_sample_hand_deal(ur_sample_hand *out, const ur_draw_question *question,
                              uint64_t *state, ur_diag *diag);

#endif
