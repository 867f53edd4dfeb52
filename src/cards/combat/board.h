// Reads a board as a player types it. docs/commands/combat.md has the format.
#ifndef UR_CARDS_COMBAT_BOARD_H
#define UR_CARDS_COMBAT_BOARD_H

#include "base/arena.h"
#include "cards/combat/combat.h"
#include "cards/index.h"

// Rules that a creature has and the search does not follow.
typedef struct {
  const char *creature, *text;
  unsigned side;
  uint32_t line;
} ur_unmodelled_rule;

typedef struct {
  ur_board board;
  uint32_t attacking; // The attacker's creatures that are marked so. Each of them can attack.
  UR_LIST(ur_unmodelled_rule) not_modelled;
} ur_board_file;

// Gives the card data, which stays the caller's. It is asked only when a line has a name.
typedef struct {
  ur_status (*open)(ur_card_index **out, void *context);
  void *context;
} ur_board_cards;

// Text lives in `arena`. The caller frees `not_modelled`, even on failure.
ur_status ur_board_read(ur_board_file *out, ur_arena *arena, const ur_source *source,
                        ur_board_cards cards, const ur_host *host, ur_diag *diag);

// The attacker's creatures that can attack in the first combat.
uint32_t ur_board_ready(const ur_board *board);

// Appends a creature's size and abilities as a board spells them: "2/2 red, flying".
void ur_creature_describe(ur_buf *out, const ur_creature *creature);

#endif
