// The command "combat".
#include <stdio.h>

#include "api/card_data.h"
#include "api/combat_board.h"
#include "api/options.h"
#include "base/text.h"
#include "cards/combat/board.h"

#define DEFAULT_SECONDS 10.0

static const char *const side_names[] = {"attacker", "defender"};

typedef struct {
  ur_query *query;
  ur_card_index *index;
  ur_board_file file;
  ur_combat_question question;
  ur_combat_answer found;
  const char *names[2][UR_MOST_CREATURES]; // Creatures that share a name are numbered.
} combat;

static ur_status open_cards(ur_card_index **out, void *context) {
  combat *job = context;
  if (!job->index)
    UR_TRY(ur_card_data_open(&job->index, job->query));
  *out = job->index;
  return UR_OK;
}

static ur_status read_board(combat *job) {
  ur_query *query = job->query;
  const ur_source *source = NULL;
  UR_TRY(
      ur_text_read(&source, &query->work, &query->host, ur_text_of(query, "file"), &query->diag));
  ur_card_index *index = NULL;
  if (ur_has(query, "cards") || ur_has(query, "once"))
    UR_TRY(open_cards(&index, job));
  return ur_board_read(&job->file, &query->work, source, (ur_board_cards){open_cards, job},
                       &query->host, &query->diag);
}

static ur_status choose_attack(combat *job) {
  ur_query *query = job->query;
  job->question.has_attack = ur_has(query, "blocks");
  if (job->question.has_attack) {
    job->question.attack =
        job->file.attacking ? job->file.attacking : ur_board_ready(&job->file.board);
    if (!job->question.attack)
      return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                     "none of the attacker's creatures can attack, so there is nothing to block");
  } else if (job->file.attacking) {
    ur_diag warning = {0};
    ur_diag_set(&warning, UR_NOWHERE,
                "'attacking' counts only with --blocks; looking for the best attack instead");
    ur_host_warn(&query->host, &warning);
  }
  return UR_OK;
}

static ur_status name_creature(combat *job, unsigned side, unsigned place) {
  const ur_creature *creatures = job->file.board.creatures[side];
  const char *name = creatures[place].name;
  unsigned number = 0, total = 0;
  for (unsigned i = 0; i < job->file.board.counts[side]; i++) {
    bool is_namesake = strcmp(creatures[i].name, name) == 0;
    total += is_namesake;
    number += is_namesake && i <= place;
  }
  size_t size = strlen(name) + 16;
  char *numbered = ur_arena_alloc(&job->query->work, size);
  if (!numbered)
    return ur_fail_memory(&job->query->diag);
  snprintf(numbered, size, "%s #%u", name, number);
  job->names[side][place] = total > 1 ? numbered : name;
  return UR_OK;
}

static ur_status add_creature(ur_node *list, combat *job, unsigned side, unsigned place) {
  const ur_creature *creature = &job->file.board.creatures[side][place];
  UR_TRY(name_creature(job, side, place));
  ur_buf words = {0};
  ur_creature_describe(&words, creature);
  ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
  ur_add_string(node, "name", job->names[side][place]);
  ur_add_string(node, "read_as", words.text);
  ur_add_bool(node, "tapped", creature->is_tapped);
  ur_add_bool(node, "sick", creature->is_sick);
  ur_status status = words.failed ? ur_fail_memory(&job->query->diag) : UR_OK;
  ur_buf_free(&words);
  UR_TRY(status);
  return ur_add_creature_parts(node, &job->file, side, place, job->index, &job->query->diag);
}

static ur_status add_side(combat *job, unsigned side) {
  ur_node *node = ur_add_node(job->query->answer, side_names[side], UR_NODE_OBJECT);
  ur_add_count(node, "life", (uint64_t)job->file.board.life[side]);
  ur_node *list = ur_add_node(node, "creatures", UR_NODE_LIST);
  for (unsigned i = 0; i < job->file.board.counts[side]; i++)
    UR_TRY(add_creature(list, job, side, i));
  return UR_OK;
}

static void add_names(ur_node *parent, const char *key, const char *const *names, uint32_t set) {
  ur_node *list = ur_add_node(parent, key, UR_NODE_LIST);
  for (unsigned i = 0; i < UR_MOST_CREATURES; i++)
    if (set >> i & 1)
      ur_add_string(list, NULL, names[i]);
}

static void add_clash(ur_node *line, const combat *job, size_t step, unsigned turn) {
  const ur_clash *clash = &job->found.line.items[step];
  ur_node *node = ur_add_node(line, NULL, UR_NODE_OBJECT);
  ur_add_count(node, "turn", turn);
  ur_add_string(node, "side", side_names[clash->side]);
  ur_node *attacks = ur_add_node(node, "attacks", UR_NODE_LIST);
  for (unsigned i = 0; i < UR_MOST_CREATURES; i++) {
    if (clash->attackers >> i & 1) {
      ur_node *attack = ur_add_node(attacks, NULL, UR_NODE_OBJECT);
      ur_add_string(attack, "creature", job->names[clash->side][i]);
      add_names(attack, "blockers", job->names[!clash->side], clash->blockers[i]);
    }
  }
  ur_node *died = ur_add_node(node, "died", UR_NODE_OBJECT);
  ur_node *life = ur_add_node(node, "life", UR_NODE_OBJECT);
  for (unsigned side = 0; side < 2; side++) {
    char number[16];
    snprintf(number, sizeof number, "%d", clash->life[side]);
    add_names(died, side_names[side], job->names[side], clash->died[side]);
    ur_add_text(life, side_names[side], UR_NODE_NUMBER, number);
  }
  ur_add_creature_states(node, &job->file.board, job->found.line.items, step);
}

static void add_line(const combat *job) {
  ur_node *line = ur_add_node(job->query->answer, "line", UR_NODE_LIST);
  unsigned turn = 0;
  for (size_t i = 0; i < job->found.line.count; i++) {
    turn += job->found.line.items[i].side == 0;
    add_clash(line, job, i, turn);
  }
}

static void add_rules(const combat *job) {
  ur_node *list = ur_add_node(job->query->answer, "not_modelled", UR_NODE_LIST);
  for (size_t i = 0; i < job->file.not_modelled.count; i++) {
    const ur_unmodelled_rule *rule = &job->file.not_modelled.items[i];
    ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_string(node, "creature", rule->creature);
    ur_add_string(node, "side", side_names[rule->side]);
    ur_add_count(node, "line", rule->line);
    ur_add_string(node, "text", rule->text);
  }
}

static void add_turns(ur_node *parent, const char *key, unsigned turns) {
  if (turns)
    ur_add_count(parent, key, turns);
  else
    ur_add_string(parent, key, NULL);
}

// What the attacker does first. NULL when the attack was given, or nothing was searched.
static const char *plan_of(const combat *job) {
  if (job->question.has_attack || !job->found.line.count)
    return NULL;
  uint32_t attack = job->found.line.items[0].attackers;
  if (!attack)
    return "hold";
  return attack == ur_board_ready(&job->file.board) ? "race" : "split";
}

static ur_status add_answer(combat *job) {
  const ur_combat_answer *found = &job->found;
  ur_node *answer = job->query->answer;
  bool is_decided = found->turns_searched >= job->question.turns;
  bool is_complete = is_decided && !found->is_line_unfinished;
  add_turns(answer, "wins_in", found->wins_in);
  add_turns(answer, "loses_in", found->loses_in);
  ur_add_bool(answer, "complete", is_complete);
  ur_add_count(answer, "turns", job->question.turns);
  ur_add_count(answer, "turns_searched", found->turns_searched);
  ur_add_count(answer, "positions", found->positions);
  ur_add_bool(answer, "attack_given", job->question.has_attack);
  ur_add_string(answer, "plan", plan_of(job));
  UR_TRY(add_side(job, 0));
  UR_TRY(add_side(job, 1));
  add_line(job);
  add_rules(job);
  if (is_complete)
    return UR_OK;
  if (is_decided)
    ur_diag_set(&job->query->diag, UR_NOWHERE,
                "time ran out: the verdict is exact, but the line is only the best so far");
  else
    ur_diag_set(&job->query->diag, UR_NOWHERE,
                "time ran out with %u of %u turns searched in full; this is the best so far",
                found->turns_searched, job->question.turns);
  ur_diag_hint(&job->query->diag, "allow more than %g s with --timeout", job->question.seconds);
  return UR_ERR_LIMIT;
}

static ur_status answer_combat(combat *job) {
  ur_query *query = job->query;
  uint64_t turns = 1;
  job->question = (ur_combat_question){
      .board = &job->file.board, .seconds = DEFAULT_SECONDS, .host = &query->host};
  UR_TRY(ur_option_count(&turns, query, "turns", 1, UR_MOST_COMBAT_TURNS));
  UR_TRY(ur_option_seconds(&job->question.seconds, query, "timeout"));
  job->question.turns = (unsigned)turns;
  UR_TRY(read_board(job));
  UR_TRY(choose_attack(job));
  UR_TRY(ur_combat_solve(&job->found, &job->question, &query->diag));
  return add_answer(job);
}

ur_status ur_answer_combat(ur_query *query) {
  combat job = {.query = query};
  ur_status status = answer_combat(&job);
  UR_LIST_FREE(&job.found.line);
  UR_LIST_FREE(&job.file.not_modelled);
  if (job.index)
    ur_card_index_close(job.index);
  return status;
}
