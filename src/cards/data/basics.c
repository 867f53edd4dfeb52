#include "cards/data/basics.h"

#define LAND(title, types, symbol, mana)                                                           \
  {                                                                                                \
    .name = (title), .type_line = (types), .mana_cost = "", .text = "({T}: Add {" symbol "}.)",    \
    .keywords = "", .power = "", .toughness = "", .identity = (mana) & ~UR_COLOURLESS,             \
    .makes = (mana), .is_land = true                                                               \
  }
#define BASIC(type, symbol, mana) LAND(type, "Basic Land — " type, symbol, mana)
#define SNOW(type, symbol, mana) LAND("Snow-Covered " type, "Basic Snow Land — " type, symbol, mana)

const ur_card ur_basic_lands[UR_BASIC_LAND_COUNT] = {
    BASIC("Forest", "G", UR_GREEN),
    BASIC("Island", "U", UR_BLUE),
    BASIC("Mountain", "R", UR_RED),
    BASIC("Plains", "W", UR_WHITE),
    SNOW("Forest", "G", UR_GREEN),
    SNOW("Island", "U", UR_BLUE),
    SNOW("Mountain", "R", UR_RED),
    SNOW("Plains", "W", UR_WHITE),
    SNOW("Swamp", "B", UR_BLACK),
    LAND("Snow-Covered Wastes", "Basic Snow Land", "C", UR_COLOURLESS),
    BASIC("Swamp", "B", UR_BLACK),
    LAND("Wastes", "Basic Land", "C", UR_COLOURLESS),
};
