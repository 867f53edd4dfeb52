// Card data for the fuzzers.
#ifndef UR_TESTS_FUZZ_CARDS_H
#define UR_TESTS_FUZZ_CARDS_H

#include "cards/index.h"

// The examples' invented cards, indexed in the build folder. It lasts until the next call.
ur_card_index *fuzz_cards(void);

#endif
