// The play in one combat of the line: the best by the evaluation, of those that keep the exact
// result.
#ifndef UR_CARDS_COMBAT_CHOICE_H
#define UR_CARDS_COMBAT_CHOICE_H

#include "cards/combat/forcing.h"

typedef struct {
  ur_troop attack;
  // For each attacker, in order.
  ur_troop blockers[UR_MOST_CREATURES];
  ur_ending endings[UR_MOST_CREATURES];
} ur_play;

// Each side keeps its own claim true. False if the search stopped.
bool ur_choose_play(ur_play *out, ur_battle *battle, const ur_position *at,
                    const ur_claim claims[2]);

// For a combat with none after it. If the search stops, it gives the best so far, or false if it
// has none.
bool ur_choose_last_play(ur_play *out, ur_battle *battle, const ur_position *at);

// At once: the attack if it is declared, and otherwise none, against greedy blocks. False if the
// search stopped.
bool ur_choose_rough_play(ur_play *out, ur_battle *battle, const ur_position *at);

#endif
