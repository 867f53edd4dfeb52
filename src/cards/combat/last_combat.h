// A combat with nothing after it. Who dies then matters only by worth, so all is a sum over fights.
#ifndef UR_CARDS_COMBAT_LAST_COMBAT_H
#define UR_CARDS_COMBAT_LAST_COMBAT_H

#include "cards/combat/fight.h"
#include "cards/combat/greedy.h"

// Finds the block of least value that survives the attack, or any whose value is at most `enough`.
// False if none survives.
bool ur_best_defence(ur_defence *out, ur_battle *battle, ur_assault assault, int enough);

// Whether all the attackers together kill through every block.
bool ur_is_lethal(ur_battle *battle, ur_assault assault);

// Whether some part of the attackers kills through every block. That part goes in `attack`.
bool ur_find_lethal(ur_troop *attack, ur_battle *battle, ur_assault assault);

// The most value that some part of the attackers gets, if life cannot run out.
int ur_swing_value(ur_battle *battle, ur_assault assault);

#endif
