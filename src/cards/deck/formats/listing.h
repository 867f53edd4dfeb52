// A deck file's cards as it lists them, before names are looked up and added together.
#ifndef UR_CARDS_DECK_FORMATS_LISTING_H
#define UR_CARDS_DECK_FORMATS_LISTING_H

#include "base/span.h"
#include "cards/deck/deck.h"

// The Annotation that MTGO gives a commander.
#define UR_MTGO_COMMANDER "16777728"

// What a heading or a mark says of its cards. The first three are the deck's zones.
typedef enum {
  UR_PART_MAIN = UR_ZONE_MAIN,
  UR_PART_SIDEBOARD = UR_ZONE_SIDEBOARD,
  UR_PART_COMMANDER = UR_ZONE_COMMANDER,
  UR_PART_COMPANION, // In the sideboard, where it may be listed again.
  UR_PART_OUTSIDE,   // Maybeboards, tokens, planes.
  UR_PART_ABOUT,     // The title and the like; no cards.
  UR_PART_GROUP,     // "Creatures", which names no zone.
  UR_PART_UNKNOWN,
} ur_deck_part;

typedef struct {
  const char *name;
  uint32_t count;
  ur_deck_part part;
  ur_span span;
  bool is_doubtful; // It had no count, and may be a title or a note rather than a card.
} ur_listed_card;

typedef struct {
  ur_span span;
  uint32_t total;
} ur_listed_total;

typedef struct {
  ur_deck *deck; // Takes the title, the format and all text.
  UR_LIST(ur_listed_card) cards;
  uint32_t total;
  uint32_t totalled;                    // What `total` was at the latest total row.
  UR_LIST(ur_listed_total) open_totals; // Those that the cards above them do not explain.
  uint32_t outside; // Cards that are listed but not in the deck, and where the first is.
  ur_span first_outside;
  const ur_host *host;
  ur_diag *diag;
} ur_listing;

// Leaves the deck alone.
void ur_listing_release(ur_listing *listing);

// Each reader fills the listing. The two that may give UR_NO do so, having added nothing, for text
// that is not of their kind.
ur_status ur_listing_read_xml(ur_listing *listing, ur_span text);
ur_status ur_listing_read_table(ur_listing *listing, ur_span text);
ur_status ur_listing_read_lines(ur_listing *listing, ur_span text);

// Copies `name`, with its spaces tidied, into `card`, and lists that. Cards that are outside the
// deck are only counted, and a count of 0 is warned of.
ur_status ur_listing_add(ur_listing *listing, ur_span name, ur_listed_card card);
ur_status ur_listing_set_title(ur_listing *listing, ur_span title);
void ur_listing_warn(const ur_listing *listing, ur_span at, const char *format, ...) UR_PRINTF(3);

// For a card that the card data does not have.
void ur_listing_warn_of_doubts(const ur_listing *listing, const ur_listed_card *card);

// Reads "4", "4x" or a spreadsheet's "4.0". An error points `at` the place given.
ur_status ur_listing_count(uint32_t *out, ur_span text, ur_span at, ur_diag *diag);

// The part that a heading's words name, in any of Arena's languages.
ur_deck_part ur_deck_part_named(ur_span words);

// The part that Archidekt's categories, "Maybeboard{noDeck},Land", put a card in, if any.
ur_deck_part ur_deck_part_of_categories(ur_span categories);

// Where a format has no place for commanders, players put them in the sideboard.
static inline bool ur_sideboard_is_commanders(uint32_t library, uint32_t sideboard) {
  return (sideboard == 1 || sideboard == 2) && library + sideboard == 100;
}

#endif
