#include "cards/deck/formats/listing.h"

enum { LONGEST_NAME = 500 }; // Bytes; the longest printed name has 141.

void ur_listing_release(ur_listing *listing) {
  UR_LIST_FREE(&listing->cards);
  UR_LIST_FREE(&listing->open_totals);
}

void ur_listing_warn(const ur_listing *listing, ur_span at, const char *format, ...) {
  ur_buf message = {0};
  va_list arguments;
  va_start(arguments, format);
  ur_buf_vprintf(&message, format, arguments);
  va_end(arguments);
  ur_diag warning;
  ur_diag_set(&warning, at, "%s", message.failed ? "out of memory" : message.text);
  ur_host_warn(listing->host, &warning);
  ur_buf_free(&message);
}

// A copy in which each run of spaces or control characters is one space.
static const char *tidy_copy(ur_arena *arena, ur_span text) {
  char *copy = ur_arena_alloc(arena, (size_t)text.length + 1);
  size_t length = 0;
  bool after_gap = false;
  for (uint32_t i = 0; copy && i < text.length; i++) {
    char c = ur_span_at(text, i);
    bool is_gap = (unsigned char)c <= ' ' || c == 0x7f;
    if (!is_gap && after_gap && length)
      copy[length++] = ' ';
    if (!is_gap)
      copy[length++] = c;
    after_gap = is_gap;
  }
  return copy;
}

ur_status ur_listing_set_title(ur_listing *listing, ur_span title) {
  if (listing->deck->title || !ur_span_trim(title).length)
    return UR_OK;
  listing->deck->title = tidy_copy(&listing->deck->arena, title);
  return listing->deck->title ? UR_OK : ur_fail_memory(listing->diag);
}

static ur_status fail_too_many(ur_span at, ur_diag *diag) {
  return UR_FAIL(diag, UR_ERR_INPUT, at, "a deck can have at most %d cards", UR_MOST_DECK_CARDS);
}

ur_status ur_listing_count(uint32_t *out, ur_span text, ur_span at, ur_diag *diag) {
  text = ur_span_trim(text);
  uint32_t digits = ur_span_skip_digits(text, 0);
  ur_span rest = ur_span_from(text, digits);
  bool has_point = ur_span_starts(rest, ".0") || ur_span_starts(rest, ",0");
  // Three zeros would be thousands.
  bool is_whole = has_point && rest.length <= 3 && ur_span_skip(rest, 1, "0") == rest.length;
  if (!text.length)
    return UR_FAIL(diag, UR_ERR_INPUT, at, "this card's count is missing");
  if (!digits || (rest.length && !is_whole && !ur_span_is(rest, "x")))
    return UR_FAIL(diag, UR_ERR_INPUT, at, "'%.*s' is not a number of cards", UR_QUOTED(text));
  *out = 0;
  for (uint32_t i = 0; i < digits; i++) {
    *out = *out * 10 + (uint32_t)(ur_span_at(text, i) - '0');
    if (*out > UR_MOST_DECK_CARDS)
      return fail_too_many(at, diag);
  }
  return UR_OK;
}

// The underscores are for "_____", which is a card.
static bool could_be_name(const char *name) {
  for (; *name; name++)
    if (ur_is_letter(*name) || *name == '_' || (*name & 0x80))
      return true;
  return false;
}

ur_status ur_listing_add(ur_listing *listing, ur_span name, ur_listed_card card) {
  ur_diag *diag = listing->diag;
  if (name.length > LONGEST_NAME)
    return UR_FAIL(diag, UR_ERR_INPUT, card.span,
                   "this is too long for a card's name: the limit is %d bytes", LONGEST_NAME);
  card.name = tidy_copy(&listing->deck->arena, name);
  if (!card.name)
    return ur_fail_memory(diag);
  if (!could_be_name(card.name))
    return UR_FAIL(diag, UR_ERR_INPUT, card.span, "expected a card's name");
  if (card.part == UR_PART_OUTSIDE) {
    if (!listing->outside)
      listing->first_outside = card.span;
    listing->outside += card.count;
    return UR_OK;
  }
  if (!card.count) {
    ur_listing_warn(listing, card.span, "the count of '%s' is 0, so it is left out", card.name);
    return UR_OK;
  }
  listing->total += card.count;
  if (listing->total > UR_MOST_DECK_CARDS)
    return fail_too_many(card.span, diag);
  return UR_LIST_PUSH(&listing->cards, card) ? UR_OK : ur_fail_memory(diag);
}
