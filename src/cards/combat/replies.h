// The blocks worth making against an attack, when more turns follow.
#ifndef UR_CARDS_COMBAT_REPLIES_H
#define UR_CARDS_COMBAT_REPLIES_H

#include "cards/combat/fight.h"

typedef struct {
  ur_outcome outcome;
  uint32_t ending, rest; // Its parts: of the first attacker's fight, and of the reply to the rest.
} ur_sequel;

// One way to block, and what the attacker can make of it.
typedef struct ur_reply {
  ur_troop blockers;           // Of the first attacker.
  int value;                   // Of its best sequel.
  const struct ur_reply *rest; // To the other attackers.
  const ur_sequel *sequels;
  size_t count;
} ur_reply;

typedef struct {
  size_t count;
  size_t favourite; // The last to refute the attack.
  ur_reply items[]; // The least value first.
} ur_replies;

// Leaves out a block only if another is at least as good whatever follows. NULL if the search has
// stopped.
ur_replies *ur_replies_to(ur_battle *battle, unsigned side, ur_troop attackers, ur_troop guards);

#endif
