// The readers of card data. Each passes the cards to `sink`, in the order of its source.
#ifndef UR_CARDS_DATA_IMPORT_H
#define UR_CARDS_DATA_IMPORT_H

#include "cards/data/draft.h"

// Scryfall's bulk data or MTGJSON's AtomicCards.
ur_status ur_import_json(const char *path, const ur_card_sink *sink, ur_diag *diag);

// A folder of Forge's card scripts, or a zip archive of them.
ur_status ur_import_forge(const char *path, const ur_card_sink *sink, ur_diag *diag);
ur_status ur_import_forge_script(const ur_source *script, const ur_card_sink *sink, ur_diag *diag);

// A number that changes when the folder's scripts do.
ur_status ur_forge_folder_stamp(uint64_t *out, const char *path, ur_diag *diag);

bool ur_is_zip_archive(const char *path);

#endif
