#include "cards/data/shelf.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/save.h"
#include "base/text.h"
#include "cards/data/import.h"

// None of these names is a bare digest, so ur_cache_trim leaves them alone.
#define MEMO_NAME "cards-source"
#define INDEX_NAME(digest) "cards-" digest ".sqlite"

enum { MOST_INDEXES = 4 };

typedef struct {
  ur_card_store *store;
  const ur_host *host;
  bool remembers;
  ur_path cache, memo, file;
  char stamp[80]; // The source's size and date.
} shelf;

static bool name_index(shelf *s, const ur_path *source) {
  char name[64];
  (void)snprintf(name, sizeof name, INDEX_NAME("%.32s"),
                 ur_sha256(source->text, strlen(source->text)).text);
  return ur_path_join(&s->file, s->cache.text, name);
}

static ur_status take_stamp(shelf *s, const char *path, const struct stat *info, ur_diag *diag) {
  uint64_t size = (uint64_t)info->st_size;
  if (S_ISDIR(info->st_mode))
    UR_TRY(ur_forge_folder_stamp(&size, path, diag));
  (void)snprintf(s->stamp, sizeof s->stamp, "%" PRIu64 " %" PRId64 ".%09ld", size,
                 (int64_t)info->st_mtim.tv_sec, info->st_mtim.tv_nsec);
  return UR_OK;
}

static ur_status build_at(shelf *s, const char *file, const char *path, ur_diag *diag) {
  UR_TRY(ur_card_store_create(s->store, file, diag));
  return ur_card_store_fill(s->store, path, s->stamp, s->host, diag);
}

// Each new index pushes out at most one other: the one built longest ago.
static void drop_oldest(const shelf *s) {
  DIR *folder = opendir(s->cache.text);
  if (!folder)
    return;
  ur_path oldest = {""}, other;
  time_t built = 0;
  size_t count = 1;
  for (const struct dirent *item; (item = readdir(folder));) {
    struct stat info;
    if (fnmatch(INDEX_NAME("*"), item->d_name, 0) != 0 ||
        !ur_path_join(&other, s->cache.text, item->d_name) || !strcmp(other.text, s->file.text) ||
        stat(other.text, &info) != 0)
      continue;
    if (count++ == 1 || info.st_mtime < built) {
      oldest = other;
      built = info.st_mtime;
    }
  }
  (void)closedir(folder);
  if (count > MOST_INDEXES)
    (void)unlink(oldest.text);
}

// UR_ERR_SYSTEM when the cache cannot take it.
static ur_status build_in_cache(shelf *s, const char *path, ur_diag *diag) {
  ur_path workshop, draft;
  if (ur_workshop_make(&workshop, s->cache.text, NULL) != UR_OK)
    return UR_ERR_SYSTEM;
  ur_status status = ur_path_join(&draft, workshop.text, "cards")
                         ? build_at(s, draft.text, path, diag)
                         : UR_ERR_SYSTEM;
  ur_card_store_close(s->store);
  if (status == UR_OK && rename(draft.text, s->file.text) != 0)
    status = UR_ERR_SYSTEM;
  ur_workshop_remove(&workshop);
  UR_TRY(status);
  drop_oldest(s);
  ur_cache_trim(&s->cache);
  status = ur_card_store_open(s->store, s->file.text, NULL, diag);
  return status == UR_NO ? UR_ERR_SYSTEM : status;
}

static ur_status build_in_memory(shelf *s, const char *path, ur_diag *diag) {
  UR_TRY(build_at(s, ":memory:", path, diag));
  if (!s->remembers)
    return UR_OK;
  ur_diag warning;
  ur_diag_set(&warning, UR_NOWHERE, "the cards of %s cannot be kept for later runs", path);
  ur_diag_hint(&warning, "that needs a plain file or folder, and a cache folder with room");
  ur_host_warn(s->host, &warning);
  return UR_OK;
}

// UR_NO when nothing is remembered.
static ur_status recall(ur_path *out, const shelf *s) {
  ur_buf text = {0};
  ur_status status = ur_host_read(&text, NULL, s->memo.text, NULL);
  if (status == UR_OK && text.length > 0 && text.length < sizeof out->text)
    memcpy(out->text, text.text, text.length + 1);
  else if (status != UR_ERR_MEMORY)
    status = UR_NO;
  ur_buf_free(&text);
  return status;
}

static void remember(const shelf *s, const ur_path *source) {
  ur_path last;
  ur_diag warning;
  if ((recall(&last, s) != UR_OK || strcmp(last.text, source->text) != 0) &&
      ur_file_save(s->memo.text, source->text, strlen(source->text), &warning) != UR_OK)
    ur_host_warn(s->host, &warning);
}

static ur_status open_source(shelf *s, ur_path *source, const char *path, bool has_cache,
                             ur_diag *diag) {
  struct stat info;
  if (stat(path, &info) != 0)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "cannot read %s: %s", path, strerror(errno));
  bool is_lasting =
      (S_ISREG(info.st_mode) || S_ISDIR(info.st_mode)) && realpath(path, source->text);
  if (!is_lasting)
    (void)snprintf(source->text, sizeof source->text, "%s", path);
  if (!is_lasting || !has_cache || !name_index(s, source))
    return build_in_memory(s, path, diag);
  UR_TRY(take_stamp(s, path, &info, diag));
  ur_status status = ur_card_store_open(s->store, s->file.text, s->stamp, diag);
  if (status == UR_NO)
    status = build_in_cache(s, path, diag);
  if (status == UR_OK && s->remembers)
    remember(s, source);
  return status == UR_ERR_SYSTEM ? build_in_memory(s, path, diag) : status;
}

// A changed file is indexed again. A folder is not searched for changes, which would take longer
// than the query.
static ur_status open_remembered(shelf *s, ur_path *source, ur_diag *diag) {
  ur_path path;
  ur_status recalled = recall(&path, s);
  if (recalled == UR_ERR_MEMORY)
    return ur_fail_memory(diag);
  if (recalled != UR_OK || !name_index(s, &path))
    return UR_OK;
  *source = path;
  struct stat info;
  if (stat(path.text, &info) != 0 || !S_ISREG(info.st_mode)) {
    ur_status status = ur_card_store_open(s->store, s->file.text, NULL, diag);
    if (status != UR_NO)
      return status;
  }
  ur_diag why;
  ur_status status = open_source(s, source, path.text, true, &why);
  if (status != UR_ERR_INPUT) {
    if (status != UR_OK && diag)
      *diag = why;
    return status;
  }
  ur_card_store_close(s->store);
  *source = path;
  status = name_index(s, &path) ? ur_card_store_open(s->store, s->file.text, NULL, diag) : UR_NO;
  ur_diag_hint(&why, "%s; --cards names other card data",
               status == UR_OK ? "going on with the cards that it had before"
                               : "going on with only the basic lands");
  ur_host_warn(s->host, &why);
  return status == UR_NO ? UR_OK : status;
}

ur_status ur_card_shelf_open(ur_card_store *store, ur_path *source, const char *path,
                             bool remembers, const ur_host *host, ur_diag *diag) {
  shelf s = {.store = store, .host = host, .remembers = remembers};
  bool has_cache =
      ur_cache_open(&s.cache, path ? host : NULL) && ur_path_join(&s.memo, s.cache.text, MEMO_NAME);
  if (path)
    return open_source(&s, source, path, has_cache, diag);
  return has_cache ? open_remembered(&s, source, diag) : UR_OK;
}
