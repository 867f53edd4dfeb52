// The basic lands, which need no card data.
#ifndef UR_CARDS_DATA_BASICS_H
#define UR_CARDS_DATA_BASICS_H

#include "cards/card.h"

enum { UR_BASIC_LAND_COUNT = 12 };

// In order of name.
extern const ur_card ur_basic_lands[UR_BASIC_LAND_COUNT];

#endif
