// Signs that what was read as one card is a note, a title or several cards.
#include "cards/deck/formats/listing.h"

enum { MOST_LIKELY_COPIES = 100 };

// "Forest; 5 Island", but not "Borrowing 100,000 Arrows" or "Vault 13: The Journey".
static bool holds_another_card(const char *name) {
  for (const char *at = name + 1; *at; at++) {
    size_t digits = strchr(" ,;", *at) && !ur_is_digit(at[-1]) ? strspn(at + 1, "0123456789") : 0;
    const char *end = at + 1 + digits;
    end += ur_lower(*end) == 'x';
    size_t gap = strspn(end, " ,;");
    if (digits && gap && (ur_is_letter(end[gap]) || (end[gap] & 0x80)))
      return true;
  }
  return false;
}

void ur_listing_warn_of_doubts(const ur_listing *listing, const ur_listed_card *card) {
  if (holds_another_card(card->name))
    ur_listing_warn(listing, card->span,
                    "'%s' is taken as one name; give each card a line of its own", card->name);
  else if (card->is_doubtful)
    ur_listing_warn(listing, card->span,
                    "'%s' has no count, and is taken as one card; start the line with # if it is "
                    "a note",
                    card->name);
  if (card->count > MOST_LIKELY_COPIES)
    ur_listing_warn(listing, card->span,
                    "this is taken as %u copies of '%s'; start the line with # if it is a title",
                    card->count, card->name);
}
