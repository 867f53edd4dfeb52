// The indexes in the cache folder, and which of them was used last.
#ifndef UR_CARDS_DATA_SHELF_H
#define UR_CARDS_DATA_SHELF_H

#include "cards/data/store.h"
#include "sweep/cache.h"

// Opens the index of `path`, or with NULL the remembered one, building it if need be, and says in
// *source what it indexes. With nothing remembered, the store stays closed. The caller closes it
// whatever the status.
ur_status ur_card_shelf_open(ur_card_store *store, ur_path *source, const char *path,
                             bool remembers, const ur_host *host, ur_diag *diag);

#endif
