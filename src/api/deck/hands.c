// The option "hand": sample hands.
#include "api/deck/report.h"

enum { MOST_HANDS = 10000 };

static void add_names(ur_node *parent, const char *key, const ur_deck *deck, const uint32_t *cards,
                      uint32_t count) {
  ur_node *list = ur_add_node(parent, key, UR_NODE_LIST);
  for (uint32_t i = 0; i < count; i++)
    ur_add_string(list, NULL, deck->entries.items[cards[i]].name);
}

static void add_hand(ur_node *list, const ur_draw_question *question, const ur_sample_hand *hand) {
  ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
  ur_add_count(node, "mulligans", hand->mulligans);
  add_names(node, "hand", question->deck, hand->hand, hand->hand_count);
  add_names(node, "bottom", question->deck, hand->bottomed, hand->mulligans);
  add_names(node, "draws", question->deck, hand->draws, hand->draw_count);
  if (question->want)
    ur_add_bool(node, "wanted", hand->is_wanted);
}

ur_status ur_deck_add_hands(const ur_deck_report *report) {
  ur_query *query = report->query;
  uint64_t state = 1, count = 1;
  UR_TRY(ur_option_count(&state, query, "seed", 0, UINT64_MAX));
  UR_TRY(ur_option_count(&count, query, "n", 1, MOST_HANDS));
  ur_add_string(query->answer, "seed",
                ur_integer_format((ur_integer){.magnitude = state}, 10).text);
  ur_add_count(query->answer, "turn", report->question.last_turn);
  ur_node *list = ur_add_node(query->answer, "hands", UR_NODE_LIST);
  for (uint64_t i = 0; i < count; i++) {
    ur_work work = {.task = "dealing", .done = (double)i, .total = (double)count};
    UR_TRY(ur_host_poll(&query->host, work, &query->diag));
    ur_sample_hand hand;
    UR_TRY(ur_sample_hand_deal(&hand, &report->question, &state, &query->diag));
    add_hand(list, &report->question, &hand);
  }
  return UR_OK;
}
