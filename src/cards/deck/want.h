// Conditions on the cards in hand: `count("Island") >= 1 && count("c:u") >= 1`.
#ifndef UR_CARDS_DECK_WANT_H
#define UR_CARDS_DECK_WANT_H

#include "cards/deck/deck.h"

typedef struct ur_want ur_want;

// Reads C's integer expressions, with min, max, `and`, `or`, `not`, `turn` and count(QUERY). A
// query that is the name of a card in the deck counts that card alone. It is an error if a query
// needs data that a card of the library lacks; the host is warned of one that matches nothing.
//
// The result knows cards by their place in deck->entries, so it also serves for a deck that differs
// only in its counts. The source of `text` must outlive it. The caller frees *out; on failure it is
// NULL.
ur_status ur_want_parse(ur_want **out, ur_span text, const ur_deck *deck, ur_card_index *index,
                        const ur_host *host, ur_diag *diag);
void ur_want_free(ur_want *want);

// What one count() stands for.
typedef struct {
  const char *query;
  const bool *has; // For each of the deck's entries; true only in the main zone.
} ur_want_group;

// Each distinct query in the order written, then NULL.
const ur_want_group *ur_want_group_at(const ur_want *want, size_t number);

// Whether any group has this entry. False if `want` is NULL.
bool ur_want_counts(const ur_want *want, size_t entry);

#endif
