// Works out what a patch changes, after checking that the file is the one that the model describes.
#ifndef UR_PATCH_CHANGES_H
#define UR_PATCH_CHANGES_H

#include "base/list.h"
#include "patch/game_file.h"

typedef struct {
  ur_slot slot;
  ur_value before, after;
} ur_change;

typedef UR_LIST(ur_change) ur_changes;

typedef struct {
  const ur_program *program;
  // These three are by address.
  const ur_value *cells;
  const bool *is_given; // To be written, if it lies in the file.
  const bool *is_set;   // Asked for by name, so that it must lie in the file.
  bool skips_defaults;  // The file may hold anything.
} ur_patch_request;

// Changes the file's bytes in memory, and lists the changes by offset. To have none is an error.
// The caller frees `out` whatever the status.
ur_status ur_patch_apply(ur_changes *out, ur_game_file *file, const ur_patch_request *request,
                         ur_diag *diag);

#endif
