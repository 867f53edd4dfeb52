// An assignment of damage is known by whom it kills, or by its trampling over. What a double
// striker has to spare in the first step is a pool of wounds, placed once the second step's aim is
// known.
#include "cards/combat/fight.h"

#include <limits.h>

typedef struct {
  ur_battle *battle;
  const ur_army *foes;
  const ur_creature *attacker;
  ur_troop self;
  ur_troop shielded, mortal; // Blockers with protection from it, and those that it can kill.
  UR_LIST(ur_ending) endings;
} melee;

// The fight as a step of damage begins.
typedef struct {
  bool is_first, is_blocked;
  ur_troop blockers;
  int marked; // On the attacker.
  int wounds; // On the blockers.
  ur_ending so_far;
} bout;

typedef struct {
  ur_troop killed;
  int through, dealt, wounds;
} blow;

static void play_step(melee *m, const bout *b);

static int lesser(int a, int b) { return a < b ? a : b; }
static int greater(int a, int b) { return a > b ? a : b; }
static bool has(const ur_creature *creature, unsigned abilities) {
  return creature->abilities & abilities;
}

static bool strikes(const ur_creature *creature, bool is_first) {
  return creature->power &&
         (has(creature, UR_DOUBLE_STRIKE) || has(creature, UR_FIRST_STRIKE) == is_first);
}

static int lethal_damage(const melee *m, ur_troop blockers) {
  int sum = 0;
  for (; blockers; blockers &= blockers - 1)
    sum +=
        has(m->attacker, UR_DEATHTOUCH) ? 1 : m->foes->members[ur_troop_first(blockers)].toughness;
  return sum;
}

// The damage that mortal blockers can take and all live.
static int room_for_wounds(const melee *m, ur_troop blockers) {
  return lethal_damage(m, blockers) - __builtin_popcount(blockers);
}

// How many of the blockers `wounds` can mark up to their toughness.
static int count_filled(const melee *m, ur_troop blockers, int wounds) {
  const ur_creature *members = m->foes->members;
  int count = 0;
  for (; blockers; count++) {
    unsigned least = ur_troop_first(blockers);
    for (ur_troop left = blockers; left; left &= left - 1)
      if (members[ur_troop_first(left)].toughness < members[least].toughness)
        least = ur_troop_first(left);
    wounds -= members[least].toughness;
    if (wounds < 0)
      break;
    blockers ^= 1u << least;
  }
  return count;
}

static void add_ending(melee *m, ur_ending ending) {
  ending.whole.early_damage = m->foes->lifelinked ? ending.first_step.damage : 0;
  size_t kept = 0;
  for (size_t i = 0; i < m->endings.count; i++)
    if (ur_outcome_covers(&m->endings.items[i].whole, &ending.whole))
      return;
  for (size_t i = 0; i < m->endings.count; i++)
    if (!ur_outcome_covers(&ending.whole, &m->endings.items[i].whole))
      m->endings.items[kept++] = m->endings.items[i];
  m->endings.count = kept;
  if (!UR_LIST_PUSH(&m->endings, ending))
    ur_battle_starve(m->battle);
}

// Deals the attacker's blow and the blockers' at once, and goes on to the next step.
static void land(melee *m, const bout *b, blow hit) {
  bout next = *b;
  ur_outcome *outcome = &next.so_far.whole;
  bool is_touched = false;
  for (ur_troop left = b->blockers; left; left &= left - 1) {
    const ur_creature *blocker = &m->foes->members[ur_troop_first(left)];
    if (!strikes(blocker, b->is_first))
      continue;
    next.marked += blocker->power;
    is_touched |= has(blocker, UR_DEATHTOUCH);
    outcome->damage -= has(blocker, UR_LIFELINK) ? blocker->power : 0;
  }
  if ((is_touched || next.marked >= m->attacker->toughness) && !has(m->attacker, UR_INDESTRUCTIBLE))
    outcome->lost = m->self;
  outcome->killed = ur_troop_plus(m->foes, outcome->killed, hit.killed);
  outcome->damage += hit.through;
  outcome->gain += has(m->attacker, UR_LIFELINK) ? hit.dealt : 0;
  if (b->is_first)
    next.so_far.first_step = *outcome;
  if (!b->is_first || outcome->lost) {
    add_ending(m, next.so_far);
    return;
  }
  next.is_first = false;
  next.blockers = ur_troop_minus(m->foes, b->blockers, hit.killed);
  next.wounds = hit.wounds;
  play_step(m, &next);
}

static void trample_over(melee *m, const bout *b) {
  ur_troop mortal = b->blockers & m->mortal, shielded = b->blockers & m->shielded;
  ur_troop undying = b->blockers & ~mortal & ~shielded;
  bool is_deadly = has(m->attacker, UR_DEATHTOUCH);
  int spared = is_deadly
                   ? count_filled(m, undying, b->wounds)
                   : lesser(b->wounds, room_for_wounds(m, mortal) + lethal_damage(m, undying));
  int power = m->attacker->power, through = power - lethal_damage(m, b->blockers) + spared;
  if (through <= 0)
    return;
  int wounds = 0; // With deathtouch, a point on a tougher creature spares nothing later.
  for (; undying; undying &= undying - 1) {
    int toughness = m->foes->members[ur_troop_first(undying)].toughness;
    wounds += !is_deadly || toughness == 1 ? toughness : 0;
  }
  land(m, b, (blow){mortal, through, power - lethal_damage(m, shielded), wounds});
}

static bool can_kill(const melee *m, const bout *b, ur_troop victims) {
  int spared = b->wounds ? lesser(b->wounds, room_for_wounds(m, victims)) : 0;
  return lethal_damage(m, victims) - spared <= m->attacker->power;
}

// Assigns all the damage to blockers so that just `victims` die, if that can be done.
static void strike_down(melee *m, const bout *b, ur_troop victims) {
  int power = m->attacker->power, dealt = power;
  if (!victims && !(b->blockers & ~m->mortal & ~m->shielded)) {
    dealt = lesser(power, greater(0, room_for_wounds(m, b->blockers & m->mortal) - b->wounds));
    if (dealt < power && !(b->blockers & m->shielded))
      return;
  }
  land(m, b, (blow){victims, 0, dealt, dealt - lethal_damage(m, victims)});
}

// Tries `victims` with each part of `others`, larger parts first.
static void choose_victims(melee *m, const bout *b, ur_troop victims, ur_troop others) {
  if (!ur_battle_step(m->battle))
    return;
  // A double striker may profit by sparing a blocker: to wound another, or to hit it again.
  bool may_spare = b->is_first && has(m->attacker, UR_DOUBLE_STRIKE);
  if (!others || (!may_spare && can_kill(m, b, victims | others))) {
    strike_down(m, b, victims | others);
    return;
  }
  unsigned next = ur_troop_first(others);
  if (can_kill(m, b, victims | 1u << next))
    choose_victims(m, b, victims | 1u << next, others & (others - 1));
  choose_victims(m, b, victims, others & ~m->foes->kinds[next]);
}

static void play_step(melee *m, const bout *b) {
  int power = m->attacker->power;
  if (!strikes(m->attacker, b->is_first)) {
    land(m, b, (blow){0});
  } else if (!b->blockers) {
    int through = !b->is_blocked || has(m->attacker, UR_TRAMPLE) ? power : 0;
    land(m, b, (blow){0, through, through, 0});
  } else {
    if (has(m->attacker, UR_TRAMPLE))
      trample_over(m, b);
    choose_victims(m, b, 0, b->blockers & m->mortal);
  }
}

int ur_outcome_worth(const ur_battle *battle, unsigned side, const ur_outcome *outcome) {
  return outcome->damage + outcome->gain + ur_troop_worth(&battle->armies[!side], outcome->killed) -
         ur_troop_worth(&battle->armies[side], outcome->lost);
}

static void fill_in(ur_fight *fight, const melee *m, unsigned side) {
  *fight = (ur_fight){.best = {INT_MIN, INT_MIN, INT_MIN}, .count = m->endings.count};
  for (size_t i = 0; i < fight->count; i++) {
    fight->endings[i] = m->endings.items[i];
    const ur_outcome *outcome = &fight->endings[i].whole;
    fight->best.damage = greater(fight->best.damage, outcome->damage);
    fight->best.early_damage = greater(fight->best.early_damage, outcome->early_damage);
    fight->best.value = greater(fight->best.value, ur_outcome_worth(m->battle, side, outcome));
  }
}

const ur_fight *ur_fight_between(ur_battle *battle, unsigned side, unsigned attacker,
                                 ur_troop blockers) {
  ur_memo_key key = ur_memo_about(UR_MEMO_FIGHT, side, 1u << attacker, blockers);
  ur_fight *fight = ur_battle_recall(battle, key);
  if (fight)
    return fight;
  melee m = {.battle = battle,
             .foes = &battle->armies[!side],
             .attacker = &battle->armies[side].members[attacker],
             .self = 1u << attacker};
  for (ur_troop left = blockers; left; left &= left - 1) {
    const ur_creature *blocker = &m.foes->members[ur_troop_first(left)];
    if (blocker->protection & m.attacker->colours)
      m.shielded |= left & -left;
    else if (!has(blocker, UR_INDESTRUCTIBLE))
      m.mortal |= left & -left;
  }
  play_step(&m, &(bout){.is_first = true, .is_blocked = blockers != 0, .blockers = blockers});
  fight =
      ur_battle_remember(battle, key, NULL, sizeof *fight + m.endings.count * sizeof(ur_ending));
  if (fight)
    fill_in(fight, &m, side);
  UR_LIST_FREE(&m.endings);
  return fight;
}
