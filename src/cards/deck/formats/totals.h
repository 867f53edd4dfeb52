// Rows such as "Total: 60", which sum a list up and are no cards.
#ifndef UR_CARDS_DECK_FORMATS_TOTALS_H
#define UR_CARDS_DECK_FORMATS_TOTALS_H

#include "cards/deck/formats/listing.h"

// "Total", "Sum", "Cards in deck"
bool ur_is_total_label(ur_span text);

// Whether the line is such a label and one number, in any order.
bool ur_total_line_parse(uint32_t *total, ur_span line);

// Notes a row that gives `total`, where the group of cards above it comes to `group`.
ur_status ur_listing_add_total(ur_listing *listing, ur_span row, uint32_t total, uint32_t group);

// Warns of each total that fits neither the cards above it nor a zone of the finished deck.
void ur_listing_check_totals(const ur_listing *listing);

// Whether a name in CSV is written after an apostrophe, lest it be taken for a formula or a total.
static inline bool ur_csv_needs_guard(ur_span name) {
  return ur_span_skip(name, 0, "=+-@'") || ur_is_total_label(name);
}

#endif
