// The `save` of a live session. A draft beside the file takes its place once it is whole.
#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "live.h"

static int write_and_close(FILE *file, const ur_node *texts) {
  int error = 0;
  for (size_t i = 0; i < ur_node_count(texts) && !error; i++)
    if (fprintf(file, "%s\n", ur_node_text(ur_node_at(texts, i))) < 0)
      error = errno;
  return fclose(file) != 0 && !error ? errno : error;
}

// `old` has the permissions to keep, or is NULL.
static int replace(const char *path, const struct stat *old, const ur_node *texts) {
  char draft[PATH_MAX];
  if (snprintf(draft, sizeof draft, "%s.%d", path, getpid()) >= PATH_MAX)
    return ENAMETOOLONG;
  FILE *file = fopen(draft, "wxe");
  if (!file)
    return errno;
  if (old)
    fchmod(fileno(file), old->st_mode & 0777);
  int error = write_and_close(file, texts);
  if (!error && rename(draft, path) != 0)
    error = errno;
  if (error)
    unlink(draft);
  return error;
}

int cli_live_save(const char *path, bool overwrites, const ur_node *texts) {
  struct stat old;
  if (stat(path, &old) != 0)
    return errno == ENOENT ? replace(path, NULL, texts) : errno;
  if (!overwrites)
    return EEXIST;
  if (!S_ISREG(old.st_mode)) {
    FILE *device = fopen(path, "we");
    return device ? write_and_close(device, texts) : errno;
  }
  char target[PATH_MAX]; // A link stays a link.
  return access(path, W_OK) == 0 && realpath(path, target) ? replace(target, &old, texts) : errno;
}
