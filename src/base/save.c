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

static int replace(const char *path, const struct stat *old, const void *bytes, size_t length) {
  char name[PATH_MAX];
  int file = -1;
  int error = create_beside(&file, name, path);
  if (error)
    return error;
  if (old) // Some file systems have no permissions to keep.
    (void)fchmod(file, old->st_mode & 0777);
  error = write_and_close(file, bytes, length);
  if (!error && rename(name, path) != 0)
    error = errno;
  if (error)
    (void)unlink(name);
  return error;
}

static int save(const char *path, const void *bytes, size_t length) {
  struct stat old;
  if (stat(path, &old) != 0)
    return errno == ENOENT ? replace(path, NULL, bytes, length) : errno;
  if (!S_ISREG(old.st_mode)) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return file < 0 ? errno : write_and_close(file, bytes, length);
  }
  char target[PATH_MAX];
  if (access(path, W_OK) != 0 || !realpath(path, target))
    return errno;
  return replace(target, &old, bytes, length);
}

ur_status ur_file_save(const char *path, const void *bytes, size_t length, ur_diag *diag) {
  int error = save(path, bytes, length);
  if (!error)
    return UR_OK;
  return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "cannot write %s: %s", path,
                 error == ENOENT && *path ? "its folder does not exist" : strerror(error));
}
