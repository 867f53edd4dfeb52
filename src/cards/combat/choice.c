#include "cards/combat/choice.h"

#include <limits.h>

enum { DECISIVE = INT_MAX / 2 }; // More than any value.

// The value of the outcome, less that of the best swing back.
static int outcome_score(ur_battle *battle, const ur_position *at, ur_troop attack,
                         const ur_outcome *outcome) {
  int value = ur_outcome_worth(battle, at->side, outcome);
  if (ur_outcome_kills(outcome, at->life[!at->side]))
    return DECISIVE + value;
  ur_position next = ur_position_after(battle, at, attack, outcome);
  return value - ur_swing_value(battle, ur_all_out(&next));
}

static int reply_score(ur_battle *battle, const ur_position *at, ur_troop attack,
                       const ur_reply *reply) {
  int best = INT_MIN;
  for (size_t i = 0; i < reply->count && ur_battle_step(battle); i++) {
    int score = outcome_score(battle, at, attack, &reply->sequels[i].outcome);
    best = score > best ? score : best;
  }
  return best;
}

// Exact only if it is more than `rival`.
static int attack_score(ur_battle *battle, const ur_position *at, ur_troop attack, int rival) {
  const ur_replies *replies = ur_replies_to(battle, at->side, attack, at->untapped[!at->side]);
  int least = INT_MAX;
  for (size_t i = 0; replies && i < replies->count && least > rival; i++) {
    int score = reply_score(battle, at, attack, &replies->items[i]);
    least = score < least ? score : least;
  }
  return least;
}

static ur_troop choose_attack(ur_battle *battle, const ur_position *at, ur_claim claim) {
  if (at->is_declared)
    return at->ready;
  const ur_army *army = &battle->armies[at->side];
  ur_troop home = at->ready, chosen = 0;
  int best = INT_MIN;
  do {
    ur_troop attack = ur_troop_minus(army, at->ready, home);
    int score = attack_score(battle, at, attack, best);
    if (score > best && ur_attack_upholds(battle, at, attack, claim)) {
      best = score;
      chosen = attack;
    }
  } while (!battle->is_stopped && ur_troop_next(army, at->ready, &home));
  return chosen;
}

static const ur_reply *choose_reply(ur_battle *battle, const ur_position *at, ur_troop attack,
                                    ur_claim claim) {
  const ur_replies *replies = ur_replies_to(battle, at->side, attack, at->untapped[!at->side]);
  ur_claim contrary = {claim.winner, claim.combats, !claim.can};
  const ur_reply *chosen = NULL;
  int least = INT_MAX;
  for (size_t i = 0; replies && i < replies->count; i++) {
    int score = reply_score(battle, at, attack, &replies->items[i]);
    if (score < least && !ur_reply_concedes(battle, at, attack, &replies->items[i], contrary)) {
      least = score;
      chosen = &replies->items[i];
    }
  }
  return chosen;
}

static size_t choose_sequel(ur_battle *battle, const ur_position *at, ur_troop attack,
                            const ur_reply *reply, ur_claim claim) {
  size_t chosen = 0;
  int best = INT_MIN;
  for (size_t i = 0; i < reply->count; i++) {
    const ur_outcome *outcome = &reply->sequels[i].outcome;
    int score = outcome_score(battle, at, attack, outcome);
    if (score > best && ur_outcome_upholds(battle, at, attack, outcome, claim)) {
      best = score;
      chosen = i;
    }
  }
  return chosen;
}

// Of the first of the attackers. It cannot fail for a fight that is known already.
static const ur_fight *fight_of(ur_battle *battle, unsigned side, ur_troop attackers,
                                ur_troop blockers) {
  unsigned model = ur_troop_first(battle->armies[side].kinds[ur_troop_first(attackers)]);
  return ur_fight_between(battle, side, model, blockers);
}

bool ur_choose_play(ur_play *out, ur_battle *battle, const ur_position *at,
                    const ur_claim claims[2]) {
  out->attack = choose_attack(battle, at, claims[at->side]);
  const ur_reply *reply = choose_reply(battle, at, out->attack, claims[!at->side]);
  if (!reply)
    return false;
  size_t sequel = choose_sequel(battle, at, out->attack, reply, claims[at->side]), i = 0;
  if (battle->is_stopped)
    return false;
  for (ur_troop left = out->attack; left; left &= left - 1, i++) {
    const ur_fight *fight = fight_of(battle, at->side, left, reply->blockers);
    out->blockers[i] = reply->blockers;
    out->endings[i] = fight->endings[reply->sequels[sequel].ending];
    sequel = reply->sequels[sequel].rest;
    reply = reply->rest;
  }
  return true;
}

typedef enum { MOST_VALUE, MOST_DAMAGE, MOST_EARLY_DAMAGE } aim;

static const ur_ending *choose_ending(const ur_battle *battle, unsigned side, const ur_fight *fight,
                                      aim goal) {
  for (size_t i = 1; i < fight->count; i++) {
    const ur_outcome *outcome = &fight->endings[i].whole;
    if (goal == MOST_VALUE    ? ur_outcome_worth(battle, side, outcome) == fight->best.value
        : goal == MOST_DAMAGE ? outcome->damage == fight->best.damage
                              : outcome->early_damage == fight->best.early_damage)
      return &fight->endings[i];
  }
  return &fight->endings[0];
}

// Gives whether the play kills.
static bool assign_damage(ur_play *out, ur_battle *battle, ur_assault assault,
                          const ur_defence *defence, aim goal) {
  ur_outcome sum = {0};
  size_t i = 0;
  out->attack = assault.attackers;
  for (ur_troop left = out->attack; left; left &= left - 1, i++) {
    const ur_fight *fight = fight_of(battle, assault.side, left, defence->blockers[i]);
    out->blockers[i] = defence->blockers[i];
    out->endings[i] = *choose_ending(battle, assault.side, fight, goal);
    sum = ur_outcome_sum(battle, assault.side, &sum, &out->endings[i].whole);
  }
  return ur_outcome_kills(&sum, assault.life);
}

static bool play_greedily(ur_play *out, ur_battle *battle, ur_assault assault) {
  ur_defence defence;
  ur_greedy_block(&defence, battle->armies, assault);
  size_t i = 0;
  for (ur_troop left = assault.attackers; left; left &= left - 1)
    if (!fight_of(battle, assault.side, left, defence.blockers[i++]))
      return false;
  if (!assign_damage(out, battle, assault, &defence, MOST_DAMAGE) &&
      !assign_damage(out, battle, assault, &defence, MOST_EARLY_DAMAGE))
    assign_damage(out, battle, assault, &defence, MOST_VALUE);
  return true;
}

bool ur_choose_rough_play(ur_play *out, ur_battle *battle, const ur_position *at) {
  ur_assault assault = ur_all_out(at);
  assault.attackers = at->is_declared ? at->ready : 0;
  return play_greedily(out, battle, assault);
}

bool ur_choose_last_play(ur_play *out, ur_battle *battle, const ur_position *at) {
  const ur_army *army = &battle->armies[at->side];
  ur_assault assault = ur_all_out(at);
  ur_troop home = at->is_declared ? 0 : at->ready;
  if (at->is_declared ? ur_is_lethal(battle, assault)
                      : ur_find_lethal(&assault.attackers, battle, assault))
    return !battle->is_stopped && play_greedily(out, battle, assault); // No block is of any use.
  int best = INT_MIN;
  do {
    ur_defence defence;
    assault.attackers = ur_troop_minus(army, at->ready, home);
    if (!ur_best_defence(&defence, battle, assault, best) || battle->is_stopped)
      break;
    if (defence.value > best) {
      best = defence.value;
      assign_damage(out, battle, assault, &defence, MOST_VALUE);
    }
  } while (ur_troop_next(army, at->ready, &home));
  return best != INT_MIN;
}
