// A status for code, a diagnostic for people.
#ifndef UR_BASE_DIAG_H
#define UR_BASE_DIAG_H

#include <stdint.h>

#include "base/buf.h"
#include "unroll/status.h"

// UTF-8 with "\n" line ends, NUL-terminated. Text from an option is named after it: "--of".
typedef struct {
  const char *name;
  const char *text;
  size_t length;
  // A space after a digit was a no-break or thin one, as between thousands.
  bool had_grouping_space;
} ur_source;

typedef struct {
  const ur_source *source; // NULL for no place.
  uint32_t offset, length;
} ur_span;

#define UR_NOWHERE ((ur_span){0})

// Holds copies, so it outlives the source that it points into.
typedef struct {
  char file[1024];       // Empty when there is no place.
  uint32_t line, column; // From 1; the column counts characters.
  char excerpt[256];     // The source line, or the part of it around the place.
  uint32_t caret, width; // The place within `excerpt`, in characters from 0.
  char message[1024];
  char hint[512]; // What to do about it; may be empty.
} ur_diag;

// Returns from the calling function unless `call` gives UR_OK.
#define UR_TRY(call)                                                                               \
  do {                                                                                             \
    ur_status tried = (call);                                                                      \
    if (tried != UR_OK)                                                                            \
      return tried;                                                                                \
  } while (0)

// Everywhere, `diag` may be NULL when only the status matters. Messages start in lower case and
// have no final stop.
void ur_diag_set(ur_diag *diag, ur_span at, const char *format, ...) UR_PRINTF(3);
void ur_diag_hint(ur_diag *diag, const char *format, ...) UR_PRINTF(2);

// Gives a diagnostic that was set with no place one in a file that is not held in memory.
void ur_diag_place(ur_diag *diag, const char *file, uint64_t line, uint64_t column);

// Sets the diagnostic and gives `status`.
#define UR_FAIL(diag, status, at, ...) (ur_diag_set(diag, at, __VA_ARGS__), status)

static inline ur_status ur_fail_memory(ur_diag *diag) {
  return UR_FAIL(diag, UR_ERR_MEMORY, UR_NOWHERE, "out of memory");
}

// From 1, or 0 for no place. Takes time in proportion to the offset.
uint32_t ur_span_line(ur_span at);

#endif
