#include "cards/deck/formats/headings.h"

#include "cards/deck/formats/card_line.h"

static ur_span without_ends(ur_span text, const char *set) {
  text = ur_span_from(text, ur_span_skip(text, 0, set));
  while (text.length && strchr(set, ur_span_at(text, text.length - 1)))
    text.length--;
  return text;
}

// heading = words ["(" total [" cards"] ")" | ":" total] [":"], perhaps ruled or in bold. Words
// that are not known make a heading only with a total in brackets or a final colon.
bool ur_list_heading_parse(ur_list_heading *out, ur_span line) {
  ur_span words = without_ends(line, " \t*=-:[]");
  *out = (ur_list_heading){.line = line};
  bool is_closed = ur_span_at(words, words.length - 1) == ')';
  uint32_t start = words.length;
  while (start && !strchr(is_closed ? "(" : " :[", ur_span_at(words, start - 1)))
    start--;
  uint32_t end = ur_span_skip_digits(words, start);
  ur_span tail = ur_span_from(words, end);
  if (start && end > start &&
      (!tail.length || ur_span_is(tail, ")") || ur_span_is(tail, " cards)"))) {
    ur_span digits = ur_span_slice(words, start, end);
    out->has_total = ur_listing_count(&out->total, digits, digits, NULL) == UR_OK;
    words = without_ends(ur_span_slice(words, 0, start - 1), " \t*-:");
  }
  out->part = ur_deck_part_named(words);
  if (out->part != UR_PART_UNKNOWN)
    return true;
  ur_card_line card;
  bool is_card = ur_card_line_parse(&card, line, NULL) != UR_OK || card.has_count ||
                 card.style > UR_STYLE_ARENA;
  return !is_card && ((out->has_total && is_closed) || ur_span_at(line, line.length - 1) == ':');
}

static bool names_group(const ur_listed_card *card) {
  ur_source name = {.name = "", .text = card->name, .length = strlen(card->name)};
  return ur_deck_part_named(ur_span_all(&name)) == UR_PART_GROUP;
}

// Whether the card at `at` is a line like "20 Lands" with just that many cards under it.
static bool heads_its_count(const ur_listing *listing, size_t at) {
  const ur_listed_card *cards = listing->cards.items;
  if (!names_group(&cards[at]))
    return false;
  uint32_t under = 0;
  for (size_t i = at + 1; i < listing->cards.count && !names_group(&cards[i]); i++)
    under += cards[i].part == cards[at].part ? cards[i].count : 0;
  return under == cards[at].count;
}

bool ur_listing_drop_counted_headings(ur_listing *listing) {
  ur_listed_card *cards = listing->cards.items;
  size_t groups = 0;
  size_t heads = 0;
  for (size_t i = 0; i < listing->cards.count; i++) {
    groups += names_group(&cards[i]);
    heads += heads_its_count(listing, i);
  }
  bool are_headings = groups > 1 && heads == groups;
  size_t kept = 0;
  for (size_t i = 0; i < listing->cards.count; i++) {
    if (!are_headings && heads_its_count(listing, i))
      ur_listing_warn(listing, cards[i].span, "'%s' may be a heading, but is counted as cards",
                      cards[i].name);
    if (!are_headings || !names_group(&cards[i]))
      cards[kept++] = cards[i];
  }
  listing->cards.count = kept;
  return are_headings;
}
