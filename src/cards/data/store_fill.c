// Builds an index: cards gather in a temporary table, which sorts them and drops repeats, and are
// then laid out in blocks.
#include <sys/stat.h>

#include "cards/data/basics.h"
#include "cards/data/import.h"
#include "cards/data/names.h"
#include "cards/data/pack.h"
#include "cards/data/store.h"

enum { BLOCK_BYTES = 65000 }; // With its row's header, within a page.

static const char schema[] =
    "PRAGMA page_size = 65536; PRAGMA journal_mode = OFF; PRAGMA temp_store = MEMORY;"
    "PRAGMA user_version = " UR_CARD_STORE_VERSION "; BEGIN;"
    "CREATE TABLE source(stamp TEXT);"
    "CREATE TABLE blocks(id INTEGER PRIMARY KEY, cards BLOB);"
    "CREATE TABLE names(key TEXT PRIMARY KEY, block INTEGER, offset INTEGER) WITHOUT ROWID;"
    "CREATE TEMP TABLE found(key TEXT PRIMARY KEY, rank INTEGER, card BLOB);";

// A reversible printing names only the front of a card that has two faces. '0' follows '/'.
static const char drop_reversible_fronts[] =
    "DELETE FROM found WHERE rank = 2 AND EXISTS (SELECT 1 FROM found AS other "
    "WHERE other.key > found.key || '/' AND other.key < found.key || '0')";
_Static_assert(UR_RANK_REVERSIBLE == 2, "the rank in drop_reversible_fronts");

// A whole name wins over a front face's.
static const char name_front_faces[] =
    "INSERT OR IGNORE INTO names SELECT substr(key, 1, instr(key, '/') - 1), block, offset "
    "FROM names JOIN found USING (key) WHERE instr(key, '/') ORDER BY rank, key;"
    "DROP TABLE found; COMMIT";

enum { GATHER, SORTED, ADD_NAME, ADD_BLOCK, ADD_STAMP, STATEMENT_COUNT };

static const char *const statements[STATEMENT_COUNT] = {
    [GATHER] = ("INSERT INTO found VALUES (?1, ?2, ?3) ON CONFLICT (key) "
                "DO UPDATE SET rank = ?2, card = ?3 WHERE ?2 < rank"),
    [SORTED] = "SELECT key, card FROM found ORDER BY key",
    [ADD_NAME] = "INSERT INTO names VALUES (?, ?, ?)",
    [ADD_BLOCK] = "INSERT INTO blocks VALUES (?, ?)",
    [ADD_STAMP] = "INSERT INTO source VALUES (?)",
};

typedef struct {
  ur_card_store *store;
  sqlite3_stmt *prepared[STATEMENT_COUNT];
  ur_buf key, bytes;
  size_t card_count;
  int64_t block;
} builder;

static ur_status insert(builder *b, sqlite3_stmt *statement, ur_diag *diag) {
  ur_status status = ur_card_store_step(b->store, statement, diag);
  (void)b->store->sqlite3_reset(statement);
  return status == UR_NO ? UR_OK : status;
}

static ur_status gather(void *context, const ur_card *card, ur_card_rank rank, ur_diag *diag) {
  builder *b = context;
  b->card_count++;
  b->bytes.length = 0;
  ur_card_pack(&b->bytes, card);
  ur_card_name_key(&b->key, card->name);
  if (b->key.failed || b->bytes.failed)
    return ur_fail_memory(diag);
  sqlite3_stmt *row = b->prepared[GATHER];
  (void)b->store->sqlite3_bind_text(row, 1, b->key.text, -1, SQLITE_STATIC);
  (void)b->store->sqlite3_bind_int64(row, 2, rank);
  (void)b->store->sqlite3_bind_blob(row, 3, b->bytes.text, (int)b->bytes.length, SQLITE_STATIC);
  return insert(b, row, diag);
}

static ur_status gather_all(builder *b, const char *source, const ur_host *host, ur_diag *diag) {
  ur_card_sink sink = {.take = gather, .context = b, .host = host};
  struct stat info;
  bool is_forge = stat(source, &info) == 0 &&
                  (S_ISDIR(info.st_mode) || (S_ISREG(info.st_mode) && ur_is_zip_archive(source)));
  UR_TRY(is_forge ? ur_import_forge(source, &sink, diag) : ur_import_json(source, &sink, diag));
  if (b->card_count == 0) {
    ur_diag_set(diag, UR_NOWHERE, "%s has no cards", source);
    ur_diag_hint(diag, "give Scryfall's bulk data, MTGJSON's AtomicCards or Forge's cardsfolder");
    return UR_ERR_INPUT;
  }
  for (size_t i = 0; i < UR_BASIC_LAND_COUNT; i++)
    UR_TRY(gather(b, &ur_basic_lands[i], UR_RANK_BUILT_IN, diag));
  return ur_card_store_run(b->store, drop_reversible_fronts, diag);
}

static ur_status end_block(builder *b, ur_diag *diag) {
  if (b->bytes.failed)
    return ur_fail_memory(diag);
  sqlite3_stmt *row = b->prepared[ADD_BLOCK];
  (void)b->store->sqlite3_bind_int64(row, 1, b->block++);
  (void)b->store->sqlite3_bind_blob(row, 2, b->bytes.text, (int)b->bytes.length, SQLITE_STATIC);
  b->bytes.length = 0;
  return insert(b, row, diag);
}

static ur_status lay_out(builder *b, ur_diag *diag) {
  ur_card_store *store = b->store;
  sqlite3_stmt *sorted = b->prepared[SORTED], *name = b->prepared[ADD_NAME];
  b->bytes.length = 0;
  ur_status status;
  while ((status = ur_card_store_step(store, sorted, diag)) == UR_OK) {
    const char *key = (const char *)store->sqlite3_column_text(sorted, 0);
    const void *card = store->sqlite3_column_blob(sorted, 1);
    size_t size = (size_t)store->sqlite3_column_bytes(sorted, 1);
    if (!key || !card)
      return ur_fail_memory(diag);
    if (b->bytes.length + size > BLOCK_BYTES)
      UR_TRY(end_block(b, diag));
    (void)store->sqlite3_bind_text(name, 1, key, -1, SQLITE_STATIC);
    (void)store->sqlite3_bind_int64(name, 2, b->block);
    (void)store->sqlite3_bind_int64(name, 3, (int64_t)b->bytes.length);
    UR_TRY(insert(b, name, diag));
    ur_buf_add(&b->bytes, card, size);
  }
  return status == UR_NO ? end_block(b, diag) : status;
}

static ur_status build(builder *b, const char *source, const char *stamp, const ur_host *host,
                       ur_diag *diag) {
  UR_TRY(ur_card_store_run(b->store, schema, diag));
  for (size_t i = 0; i < STATEMENT_COUNT; i++)
    UR_TRY(ur_card_store_prepare(&b->prepared[i], b->store, statements[i], diag));
  UR_TRY(gather_all(b, source, host, diag));
  UR_TRY(lay_out(b, diag));
  (void)b->store->sqlite3_bind_text(b->prepared[ADD_STAMP], 1, stamp, -1, SQLITE_STATIC);
  return insert(b, b->prepared[ADD_STAMP], diag);
}

ur_status ur_card_store_fill(ur_card_store *store, const char *source, const char *stamp,
                             const ur_host *host, ur_diag *diag) {
  builder b = {.store = store};
  ur_status status = build(&b, source, stamp, host, diag);
  for (size_t i = 0; i < STATEMENT_COUNT; i++)
    (void)store->sqlite3_finalize(b.prepared[i]);
  ur_buf_free(&b.key);
  ur_buf_free(&b.bytes);
  return status == UR_OK ? ur_card_store_run(store, name_front_faces, diag) : status;
}
