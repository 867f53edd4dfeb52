#include "folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "assets.h"

enum { MOST_OPEN_FOLDERS = 8 };

static bool make(serve_folder *out, const char *parent, const char *prefix, serve_message *why) {
  int length = snprintf(out->path, sizeof out->path, "%s/%sXXXXXX", parent, prefix);
  errno = ENAMETOOLONG;
  if (length < (int)sizeof out->path && mkdtemp(out->path))
    return true;
  *out->path = '\0';
  return serve_fail(why, "cannot make a temporary folder: %s; TMPDIR says where", strerror(errno));
}

static bool save(const serve_folder *folder, const serve_asset *asset, serve_message *why) {
  char path[PATH_MAX + NAME_MAX];
  (void)snprintf(path, sizeof path, "%s/%s", folder->path, asset->name);
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  bool is_saved =
      file >= 0 && serve_write_all(file, asset->start, (size_t)(asset->end - asset->start));
  if (!is_saved)
    serve_fail(why, "cannot write a temporary file: %s; TMPDIR says where", strerror(errno));
  if (file >= 0)
    (void)close(file);
  return is_saved;
}

bool serve_folder_make_root(serve_folder *out, serve_message *why) {
  const char *temporary = getenv("TMPDIR");
  return make(out, temporary && *temporary == '/' ? temporary : "/tmp", "unroll-serve-", why) &&
         save(out, &serve_sample_cards, why);
}

bool serve_folder_make_within(serve_folder *out, const serve_folder *parent, serve_message *why) {
  return make(out, parent->path, "job-", why);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place) {
  (void)info, (void)kind, (void)place;
  (void)remove(path);
  return 0;
}

void serve_folder_remove(serve_folder *folder) {
  if (*folder->path)
    (void)nftw(folder->path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  *folder->path = '\0';
}
