// Random programs must do the same in the interpreter, as traced terms, and compiled by gcc.
// `test_random_programs FIRST COUNT` tries other seeds.
#include <dlfcn.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/models.h"
#include "support/random_program.h"
#include "support/traced.h"

enum { RUNS = 24, MOST_CELLS = 64 };

static uint64_t first_seed = 1, seed_count = 100;

typedef struct {
  uint64_t seed;
  ur_buf text;
  test_model model;
  const ur_expr *entry;
  test_random random;
  ur_value before[MOST_CELLS];
} trial;

typedef struct {
  unsigned finished, stopped, faults;
} tally;

static void start_trial(trial *t, uint64_t seed) {
  *t = (trial){.seed = seed, .random = {~seed}};
  random_program(&t->text, NULL, seed);
  t->model = model_compile(t->text.text);
  t->entry = model_expression(&t->model, RANDOM_PROGRAM_ENTRY);
  assert_true(t->model.program->global_end < MOST_CELLS);
}

static void end_trial(trial *t) {
  model_free(&t->model);
  ur_buf_free(&t->text);
}

static interpreted_run interpret(trial *t, tally *counts) {
  ur_machine *machine = &t->model.machine;
  random_cells(t->before, &t->random, machine->program);
  memcpy(machine->cells, t->before, machine->program->global_end * sizeof(ur_value));
  ur_diag diag = {0};
  interpreted_run run = {.before = t->before};
  run.status = ur_eval(&run.result, machine, t->entry, &diag);
  run.after = machine->cells;
  if (run.status != UR_ERR_MODEL)
    assert_ok(run.status, &diag);
  counts->finished += run.status == UR_OK;
  counts->stopped += run.status != UR_OK;
  return run;
}

static void report(const trial *t, tally *counts, const char *why) {
  if (counts->faults++ == 0)
    fputs(t->text.text, stderr);
  print_error("seed %" PRIu64 ": %s\n", t->seed, why);
}

// Programs that always stopped would agree for nothing.
static void check_tally(tally counts) {
  assert_int_equal(counts.faults, 0);
  if (seed_count >= 100)
    assert_true(counts.stopped > 0 && counts.finished > 2 * counts.stopped);
}

static void compare_with_terms(trial *t, tally *counts, uint32_t unknown_end, unsigned runs) {
  interpreted_run truth = interpret(t, counts);
  traced_run run;
  ur_diag why = {0};
  bool agrees =
      traced_init(&run, t->model.program, t->entry, t->before, unknown_end, &why) == UR_OK &&
      traced_agrees(&run, t->entry, truth, &why);
  for (unsigned i = 1; agrees && i < runs; i++)
    agrees = traced_agrees(&run, t->entry, interpret(t, counts), &why);
  if (!agrees)
    report(t, counts, why.message);
  traced_release(&run);
}

TEST(terms_agree_with_the_interpreter) {
  tally counts = {0};
  for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
    trial t;
    start_trial(&t, seed);
    compare_with_terms(&t, &counts, 0, 1);
    compare_with_terms(&t, &counts, 1, 1);
    compare_with_terms(&t, &counts, t.model.program->state_end, 1);
    compare_with_terms(&t, &counts, t.model.program->global_end, RUNS);
    end_trial(&t);
  }
  check_tally(counts);
}

static void write_programs(const char *path) {
  ur_buf models = {0};
  ur_buf c = {0};
  ur_buf_puts(&c, random_program_prelude);
  for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++)
    random_program(&models, &c, seed);
  FILE *file = fopen(path, "w");
  assert_true(file && fputs(c.text, file) >= 0 && fclose(file) == 0);
  ur_buf_free(&models);
  ur_buf_free(&c);
}

// All the programs as one loaded library.
static void *compile_with_gcc(void) {
  const char *temporary = getenv("TMPDIR");
  char folder[512];
  char source[600];
  char library[600];
  snprintf(folder, sizeof folder, "%s/unroll-XXXXXX", temporary ? temporary : "/tmp");
  assert_non_null(mkdtemp(folder));
  snprintf(source, sizeof source, "%s/programs.c", folder);
  snprintf(library, sizeof library, "%s/programs.so", folder);
  write_programs(source);

  char *command[] = {"gcc",
                     "-fwrapv",
                     "-ffp-contract=off",
                     "-w",
                     "-shared",
                     "-fPIC",
                     "-ftrack-macro-expansion=0",
                     "-o",
                     library,
                     source,
                     "-lm",
                     NULL};
  pid_t child = 0;
  int status = -1;
  if (posix_spawnp(&child, command[0], NULL, NULL, command, environ) == 0)
    waitpid(child, &status, 0);
  void *loaded = status == 0 ? dlopen(library, RTLD_NOW) : NULL;
  unlink(source);
  unlink(library);
  rmdir(folder);
  if (!loaded)
    fail_msg("gcc could not build the programs");
  return loaded;
}

static bool native_agrees(trial *t, int (*native)(ur_value *), interpreted_run truth) {
  const ur_program *program = t->model.program;
  ur_value cells[MOST_CELLS];
  memcpy(cells, t->before, sizeof cells);
  bool stopped = native(cells);
  if (stopped || truth.status != UR_OK)
    return stopped && truth.status != UR_OK;
  for (uint32_t i = 0; i < program->global_end; i++)
    if (!same_value(program->cell_types[i], cells[i], truth.after[i]))
      return false;
  return same_value(t->entry->type->scalar, cells[program->global_end], truth.result);
}

TEST(gcc_agrees_with_the_interpreter) {
  void *library = compile_with_gcc();
  tally counts = {0};
  for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
    char name[32];
    snprintf(name, sizeof name, "run_%" PRIu64, seed);
    int (*native)(ur_value *) = (int (*)(ur_value *))dlsym(library, name);
    assert_non_null(native);
    trial t;
    start_trial(&t, seed);
    bool agrees = true;
    for (unsigned i = 0; agrees && i < RUNS; i++)
      agrees = native_agrees(&t, native, interpret(&t, &counts));
    if (!agrees)
      report(&t, &counts, "gcc's program does something else");
    end_trial(&t);
  }
  dlclose(library);
  check_tally(counts);
}

int main(int argc, char **argv) {
  if (argc == 3) {
    first_seed = strtoull(argv[1], NULL, 10);
    seed_count = strtoull(argv[2], NULL, 10);
  }
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(gcc_agrees_with_the_interpreter),
      cmocka_unit_test(terms_agree_with_the_interpreter),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
