// The words by which deck files name their parts.
#include "cards/deck/formats/listing.h"

// Each is followed by a bar. Only ASCII letters match in either case.
static const char *const WORDS[] = {
    [UR_PART_MAIN] = "deck|main|maindeck|main deck|mainboard|main board|decklist|deck list|library|"
                     "md|mazo|mazzo|baralho|デッキ|덱|Колода|套牌|",
    [UR_PART_SIDEBOARD] = "sideboard|side board|side|sb|sideboard cards|réserve|RÉSERVE|reserve|"
                          "reserva|banquillo|サイドボード|사이드보드|Сайдборд|Резерв|备牌|備牌|",
    [UR_PART_COMMANDER] = "commander|commanders|command zone|commandant|comandante|kommandeur|"
                          "統率者|사령관|커맨더|Командир|指挥官|指揮官|",
    [UR_PART_COMPANION] = "companion|companions|compagnon|compagno|compañero|companheiro|gefährte|"
                          "相棒|단짝|Спутник|行侣|行侶|",
    [UR_PART_OUTSIDE] = "maybeboard|maybe board|maybe|considering|wishlist|outside|token|tokens|"
                        "tokens & extras|avatar|planes|planar|scheme|schemes|conspiracy|dungeon|"
                        "attractions|contraptions|stickers|",
    [UR_PART_ABOUT] = "about|metadata|",
    [UR_PART_GROUP] = "creature|creatures|land|lands|nonland|nonlands|basic lands|spell|spells|"
                      "instant|instants|sorcery|sorceries|artifact|artifacts|enchantment|"
                      "enchantments|planeswalker|planeswalkers|battle|battles|other|others|"
                      "other spells|instants and sorceries|instants and sorc.|",
};

static bool is_among(ur_span words, const char *list) {
  ur_source source = {.name = "", .text = list, .length = strlen(list)};
  for (ur_span rest = ur_span_all(&source); rest.length;) {
    uint32_t length = (uint32_t)strcspn(ur_span_text(rest), "|");
    uint32_t same = 0;
    while (same < length && ur_lower(ur_span_at(rest, same)) == ur_lower(ur_span_at(words, same)))
      same++;
    if (same == length && length == words.length)
      return true;
    rest = ur_span_from(rest, length + 1);
  }
  return false;
}

ur_deck_part ur_deck_part_named(ur_span words) {
  for (size_t part = 0; part < UR_COUNT_OF(WORDS); part++)
    if (is_among(ur_span_trim(words), WORDS[part]))
      return (ur_deck_part)part;
  return UR_PART_UNKNOWN;
}

// Players name categories as they like, so "Tokens" is in the deck unless it is flagged. The first
// category is the one that counts.
ur_deck_part ur_deck_part_of_categories(ur_span categories) {
  uint32_t end = 0;
  while (end < categories.length && !strchr(",{", ur_span_at(categories, end)))
    end++;
  ur_span first = ur_span_trim(ur_span_slice(categories, 0, end));
  ur_deck_part part = ur_deck_part_named(first);
  if (ur_span_is(first, "sideboard") || part == UR_PART_COMMANDER || part == UR_PART_COMPANION)
    return part;
  if (ur_span_is(first, "maybeboard"))
    return UR_PART_OUTSIDE;
  for (; end < categories.length; end++)
    if (ur_span_starts(ur_span_from(categories, end), "{noDeck}"))
      return UR_PART_OUTSIDE;
  return UR_PART_UNKNOWN;
}
