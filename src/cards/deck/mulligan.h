// London mulligans: goes through the opening hands, class by class, with every way to bottom cards.
#ifndef UR_CARDS_DECK_MULLIGAN_H
#define UR_CARDS_DECK_MULLIGAN_H

#include "cards/deck/ways.h"

// Sets the chances of each size, and the want's from `first_turn` to `last_turn`, for which `ways`
// was made.
ur_status ur_mulligan_odds(ur_draw_odds *out, const ur_ways *ways, uint32_t first_turn,
                           uint32_t last_turn);

// Gives the classes of the `count` cards to bottom, where `dealt` is the hand's count of each
// class. Of equally good choices, it takes one with the most cards that nothing counts.
ur_status ur_mulligan_bottom(uint8_t *out, const ur_ways *ways, const uint8_t *dealt,
                             uint32_t count);

#endif
