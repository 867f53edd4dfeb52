// The command "deck": reads the list and the conditions, and chooses what to answer.
#include "api/card_data.h"
#include "api/deck/report.h"
#include "base/text.h"

enum { USUAL_TURNS = 7, USUAL_WANT_TURNS = 10, USUAL_LEAST_HAND = 5 };

typedef struct {
  ur_deck_report report;
  ur_deck deck;
  ur_want *want, *keep;
} deck_work;

static ur_status check_options(ur_query *query) {
  UR_TRY(ur_option_needs(query, "seed", "hand"));
  UR_TRY(ur_option_needs(query, "n", "hand"));
  UR_TRY(ur_option_needs(query, "down-to", "keep"));
  UR_TRY(ur_option_needs(query, "format", "o"));
  UR_TRY(ur_option_excludes(query, "hand", "vary"));
  if (ur_has(query, "vary") && !ur_has(query, "want")) {
    UR_TRY(ur_option_needs(query, "keep", "want"));
    UR_TRY(ur_option_needs(query, "turn", "want"));
  }
  return UR_OK;
}

static ur_status read_turns(ur_draw_question *question, ur_query *query) {
  bool is_table = ur_has(query, "want") && !ur_has(query, "hand");
  uint64_t turn = is_table ? USUAL_WANT_TURNS : USUAL_TURNS, least = USUAL_LEAST_HAND;
  UR_TRY(ur_option_count(&turn, query, "turn", 1, UR_MOST_DRAW_TURNS));
  UR_TRY(ur_option_count(&least, query, "down-to", 1, UR_OPENING_HAND));
  bool charts_turns = ur_deck_file_is_chart(query) && !ur_has(query, "vary");
  question->last_turn = (uint32_t)turn;
  question->first_turn = ur_has(query, "turn") && !charts_turns ? question->last_turn : 1;
  question->least_hand = (uint32_t)least;
  question->on_draw = ur_has(query, "on-draw");
  return UR_OK;
}

static ur_status read_condition(ur_want **out, const ur_deck_report *report, const char *name) {
  ur_query *query = report->query;
  if (!ur_has(query, name))
    return UR_OK;
  ur_span text;
  UR_TRY(ur_option_span(&text, query, name));
  return ur_want_parse(out, text, report->question.deck, report->index, &query->host, &query->diag);
}

static bool is_counted_by(const ur_want *want, const char *text) {
  for (size_t i = 0; want && ur_want_group_at(want, i); i++)
    if (strcmp(ur_want_group_at(want, i)->query, text) == 0)
      return true;
  return false;
}

// So that a query which catches more or less than was meant can be seen to.
static void add_groups(ur_node *list, const ur_deck *deck, const ur_want *want,
                       const ur_want *listed) {
  const ur_want_group *group;
  for (size_t i = 0; want && (group = ur_want_group_at(want, i)); i++) {
    if (is_counted_by(listed, group->query))
      continue;
    ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_string(node, "query", group->query);
    ur_node *names = ur_add_node(node, "names", UR_NODE_LIST);
    uint32_t cards = 0;
    for (size_t entry = 0; entry < deck->entries.count; entry++)
      if (group->has[entry]) {
        ur_add_string(names, NULL, deck->entries.items[entry].name);
        cards += deck->entries.items[entry].count;
      }
    ur_add_count(node, "cards", cards);
  }
}

static void add_question(const ur_deck_report *report) {
  const ur_draw_question *question = &report->question;
  ur_query *query = report->query;
  ur_add_bool(query->answer, "on_draw", question->on_draw);
  if (question->want)
    ur_add_string(query->answer, "want", ur_text_of(query, "want"));
  if (question->keep) {
    ur_add_string(query->answer, "keep", ur_text_of(query, "keep"));
    ur_add_count(query->answer, "down_to", question->least_hand);
    ur_add_string(query->answer, "bottom", UR_BOTTOM_RULE);
  }
  if (!question->want && !question->keep)
    return;
  ur_node *groups = ur_add_node(query->answer, "groups", UR_NODE_LIST);
  add_groups(groups, question->deck, question->want, NULL);
  add_groups(groups, question->deck, question->keep, question->want);
}

static ur_status add_overview(const ur_deck_report *report) {
  ur_deck_add_entries(report);
  ur_deck_add_makeup(report);
  ur_deck_add_drawn(report);
  return ur_card_index_source(report->index) ? ur_deck_add_casting(report, NULL, 0) : UR_OK;
}

static ur_status add_answers(const ur_deck_report *report) {
  ur_query *query = report->query;
  if (ur_has(query, "hand"))
    return ur_deck_add_hands(report);
  if (ur_has(query, "vary"))
    return ur_deck_add_variants(report);
  if (report->question.want || report->question.keep)
    return ur_deck_add_odds(query->answer, report, report->question.deck);
  bool only_converts = ur_has(query, "o") && !ur_deck_file_is_chart(query);
  return only_converts ? UR_OK : add_overview(report);
}

static ur_status answer(deck_work *work) {
  ur_deck_report *report = &work->report;
  ur_query *query = report->query;
  UR_TRY(check_options(query));
  UR_TRY(read_turns(&report->question, query));
  const ur_source *source = NULL;
  UR_TRY(
      ur_text_read(&source, &query->work, &query->host, ur_text_of(query, "file"), &query->diag));
  UR_TRY(ur_card_data_open(&report->index, query));
  UR_TRY(ur_deck_check_file(report));
  UR_TRY(ur_deck_read(&work->deck, source, report->index, &query->host, &query->diag));
  UR_TRY(ur_deck_add_heading(report));
  UR_TRY(read_condition(&work->want, report, "want"));
  UR_TRY(read_condition(&work->keep, report, "keep"));
  report->question.want = work->want;
  report->question.keep = work->keep;
  add_question(report);
  UR_TRY(add_answers(report));
  UR_TRY(ur_tree_status(&query->tree, &query->diag));
  return ur_has(query, "o") ? ur_deck_write_file(report) : UR_OK;
}

ur_status ur_answer_deck(ur_query *query) {
  deck_work work = {.report = {.query = query, .question = {.deck = &work.deck}}};
  ur_status status = answer(&work);
  if (work.want)
    ur_want_free(work.want);
  if (work.keep)
    ur_want_free(work.keep);
  ur_deck_release(&work.deck);
  if (work.report.index)
    ur_card_index_close(work.report.index);
  return status;
}
