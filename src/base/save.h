// Writes a file whole or not at all.
#ifndef UR_BASE_SAVE_H
#define UR_BASE_SAVE_H

#include "base/diag.h"

// On failure, what was at `path` is as it was. A file that is replaced keeps its permissions, and a
// link to it stays a link. A pipe or device is written to directly.
ur_status ur_file_save(const char *path, const void *bytes, size_t length, ur_diag *diag);

// The same, but with the permissions of `original`, if that is not NULL and is a plain file.
ur_status ur_file_save_like(const char *path, const char *original, const void *bytes,
                            size_t length, ur_diag *diag);

// Whether both exist and are one file, through any links.
bool ur_same_file(const char *path, const char *other);

// Whether `path` exists, and is `place` or lies in that folder at any depth.
bool ur_file_is_within(const char *path, const char *place);

#endif
