// A combat with nothing after it. Who dies then matters only by worth, so all is a sum over fights.
#ifndef UR_CARDS_COMBAT_LAST_COMBAT_H
#define UR_CARDS_COMBAT_LAST_COMBAT_H

#include "cards/combat/fight.h"

typedef struct {
  unsigned side;              // That attacks.
  ur_troop attackers, guards; // The latter are untapped.
  int life;                   // Of the blocking side.
} ur_assault;

typedef struct {
  int value;
  ur_troop blockers[UR_MOST_CREATURES]; // For each attacker, in order.
} ur_defence;

// Finds the block of least value that survives the attack, or any whose value is at most `enough`.
// False if none survives.
bool ur_best_defence(ur_defence *out, ur_battle *battle, ur_assault assault, int enough);

// Whether some part of the attackers kills through every block. That part goes in `attack`.
bool ur_find_lethal(ur_troop *attack, ur_battle *battle, ur_assault assault);

// The most value that some part of the attackers gets, if life cannot run out.
int ur_swing_value(ur_battle *battle, ur_assault assault);

#endif
