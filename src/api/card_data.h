// The option --cards, which every card command takes.
#ifndef UR_API_CARD_DATA_H
#define UR_API_CARD_DATA_H

#include "api/query.h"
#include "cards/index.h"

// Opens what --cards names, or else what was remembered. The caller closes *out; on failure it is
// NULL.
ur_status ur_card_data_open(ur_card_index **out, ur_query *query);

// An error that says how to get card data, if the index has none. `what` needs it: "this search".
ur_status ur_card_data_require(ur_query *query, const ur_card_index *index, const char *what);

// The card as an object, the same in every answer. `key` is NULL in a list.
void ur_add_card(ur_node *parent, const char *key, const ur_card *card);

#endif
