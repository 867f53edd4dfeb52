// What the fuzzers share. docs/testing.md says how to run them.
#ifndef UR_TESTS_FUZZ_HARNESS_H
#define UR_TESTS_FUZZ_HARNESS_H

#include <assert.h>

#include "base/span.h"
#include "base/text.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
  const char *bytes;
  size_t length;
} fuzz_bytes;

// Takes off the front of *input all that comes before a line `%%`, and drops that line.
fuzz_bytes fuzz_take_part(fuzz_bytes *input);

// Whether a call succeeded. Aborts unless a failure says why and is one that input can cause.
bool fuzz_succeeded(ur_status status, const ur_diag *diag);

// NULL if the bytes are refused as text.
const ur_source *fuzz_decode(ur_arena *arena, fuzz_bytes bytes);

// A host that checks each warning, and finds `file` at every path. With NULL it finds no file.
ur_host fuzz_host(fuzz_bytes *file);

#endif
