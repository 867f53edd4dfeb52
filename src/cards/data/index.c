#include "cards/index.h"

#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "cards/data/basics.h"
#include "cards/data/names.h"

struct ur_card_index {
  ur_buf key, other;
};

ur_status ur_card_index_open(ur_card_index **out, const char *path, const ur_host *host,
                             ur_diag *diag) {
  (void)host;
  *out = NULL;
  if (path)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "card data cannot be read yet");
  *out = calloc(1, sizeof **out);
  return *out ? UR_OK : ur_fail_memory(diag);
}

void ur_card_index_close(ur_card_index *index) {
  if (!index)
    return;
  ur_buf_free(&index->key);
  ur_buf_free(&index->other);
  free(index);
}

const char *ur_card_index_source(const ur_card_index *index) {
  (void)index;
  return NULL;
}

ur_status ur_card_find(const ur_card **out, ur_card_index *index, const char *name, ur_diag *diag) {
  *out = NULL;
  ur_card_name_key(&index->key, name);
  for (size_t i = 0; i < UR_BASIC_LAND_COUNT && !*out; i++) {
    ur_card_name_key(&index->other, ur_basic_lands[i].name);
    if (index->key.failed || index->other.failed)
      return ur_fail_memory(diag);
    if (strcmp(index->key.text, index->other.text) == 0)
      *out = &ur_basic_lands[i];
  }
  return *out ? UR_OK : UR_NO;
}

ur_status ur_card_nearest(const char **out, ur_card_index *index, const char *name, ur_diag *diag) {
  (void)index, (void)diag;
  ur_suggestion suggestion = {.typed = name};
  for (size_t i = 0; i < UR_BASIC_LAND_COUNT; i++)
    ur_suggest_offer(&suggestion, ur_basic_lands[i].name);
  *out = suggestion.best;
  return UR_OK;
}

ur_status ur_card_index_walk(ur_card_index *index,
                             ur_status (*visit)(void *context, const ur_card *card), void *context,
                             ur_diag *diag) {
  (void)index, (void)diag;
  for (size_t i = 0; i < UR_BASIC_LAND_COUNT; i++)
    UR_TRY(visit(context, &ur_basic_lands[i]));
  return UR_OK;
}
