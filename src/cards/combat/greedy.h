// Bounds on an attack's damage that need no search, and so suit boards of any size.
#ifndef UR_CARDS_COMBAT_GREEDY_H
#define UR_CARDS_COMBAT_GREEDY_H

#include "cards/combat/army.h"

typedef struct {
  unsigned side;              // That attacks.
  ur_troop attackers, guards; // The latter are untapped.
  int life;                   // Of the blocking side.
} ur_assault;

typedef struct {
  int value;
  ur_troop blockers[UR_MOST_CREATURES]; // For each attacker, in order.
} ur_defence;

// Blocks again and again where that stops the most damage. It fills in no value. Gives a bound on
// what then gets through, which holds for each part of the attackers too.
int ur_greedy_block(ur_defence *out, const ur_army armies[2], ur_assault assault);

// The blocking side loses at least this much life, however it blocks.
int ur_sure_damage(const ur_army armies[2], ur_assault assault);

#endif
