// Which bits of the state can affect a later draw.
#ifndef UR_SEARCH_LIVE_BITS_H
#define UR_SEARCH_LIVE_BITS_H

#include "search/search.h"
#include "solve/space.h"

// Narrows each axis's `live` to the bits that can ever reach what is observed or predicted, or the
// result of a function that draws. Where the model is too large to tell, all bits stay live.
ur_status ur_find_live_bits(ur_space *space, const ur_search *search, ur_diag *diag);

#endif
