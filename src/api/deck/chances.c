// The chances of drawing a card, of casting it, and of a condition.
#include "api/deck/report.h"
#include "api/odds/figures.h"
#include "cards/deck/casting.h"

static void add_chance(ur_node *parent, mpq_srcptr chance) {
  ur_add_fraction(parent, "probability", chance);
  ur_add_measure(parent, "share", ur_ratio(mpq_numref(chance), mpq_denref(chance)));
  ur_add_string(parent, "percent", ur_percent_of(mpq_numref(chance), mpq_denref(chance)).text);
}

static void add_turn(ur_node *node, uint32_t turn, uint32_t seen, mpq_srcptr chance) {
  ur_add_count(node, "turn", turn);
  ur_add_count(node, "seen", seen);
  add_chance(node, chance);
}

void ur_deck_add_drawn(const ur_deck_report *report) {
  const ur_draw_question *question = &report->question;
  uint32_t library = ur_deck_size(question->deck, UR_ZONE_MAIN);
  ur_node *list = ur_add_node(report->query->answer, "cards", UR_NODE_LIST);
  mpq_t chance;
  mpq_init(chance);
  for (size_t i = 0; i < question->deck->entries.count; i++) {
    const ur_deck_entry *entry = &question->deck->entries.items[i];
    if (entry->zone != UR_ZONE_MAIN)
      continue;
    ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_string(node, "name", entry->name);
    ur_add_count(node, "count", entry->count);
    ur_node *turns = ur_add_node(node, "by_turn", UR_NODE_LIST);
    for (uint32_t turn = 1; turn <= question->last_turn; turn++) {
      uint32_t seen = ur_cards_seen(library, turn, question->on_draw);
      ur_chance_of_any(chance, library, entry->count, seen);
      add_turn(ur_add_node(turns, NULL, UR_NODE_OBJECT), turn, seen, chance);
    }
  }
  mpq_clear(chance);
}

// UR_NO for a card with no cost to pay.
static ur_status add_spell_chances(ur_node *node, const ur_deck_report *report, const ur_deck *deck,
                                   size_t entry) {
  ur_query *query = report->query;
  ur_work work = {.task = "casting", .done = (double)entry, .total = (double)deck->entries.count};
  UR_TRY(ur_host_poll(&query->host, work, &query->diag));
  ur_casting casting;
  ur_status status = ur_casting_chance(&casting, deck, &deck->entries.items[entry],
                                       report->question.on_draw, &query->diag);
  if (status == UR_OK) {
    ur_add_count(node, "turn", casting.turn);
    add_chance(ur_add_node(node, "enough_lands", UR_NODE_OBJECT), casting.enough_lands);
    add_chance(ur_add_node(node, "payable", UR_NODE_OBJECT), casting.payable);
    add_chance(ur_add_node(node, "cast", UR_NODE_OBJECT), casting.cast);
  }
  ur_casting_release(&casting);
  return status;
}

static ur_status add_spell(ur_node *list, const ur_deck_report *report, size_t entry,
                           const ur_deck *variants, size_t count) {
  const ur_deck_entry *spell = &report->question.deck->entries.items[entry];
  ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
  ur_add_string(node, "name", spell->name);
  ur_add_string(node, "cost", spell->card->mana_cost);
  ur_status status = add_spell_chances(node, report, report->question.deck, entry);
  if (status == UR_NO)
    ur_add_string(node, "note", "no cost to pay");
  if (status != UR_OK || !count)
    return status == UR_NO ? UR_OK : status;
  ur_node *by_variant = ur_add_node(node, "by_variant", UR_NODE_LIST);
  for (const ur_deck *deck = variants; deck < variants + count; deck++)
    if (deck->entries.items[entry].count)
      UR_TRY(add_spell_chances(ur_add_node(by_variant, NULL, UR_NODE_OBJECT), report, deck, entry));
    else
      ur_add_node(by_variant, NULL, UR_NODE_NULL);
  return UR_OK;
}

ur_status ur_deck_add_casting(const ur_deck_report *report, const ur_deck *variants, size_t count) {
  const ur_deck *deck = report->question.deck;
  ur_node *list = ur_add_node(report->query->answer, "casting", UR_NODE_LIST);
  for (size_t i = 0; i < deck->entries.count; i++) {
    const ur_deck_entry *entry = &deck->entries.items[i];
    if (entry->zone != UR_ZONE_SIDEBOARD && entry->card && !entry->card->is_land)
      UR_TRY(add_spell(list, report, i, variants, count));
  }
  ur_add_string(report->query->answer, "not_modelled", ur_casting_leaves_out);
  return UR_OK;
}

static void add_mulligans(ur_node *parent, const ur_draw_question *question,
                          const ur_draw_odds *odds) {
  ur_node *list = ur_add_node(parent, "mulligans", UR_NODE_LIST);
  for (uint32_t size = UR_OPENING_HAND; size >= question->least_hand; size--) {
    ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_count(node, "hand", size);
    add_chance(node, odds->kept[size]);
    if (question->want && mpq_sgn(odds->kept[size]))
      add_chance(ur_add_node(node, "want", UR_NODE_OBJECT), odds->given_kept[size]);
  }
}

static void add_want(ur_node *parent, const ur_draw_question *question, const ur_draw_odds *odds,
                     bool has_turn) {
  uint32_t library = ur_deck_size(question->deck, UR_ZONE_MAIN);
  ur_node *list = ur_add_node(parent, "by_turn", UR_NODE_LIST);
  for (uint32_t turn = question->first_turn; turn <= question->last_turn; turn++) {
    uint32_t seen = ur_cards_seen(library, turn, question->on_draw);
    add_turn(ur_add_node(list, NULL, UR_NODE_OBJECT), turn, seen, odds->by_turn[turn]);
    if (has_turn && turn == question->last_turn)
      add_turn(parent, turn, seen, odds->by_turn[turn]);
  }
}

ur_status ur_deck_add_odds(ur_node *parent, const ur_deck_report *report, const ur_deck *deck) {
  ur_query *query = report->query;
  ur_draw_question question = report->question;
  question.deck = deck;
  ur_draw_odds odds;
  ur_status status = ur_draw_odds_find(&odds, &question, &query->host, &query->diag);
  if (status == UR_OK && question.want)
    add_want(parent, &question, &odds, ur_has(query, "turn"));
  if (status == UR_OK && question.keep)
    add_mulligans(parent, &question, &odds);
  ur_draw_odds_release(&odds);
  return status;
}
