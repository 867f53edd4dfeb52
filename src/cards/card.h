// A Magic card, as far as decks, searches and combat need it. Cards are data, never code.
#ifndef UR_CARDS_CARD_H
#define UR_CARDS_CARD_H

#include <stdbool.h>

// A set of colours has a bit for each. UR_COLOURLESS is only for mana.
enum { UR_WHITE = 1, UR_BLUE = 2, UR_BLACK = 4, UR_RED = 8, UR_GREEN = 16, UR_COLOURLESS = 32 };

typedef enum { UR_ENTERS_UNTAPPED, UR_ENTERS_TAPPED, UR_MAY_ENTER_TAPPED } ur_land_entry;

// Text is UTF-8 and never NULL. In the three fields that say so, faces are joined by " // ".
typedef struct {
  const char *name;              // Faces joined.
  const char *type_line;         // Faces joined: "Creature — Angel".
  const char *mana_cost;         // "{3}{W}{W}". Faces joined for a split card; else the front's.
  const char *text;              // A line for each ability, and a line "//" between faces.
  const char *keywords;          // In lower case, each followed by a comma: "flying,first strike,".
  const char *power, *toughness; // The front's, such as "4" or "1+*"; empty if it has none.
  double mana_value;
  unsigned colours, identity;
  unsigned makes;     // The mana that it can make, whatever the conditions.
  bool is_land;       // Its front is.
  bool has_land_back; // It may be played as a land instead.
  ur_land_entry entry;
} ur_card;

#endif
