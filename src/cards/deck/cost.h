// What a spell costs, and what a land can pay with.
#ifndef UR_CARDS_DECK_COST_H
#define UR_CARDS_DECK_COST_H

#include "cards/deck/deck.h"

enum { UR_MOST_SYMBOL_KINDS = 8 };

typedef struct {
  unsigned total; // Of mana, the symbols below included.
  unsigned kind_count;
  struct {
    unsigned colours, count; // Any one of these colours pays for one.
  } kinds[UR_MOST_SYMBOL_KINDS];
} ur_mana_cost;

// The cheaper half of a split card. X is 0, life pays for Phyrexian mana, and {2/W} is {W}. False
// for no cost, or one with a symbol that is not known.
bool ur_mana_cost_read(ur_mana_cost *out, const char *text);

// The mana that a card gives when it is played as a land. One that searches for another gives what
// those in the deck do.
unsigned ur_land_mana(const ur_deck *deck, const ur_card *card);

#endif
