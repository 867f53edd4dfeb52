// Cards as bytes, laid end to end, which can be read where they lie.
#ifndef UR_CARDS_DATA_PACK_H
#define UR_CARDS_DATA_PACK_H

#include "base/buf.h"
#include "cards/card.h"

void ur_card_pack(ur_buf *out, const ur_card *card);

// Gives the size of the card that `bytes` start with, or 0 if they start with none.
// The card's text points into them.
size_t ur_card_unpack(ur_card *out, const char *bytes, size_t length);

#endif
