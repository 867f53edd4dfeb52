// What can be told from the words on one face of a card, in old or new wording.
#ifndef UR_CARDS_DATA_WORDING_H
#define UR_CARDS_DATA_WORDING_H

#include "base/buf.h"
#include "cards/card.h"

// The bit for one of "WUBRGC"; 0 for any other letter.
unsigned ur_wording_mana_bit(char letter);

// Whether `type` is a word before the dash.
bool ur_wording_has_type(const char *type_line, const char *type);
// The colours of its basic land types.
unsigned ur_wording_land_colours(const char *type_line);

// The colours of the mana symbols outside reminder text.
unsigned ur_wording_colours(const char *text);
double ur_wording_mana_value(const char *mana_cost);

unsigned ur_wording_makes(const char *text);
ur_land_entry ur_wording_entry(const char *text);

// These two add to a list in the form of ur_card's `keywords`, without repeats.
void ur_wording_add_keyword(ur_buf *list, const char *keyword, size_t length);
void ur_wording_keywords(ur_buf *list, const char *text);

#endif
