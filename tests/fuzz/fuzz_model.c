// The input's parts: a model; expressions, one a line; the file that `use` and `table` find.
#include "harness.h"
#include "lang/program.h"

static void compile_lines(ur_program *program, const ur_source *source, const ur_host *host) {
  for (ur_span rest = ur_span_all(source); rest.length;) {
    const ur_expr *expr = NULL;
    ur_diag diag = {0};
    ur_status status = ur_program_expression(&expr, program, ur_span_take_line(&rest), host, &diag);
    if (fuzz_succeeded(status, &diag))
      assert(expr && expr->type);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_bytes file = {(const char *)data, size};
  fuzz_bytes model = fuzz_take_part(&file), expressions = fuzz_take_part(&file);
  ur_host host = fuzz_host(&file);
  ur_program *program = NULL;
  ur_diag diag = {0};
  ur_status status =
      ur_program_compile(&program, "m.roll", model.bytes, model.length, &host, &diag);
  if (!fuzz_succeeded(status, &diag))
    return 0;
  ur_arena arena = {0};
  const ur_source *source = fuzz_decode(&arena, expressions);
  if (source)
    compile_lines(program, source, &host);
  ur_program_free(program);
  ur_arena_release(&arena);
  return 0;
}
