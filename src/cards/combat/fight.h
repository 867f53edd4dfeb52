// The rules of damage: what one attacker and its blockers can do to each other.
#ifndef UR_CARDS_COMBAT_FIGHT_H
#define UR_CARDS_COMBAT_FIGHT_H

#include "cards/combat/battle.h"

// Of a fight or a sum of fights. Lives play no part in it, so it serves every position.
typedef struct {
  ur_troop lost, killed; // Attackers and blockers.
  int damage;            // The life that the blocking side loses, less what it gains.
  // The same after the first step alone. Without lifelink on that side it decides nothing, and is
  // 0.
  int early_damage;
  int gain; // The attacking side's life.
} ur_outcome;

// What an attack achieves, measure by measure. Each adds up over fights.
typedef struct {
  int damage, early_damage, value;
} ur_yield;

typedef struct {
  ur_outcome whole, first_step;
} ur_ending;

// The endings that the attacker can choose between as it assigns damage, less those that another
// covers.
typedef struct {
  ur_yield best; // Each measure from the ending that is best for it.
  size_t count;
  ur_ending endings[];
} ur_fight;

// `attacker` is a member of `side`'s army. NULL if the search has stopped.
const ur_fight *ur_fight_between(ur_battle *battle, unsigned side, unsigned attacker,
                                 ur_troop blockers);

// The evaluation: how much better off `side` is for attacking with this outcome.
int ur_outcome_worth(const ur_battle *battle, unsigned side, const ur_outcome *outcome);

// Whether `a` is at least as good as `b` for the attacker, whatever follows. More life never hurts,
// and nor does one more creature, which may simply stay at home.
static inline bool ur_outcome_covers(const ur_outcome *a, const ur_outcome *b) {
  return !((a->lost & ~b->lost) | (b->killed & ~a->killed)) && a->damage >= b->damage &&
         a->early_damage >= b->early_damage && a->gain >= b->gain;
}

static inline bool ur_outcome_kills(const ur_outcome *outcome, int life) {
  return outcome->damage >= life || outcome->early_damage >= life;
}

static inline ur_outcome ur_outcome_sum(const ur_battle *battle, unsigned side, const ur_outcome *a,
                                        const ur_outcome *b) {
  return (ur_outcome){ur_troop_plus(&battle->armies[side], a->lost, b->lost),
                      ur_troop_plus(&battle->armies[!side], a->killed, b->killed),
                      a->damage + b->damage, a->early_damage + b->early_damage, a->gain + b->gain};
}

// Whether there are enough blockers, or none.
static inline bool ur_menace_allows(const ur_creature *attacker, ur_troop blockers) {
  return !(attacker->abilities & UR_MENACE) || !blockers || blockers & (blockers - 1);
}

#endif
