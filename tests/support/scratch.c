#include "support/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "support/testing.h"

int scratch_set_up(void **fixture) {
  *fixture = strdup("/tmp/unroll-test-XXXXXX");
  return *fixture && mkdtemp(*fixture) ? 0 : -1;
}

static int remove_item(const char *path, const struct stat *info, int kind, struct FTW *place) {
  (void)info, (void)kind, (void)place;
  return remove(path);
}

int scratch_cache_set_up(void **fixture) {
  return scratch_set_up(fixture) || setenv("XDG_CACHE_HOME", scratch_file(fixture, "c").text, 1);
}

int scratch_tear_down(void **fixture) {
  int result = nftw(*fixture, remove_item, 8, FTW_DEPTH | FTW_PHYS);
  free(*fixture);
  return result;
}

scratch_path scratch_file(void **fixture, const char *name) {
  scratch_path path;
  int length = snprintf(path.text, sizeof path.text, "%s/%s", (const char *)*fixture, name);
  assert_in_range(length, 1, sizeof path.text - 1);
  return path;
}

void scratch_write(const char *path, const void *bytes, size_t length) {
  (void)remove(path);
  FILE *file = fopen(path, "wb");
  assert_non_null(file);
  assert_int_equal(fwrite(bytes, 1, length, file), length);
  assert_int_equal(fclose(file), 0);
}

ur_buf scratch_read(const char *path) {
  ur_buf bytes = {0};
  ur_diag diag;
  assert_ok(ur_file_read(&bytes, path, &diag), &diag);
  assert_false(bytes.failed);
  return bytes;
}
