// A deck list, in any of the formats that players save.
#ifndef UR_CARDS_DECK_DECK_H
#define UR_CARDS_DECK_DECK_H

#include "base/arena.h"
#include "base/list.h"
#include "cards/index.h"

enum { UR_MOST_DECK_CARDS = 10000 };

// The main zone is the library.
typedef enum { UR_ZONE_MAIN, UR_ZONE_SIDEBOARD, UR_ZONE_COMMANDER } ur_zone;

// A zone has each name once.
typedef struct {
  const char *name;
  uint32_t count;
  ur_zone zone;
  ur_span span;        // Where it is first named.
  const ur_card *card; // NULL when the card data does not have it.
} ur_deck_entry;

typedef struct {
  const char *title;  // May be NULL.
  const char *format; // For people: "MTG Arena".
  UR_LIST(ur_deck_entry) entries;
  ur_arena arena;
} ur_deck;

// Tells the format from the content. `source` and `index` must outlive the deck. If the index has
// data, the host is warned of each unknown card, with its line and the nearest name; it stays in
// the deck. With no index, every card is unknown. The caller releases *out, even on failure.
ur_status ur_deck_read(ur_deck *out, const ur_source *source, ur_card_index *index,
                       const ur_host *host, ur_diag *diag);
void ur_deck_release(ur_deck *deck);

uint32_t ur_deck_size(const ur_deck *deck, ur_zone zone);

// `format` is "arena", "mtgo", "dek", "forge", "xmage", "cockatrice" or "csv".
ur_status ur_deck_write(ur_buf *out, const ur_deck *deck, const char *format, ur_diag *diag);

#endif
