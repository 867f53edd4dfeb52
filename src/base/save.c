#include "base/save.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The static functions give 0 or an errno, unless they say otherwise.

static int write_all(int file, const char *bytes, size_t length) {
  while (length > 0) {
    ssize_t written = write(file, bytes, length);
    if (written >= 0) {
      bytes += written;
      length -= (size_t)written;
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

static int close_after(int file, int error) { return close(file) != 0 && !error ? errno : error; }

static int fill(int file, const struct stat *like, const void *bytes, size_t length) {
  if (like) // Some file systems have no permissions to keep.
    (void)fchmod(file, like->st_mode & 0777);
  return write_all(file, bytes, length);
}

static int folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (int)(slash + 1 - path) : 0;
}

// Gives `*file` a fresh name beside `path`, or creates it there if it is -1. Not by mkstemp, whose
// file is private whatever the umask.
static int name_beside(int *file, char name[PATH_MAX], const char *path) {
  char handle[32];
  (void)snprintf(handle, sizeof handle, "/proc/self/fd/%d", *file);
  for (unsigned attempt = 0;; attempt++) {
    if (snprintf(name, PATH_MAX, "%.*s.unroll-%d-%u", folder_length(path), path, getpid(),
                 attempt) >= PATH_MAX)
      return ENAMETOOLONG;
    int result = *file >= 0 ? linkat(AT_FDCWD, handle, AT_FDCWD, name, AT_SYMLINK_FOLLOW)
                            : (*file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (result >= 0)
      return 0;
    if (errno != EEXIST)
      return errno;
  }
}

// The file has no name until it is whole, so a process that is killed leaves nothing behind.
// -1 where that fails; not every file system can do it.
static int draft_unseen(char name[PATH_MAX], const char *path, const struct stat *like,
                        const void *bytes, size_t length) {
  if (snprintf(name, PATH_MAX, "%.*s.", folder_length(path), path) >= PATH_MAX)
    return -1;
  int file = open(name, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  if (file < 0 || (!fill(file, like, bytes, length) && !name_beside(&file, name, path)))
    return file;
  (void)close(file);
  return -1;
}

static int replace(const char *path, const struct stat *like, const void *bytes, size_t length) {
  char name[PATH_MAX];
  int file = draft_unseen(name, path, like, bytes, length), error = 0;
  if (file < 0) {
    error = name_beside(&file, name, path);
    if (error)
      return error;
    error = fill(file, like, bytes, length);
  }
  error = close_after(file, error);
  if (!error && rename(name, path) != 0)
    error = errno;
  if (error)
    (void)unlink(name);
  return error;
}

// `like` has the permissions to give, or is NULL.
static int save(const char *path, const struct stat *like, const void *bytes, size_t length) {
  struct stat old;
  if (stat(path, &old) != 0)
    return errno == ENOENT ? replace(path, like, bytes, length) : errno;
  if (!S_ISREG(old.st_mode)) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return file < 0 ? errno : close_after(file, write_all(file, bytes, length));
  }
  char target[PATH_MAX];
  if (access(path, W_OK) != 0 || !realpath(path, target))
    return errno;
  return replace(target, like ? like : &old, bytes, length);
}

ur_status ur_file_save_like(const char *path, const char *original, const void *bytes,
                            size_t length, ur_diag *diag) {
  struct stat like;
  bool is_plain = original && stat(original, &like) == 0 && S_ISREG(like.st_mode);
  int error = save(path, is_plain ? &like : NULL, bytes, length);
  if (!error)
    return UR_OK;
  return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "cannot write %s: %s", path,
                 error == ENOENT && *path ? "its folder does not exist" : strerror(error));
}

ur_status ur_file_save(const char *path, const void *bytes, size_t length, ur_diag *diag) {
  return ur_file_save_like(path, NULL, bytes, length, diag);
}

bool ur_same_file(const char *path, const char *other) {
  struct stat first, second;
  return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

bool ur_file_is_within(const char *path, const char *place) {
  char file[PATH_MAX], folder[PATH_MAX];
  if (!realpath(path, file) || !realpath(place, folder))
    return false;
  size_t length = strlen(folder);
  return ur_same_file(file, folder) || (strncmp(file, folder, length) == 0 && file[length] == '/');
}
