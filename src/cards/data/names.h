// The key under which a card's name is looked up.
#ifndef UR_CARDS_DATA_NAMES_H
#define UR_CARDS_DATA_NAMES_H

#include "base/buf.h"

// Replaces `out` by the folded name, with single spaces and with one "/" between faces.
// Unless `out->failed`, its text is not NULL.
void ur_card_name_key(ur_buf *out, const char *name);

#endif
