#include "api/combat_board.h"

#include "cards/combat/board_words.h"

// What a creature is made of

// Its colours, abilities and protections, one by one.
static ur_status add_words(ur_node *node, const char *key, const ur_creature *creature,
                           ur_diag *diag) {
  ur_buf text = {0};
  ur_creature_describe(&text, creature);
  ur_node *list = ur_add_node(node, key, UR_NODE_LIST);
  for (char *gap = text.failed ? NULL : strchr(text.text, ' '); gap;) {
    char *word = gap + 1, *comma = strchr(word, ',');
    gap = comma ? comma + 1 : NULL;
    if (comma)
      *comma = '\0';
    ur_add_string(list, NULL, word);
  }
  ur_status status = text.failed ? ur_fail_memory(diag) : UR_OK;
  ur_buf_free(&text);
  return status;
}

// Takes `rule` off the front of *rules, if that is their first line.
static bool take_rule(const char **rules, const char *rule) {
  size_t length = strlen(rule);
  if (strncmp(*rules, rule, length) != 0 || (*rules)[length] != '\n')
    return false;
  *rules += length + 1;
  return true;
}

// Lists a creature's unmodelled rules, but for those that are `printed`. Says whether it has all of
// these. Only the creatures of one line share the address of their name.
static bool add_other_words(ur_node *list, const ur_board_file *file, const ur_creature *creature,
                            const char *printed) {
  for (size_t i = 0; i < file->not_modelled.count; i++) {
    const ur_unmodelled_rule *rule = &file->not_modelled.items[i];
    if (rule->creature == creature->name && !take_rule(&printed, rule->text))
      ur_add_string(list, NULL, rule->text);
  }
  return !*printed;
}

// Whether `creature` is `card`, perhaps with more, and not just labelled with its name.
static bool is_card(const ur_creature *creature, const ur_card *card, const ur_traits *printed) {
  const char *type = strstr(card->type_line, "Creature"), *back = strstr(card->type_line, " // ");
  return type && !(back && back < type) && !(printed->abilities & ~creature->abilities) &&
         !(printed->colours & ~creature->colours) &&
         !(printed->protection & ~creature->protection) &&
         !(creature->is_sick && printed->marks & UR_HAS_HASTE);
}

static ur_status add_card(ur_node *parent, const ur_card *card, const ur_traits *printed,
                          ur_diag *diag) {
  ur_node *node = ur_add_node(parent, "card", UR_NODE_OBJECT);
  ur_add_string(node, "power", card->power);
  ur_add_string(node, "toughness", card->toughness);
  ur_add_bool(node, "haste", printed->marks & UR_HAS_HASTE);
  ur_creature own = {.abilities = printed->abilities,
                     .colours = printed->colours,
                     .protection = printed->protection};
  return add_words(node, "words", &own, diag);
}

static ur_status add_origin(ur_node *node, const ur_board_file *file, const ur_creature *creature,
                            const ur_card *card, ur_diag *diag) {
  ur_traits printed = {0};
  if (card)
    ur_traits_of_card(&printed, card);
  const char *rules = printed.not_modelled.text ? printed.not_modelled.text : "";
  ur_status status = UR_OK;
  if (printed.not_modelled.failed) {
    status = ur_fail_memory(diag);
  } else if (card && is_card(creature, card, &printed) &&
             add_other_words(NULL, file, creature, rules)) {
    status = add_card(node, card, &printed, diag);
  } else {
    ur_add_string(node, "card", NULL);
    rules = "";
  }
  add_other_words(ur_add_node(node, "other_words", UR_NODE_LIST), file, creature, rules);
  ur_buf_free(&printed.not_modelled);
  return status;
}

static ur_status add_label(ur_node *node, const ur_creature *creature, ur_diag *diag) {
  ur_buf words = {0};
  ur_creature_describe(&words, creature);
  ur_status status = words.failed ? ur_fail_memory(diag) : UR_OK;
  if (status == UR_OK)
    ur_add_string(node, "label", strcmp(words.text, creature->name) != 0 ? creature->name : NULL);
  ur_buf_free(&words);
  return status;
}

ur_status ur_add_creature_parts(ur_node *node, const ur_board_file *file, unsigned side,
                                unsigned place, ur_card_index *index, ur_diag *diag) {
  const ur_creature *creature = &file->board.creatures[side][place];
  const ur_card *card = NULL;
  ur_diag search = {0};
  ur_status found = index ? ur_card_find(&card, index, creature->name, &search) : UR_NO;
  if (found != UR_OK && found != UR_NO) {
    *diag = search;
    return found;
  }
  ur_add_bool(node, "attacking", side == 0 && file->attacking >> place & 1);
  ur_add_count(node, "power", (uint64_t)creature->power);
  ur_add_count(node, "toughness", (uint64_t)creature->toughness);
  UR_TRY(add_label(node, creature, diag));
  UR_TRY(add_words(node, "words", creature, diag));
  return add_origin(node, file, creature, found == UR_OK ? card : NULL, diag);
}

// What a creature does

// As `line[step]` begins. Sides take turns, and each untaps when its own begins.
static bool is_tapped(const ur_creature *creature, unsigned side, unsigned place,
                      const ur_clash *line, size_t step) {
  if (step == 0)
    return creature->is_tapped;
  if (line[step].side == side)
    return false;
  return (step == 1 && creature->is_tapped) ||
         (line[step - 1].attackers >> place & 1 && !(creature->abilities & UR_VIGILANCE));
}

// Adds the position in "attacks" of the one that the creature makes or blocks.
static void add_fight(ur_node *node, const ur_clash *clash, unsigned side, unsigned place) {
  unsigned fight = 0;
  for (unsigned i = 0; i < UR_MOST_CREATURES; i++) {
    if (!(clash->attackers >> i & 1))
      continue;
    if (side == clash->side ? i == place : clash->blockers[i] >> place & 1) {
      ur_add_count(node, "attack", fight);
      return;
    }
    fight++;
  }
  ur_add_string(node, "attack", NULL);
}

static void add_side_states(ur_node *list, const ur_board *board, unsigned side,
                            const ur_clash *line, size_t step) {
  uint32_t gone = 0;
  for (size_t i = 0; i < step; i++)
    gone |= line[i].died[side];
  for (unsigned place = 0; place < board->counts[side]; place++) {
    if (gone >> place & 1)
      continue;
    const ur_creature *creature = &board->creatures[side][place];
    ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_count(node, "place", place);
    ur_add_bool(node, "tapped", is_tapped(creature, side, place, line, step));
    ur_add_bool(node, "sick", step == 0 && creature->is_sick);
    ur_add_bool(node, "dies", line[step].died[side] >> place & 1);
    add_fight(node, &line[step], side, place);
  }
}

void ur_add_creature_states(ur_node *node, const ur_board *board, const ur_clash *line,
                            size_t step) {
  ur_node *sides = ur_add_node(node, "creatures", UR_NODE_OBJECT);
  add_side_states(ur_add_node(sides, "attacker", UR_NODE_LIST), board, 0, line, step);
  add_side_states(ur_add_node(sides, "defender", UR_NODE_LIST), board, 1, line, step);
}
