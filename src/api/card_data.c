#include "api/card_data.h"

#include "api/options.h"

ur_status ur_card_data_open(ur_card_index **out, ur_query *query) {
  *out = NULL;
  const char *path = ur_text_of(query, "cards");
  if (path && ur_query_file(query, path))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "--cards needs a file or folder on disk, since it is remembered by its path");
  if (path && query->on_file && !query->on_file(query->file_context, path))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "reading '%s' is not allowed here",
                   path);
  return ur_card_index_open(out, path, &query->host, &query->diag);
}

ur_status ur_card_data_require(ur_query *query, const ur_card_index *index, const char *what) {
  if (ur_card_index_source(index))
    return UR_OK;
  ur_diag_set(&query->diag, UR_NOWHERE, "%s needs card data, and there is none yet", what);
  ur_diag_hint(&query->diag, "give --cards FILE once: Scryfall's bulk data, MTGJSON's AtomicCards "
                             "or a Forge card folder");
  return UR_ERR_INPUT;
}
