#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

#define DIVIDER "\n%%\n"

fuzz_bytes fuzz_take_part(fuzz_bytes *input) {
  const char *end = memmem(input->bytes, input->length, DIVIDER, strlen(DIVIDER));
  fuzz_bytes part = {input->bytes, end ? (size_t)(end - input->bytes) : input->length};
  size_t taken = part.length + (end ? strlen(DIVIDER) : 0);
  *input = (fuzz_bytes){input->bytes + taken, input->length - taken};
  return part;
}

bool fuzz_succeeded(ur_status status, const ur_diag *diag) {
  if (status == UR_OK)
    return true;
  if (status != UR_ERR_MEMORY && status != UR_ERR_SYSTEM && diag->message[0])
    return false;
  fprintf(stderr, "status %d, with the message '%s'\n", status, diag->message);
  abort();
}

const ur_source *fuzz_decode(ur_arena *arena, fuzz_bytes bytes) {
  const ur_source *source = NULL;
  ur_diag diag = {0};
  ur_status status = ur_text_decode(&source, arena, "input", bytes.bytes, bytes.length, &diag);
  if (!fuzz_succeeded(status, &diag))
    return NULL;
  assert(strlen(source->text) == source->length);
  return source;
}

static void check_warning(void *context, const ur_diag *warning) {
  (void)context;
  if (!warning->message[0])
    abort();
}

static ur_status read_file(void *context, const char *path, ur_buf *out, ur_diag *diag) {
  const fuzz_bytes *file = context;
  if (!file)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "there is no file '%s'", path);
  ur_buf_add(out, file->bytes, file->length);
  return UR_OK;
}

ur_host fuzz_host(fuzz_bytes *file) {
  return (ur_host){.context = file, .warn = check_warning, .read_file = read_file};
}
