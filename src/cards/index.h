// Card data, kept as an index in the cache folder.
#ifndef UR_CARDS_INDEX_H
#define UR_CARDS_INDEX_H

#include "base/host.h"
#include "cards/card.h"

typedef struct ur_card_index ur_card_index;

// `path` is Scryfall's bulk data, MTGJSON or a Forge card folder: it is indexed unless it has been,
// and noted if it `remembers`. With NULL, opens what was noted; if nothing was, the index has only
// the basic lands, which every index has. The caller closes *out; on failure it is NULL.
ur_status ur_card_index_open(ur_card_index **out, const char *path, bool remembers,
                             const ur_host *host, ur_diag *diag);
void ur_card_index_close(ur_card_index *index);

// Where its data came from; NULL when it has only the basic lands.
const char *ur_card_index_source(const ur_card_index *index);

// Finds a name as deck files spell it: in any case, without accents, with any slashes, or by its
// front face. UR_NO if there is none. The card lasts as long as the index.
ur_status ur_card_find(const ur_card **out, ur_card_index *index, const char *name, ur_diag *diag);

// The name that is most like this one, or NULL if none is near. It lasts as long as the index.
ur_status ur_card_nearest(const char **out, ur_card_index *index, const char *name, ur_diag *diag);

// Every card, in order of name. A card lasts only for its call. Any status but UR_OK ends the walk.
// It takes a few milliseconds for 35,000.
ur_status ur_card_index_walk(ur_card_index *index,
                             ur_status (*visit)(void *context, const ur_card *card), void *context,
                             ur_diag *diag);

// Appends the form in which names are compared: lower case, with no accents and plain apostrophes.
void ur_card_name_fold(ur_buf *out, const char *name);

#endif
