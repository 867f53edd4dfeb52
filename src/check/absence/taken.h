// The sides of branches that witnesses have taken. One run takes many, so remembering them spares a
// long function a question for each branch.
#ifndef UR_CHECK_ABSENCE_TAKEN_H
#define UR_CHECK_ABSENCE_TAKEN_H

#include "base/row_set.h"
#include "check/traced.h"

// Zero-initialise, and release `sides` afterwards.
typedef struct {
  ur_row_set sides;
} ur_taken;

// Notes sides that the run with these inputs takes. It may leave any out.
ur_status ur_taken_note(ur_taken *taken, const ur_traced *traced, const ur_value *inputs,
                        ur_diag *diag);

bool ur_taken_has(const ur_taken *taken, const ur_event *branch, ur_value value);

#endif
