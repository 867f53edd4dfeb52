// Expected values, as test files spell them.
#ifndef UR_TESTS_EXPECTATIONS_H
#define UR_TESTS_EXPECTATIONS_H

#include "lang/tree.h"

// `text` is `void`, `true`, `false`, an enumerator, a decimal integer, an integer's bits as `0x…`,
// or a float as strtod reads it. A float must match to the bit; a final `f` requires 32 bits.
bool value_is(const ur_type *type, ur_value value, const char *text);

// Appends a text for which value_is holds.
void value_spell(ur_buf *out, const ur_type *type, ur_value value);

// Appends a file's bytes, or fails the test.
void read_test_file(ur_buf *out, const char *path);

#endif
