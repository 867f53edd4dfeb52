// The C that every kernel starts with: its types, and a macro for each primitive.
#ifndef UR_SWEEP_EMIT_PRELUDE_H
#define UR_SWEEP_EMIT_PRELUDE_H

#include "base/buf.h"
#include "sweep/emit/primitives.h"

void ur_prelude_print(ur_buf *out, unsigned lanes);

// Of a primitive before UR_DO_CONSTANT. Its macro takes a, b, c and k, of which some may be empty.
const char *ur_primitive_name(ur_primitive primitive);

#endif
