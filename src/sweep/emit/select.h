// Turns a kernel's terms into instructions.
#ifndef UR_SWEEP_EMIT_SELECT_H
#define UR_SWEEP_EMIT_SELECT_H

#include "sweep/emit/code.h"
#include "sweep/spec.h"

// `code` is fresh. Inputs take its input registers in the spec's order.
ur_status ur_code_select(ur_code *code, const ur_kernel_spec *spec, ur_diag *diag);

#endif
