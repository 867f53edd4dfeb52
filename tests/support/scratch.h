// Temporary folders and files for tests. Any failure fails the test.
#ifndef UR_TESTS_SCRATCH_H
#define UR_TESTS_SCRATCH_H

#include "base/buf.h"

typedef struct {
  char text[512];
} scratch_path;

// A cmocka fixture: an empty folder, removed afterwards with all that is in it.
int scratch_set_up(void **fixture);
// The same, with compiled kernels cached in it.
int scratch_cache_set_up(void **fixture);
int scratch_tear_down(void **fixture);
#define scratch_test(name) cmocka_unit_test_setup_teardown(name, scratch_set_up, scratch_tear_down)

scratch_path scratch_file(void **fixture, const char *name);
void scratch_write(const char *path, const void *bytes, size_t length);
// The caller frees it.
ur_buf scratch_read(const char *path);

#endif
