// Deepens the search turn by turn, and tells its line in terms of the board.
#include "cards/combat/combat.h"

#include "base/workers.h"
#include "cards/combat/choice.h"

enum { MOST_STRENGTH = 9999, MOST_LIFE = 1000000000 };

// A forced result is of little use without its line, which may take this much longer.
#define GRACE_SECONDS 0.25

// A position, by places on the board.
typedef struct {
  unsigned side;
  int life[2];
  uint32_t alive[2], tapped[2], sick;
  bool is_opening;
} scene;

static scene opening_scene(const ur_board *board) {
  scene now = {.life = {board->life[0], board->life[1]}, .is_opening = true};
  for (unsigned side = 0; side < 2; side++)
    for (unsigned i = 0; i < board->counts[side]; i++) {
      now.alive[side] |= 1u << i;
      now.tapped[side] |= (uint32_t)board->creatures[side][i].is_tapped << i;
      now.sick |= (uint32_t)(side == 0 && board->creatures[side][i].is_sick) << i;
    }
  return now;
}

static uint32_t ready_places(const scene *now, const ur_combat_question *question) {
  if (now->is_opening && question->has_attack)
    return question->attack;
  return now->alive[now->side] & ~now->tapped[now->side] & ~now->sick;
}

static ur_position position_of(const ur_battle *battle, const scene *now,
                               const ur_combat_question *question) {
  ur_position at = {.side = now->side,
                    .is_declared = now->is_opening && question->has_attack,
                    .is_opening = now->is_opening};
  for (unsigned side = 0; side < 2; side++) {
    at.life[side] = now->life[side];
    at.alive[side] = ur_troop_at(&battle->armies[side], now->alive[side]);
    at.untapped[side] = ur_troop_at(&battle->armies[side], now->alive[side] & ~now->tapped[side]);
  }
  const ur_army *army = &battle->armies[at.side];
  at.ready = ur_troop_at(army, ready_places(now, question)) & army->aggressive;
  return at;
}

static ur_clash clash_of(const ur_battle *battle, const scene *now, const ur_play *play,
                         uint32_t ready) {
  unsigned side = now->side, count = (unsigned)__builtin_popcount(play->attack);
  const ur_army *army = &battle->armies[side], *foes = &battle->armies[!side];
  ur_clash clash = {.side = side, .life = {now->life[0], now->life[1]}};
  int early_damage = 0;
  for (unsigned i = 0; i < count; i++)
    early_damage += play->endings[i].first_step.damage;
  bool ends_early = early_damage >= now->life[!side];
  uint32_t guards = now->alive[!side] & ~now->tapped[!side];
  ur_troop left = play->attack;
  for (unsigned i = 0; i < count; i++, left &= left - 1) {
    const ur_outcome *outcome = ends_early ? &play->endings[i].first_step : &play->endings[i].whole;
    uint32_t attacker = ur_troop_places(army, left & -left, ready & ~clash.attackers);
    uint32_t blockers = ur_troop_places(foes, play->blockers[i], guards);
    guards &= ~blockers;
    clash.attackers |= attacker;
    clash.blockers[__builtin_ctz(attacker)] = blockers;
    clash.died[side] |= outcome->lost ? attacker : 0;
    clash.died[!side] |= ur_troop_places(foes, outcome->killed, blockers);
    clash.life[side] += outcome->gain;
    clash.life[!side] -= outcome->damage;
  }
  return clash;
}

static void advance(scene *now, const ur_clash *clash, const ur_board *board) {
  for (unsigned i = 0; i < board->counts[now->side]; i++)
    if (!(board->creatures[now->side][i].abilities & UR_VIGILANCE))
      now->tapped[now->side] |= clash->attackers & 1u << i;
  for (unsigned side = 0; side < 2; side++) {
    now->life[side] = clash->life[side];
    now->alive[side] &= ~clash->died[side];
  }
  now->side = !now->side;
  now->tapped[now->side] = now->sick = 0;
  now->is_opening = false;
}

// What each side must keep true for `combats` more: the winner its pace, and the loser its delay.
static void stake_claims(ur_claim claims[2], const ur_combat_answer *answer, int combats) {
  for (unsigned side = 0; side < 2; side++)
    claims[side] = (ur_claim){!side, combats, false};
  if (answer->wins_in || answer->loses_in) {
    unsigned winner = answer->loses_in != 0;
    claims[winner] = (ur_claim){winner, combats, true};
    claims[!winner].combats -= 2;
  }
}

// If the search stops before the first combat is chosen, the old line stays.
static void trace_line(ur_combat_answer *out, ur_battle *battle, const ur_combat_question *question,
                       int combats) {
  scene now = opening_scene(question->board);
  for (; combats > 0 && !battle->is_stopped; combats--) {
    ur_position at = position_of(battle, &now, question);
    ur_claim claims[2];
    stake_claims(claims, out, combats);
    ur_play play;
    if (!(combats == 1 ? ur_choose_last_play(&play, battle, &at)
                       : ur_choose_play(&play, battle, &at, claims)))
      return;
    ur_clash clash = clash_of(battle, &now, &play, ready_places(&now, question));
    if (now.is_opening)
      out->line.count = 0;
    if (!UR_LIST_PUSH(&out->line, clash))
      ur_battle_starve(battle);
    advance(&now, &clash, question->board);
  }
}

// Something to show if the first turn's search does not finish.
static void sketch_line(ur_combat_answer *out, ur_battle *battle, const scene *opening,
                        const ur_position *start, uint32_t ready) {
  ur_play play;
  out->is_line_unfinished = true;
  if (ur_choose_rough_play(&play, battle, start) &&
      !UR_LIST_PUSH(&out->line, clash_of(battle, opening, &play, ready)))
    ur_battle_starve(battle);
}

// Gives the number of combats in the line, or 0 if the search stopped.
static int settle(ur_combat_answer *out, ur_battle *battle, const ur_position *start,
                  unsigned turns) {
  int combats = 2 * (int)turns - 1;
  bool loses = ur_can_force(battle, start, 1, combats);
  bool wins = !loses && ur_can_force(battle, start, 0, combats);
  if (battle->is_stopped)
    return 0;
  out->wins_in = wins ? turns : 0;
  out->loses_in = loses ? turns - 1 : 0;
  out->turns_searched = turns;
  return combats - loses;
}

static void deepen(ur_combat_answer *out, ur_battle *battle, const ur_combat_question *question) {
  scene opening = opening_scene(question->board);
  ur_position start = position_of(battle, &opening, question);
  sketch_line(out, battle, &opening, &start, ready_places(&opening, question));
  for (unsigned turns = 1; turns <= question->turns && !battle->is_stopped; turns++) {
    battle->work = (ur_work){"combat search", turns - 1, question->turns, 0};
    int combats = settle(out, battle, &start, turns);
    if (!combats)
      return;
    bool is_decided = out->wins_in || out->loses_in;
    if (is_decided) {
      out->turns_searched = question->turns; // More turns would change nothing.
      out->line.count = 0;
      battle->deadline += battle->deadline > 0 ? GRACE_SECONDS : 0;
    }
    trace_line(out, battle, question, combats);
    out->is_line_unfinished = battle->is_stopped;
    if (is_decided)
      return;
  }
}

static ur_status check_side(const ur_board *board, unsigned side, ur_diag *diag) {
  const char *who = side ? "defender" : "attacker";
  if (board->life[side] < 1 || board->life[side] > MOST_LIFE)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "the %s's life must be from 1 to %d", who,
                   MOST_LIFE);
  if (board->counts[side] > UR_MOST_CREATURES)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "the %s has more than %d creatures", who,
                   UR_MOST_CREATURES);
  for (unsigned i = 0; i < board->counts[side]; i++) {
    const ur_creature *c = &board->creatures[side][i];
    if (c->power < 0 || c->power > MOST_STRENGTH || c->toughness < 1 ||
        c->toughness > MOST_STRENGTH)
      return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                     "the %s's creature %u is %d/%d, outside 0/1 to %d/%d", who, i + 1, c->power,
                     c->toughness, MOST_STRENGTH, MOST_STRENGTH);
  }
  return UR_OK;
}

static ur_status check_question(const ur_combat_question *question, ur_diag *diag) {
  const ur_board *board = question->board;
  UR_TRY(check_side(board, 0, diag));
  UR_TRY(check_side(board, 1, diag));
  if (question->turns < 1 || question->turns > UR_MOST_COMBAT_TURNS)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "the turns must be from 1 to %d",
                   UR_MOST_COMBAT_TURNS);
  for (uint32_t left = question->has_attack ? question->attack : 0; left; left &= left - 1) {
    unsigned i = (unsigned)__builtin_ctz(left);
    const ur_creature *c = &board->creatures[0][i];
    if (i >= board->counts[0] || c->is_tapped || c->is_sick || c->abilities & UR_CANNOT_ATTACK)
      return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "the attacker's creature %u cannot attack",
                     i + 1);
  }
  return UR_OK;
}

ur_status ur_combat_solve(ur_combat_answer *out, const ur_combat_question *question,
                          ur_diag *diag) {
  *out = (ur_combat_answer){0};
  UR_TRY(check_question(question, diag));
  ur_battle battle = {.host = question->host,
                      .diag = diag,
                      .deadline = question->seconds > 0 ? ur_seconds() + question->seconds : 0};
  ur_armies_muster(battle.armies, question->board);
  deepen(out, &battle, question);
  out->positions = battle.positions;
  ur_battle_release(&battle);
  return battle.status;
}
