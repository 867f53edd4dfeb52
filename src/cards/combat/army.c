#include "cards/combat/army.h"

static bool are_equal(const ur_creature *a, const ur_creature *b) {
  return a->power == b->power && a->toughness == b->toughness && a->abilities == b->abilities &&
         a->colours == b->colours && a->protection == b->protection;
}

static bool may_block(const ur_creature *blocker, const ur_creature *attacker) {
  if (attacker->protection & blocker->colours)
    return false;
  return !(attacker->abilities & UR_FLYING) || blocker->abilities & (UR_FLYING | UR_REACH);
}

// Forgets the colours and protections that nothing on the other side meets, so that more are equal.
static ur_creature essence(const ur_board *board, unsigned side, unsigned place) {
  unsigned colours = 0, protection = 0;
  for (unsigned i = 0; i < board->counts[!side]; i++) {
    colours |= board->creatures[!side][i].colours;
    protection |= board->creatures[!side][i].protection;
  }
  ur_creature creature = board->creatures[side][place];
  creature.colours &= protection;
  creature.protection &= colours;
  return creature;
}

static void sort_into_kinds(ur_army *army, const ur_board *board, unsigned side) {
  uint32_t taken = 0;
  unsigned count = 0;
  for (unsigned first = 0; first < board->counts[side]; first++) {
    ur_creature model = essence(board, side, first);
    ur_troop kind = 0;
    for (unsigned place = first; place < board->counts[side]; place++) {
      ur_creature creature = essence(board, side, place);
      if (taken >> place & 1 || !are_equal(&model, &creature))
        continue;
      taken |= 1u << place;
      kind |= 1u << count;
      army->members[count] = creature;
      army->places[count++] = place;
    }
    for (ur_troop left = kind; left; left &= left - 1)
      army->kinds[ur_troop_first(left)] = kind;
    army->all |= kind;
    army->repeated |= kind & (kind - 1) ? kind : 0;
    army->aggressive |= model.abilities & UR_CANNOT_ATTACK ? 0 : kind;
    army->vigilant |= model.abilities & UR_VIGILANCE ? kind : 0;
    army->lifelinked |= model.abilities & UR_LIFELINK && model.power ? kind : 0;
  }
}

void ur_armies_muster(ur_army armies[2], const ur_board *board) {
  for (unsigned side = 0; side < 2; side++) {
    armies[side] = (ur_army){0};
    sort_into_kinds(&armies[side], board, side);
  }
  for (unsigned side = 0; side < 2; side++)
    for (unsigned a = 0; a < board->counts[side]; a++)
      for (unsigned b = 0; b < board->counts[!side]; b++)
        if (may_block(&armies[!side].members[b], &armies[side].members[a]))
          armies[side].stoppers[a] |= 1u << b;
}

ur_troop ur_troop_at(const ur_army *army, uint32_t places) {
  ur_troop troop = 0;
  for (ur_troop left = army->all; left; left &= left - 1) {
    unsigned member = ur_troop_first(left);
    if (places >> army->places[member] & 1)
      troop = ur_troop_plus(army, troop, 1u << ur_troop_first(army->kinds[member]));
  }
  return troop;
}

uint32_t ur_troop_places(const ur_army *army, ur_troop troop, uint32_t among) {
  uint32_t places = 0;
  for (ur_troop left = army->all; left; left &= left - 1) {
    unsigned member = ur_troop_first(left);
    ur_troop wanted = troop & army->kinds[member];
    if (wanted && among >> army->places[member] & 1) {
      places |= 1u << army->places[member];
      troop ^= wanted & -wanted;
    }
  }
  return places;
}

int ur_troop_worth(const ur_army *army, ur_troop troop) {
  int worth = 0;
  for (; troop; troop &= troop - 1) {
    const ur_creature *creature = &army->members[ur_troop_first(troop)];
    worth += 2 + creature->power + creature->toughness;
  }
  return worth;
}

int ur_troop_force(const ur_army *army, ur_troop troop) {
  int force = 0;
  for (; troop; troop &= troop - 1) {
    const ur_creature *creature = &army->members[ur_troop_first(troop)];
    force += creature->power * (creature->abilities & UR_DOUBLE_STRIKE ? 2 : 1);
  }
  return force;
}

ur_troop ur_troop_stoppers(const ur_army *army, ur_troop troop) {
  ur_troop stoppers = 0;
  for (; troop; troop &= troop - 1)
    stoppers |= army->stoppers[ur_troop_first(troop)];
  return stoppers;
}
