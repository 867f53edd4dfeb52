// Finished stretches of a search, kept in order and joined where they touch.
#ifndef UR_SEARCH_STRETCHES_H
#define UR_SEARCH_STRETCHES_H

#include "search/journal.h"

// Zero-initialise to get none. It owns its items' matches.
typedef UR_LIST(ur_stretch) ur_stretches;

bool ur_stretches_overlap(const ur_stretches *stretches, const ur_stretch *stretch);

// Copies in a stretch that overlaps none. False, with nothing changed, when memory runs out.
bool ur_stretches_add(ur_stretches *stretches, const ur_stretch *stretch);

// Leaves it empty.
void ur_stretches_release(ur_stretches *stretches);

#endif
