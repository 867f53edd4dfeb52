// One side's creatures, sorted so that equal ones count as one kind.
#ifndef UR_CARDS_COMBAT_ARMY_H
#define UR_CARDS_COMBAT_ARMY_H

#include "cards/combat/combat.h"

// How many there are of each kind: n of a kind are the lowest n of its bits. So equal troops are
// equal numbers, and `&` gives the lesser count of each kind.
typedef uint32_t ur_troop;

typedef struct {
  ur_creature members[UR_MOST_CREATURES];
  unsigned places[UR_MOST_CREATURES];   // On the board.
  ur_troop kinds[UR_MOST_CREATURES];    // A member and its equals.
  ur_troop stoppers[UR_MOST_CREATURES]; // The other side's creatures that may block it.
  ur_troop all, repeated, aggressive, vigilant, lifelinked; // The aggressive have no defender.
} ur_army;

void ur_armies_muster(ur_army armies[2], const ur_board *board);

// From a set of places on the board.
ur_troop ur_troop_at(const ur_army *army, uint32_t places);
// The places of creatures, out of those in `among`, that make up `troop`.
uint32_t ur_troop_places(const ur_army *army, ur_troop troop, uint32_t among);
// In points of life, for the evaluation.
int ur_troop_worth(const ur_army *army, ur_troop troop);
// The damage that it deals unblocked.
int ur_troop_force(const ur_army *army, ur_troop troop);
// The other side's creatures that may block one of them.
ur_troop ur_troop_stoppers(const ur_army *army, ur_troop troop);

// The troop must not be empty.
static inline unsigned ur_troop_first(ur_troop troop) { return (unsigned)__builtin_ctz(troop); }

static inline ur_troop ur_troop_plus(const ur_army *army, ur_troop a, ur_troop b) {
  ur_troop sum = a | b;
  for (ur_troop shared = a & b; shared;) {
    ur_troop kind = army->kinds[ur_troop_first(shared)];
    sum |= (a & kind) << __builtin_popcount(b & kind) & kind;
    shared &= ~kind;
  }
  return sum;
}

static inline ur_troop ur_troop_minus(const ur_army *army, ur_troop whole, ur_troop part) {
  ur_troop rest = whole & ~part;
  for (ur_troop shared = part & army->repeated; shared;) {
    ur_troop kind = army->kinds[ur_troop_first(shared)];
    uint64_t lowered = (uint64_t)(whole & kind) >> __builtin_popcount(part & kind);
    rest = (rest & ~kind) | ((ur_troop)lowered & kind);
    shared &= ~kind;
  }
  return rest;
}

// Steps down through the parts of `whole`, from itself to nothing. False after the last.
static inline bool ur_troop_next(const ur_army *army, ur_troop whole, ur_troop *part) {
  if (!*part)
    return false;
  ur_troop lowest = *part & -*part;
  *part = ur_troop_minus(army, *part, lowest) | (whole & (lowest - 1));
  return true;
}

#endif
