// Searches in Scryfall's syntax: `t:creature (c:u or mv<=2) -kw:flying`.
#ifndef UR_CARDS_FILTER_H
#define UR_CARDS_FILTER_H

#include "cards/index.h"

typedef struct ur_card_filter ur_card_filter;

// The caller frees *out; on failure it is NULL.
ur_status ur_card_filter_parse(ur_card_filter **out, ur_span text, ur_diag *diag);
void ur_card_filter_free(ur_card_filter *filter);

// Whether it asks about more than names.
bool ur_card_filter_needs_data(const ur_card_filter *filter);

bool ur_card_filter_matches(const ur_card_filter *filter, const ur_card *card);

// Warns of each type and keyword in it that no card in the index has, with the nearest that one
// has.
ur_status ur_card_filter_check_words(const ur_card_filter *filter, ur_card_index *index,
                                     const ur_host *host, ur_diag *diag);

// A printed power or toughness as searches compare it: a star counts as 0. NaN if there is none.
double ur_card_strength(const char *printed);

#endif
