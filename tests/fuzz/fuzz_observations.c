// The input's parts: the observations; the expression that they are values of, or nothing for
// events; the column to take, or nothing.
#include "harness.h"
#include "observe/observations.h"

static const char model[] = "state u32 s; enum Item { SWORD, Sword, SHIELD, skip }; Item item;"
                            "int roll(int sides) { return ++s % sides; }";

static void read_entries(ur_program *program, const ur_source *source, ur_observation_format format,
                         const ur_host *host) {
  ur_observations seen = {0};
  ur_diag diag = {0};
  if (fuzz_succeeded(ur_observations_read(&seen, program, source, format, host, &diag), &diag))
    assert(seen.entries.count > 0 && seen.entries.count <= UR_MAX_ENTRIES);
  ur_observations_release(&seen);
}

static void read_parts(ur_program *program, ur_arena *arena, fuzz_bytes input) {
  const ur_source *source = fuzz_decode(arena, fuzz_take_part(&input));
  const ur_source *of = fuzz_decode(arena, fuzz_take_part(&input));
  const ur_source *column = fuzz_decode(arena, input);
  if (!source || !of || !column)
    return;
  ur_host host = fuzz_host(NULL);
  ur_observation_format format = {.column = of->length && column->length ? column->text : NULL};
  if (!of->length ||
      ur_program_expression(&format.of, program, ur_span_all(of), &host, NULL) == UR_OK)
    read_entries(program, source, format, &host);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  ur_program *program = NULL;
  (void)ur_program_compile(&program, "m.roll", model, strlen(model), NULL, NULL);
  assert(program);
  ur_arena arena = {0};
  read_parts(program, &arena, (fuzz_bytes){(const char *)data, size});
  ur_program_free(program);
  ur_arena_release(&arena);
  return 0;
}
