// The words that describe a creature, as a player types them and as a card prints them.
#ifndef UR_CARDS_COMBAT_BOARD_WORDS_H
#define UR_CARDS_COMBAT_BOARD_WORDS_H

#include "base/span.h"
#include "cards/combat/combat.h"

// What may stand between words.
#define UR_WORD_GAPS " \t,;:-_()[]"

enum { UR_IS_TAPPED = 1, UR_IS_SICK = 2, UR_IS_ATTACKING = 4, UR_HAS_HASTE = 8 };

// Zero-initialise. The owner frees `not_modelled`, and checks whether it failed.
typedef struct {
  unsigned abilities, colours, protection, marks;
  ur_buf not_modelled; // A line for each rule, each ended by "\n".
} ur_traits;

// Adds what typed words say. A word that is not known is an error.
ur_status ur_traits_read(ur_traits *traits, ur_span words, ur_diag *diag);

// Whether `text` holds nothing but words that ur_traits_read knows.
bool ur_traits_are_all(ur_span text);

// Whether one of the words in `text` would change a combat, or is a slip away from one that would.
bool ur_traits_are_among(ur_span text);

// Adds the keywords that a card's front has itself, and lists the rest of its rules text.
void ur_traits_of_card(ur_traits *traits, const ur_card *card);

// Adds one keyword as a card prints it. False, with nothing added, unless it is modelled.
// `goes_on` says that it follows a protection, as "from red" may.
bool ur_traits_add_keyword(ur_traits *traits, ur_span keyword, bool goes_on);

#endif
