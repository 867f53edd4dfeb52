// The lines of a text list that name a part of the deck, or a group of its cards.
#ifndef UR_CARDS_DECK_FORMATS_HEADINGS_H
#define UR_CARDS_DECK_FORMATS_HEADINGS_H

#include "cards/deck/formats/listing.h"

typedef struct {
  ur_span line;
  ur_deck_part part;
  bool has_total;
  uint32_t total;
} ur_list_heading;

// False if the line is not a heading.
bool ur_list_heading_parse(ur_list_heading *out, ur_span line);

// "17 Lands" is listed as cards, which it may stand for. If there are several such lines, and each
// has that many cards under it, this removes them as headings and gives true.
bool ur_listing_drop_counted_headings(ur_listing *listing);

#endif
