// The exact chance of casting a spell on curve, from the colours that the deck's lands make.
#ifndef UR_CARDS_DECK_CASTING_H
#define UR_CARDS_DECK_CASTING_H

#include <gmp.h>

#include "cards/deck/deck.h"

typedef struct {
  unsigned turn; // The mana that it needs, and at least 1.
  mpq_t cast;    // It has been drawn by then, and lands that pay for it have too.
  // Where it has been drawn: such lands have too; and enough lands have, whatever their colours.
  mpq_t payable, enough_lands;
} ur_casting;

// One sentence for people: what these chances leave out.
extern const char ur_casting_leaves_out[];

// For an entry of the main deck or a commander, which is always at hand. UR_NO, with no diagnostic,
// for a land, an unknown card, and a card with no cost or one that cannot be read. Unknown cards
// count as no lands. The caller releases *out whatever the status.
ur_status ur_casting_chance(ur_casting *out, const ur_deck *deck, const ur_deck_entry *spell,
                            bool on_draw, ur_diag *diag);
void ur_casting_release(ur_casting *casting);

#endif
