#include "cards/deck/cost.h"

#include <string.h>

enum { MOST_GENERIC = 1000 };

// In the order of the colours' bits.
static const char letters[] = "WUBRGC";
static const char *const land_types[] = {"Plains", "Island", "Swamp", "Mountain", "Forest"};

static bool add_coloured(ur_mana_cost *cost, unsigned colours) {
  unsigned kind = 0;
  while (kind < cost->kind_count && cost->kinds[kind].colours != colours)
    kind++;
  if (kind == UR_MOST_SYMBOL_KINDS)
    return false;
  cost->kind_count += kind == cost->kind_count;
  cost->kinds[kind].colours = colours;
  cost->kinds[kind].count++;
  cost->total++;
  return true;
}

// The text between one pair of braces.
static bool add_symbol(ur_mana_cost *cost, const char *symbol, size_t length) {
  unsigned colours = 0, generic = 0;
  for (size_t i = 0; i < length; i++) {
    const char *letter = strchr(letters, symbol[i]);
    if (letter)
      colours |= 1U << (letter - letters);
    else if (symbol[i] >= '0' && symbol[i] <= '9' && generic < MOST_GENERIC)
      generic = 10 * generic + (unsigned)(symbol[i] - '0');
    else if (symbol[i] == 'S')
      generic = 1;
    else if (!strchr("/PXYZ", symbol[i]))
      return false;
  }
  if (memchr(symbol, 'P', length))
    return true;
  cost->total += colours ? 0 : generic;
  return !colours || add_coloured(cost, colours);
}

bool ur_mana_cost_read(ur_mana_cost *out, const char *text) {
  bool is_read = false;
  for (text += strspn(text, " /"); *text; text += strspn(text, " /")) {
    ur_mana_cost half = {0};
    do {
      const char *end = strchr(text, '}');
      if (*text != '{' || !end || !add_symbol(&half, text + 1, (size_t)(end - text - 1)))
        return false;
      text = end + 1;
    } while (*text == '{');
    if (!is_read || half.total < out->total)
      *out = half;
    is_read = true;
  }
  return is_read;
}

static bool can_find(const char *search, const ur_card *land) {
  if (strstr(search, "basic ") && !strstr(land->type_line, "Basic"))
    return false;
  for (size_t i = 0; i < UR_COUNT_OF(land_types); i++)
    if (strstr(search, land_types[i]) && strstr(land->type_line, land_types[i]))
      return true;
  return strstr(search, " land card") != NULL; // Not "Island card".
}

unsigned ur_land_mana(const ur_deck *deck, const ur_card *card) {
  if (!card || !(card->is_land || card->has_land_back))
    return 0;
  const char *search = card->makes ? NULL : strcasestr(card->text, "search your library for");
  unsigned mana = card->makes;
  for (size_t i = 0; search && i < deck->entries.count; i++) {
    const ur_deck_entry *entry = &deck->entries.items[i];
    if (entry->zone == UR_ZONE_MAIN && entry->card && entry->card->is_land &&
        can_find(search, entry->card))
      mana |= entry->card->makes;
  }
  return mana;
}
