// The folder that keeps compiled code between runs, and the folders that it is built in.
#ifndef UR_SWEEP_CACHE_H
#define UR_SWEEP_CACHE_H

#include <limits.h>

#include "base/host.h"
#include "base/sha256.h"

enum { UR_CACHE_BYTES = 64 << 20 };

typedef struct {
  char text[PATH_MAX];
} ur_path;

// False when the result is too long.
bool ur_path_join(ur_path *out, const char *folder, const char *name);

// Finds or makes the cache's folder. False when there is none, or, with a warning, when another
// user could change what is in it.
bool ur_cache_open(ur_path *out, const ur_host *host);

// Appends a checksum that ties the file's bytes to `key`. The loader ignores it.
bool ur_cache_seal(const ur_path *file, const ur_digest *key);
bool ur_cache_is_intact(const ur_path *file, const ur_digest *key);

// Removes the entries used longest ago until the rest fit UR_CACHE_BYTES, and the workshops that
// killed processes left behind.
void ur_cache_trim(const ur_path *cache);

// Makes a private folder within `parent` for one build.
ur_status ur_workshop_make(ur_path *out, const char *parent, ur_diag *diag);
void ur_workshop_remove(const ur_path *workshop);

#endif
