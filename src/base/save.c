#include "base/save.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The static functions give 0 or an errno.

static int write_and_close(int file, const char *bytes, size_t length) {
  int error = 0;
  while (length > 0 && !error) {
    ssize_t written = write(file, bytes, length);
    if (written >= 0) {
      bytes += written;
      length -= (size_t)written;
    } else if (errno != EINTR) {
      error = errno;
    }
  }
  return close(file) != 0 && !error ? errno : error;
}

// Not by mkstemp, whose file is private whatever the umask.
static int create_beside(int *file, char name[PATH_MAX], const char *path) {
  const char *slash = strrchr(path, '/');
  int folder_length = slash ? (int)(slash + 1 - path) : 0;
  for (unsigned attempt = 0;; attempt++) {
    if (snprintf(name, PATH_MAX, "%.*s.unroll-%d-%u", folder_length, path, getpid(), attempt) >=
        PATH_MAX)
      return ENAMETOOLONG;
    *file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (*file >= 0)
      return 0;
    if (errno != EEXIST)
      return errno;
  }
}

static int replace(const char *path, const struct stat *like, const void *bytes, size_t length) {
  char name[PATH_MAX];
  int file = -1;
  int error = create_beside(&file, name, path);
  if (error)
    return error;
  if (like) // Some file systems have no permissions to keep.
    (void)fchmod(file, like->st_mode & 0777);
  error = write_and_close(file, bytes, length);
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
    return file < 0 ? errno : write_and_close(file, bytes, length);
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
