// The models in library/, built into the binary.
#ifndef UR_LANG_LIBRARY_H
#define UR_LANG_LIBRARY_H

#include "base/diag.h"

// Sorted by name: "java" for library/java.roll.
extern const ur_source ur_library[];
extern const size_t ur_library_count;

// The lines of library/help_examples.txt, each a command and its arguments. Ends at NULL.
extern const char *const ur_library_examples[];

// On failure the diagnostic, placed `at`, suggests the nearest name.
ur_status ur_library_find(const ur_source **out, const char *name, ur_span at, ur_diag *diag);

#endif
