#include "sweep/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/list.h"
#include "base/text.h"

#define WORKSHOP_PREFIX "unroll-build-"

enum { ABANDONED_SECONDS = 3600, DISK_BLOCK = 4096 };

bool ur_path_join(ur_path *out, const char *folder, const char *name) {
  int length = snprintf(out->text, sizeof out->text, "%s/%s", folder, name);
  return length > 0 && (size_t)length < sizeof out->text;
}

static void make_folders(ur_path path) {
  for (char *slash = path.text; (slash = strchr(slash + 1, '/'));) {
    *slash = 0;
    (void)mkdir(path.text, 0700);
    *slash = '/';
  }
  (void)mkdir(path.text, 0700);
}

static bool is_private(const struct stat *info) {
  return info->st_uid == geteuid() && !(info->st_mode & (S_IWGRP | S_IWOTH));
}

// Whether no other user can swap what this folder holds of ours. Many systems give each user a
// group of the same number, and let it write.
static bool guards_its_entries(const struct stat *info) {
  mode_t others = info->st_gid == geteuid() ? S_IWOTH : S_IWGRP | S_IWOTH;
  return (info->st_uid == 0 || info->st_uid == geteuid()) &&
         (!(info->st_mode & others) || info->st_mode & S_ISVTX);
}

// `path` is absolute and has no links.
static bool is_safe(ur_path path) {
  struct stat info;
  if (stat(path.text, &info) != 0 || !is_private(&info))
    return false;
  for (char *slash; (slash = strrchr(path.text, '/'));) {
    *slash = 0;
    if (stat(*path.text ? path.text : "/", &info) != 0 || !guards_its_entries(&info))
      return false;
  }
  return true;
}

// The XDG specification says to ignore a relative path.
static bool name_cache(ur_path *out) {
  const char *base = getenv("XDG_CACHE_HOME");
  if (base && *base == '/')
    return ur_path_join(out, base, "unroll");
  const char *home = getenv("HOME");
  return home && *home == '/' && ur_path_join(out, home, ".cache/unroll");
}

bool ur_cache_open(ur_path *out, const ur_host *host) {
  ur_path named;
  if (!name_cache(&named))
    return false;
  if (access(named.text, F_OK) != 0)
    make_folders(named);
  if (!realpath(named.text, out->text))
    return false;
  if (is_safe(*out))
    return true;
  ur_diag warning;
  ur_diag_set(&warning, UR_NOWHERE, "not caching anything in %s: another user can write there",
              out->text);
  ur_diag_hint(&warning, "set XDG_CACHE_HOME to a folder of your own");
  ur_host_warn(host, &warning);
  return false;
}

bool ur_cache_seal(const ur_path *file, const ur_digest *key) {
  ur_buf bytes = {0};
  bool is_read = ur_file_read(&bytes, file->text, NULL) == UR_OK;
  ur_buf_puts(&bytes, key->text);
  FILE *stream = is_read && !bytes.failed ? fopen(file->text, "abe") : NULL;
  bool is_sealed = stream && fchmod(fileno(stream), 0600) == 0 &&
                   fprintf(stream, "%s%s", key->text, ur_sha256(bytes.text, bytes.length).text) > 0;
  ur_buf_free(&bytes);
  return stream && fclose(stream) == 0 && is_sealed;
}

static bool has_seal(const ur_buf *bytes, const ur_digest *key) {
  if (bytes->failed || bytes->length < 2 * (size_t)UR_DIGEST_LENGTH)
    return false;
  size_t covered = bytes->length - UR_DIGEST_LENGTH;
  const char *sum = bytes->text + covered;
  return memcmp(sum - UR_DIGEST_LENGTH, key->text, UR_DIGEST_LENGTH) == 0 &&
         memcmp(sum, ur_sha256(bytes->text, covered).text, UR_DIGEST_LENGTH) == 0;
}

bool ur_cache_is_intact(const ur_path *file, const ur_digest *key) {
  struct stat info;
  if (lstat(file->text, &info) != 0 || !S_ISREG(info.st_mode) || !is_private(&info))
    return false;
  ur_buf bytes = {0};
  bool is_intact = ur_file_read(&bytes, file->text, NULL) == UR_OK && has_seal(&bytes, key);
  ur_buf_free(&bytes);
  return is_intact;
}

typedef struct {
  ur_digest name;
  time_t used;
  uint64_t size;
} cache_entry;

static int compare_newest_first(const void *a, const void *b) {
  time_t x = ((const cache_entry *)a)->used;
  time_t y = ((const cache_entry *)b)->used;
  return (x < y) - (x > y);
}

static bool is_entry_name(const char *name) {
  return strspn(name, "0123456789abcdef") == UR_DIGEST_LENGTH && !name[UR_DIGEST_LENGTH];
}

static void remove_if_abandoned(const ur_path *cache, const char *name, const struct stat *info) {
  ur_path workshop;
  if (strncmp(name, WORKSHOP_PREFIX, strlen(WORKSHOP_PREFIX)) == 0 && S_ISDIR(info->st_mode) &&
      info->st_mtime < time(NULL) - ABANDONED_SECONDS && ur_path_join(&workshop, cache->text, name))
    ur_workshop_remove(&workshop);
}

void ur_cache_trim(const ur_path *cache) {
  DIR *folder = opendir(cache->text);
  if (!folder)
    return;
  UR_LIST(cache_entry) entries = {0};
  for (const struct dirent *item; (item = readdir(folder));) {
    struct stat info;
    if (fstatat(dirfd(folder), item->d_name, &info, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    remove_if_abandoned(cache, item->d_name, &info);
    if (!is_entry_name(item->d_name))
      continue;
    cache_entry entry = {.used = info.st_mtime, .size = (uint64_t)info.st_size + DISK_BLOCK};
    memcpy(entry.name.text, item->d_name, UR_DIGEST_LENGTH);
    if (!UR_LIST_PUSH(&entries, entry))
      break;
  }
  if (entries.count)
    qsort(entries.items, entries.count, sizeof *entries.items, compare_newest_first);
  uint64_t total = 0;
  for (size_t i = 0; i < entries.count; i++) {
    total += entries.items[i].size;
    if (total > UR_CACHE_BYTES)
      (void)unlinkat(dirfd(folder), entries.items[i].name.text, 0);
  }
  UR_LIST_FREE(&entries);
  (void)closedir(folder);
}

ur_status ur_workshop_make(ur_path *out, const char *parent, ur_diag *diag) {
  errno = ENAMETOOLONG;
  if (ur_path_join(out, parent, WORKSHOP_PREFIX "XXXXXX") && mkdtemp(out->text))
    return UR_OK;
  return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "cannot make a folder in %s to compile in: %s",
                 parent, strerror(errno));
}

void ur_workshop_remove(const ur_path *workshop) {
  DIR *folder = opendir(workshop->text);
  if (folder) {
    for (const struct dirent *item; (item = readdir(folder));)
      (void)unlinkat(dirfd(folder), item->d_name, 0);
    (void)closedir(folder);
  }
  (void)rmdir(workshop->text);
}
