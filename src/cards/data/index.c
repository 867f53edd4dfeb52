#include "cards/index.h"

#include <stdlib.h>

#include "base/arena.h"
#include "base/suggest.h"
#include "cards/data/basics.h"
#include "cards/data/names.h"
#include "cards/data/pack.h"
#include "cards/data/shelf.h"

struct ur_card_index {
  ur_card_store store; // Closed when there are only the basic lands.
  ur_path source;
  ur_arena found;
  ur_buf key, other;
};

ur_status ur_card_index_open(ur_card_index **out, const char *path, bool remembers,
                             const ur_host *host, ur_diag *diag) {
  *out = NULL;
  ur_card_index *index = calloc(1, sizeof *index);
  if (!index)
    return ur_fail_memory(diag);
  ur_status status = ur_card_shelf_open(&index->store, &index->source, path, remembers, host, diag);
  if (status == UR_OK)
    *out = index;
  else
    ur_card_index_close(index);
  return status;
}

void ur_card_index_close(ur_card_index *index) {
  if (!index)
    return;
  ur_card_store_close(&index->store);
  ur_arena_release(&index->found);
  ur_buf_free(&index->key);
  ur_buf_free(&index->other);
  free(index);
}

const char *ur_card_index_source(const ur_card_index *index) {
  return index->store.database ? index->source.text : NULL;
}

static ur_status fail_damaged(ur_diag *diag) {
  ur_diag_set(diag, UR_NOWHERE, "the card index is damaged");
  ur_diag_hint(diag, "remove the cards-*.sqlite files from unroll's cache folder");
  return UR_ERR_SYSTEM;
}

static ur_status find_basic(const ur_card **out, ur_card_index *index, ur_diag *diag) {
  for (size_t i = 0; i < UR_BASIC_LAND_COUNT && !*out; i++) {
    ur_card_name_key(&index->other, ur_basic_lands[i].name);
    if (index->other.failed)
      return ur_fail_memory(diag);
    if (strcmp(index->key.text, index->other.text) == 0)
      *out = &ur_basic_lands[i];
  }
  return *out ? UR_OK : UR_NO;
}

// `row` has a block and an offset in it.
static ur_status keep_card(const ur_card **out, ur_card_index *index, sqlite3_stmt *row,
                           ur_diag *diag) {
  const char *block = index->store.sqlite3_column_blob(row, 0);
  size_t length = (size_t)index->store.sqlite3_column_bytes(row, 0);
  size_t offset = (size_t)index->store.sqlite3_column_int64(row, 1);
  ur_card seen;
  size_t size = offset < length ? ur_card_unpack(&seen, block + offset, length - offset) : 0;
  if (!size)
    return fail_damaged(diag);
  const char *bytes = ur_arena_copy(&index->found, block + offset, size);
  ur_card *card = ur_arena_alloc(&index->found, sizeof *card);
  if (!bytes || !card)
    return ur_fail_memory(diag);
  (void)ur_card_unpack(card, bytes, size);
  *out = card;
  return UR_OK;
}

static ur_status find_key(const ur_card **out, ur_card_index *index, ur_diag *diag) {
  ur_card_store *store = &index->store;
  if (index->key.failed)
    return ur_fail_memory(diag);
  if (!store->database)
    return find_basic(out, index, diag);
  sqlite3_stmt *query;
  UR_TRY(ur_card_store_prepare(
      &query, store, "SELECT cards, offset FROM names JOIN blocks ON id = block WHERE key = ?",
      diag));
  (void)store->sqlite3_bind_text(query, 1, index->key.text, -1, SQLITE_STATIC);
  ur_status status = ur_card_store_step(store, query, diag);
  if (status == UR_OK)
    status = keep_card(out, index, query, diag);
  (void)store->sqlite3_finalize(query);
  return status;
}

ur_status ur_card_find(const ur_card **out, ur_card_index *index, const char *name, ur_diag *diag) {
  *out = NULL;
  ur_card_name_key(&index->key, name);
  ur_status status = find_key(out, index, diag);
  char *slash = status == UR_NO ? strchr(index->key.text, '/') : NULL;
  if (!slash)
    return status;
  *slash = 0;
  return find_key(out, index, diag);
}

// Leaves the best key so far in `index->other`.
static ur_status offer_stored_keys(ur_suggestion *suggestion, ur_card_index *index, ur_diag *diag) {
  ur_card_store *store = &index->store;
  sqlite3_stmt *query;
  UR_TRY(ur_card_store_prepare(&query, store, "SELECT key FROM names", diag));
  size_t typed = strlen(suggestion->typed);
  ur_status status;
  while ((status = ur_card_store_step(store, query, diag)) == UR_OK) {
    const char *key = (const char *)store->sqlite3_column_text(query, 0);
    size_t length = key ? strlen(key) : 0;
    if (!key || length > typed * 3 / 2 + 1 || typed > length * 3 / 2 + 1) // Too far to be near.
      continue;
    ur_suggest_offer(suggestion, key);
    if (suggestion->best != key)
      continue;
    index->other.length = 0;
    ur_buf_puts(&index->other, key);
    suggestion->best = index->other.text;
  }
  (void)store->sqlite3_finalize(query);
  if (index->other.failed)
    return ur_fail_memory(diag);
  return status == UR_NO ? UR_OK : status;
}

ur_status ur_card_nearest(const char **out, ur_card_index *index, const char *name, ur_diag *diag) {
  *out = NULL;
  ur_suggestion suggestion = {.typed = name};
  if (!index->store.database) {
    for (size_t i = 0; i < UR_BASIC_LAND_COUNT; i++)
      ur_suggest_offer(&suggestion, ur_basic_lands[i].name);
    *out = suggestion.best;
    return UR_OK;
  }
  ur_card_name_key(&index->key, name);
  if (index->key.failed)
    return ur_fail_memory(diag);
  suggestion.typed = index->key.text;
  UR_TRY(offer_stored_keys(&suggestion, index, diag));
  if (!suggestion.best)
    return UR_OK;
  const ur_card *card;
  ur_status status = ur_card_find(&card, index, suggestion.best, diag);
  *out = card ? card->name : NULL;
  return status == UR_NO ? UR_OK : status;
}

typedef ur_status card_visitor(void *context, const ur_card *card);

static ur_status walk_blocks(ur_card_store *store, sqlite3_stmt *query, card_visitor *visit,
                             void *context, ur_diag *diag) {
  ur_status status;
  while ((status = ur_card_store_step(store, query, diag)) == UR_OK) {
    const char *block = store->sqlite3_column_blob(query, 0);
    size_t length = (size_t)store->sqlite3_column_bytes(query, 0);
    for (size_t at = 0; at < length;) {
      ur_card card;
      size_t size = ur_card_unpack(&card, block + at, length - at);
      UR_TRY(size ? visit(context, &card) : fail_damaged(diag));
      at += size;
    }
  }
  return status == UR_NO ? UR_OK : status;
}

ur_status ur_card_index_walk(ur_card_index *index, card_visitor *visit, void *context,
                             ur_diag *diag) {
  ur_card_store *store = &index->store;
  if (!store->database) {
    for (size_t i = 0; i < UR_BASIC_LAND_COUNT; i++)
      UR_TRY(visit(context, &ur_basic_lands[i]));
    return UR_OK;
  }
  sqlite3_stmt *query;
  UR_TRY(ur_card_store_prepare(&query, store, "SELECT cards FROM blocks ORDER BY id", diag));
  ur_status status = walk_blocks(store, query, visit, context, diag);
  (void)store->sqlite3_finalize(query);
  return status;
}
