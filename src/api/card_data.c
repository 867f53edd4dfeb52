#include "api/card_data.h"

#include <math.h>
#include <stdio.h>

#include "api/options.h"

ur_status ur_card_data_open(ur_card_index **out, ur_query *query) {
  *out = NULL;
  UR_TRY(ur_option_needs(query, "once", "cards"));
  const char *path = ur_text_of(query, "cards");
  if (path && ur_query_file(query, path))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "--cards needs a file or folder on disk, since it is remembered by its path");
  if (path && query->on_file && !query->on_file(query->file_context, path))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "reading '%s' is not allowed here",
                   path);
  return ur_card_index_open(out, path, !ur_has(query, "once"), &query->host, &query->diag);
}

ur_status ur_card_data_require(ur_query *query, const ur_card_index *index, const char *what) {
  if (ur_card_index_source(index))
    return UR_OK;
  ur_diag_set(&query->diag, UR_NOWHERE, "%s needs card data, and there is none yet", what);
  ur_diag_hint(&query->diag, "give --cards FILE once: Scryfall's bulk data, MTGJSON's AtomicCards "
                             "or a Forge card folder");
  return UR_ERR_INPUT;
}

static void add_colours(ur_node *node, const char *key, unsigned colours) {
  char letters[8] = {0};
  for (unsigned bit = 0, length = 0; bit < 6; bit++)
    if (colours >> bit & 1)
      letters[length++] = "WUBRGC"[bit];
  ur_add_string(node, key, letters);
}

static void add_keywords(ur_node *node, const char *keywords) {
  ur_node *list = ur_add_node(node, "keywords", UR_NODE_LIST);
  for (const char *end; (end = strchr(keywords, ',')); keywords = end + 1) {
    char keyword[256];
    snprintf(keyword, sizeof keyword, "%.*s", (int)(end - keywords), keywords);
    ur_add_string(list, NULL, keyword);
  }
}

void ur_add_card(ur_node *parent, const char *key, const ur_card *card) {
  char mana_value[32];
  snprintf(mana_value, sizeof mana_value, "%.0f%s", floor(card->mana_value),
           card->mana_value > floor(card->mana_value) ? ".5" : "");
  ur_node *node = ur_add_node(parent, key, UR_NODE_OBJECT);
  ur_add_string(node, "name", card->name);
  ur_add_string(node, "mana_cost", card->mana_cost);
  ur_add_text(node, "mana_value", UR_NODE_NUMBER, mana_value);
  ur_add_string(node, "type_line", card->type_line);
  ur_add_string(node, "text", card->text);
  ur_add_string(node, "power", *card->power ? card->power : NULL);
  ur_add_string(node, "toughness", *card->toughness ? card->toughness : NULL);
  add_colours(node, "colours", card->colours);
  add_colours(node, "identity", card->identity);
  add_colours(node, "produces", card->makes);
  add_keywords(node, card->keywords);
}
