// One line of a text list that names a card, in any program's spelling.
#ifndef UR_CARDS_DECK_FORMATS_CARD_LINE_H
#define UR_CARDS_DECK_FORMATS_CARD_LINE_H

#include "cards/deck/formats/listing.h"

// Whose spelling a list has. Where there are signs of several, the last of them here is taken.
typedef enum {
  UR_STYLE_PLAIN,
  UR_STYLE_MTGO,
  UR_STYLE_ARENA,
  UR_STYLE_APPRENTICE,
  UR_STYLE_MOXFIELD,
  UR_STYLE_WORKSTATION,
  UR_STYLE_DECKSTATS,
  UR_STYLE_ARCHIDEKT,
  UR_STYLE_XMAGE,
  UR_STYLE_FORGE,
} ur_list_style;

typedef struct {
  ur_span name;
  uint32_t count;
  bool has_count;
  ur_deck_part part; // UR_PART_UNKNOWN unless the line itself says.
  ur_list_style style;
} ur_card_line;

static inline void ur_list_style_note(ur_list_style *style, ur_list_style seen) {
  if (seen > *style)
    *style = seen;
}

// `text` is trimmed, and is neither a comment nor a heading.
ur_status ur_card_line_parse(ur_card_line *out, ur_span text, ur_diag *diag);

#endif
