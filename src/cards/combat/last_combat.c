// Dynamic programming over the guards used gives the least of each measure apart. Those floors
// steer a branch and bound to a block that is low enough in all of them at once.
#include "cards/combat/last_combat.h"

#include <limits.h>

static ur_yield yield_sum(ur_yield a, ur_yield b) {
  return (ur_yield){a.damage + b.damage, a.early_damage + b.early_damage, a.value + b.value};
}

static void lower_to(int *least, int value) { *least = value < *least ? value : *least; }

static ur_yield floor_of(ur_battle *battle, unsigned side, ur_troop attackers, ur_troop guards) {
  if (!attackers)
    return (ur_yield){0};
  ur_memo_key key = ur_memo_about(UR_MEMO_FLOOR, side, attackers, guards);
  const ur_yield *known = ur_battle_recall(battle, key);
  if (known)
    return *known;
  const ur_army *army = &battle->armies[side], *foes = &battle->armies[!side];
  unsigned first = ur_troop_first(attackers);
  ur_troop others = ur_troop_minus(army, attackers, 1u << first);
  ur_troop useful = ur_troop_stoppers(army, others);
  ur_troop able = guards & army->stoppers[first], blockers = able;
  ur_yield least = {INT_MAX, INT_MAX, INT_MAX};
  do {
    if (!ur_menace_allows(&army->members[first], blockers))
      continue;
    const ur_fight *fight = ur_fight_between(battle, side, first, blockers);
    if (!ur_battle_step(battle))
      return (ur_yield){0};
    ur_troop left = ur_troop_minus(foes, guards, blockers) & useful;
    ur_yield sum = yield_sum(fight->best, floor_of(battle, side, others, left));
    lower_to(&least.damage, sum.damage);
    lower_to(&least.early_damage, sum.early_damage);
    lower_to(&least.value, sum.value);
  } while (ur_troop_next(foes, able, &blockers));
  ur_battle_remember(battle, key, &least, sizeof least);
  return least;
}

typedef struct {
  ur_battle *battle;
  unsigned side;
  int life, enough;
  bool is_found;
  ur_defence trial, best;
} block_search;

static bool is_settled(const block_search *s) {
  return (s->is_found && s->best.value <= s->enough) || s->battle->is_stopped;
}

// Equal attackers take their blockers in falling order, of which `most` is the bound.
static void extend_block(block_search *s, unsigned depth, ur_troop attackers, ur_troop guards,
                         ur_troop most, ur_yield so_far) {
  const ur_army *army = &s->battle->armies[s->side], *foes = &s->battle->armies[!s->side];
  guards &= ur_troop_stoppers(army, attackers);
  ur_yield least = yield_sum(so_far, floor_of(s->battle, s->side, attackers, guards));
  if (least.damage >= s->life || least.early_damage >= s->life || least.value >= s->best.value)
    return;
  if (!attackers) {
    s->best = s->trial;
    s->best.value = so_far.value;
    s->is_found = true;
    return;
  }
  unsigned first = ur_troop_first(attackers);
  ur_troop others = ur_troop_minus(army, attackers, 1u << first);
  ur_troop able = guards & army->stoppers[first], idle = able;
  do {
    ur_troop blockers = ur_troop_minus(foes, able, idle);
    if (blockers > most || !ur_menace_allows(&army->members[first], blockers))
      continue;
    const ur_fight *fight = ur_fight_between(s->battle, s->side, first, blockers);
    if (!ur_battle_step(s->battle))
      return;
    s->trial.blockers[depth] = blockers;
    extend_block(s, depth + 1, others, ur_troop_minus(foes, guards, blockers),
                 others >> first & 1 ? blockers : UINT32_MAX, yield_sum(so_far, fight->best));
  } while (!is_settled(s) && least.value < s->best.value && ur_troop_next(foes, able, &idle));
}

bool ur_best_defence(ur_defence *out, ur_battle *battle, ur_assault assault, int enough) {
  block_search s = {.battle = battle,
                    .side = assault.side,
                    .life = assault.life,
                    .enough = enough,
                    .best.value = INT_MAX};
  battle->positions++;
  extend_block(&s, 0, assault.attackers, assault.guards, UINT32_MAX, (ur_yield){0});
  *out = s.best;
  return s.is_found;
}

bool ur_is_lethal(ur_battle *battle, ur_assault assault) {
  ur_defence defence;
  if (ur_greedy_block(&defence, battle->armies, assault) < assault.life)
    return false;
  return ur_sure_damage(battle->armies, assault) >= assault.life ||
         !ur_best_defence(&defence, battle, assault, INT_MAX);
}

// An attacker can spoil an attack only by giving a blocker with lifelink something to hit.
static ur_troop doubtful_attackers(const ur_battle *battle, ur_assault assault) {
  ur_troop healers = assault.guards & battle->armies[!assault.side].lifelinked, doubtful = 0;
  for (ur_troop left = assault.attackers; left; left &= left - 1)
    if (battle->armies[assault.side].stoppers[ur_troop_first(left)] & healers)
      doubtful |= left & -left;
  return doubtful;
}

static bool try_attacks(ur_troop *attack, ur_battle *battle, ur_assault assault) {
  const ur_army *army = &battle->armies[assault.side];
  ur_troop doubtful = doubtful_attackers(battle, assault), chosen = doubtful;
  ur_troop sure = assault.attackers & ~doubtful;
  ur_defence defence;
  if (ur_greedy_block(&defence, battle->armies, assault) < assault.life)
    return false;
  do {
    *attack = assault.attackers = sure | chosen;
    if (ur_is_lethal(battle, assault))
      return true;
  } while (ur_battle_step(battle) && ur_troop_next(army, doubtful, &chosen));
  return false;
}

bool ur_find_lethal(ur_troop *attack, ur_battle *battle, ur_assault assault) {
  typedef struct {
    int fatal, safe; // The most life known to die, and the least known to live.
    ur_troop attack;
  } bounds;
  ur_memo_key key = ur_memo_about(UR_MEMO_LETHAL, assault.side, assault.attackers, assault.guards);
  bounds *known = ur_battle_recall(battle, key);
  if (!known) {
    bounds widest = {0, ur_troop_force(&battle->armies[assault.side], assault.attackers) + 1, 0};
    known = ur_battle_remember(battle, key, &widest, sizeof widest);
  }
  if (!known || assault.life >= known->safe)
    return false;
  if (assault.life > known->fatal) {
    if (!try_attacks(attack, battle, assault)) {
      known->safe = assault.life;
      return false;
    }
    known->fatal = assault.life;
    known->attack = *attack;
  }
  *attack = known->attack;
  return true;
}

int ur_swing_value(ur_battle *battle, ur_assault assault) {
  ur_memo_key key = ur_memo_about(UR_MEMO_SWING, assault.side, assault.attackers, assault.guards);
  const int *known = ur_battle_recall(battle, key);
  if (known)
    return *known;
  int best = 0;
  ur_troop attack = assault.attackers;
  do {
    int value = floor_of(battle, assault.side, attack, assault.guards).value;
    best = value > best ? value : best;
  } while (ur_battle_step(battle) &&
           ur_troop_next(&battle->armies[assault.side], assault.attackers, &attack));
  ur_battle_remember(battle, key, &best, sizeof best);
  return best;
}
