// Writes changes as an IPS patch.
#ifndef UR_PATCH_IPS_H
#define UR_PATCH_IPS_H

#include "patch/changes.h"

// `changes` are in order of offset, and have been made to `patched`. One that the format cannot
// reach is an error.
ur_status ur_ips_write(ur_buf *out, const ur_changes *changes, const ur_game_file *patched,
                       ur_diag *diag);

#endif
