// What a deck is made of.
#include "api/card_data.h"
#include "api/deck/report.h"
#include "cards/deck/cost.h"

// Dearer cards, which only joke sets have, share the last row.
enum { MOST_MANA = 20 };

static const char *const zones[] = {"main", "sideboard", "commander"};

static ur_status add_unknown(ur_node *list, const ur_deck_report *report,
                             const ur_deck_entry *entry) {
  const char *nearest = NULL;
  UR_TRY(ur_card_nearest(&nearest, report->index, entry->name, &report->query->diag));
  ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
  ur_add_string(node, "name", entry->name);
  ur_add_count(node, "count", entry->count);
  ur_add_string(node, "zone", zones[entry->zone]);
  ur_add_count(node, "line", ur_span_line(entry->span));
  ur_add_string(node, "nearest", nearest);
  return UR_OK;
}

ur_status ur_deck_add_heading(const ur_deck_report *report) {
  const ur_deck *deck = report->question.deck;
  const char *data = ur_card_index_source(report->index);
  ur_node *answer = report->query->answer;
  ur_add_string(answer, "title", deck->title);
  ur_add_string(answer, "format", deck->format);
  ur_add_count(answer, "main", ur_deck_size(deck, UR_ZONE_MAIN));
  ur_add_count(answer, "sideboard", ur_deck_size(deck, UR_ZONE_SIDEBOARD));
  ur_add_string(answer, "card_data", data);
  ur_node *commanders = ur_add_node(answer, "commanders", UR_NODE_LIST);
  ur_node *unknown = ur_add_node(answer, "unknown", UR_NODE_LIST);
  for (size_t i = 0; i < deck->entries.count; i++) {
    const ur_deck_entry *entry = &deck->entries.items[i];
    if (entry->zone == UR_ZONE_COMMANDER)
      ur_add_string(commanders, NULL, entry->name);
    if (data && !entry->card)
      UR_TRY(add_unknown(unknown, report, entry));
  }
  return UR_OK;
}

void ur_deck_add_entries(const ur_deck_report *report) {
  const ur_deck *deck = report->question.deck;
  ur_node *list = ur_add_node(report->query->answer, "entries", UR_NODE_LIST);
  for (size_t i = 0; i < deck->entries.count; i++) {
    const ur_deck_entry *entry = &deck->entries.items[i];
    ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_string(node, "name", entry->name);
    ur_add_count(node, "count", entry->count);
    ur_add_string(node, "zone", zones[entry->zone]);
    if (entry->card)
      ur_add_card(node, "card", entry->card);
    else
      ur_add_node(node, "card", UR_NODE_NULL);
  }
}

typedef bool card_test(const ur_card *card, unsigned about);

static uint32_t count_known(const ur_deck *deck, card_test *test, unsigned about) {
  uint32_t count = 0;
  for (size_t i = 0; i < deck->entries.count; i++) {
    const ur_deck_entry *entry = &deck->entries.items[i];
    if (entry->zone == UR_ZONE_MAIN && entry->card && (!test || test(entry->card, about)))
      count += entry->count;
  }
  return count;
}

static bool is_spell_of(const ur_card *card, unsigned colour) {
  return !card->is_land && (colour == UR_COLOURLESS ? !card->colours : card->colours & colour);
}

static uint32_t count_sources(const ur_deck *deck, unsigned colour) {
  uint32_t count = 0;
  for (size_t i = 0; i < deck->entries.count; i++) {
    const ur_deck_entry *entry = &deck->entries.items[i];
    if (entry->zone == UR_ZONE_MAIN && (ur_land_mana(deck, entry->card) & colour))
      count += entry->count;
  }
  return count;
}

static void add_colours(ur_node *list, const ur_deck *deck, bool has_data) {
  static const char *const names[] = {"white", "blue", "black", "red", "green", "colourless"};
  for (unsigned i = 0; i < UR_COUNT_OF(names); i++) {
    uint32_t spells = count_known(deck, is_spell_of, 1U << i);
    uint32_t lands = count_sources(deck, 1U << i);
    if (!spells && !lands)
      continue;
    ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_string(node, "colour", names[i]);
    if (has_data)
      ur_add_count(node, "spells", spells);
    ur_add_count(node, "lands", lands);
  }
}

static const char *const types[] = {"Creature",     "Instant", "Sorcery", "Artifact", "Enchantment",
                                    "Planeswalker", "Battle",  "Kindred", "Tribal",   "Land"};

// By the front face, before its subtypes.
static bool has_type(const ur_card *card, unsigned type) {
  const char *line = card->type_line, *found = strstr(line, types[type]);
  const char *back = strstr(line, " // "), *subtypes = strstr(line, "—");
  return found && (!back || found < back) && (!subtypes || found < subtypes);
}

static void add_type(ur_node *list, const char *name, uint32_t cards) {
  if (!cards)
    return;
  ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
  ur_add_string(node, "type", name);
  ur_add_count(node, "cards", cards);
}

static bool costs_at_least(const ur_card *card, unsigned mana) {
  return !card->is_land && card->mana_value >= mana;
}

static void add_curve(ur_node *list, const ur_deck *deck) {
  uint32_t left = count_known(deck, costs_at_least, 0);
  for (unsigned mana = 0; left; mana++) {
    uint32_t dearer = mana < MOST_MANA ? count_known(deck, costs_at_least, mana + 1) : 0;
    ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_count(node, "mana_value", mana);
    ur_add_count(node, "cards", left - dearer);
    left = dearer;
  }
}

void ur_deck_add_makeup(const ur_deck_report *report) {
  const ur_deck *deck = report->question.deck;
  ur_node *answer = report->query->answer;
  add_colours(ur_add_node(answer, "colours", UR_NODE_LIST), deck,
              ur_card_index_source(report->index));
  ur_node *list = ur_add_node(answer, "types", UR_NODE_LIST);
  for (unsigned i = 0; i < UR_COUNT_OF(types); i++)
    add_type(list, types[i], count_known(deck, has_type, i));
  add_type(list, "unknown", ur_deck_size(deck, UR_ZONE_MAIN) - count_known(deck, NULL, 0));
  add_curve(ur_add_node(answer, "curve", UR_NODE_LIST), deck);
}
