#include "cards/deck/formats/totals.h"

// A label has one of the first at least, and no words but these and the second.
static const char *const TOTAL_WORDS[] = {"total",  "totals", "subtotal", "sum",   "cards",
                                          "count",  "size",   "totale",   "summe", "gesamt",
                                          "karten", "cartes", "cartas",   NULL};
static const char *const OTHER_WORDS[] = {"grand", "sub",  "all",  "in",       "of", "number",
                                          "card",  "deck", "main", "maindeck", "x",  NULL};

static bool is_among(ur_span word, const char *const *words) {
  while (*words && !ur_span_is(word, *words))
    words++;
  return *words != NULL;
}

static uint32_t skip_letters(ur_span text, uint32_t at) {
  while (ur_is_letter(ur_span_at(text, at)) || (ur_span_at(text, at) & 0x80))
    at++;
  return at;
}

// Whether `text` is a label with at most one number in it, which goes to *number.
static bool scan_label(ur_span *number, ur_span text) {
  *number = UR_NOWHERE;
  bool says_total = false;
  for (uint32_t at = 0; at < text.length;) {
    ur_span digits = ur_span_slice(text, at, ur_span_skip_digits(text, at));
    ur_span word = ur_span_slice(text, at, skip_letters(text, at));
    if (digits.length && number->length)
      return false;
    if (digits.length)
      *number = digits;
    else if (is_among(word, TOTAL_WORDS))
      says_total = true;
    else if (word.length && !is_among(word, OTHER_WORDS))
      return false;
    at += digits.length || word.length ? digits.length + word.length : 1;
  }
  return says_total;
}

bool ur_is_total_label(ur_span text) {
  ur_span number;
  return scan_label(&number, text) && !number.length;
}

bool ur_total_line_parse(uint32_t *total, ur_span line) {
  ur_span number;
  return scan_label(&number, line) && number.length &&
         ur_listing_count(total, number, number, NULL) == UR_OK;
}

ur_status ur_listing_add_total(ur_listing *listing, ur_span row, uint32_t total, uint32_t group) {
  bool fits =
      total == group || total == listing->total || total == listing->total - listing->totalled;
  listing->totalled = listing->total;
  ur_listed_total open = {row, total};
  return fits || UR_LIST_PUSH(&listing->open_totals, open) ? UR_OK : ur_fail_memory(listing->diag);
}

void ur_listing_check_totals(const ur_listing *listing) {
  uint32_t library = ur_deck_size(listing->deck, UR_ZONE_MAIN);
  uint32_t sideboard = ur_deck_size(listing->deck, UR_ZONE_SIDEBOARD);
  uint32_t played = library + ur_deck_size(listing->deck, UR_ZONE_COMMANDER);
  for (size_t i = 0; i < listing->open_totals.count; i++) {
    ur_listed_total row = listing->open_totals.items[i];
    if (row.total != library && row.total != sideboard && row.total != played &&
        row.total != played + sideboard)
      ur_listing_warn(
          listing, row.span,
          "this is taken as a total and left out, but it says %u and the main deck has %u",
          row.total, library);
  }
}
