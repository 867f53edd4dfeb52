// The best attack for a whole board, against the best blocks.
#ifndef UR_CARDS_COMBAT_COMBAT_H
#define UR_CARDS_COMBAT_COMBAT_H

#include "base/host.h"
#include "base/list.h"
#include "cards/card.h"

enum { UR_MOST_CREATURES = 32, UR_MOST_COMBAT_TURNS = 20 }; // The first is for each side.

enum {
  UR_FLYING = 1 << 0,
  UR_REACH = 1 << 1,
  UR_VIGILANCE = 1 << 2,
  UR_TRAMPLE = 1 << 3,
  UR_FIRST_STRIKE = 1 << 4,
  UR_DOUBLE_STRIKE = 1 << 5,
  UR_DEATHTOUCH = 1 << 6,
  UR_LIFELINK = 1 << 7,
  UR_MENACE = 1 << 8,
  UR_CANNOT_ATTACK = 1 << 9, // Defender.
  UR_INDESTRUCTIBLE = 1 << 10,
};

typedef struct {
  const char *name;                        // For people.
  int power, toughness;                    // From 0 and from 1, up to 9,999.
  unsigned abilities, colours, protection; // The last is a set of colours too.
  // As the attacker's first combat begins. Each side untaps, and is no longer sick, when its next
  // turn begins.
  bool is_tapped, is_sick;
} ur_creature;

// Side 0 is the attacker, whose turn it is.
typedef struct {
  int life[2];
  ur_creature creatures[2][UR_MOST_CREATURES];
  unsigned counts[2];
} ur_board;

// One combat. Sets of creatures have a bit for each, by its place on the board.
typedef struct {
  unsigned side; // That attacks.
  uint32_t attackers;
  uint32_t blockers[UR_MOST_CREATURES]; // By attacker.
  uint32_t died[2];
  int life[2]; // Afterwards.
} ur_clash;

typedef struct {
  const ur_board *board;
  unsigned turns;  // The attacker's, with the swings back between them.
  bool has_attack; // The first attack is `attack`, and the question is how to block it.
  uint32_t attack;
  double seconds; // Past this, it gives the best so far. 0 for no limit.
  const ur_host *host;
} ur_combat_question;

typedef struct {
  // The fewest of the attacker's turns that force a win, and of the defender's that force the
  // attacker to lose; 0 for none.
  unsigned wins_in, loses_in;
  unsigned turns_searched; // In full. Fewer than were asked for if time ran out.
  // Best play by both. Each keeps the result above: the quickest win, the slowest loss, or else no
  // loss. Within that, each combat is the best by life and material after it and the next one,
  // where a creature is worth its power and toughness plus 2 in life.
  UR_LIST(ur_clash) line;
  bool is_line_unfinished; // Time ran out on it: it may be short, empty or not the best.
  uint64_t positions;      // Looked at.
} ur_combat_answer;

// UR_OK even if time ran out. The caller frees the line, even on failure.
ur_status ur_combat_solve(ur_combat_answer *out, const ur_combat_question *question, ur_diag *diag);

#endif
