// The SQLite database that holds an index:
//
//   blocks(id, cards)           packed cards in order of name, a page to a row, for fast walks
//   names(key, block, offset)   where each name, and each front face's, leads
//   source(stamp)               what it was built from
#ifndef UR_CARDS_DATA_STORE_H
#define UR_CARDS_DATA_STORE_H

#include <sqlite3.h>

#include "base/host.h"
#include "base/loader.h"

// Raise it whenever the same source would give another index.
#define UR_CARD_STORE_VERSION "3"

// clang-format off
#define UR_SQLITE_FUNCTIONS(X) X(sqlite3_open_v2) X(sqlite3_close) X(sqlite3_exec) \
  X(sqlite3_errmsg) X(sqlite3_errcode) X(sqlite3_prepare_v2) X(sqlite3_step) X(sqlite3_reset) \
  X(sqlite3_finalize) X(sqlite3_bind_text) X(sqlite3_bind_blob) X(sqlite3_bind_int64) \
  X(sqlite3_column_blob) X(sqlite3_column_text) X(sqlite3_column_bytes) X(sqlite3_column_int64)
// clang-format on

typedef struct {
  UR_SQLITE_FUNCTIONS(UR_AS_FUNCTION_POINTER)
  sqlite3 *database; // NULL while it is closed.
} ur_card_store;

// Opens a finished index. UR_NO if `file` is none, or if `stamp` is not NULL and is not its own.
ur_status ur_card_store_open(ur_card_store *store, const char *file, const char *stamp,
                             ur_diag *diag);
// Makes a new database, which may be ":memory:".
ur_status ur_card_store_create(ur_card_store *store, const char *file, ur_diag *diag);
// Fills it from `source`, in whichever format that has.
ur_status ur_card_store_fill(ur_card_store *store, const char *source, const char *stamp,
                             const ur_host *host, ur_diag *diag);
void ur_card_store_close(ur_card_store *store);

// The caller finalises *out.
ur_status ur_card_store_prepare(sqlite3_stmt **out, ur_card_store *store, const char *sql,
                                ur_diag *diag);
ur_status ur_card_store_run(ur_card_store *store, const char *sql, ur_diag *diag);
// UR_OK for a row, and UR_NO after the last.
ur_status ur_card_store_step(ur_card_store *store, sqlite3_stmt *statement, ur_diag *diag);

#endif
