#include "cards/data/store.h"

static ur_status load(ur_card_store *calls, ur_diag *diag) {
  void *library = ur_open_library(UR_SQLITE_SONAME);
  if (library UR_SQLITE_FUNCTIONS(UR_AS_LOOK_UP))
    return UR_OK;
  return ur_fail_load(diag, UR_SQLITE_SONAME, "card data needs SQLite", "install libsqlite3-dev");
}

static ur_status fail(ur_card_store *store, ur_diag *diag) {
  if (store->sqlite3_errcode(store->database) == SQLITE_NOMEM)
    return ur_fail_memory(diag);
  ur_diag_set(diag, UR_NOWHERE, "the card index failed: %s",
              store->sqlite3_errmsg(store->database));
  ur_diag_hint(diag, "remove the cards-*.sqlite files from unroll's cache folder");
  return UR_ERR_SYSTEM;
}

ur_status ur_card_store_prepare(sqlite3_stmt **out, ur_card_store *store, const char *sql,
                                ur_diag *diag) {
  int result = store->sqlite3_prepare_v2(store->database, sql, -1, out, NULL);
  return result == SQLITE_OK ? UR_OK : fail(store, diag);
}

ur_status ur_card_store_run(ur_card_store *store, const char *sql, ur_diag *diag) {
  int result = store->sqlite3_exec(store->database, sql, NULL, NULL, NULL);
  return result == SQLITE_OK ? UR_OK : fail(store, diag);
}

ur_status ur_card_store_step(ur_card_store *store, sqlite3_stmt *statement, ur_diag *diag) {
  int result = store->sqlite3_step(statement);
  if (result == SQLITE_ROW)
    return UR_OK;
  return result == SQLITE_DONE ? UR_NO : fail(store, diag);
}

void ur_card_store_close(ur_card_store *store) {
  if (store->database)
    (void)store->sqlite3_close(store->database);
  store->database = NULL;
}

ur_status ur_card_store_create(ur_card_store *store, const char *file, ur_diag *diag) {
  UR_TRY(load(store, diag));
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
  int result = store->sqlite3_open_v2(file, &store->database, flags, NULL);
  return result == SQLITE_OK ? UR_OK : fail(store, diag);
}

static bool has_stamp(ur_card_store *store, const char *stamp) {
  sqlite3_stmt *query;
  if (ur_card_store_prepare(&query, store,
                            "SELECT 1 FROM source, pragma_user_version WHERE user_version "
                            "= " UR_CARD_STORE_VERSION " AND (?1 IS NULL OR stamp = ?1)",
                            NULL) != UR_OK)
    return false;
  (void)store->sqlite3_bind_text(query, 1, stamp, -1, SQLITE_STATIC);
  bool is_found = ur_card_store_step(store, query, NULL) == UR_OK;
  (void)store->sqlite3_finalize(query);
  return is_found;
}

// A small page cache keeps a walk from touching fresh memory for each page.
ur_status ur_card_store_open(ur_card_store *store, const char *file, const char *stamp,
                             ur_diag *diag) {
  UR_TRY(load(store, diag));
  int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX;
  if (store->sqlite3_open_v2(file, &store->database, flags, NULL) == SQLITE_OK &&
      ur_card_store_run(store, "PRAGMA cache_size = 12; BEGIN", NULL) == UR_OK &&
      has_stamp(store, stamp))
    return UR_OK;
  ur_card_store_close(store);
  return UR_NO;
}
