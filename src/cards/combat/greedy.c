#include "cards/combat/greedy.h"

// The least damage that these blockers keep from their side.
static int damage_stopped(const ur_army armies[2], unsigned side, unsigned attacker,
                          ur_troop blockers) {
  unsigned abilities = armies[side].members[attacker].abilities;
  int force = ur_troop_force(&armies[side], 1u << attacker), soaked = 0;
  for (; blockers; blockers &= blockers - 1)
    soaked +=
        abilities & UR_DEATHTOUCH ? 1 : armies[!side].members[ur_troop_first(blockers)].toughness;
  return abilities & UR_TRAMPLE && soaked < force ? soaked : force;
}

// The toughest one of `able`, or two against menace; 0 if they are too few.
static ur_troop pick_blockers(const ur_army *foes, const ur_creature *attacker, ur_troop able) {
  ur_troop picked = 0;
  for (int wanted = attacker->abilities & UR_MENACE ? 2 : 1; wanted > 0; wanted--) {
    if (!able)
      return 0;
    unsigned best = ur_troop_first(able);
    for (ur_troop left = able; left; left &= left - 1)
      if (foes->members[ur_troop_first(left)].toughness > foes->members[best].toughness)
        best = ur_troop_first(left);
    picked = ur_troop_plus(foes, picked, 1u << best);
    able = ur_troop_minus(foes, able, 1u << best);
  }
  return picked;
}

int ur_greedy_block(ur_defence *out, const ur_army armies[2], ur_assault assault) {
  const ur_army *army = &armies[assault.side], *foes = &armies[!assault.side];
  int through = ur_troop_force(army, assault.attackers);
  *out = (ur_defence){0};
  for (;;) {
    int most = 0;
    unsigned chosen = 0, i = 0;
    ur_troop chosen_blockers = 0;
    for (ur_troop left = assault.attackers; left; left &= left - 1, i++) {
      unsigned attacker = ur_troop_first(left);
      ur_troop able = out->blockers[i] ? 0 : assault.guards & army->stoppers[attacker];
      ur_troop blockers = pick_blockers(foes, &army->members[attacker], able);
      int stopped = blockers ? damage_stopped(armies, assault.side, attacker, blockers) : 0;
      if (stopped > most) {
        most = stopped;
        chosen = i;
        chosen_blockers = blockers;
      }
    }
    if (!most)
      return through;
    out->blockers[chosen] = chosen_blockers;
    assault.guards = ur_troop_minus(foes, assault.guards, chosen_blockers);
    through -= most;
  }
}

// Supposes that each guard wholly stops the strongest attacker left, and gains all the life it can.
int ur_sure_damage(const ur_army armies[2], ur_assault assault) {
  const ur_army *army = &armies[assault.side], *foes = &armies[!assault.side];
  ur_troop guards = assault.guards & ur_troop_stoppers(army, assault.attackers);
  ur_troop unblocked = assault.attackers;
  for (int count = __builtin_popcount(guards); count > 0; count--) {
    ur_troop strongest = 0;
    for (ur_troop left = unblocked; left; left &= left - 1)
      if (army->stoppers[ur_troop_first(left)] & guards &&
          ur_troop_force(army, left & -left) > ur_troop_force(army, strongest))
        strongest = left & -left;
    unblocked &= ~strongest;
  }
  return ur_troop_force(army, unblocked) - ur_troop_force(foes, guards & foes->lifelinked);
}
