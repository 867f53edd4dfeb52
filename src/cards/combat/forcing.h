// The exact question: can a side force a win within so many combats?
#ifndef UR_CARDS_COMBAT_FORCING_H
#define UR_CARDS_COMBAT_FORCING_H

#include "cards/combat/last_combat.h"
#include "cards/combat/replies.h"

// As attackers are about to be declared.
typedef struct {
  unsigned side; // That attacks.
  int life[2];
  ur_troop alive[2], untapped[2];
  ur_troop ready;   // To attack.
  bool is_declared; // All of `ready` attack.
  bool is_opening;  // Some of the attacking side may be tapped or sick.
} ur_position;

// That `winner` can, or cannot, force a win within `combats`, counting both sides' from this one.
typedef struct {
  unsigned winner;
  int combats;
  bool can;
} ur_claim;

bool ur_can_force(ur_battle *battle, const ur_position *at, unsigned winner, int combats);

// Whether the claim is still true after this outcome.
bool ur_outcome_upholds(ur_battle *battle, const ur_position *at, ur_troop attack,
                        const ur_outcome *outcome, ur_claim claim);
// Whether the attacking side can keep the claim true, whatever the blocks.
bool ur_attack_upholds(ur_battle *battle, const ur_position *at, ur_troop attack, ur_claim claim);
// Whether the attacking side can keep the claim true after this block.
bool ur_reply_concedes(ur_battle *battle, const ur_position *at, ur_troop attack,
                       const ur_reply *reply, ur_claim claim);

// The other side's turn.
ur_position ur_position_after(const ur_battle *battle, const ur_position *at, ur_troop attack,
                              const ur_outcome *outcome);

static inline ur_assault ur_all_out(const ur_position *at) {
  return (ur_assault){at->side, at->ready, at->untapped[!at->side], at->life[!at->side]};
}

#endif
