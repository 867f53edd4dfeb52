// Writes a file whole or not at all.
#ifndef UR_BASE_SAVE_H
#define UR_BASE_SAVE_H

#include "base/diag.h"

// On failure, what was at `path` is as it was. A file that is replaced keeps its permissions, and a
// link to it stays a link. A pipe or device is written to directly.
ur_status ur_file_save(const char *path, const void *bytes, size_t length, ur_diag *diag);

#endif
