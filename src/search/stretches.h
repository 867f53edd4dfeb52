// Finished stretches of a search, kept in order and joined where they touch.
#ifndef UR_SEARCH_STRETCHES_H
#define UR_SEARCH_STRETCHES_H

#include "search/journal.h"

// Zero-initialise to get none. It owns its items' matches and counts.
typedef UR_LIST(ur_stretch) ur_stretches;

// The first run of numbers in `within` that no stretch has; false if there is none.
bool ur_stretches_hole(ur_range *out, const ur_stretches *stretches, ur_range within);

// About how many numbers in `within` no stretch has.
double ur_stretches_missing(const ur_stretches *stretches, ur_range within);

// The part that lies in `range`, which it must overlap; it borrows the matches. It keeps all of
// `unfinished`, since there is no telling where those lie. Not for one with counts.
ur_stretch ur_stretch_part(const ur_stretch *stretch, ur_range range);

// Copies in a stretch that overlaps none. False, with nothing changed, when memory runs out.
bool ur_stretches_add(ur_stretches *stretches, const ur_stretch *stretch);

// These two take no heed of order, and so also serve for a mere list of stretches.
bool ur_stretches_insert(ur_stretches *stretches, size_t at, const ur_stretch *stretch);
void ur_stretches_remove(ur_stretches *stretches, size_t at);

// Leaves it empty.
void ur_stretches_release(ur_stretches *stretches);

#endif
