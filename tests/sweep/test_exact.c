// Exact kernels must give what the interpreter does, in order and counted.
#include "lang/cells.h"
#include "support/models.h"
#include "support/random_program.h"
#include "support/scratch.h"
#include "sweep/cpu.h"
#include "sweep/exact/exact.h"

enum { BUDGET = 100000, THREADS = 3, RANDOM_PROGRAMS = 12 };

typedef struct {
  ur_axis_kind kind;
  int64_t low, high;
} axis_range;

typedef struct {
  const char *model, *given, *expr;
  axis_range axes[2]; // Params are taken in order. An axis with `high` 0 is absent.
} example;

#define LCG                                                                                        \
  "state u32 s; void step() { s = s * 1103515245 + 24691; }"                                       \
  "int next() { step(); return s >> 16; }"
#define SEEDS(low, high)                                                                           \
  { UR_AXIS_SEED, low, high }

static const example examples[] = {
    // Few codes, many codes, and values that need words.
    {LCG, NULL, "next() % 3 == 0 ? next() % 5 : 0", {SEEDS(17, 140012)}},
    {LCG, "next() % 7 < 3", "(i8)(next() % 200 - 100)", {SEEDS(1, 9001)}},
    {LCG, "next() % 2 == 1", "next() % 1000 - 500", {SEEDS(5, 20011)}},
    {LCG, NULL, "next() % 9 / 7.0f", {SEEDS(0, 5002)}},
    {LCG, NULL, "(i64)(next() % 300 - 3) * 0x100000001", {SEEDS(0, 5002)}},
    {LCG, NULL, "(u128)(next() % 300) << 56", {SEEDS(0, 5002)}},
    {LCG, NULL, "0x7FF6A09E667F3B00 + next() % 512", {SEEDS(0, 5002)}}, // Some look like marks.
    // Errors in the condition, in the value, and where the condition guards against them.
    {LCG, "100 / (next() % 5) > 30", "12 / (next() % 4)", {SEEDS(3, 7001)}},
    {LCG "int n;", "(n = next() % 4) != 0", "100000 / n", {SEEDS(3, 7001)}},
    // A loop with a long tail, a rare path to a far value, and a loop that may not end.
    {LCG "int f() { int n = -3; while (next() % 4) n++; return n; }",
     NULL,
     "f()",
     {SEEDS(0, 9999)}},
    {LCG "int f() { if (next() < 20) return 9000 + next(); return next() & 3; }",
     NULL,
     "f()",
     {SEEDS(0, 30000)}},
    {LCG "int f() { int x = next() % 900; while (x != 1) x = x ? x / 2 : 0; return next() & 1; }",
     NULL,
     "f()",
     {SEEDS(0, 3000)}},
    // So many live values that the kernel is compiled with less effort.
    {LCG
     "int f() { int a[52]; for (int i = 0; i < 52; i++) a[i] = i;"
     "for (int i = 51; i > 0; i--) { int j = next() % (i + 1), t = a[i]; a[i] = a[j]; a[j] = t; }"
     "return a[0] + a[26]; }",
     NULL,
     "f()",
     {SEEDS(0, 3000)}},
    // Products and advances.
    {LCG "param int p = 1;", NULL, "next() % p", {{UR_AXIS_PARAM, -2, 4}, SEEDS(9, 17000)}},
    {LCG "param int p = 1; param int q = 1;",
     NULL,
     "p % 7 * q",
     {{UR_AXIS_PARAM, -9000, 9000}, {UR_AXIS_PARAM, 1, 3}}},
    {LCG, NULL, "next() % 6", {{UR_AXIS_ADVANCE, 1000003, 1020001}}},
    {LCG, "(next() & 4) != 0", "next() % 6", {SEEDS(1, 37), {UR_AXIS_ADVANCE, 2, 200}}},
    {"use java;", NULL, "nextInt(6) + nextInt(1000000007) % 3", {SEEDS(-4000, 4001)}},
};

static ur_axis axis_of(const ur_program *program, axis_range wanted, uint32_t *next_param) {
  ur_axis axis = {wanted.kind, .type = UR_UINT_TYPE(128)};
  if (wanted.kind == UR_AXIS_PARAM) {
    axis.address = (*next_param)++;
    axis.type = program->cell_types[axis.address];
  } else if (wanted.kind == UR_AXIS_SEED) {
    axis.type = program->seed->arguments[0]->type->scalar;
  }
  axis.live = ur_mask(axis.type.bits);
  axis.range = (ur_range){ur_key(axis.type, (ur_value)wanted.low & axis.live),
                          ur_key(axis.type, (ur_value)wanted.high & axis.live)};
  return axis;
}

static void assert_same_counts(const ur_counts *counts, const ur_counts *wanted) {
  assert_int_equal(counts->value_count, wanted->value_count);
  assert_int_equal(counts->excluded, wanted->excluded);
  assert_int_equal(counts->stopped, wanted->stopped);
  assert_int_equal(counts->first_stopped, wanted->first_stopped);
  for (size_t i = 0; i < wanted->slot_count; i++)
    if (wanted->slots[i].count)
      assert_int_equal(ur_counts_slot(counts, wanted->slots[i].value)->count,
                       wanted->slots[i].count);
}

static void check_places(ur_exact *exact, const ur_value *values, const uint8_t *fates) {
  ur_diag diag;
  ur_ending palette[UR_NOT_IN_PALETTE];
  unsigned size = ur_exact_palette(palette, exact);
  size_t count = ur_exact_total(exact) - 1, placed = 0;
  uint8_t *places = malloc(count + 1);
  assert_ok(ur_exact_read_places(places, exact, 0, 1, count, &diag), &diag);
  for (size_t i = 0; i < count; i++) {
    if (places[i] == UR_NOT_IN_PALETTE)
      continue;
    assert_true(places[i] < size && palette[places[i]].fate == fates[i + 1] &&
                palette[places[i]].value == values[i + 1]);
    placed++;
  }
  assert_true(size == 0 || count < 5000 || placed > count * 0.9);
  free(places);
}

// Reads all values in two uneven parts, compares each, and counts them.
static void check_in_order(ur_counts *counts, ur_exact *exact, const ur_exact_question *question) {
  ur_diag diag;
  size_t total = ur_exact_total(exact), cut = total / 3;
  ur_value *values = calloc(total, sizeof *values);
  uint8_t *fates = malloc(total);
  memset(fates, 0xff, total);
  assert_ok(ur_exact_read(values, fates, exact, 0, 0, cut, &diag), &diag);
  assert_ok(ur_exact_read(values + cut, fates + cut, exact, 1, cut, total - cut, &diag), &diag);
  ur_survey survey;
  ur_runner runner;
  assert_ok(ur_survey_init(&survey, question, &diag), &diag);
  assert_ok(ur_runner_init(&runner, &survey, 0, &diag), &diag);
  for (size_t i = 0; i < total; i++) {
    ur_ending ending;
    assert_int_equal(ur_runner_run_number(&ending, &runner, i, NULL), UR_OK);
    assert_int_equal(fates[i], ending.fate);
    assert_true(values[i] == ending.value);
    assert_int_equal(ur_counts_add_ending(counts, ending, i, 1), UR_OK);
  }
  check_places(exact, values, fates);
  ur_runner_release(&runner);
  ur_survey_release(&survey);
  free(values);
  free(fates);
}

// Gives whether a kernel did the work.
static bool check(const ur_exact_question *question, unsigned vector_bits) {
  ur_diag diag;
  ur_exact *exact;
  assert_ok(ur_exact_new(&exact, question,
                         (ur_exact_options){.always_compiles = true, .vector_bits = vector_bits},
                         &diag),
            &diag);
  assert_ok(ur_exact_load(exact, &diag), &diag);
  ur_counts counts = {.most_values = SIZE_MAX}, wanted = counts;
  check_in_order(&wanted, exact, question);
  assert_ok(ur_exact_count(&counts, exact, 0, &diag), &diag);
  assert_same_counts(&counts, &wanted);
  bool compiled = ur_exact_is_compiled(exact);
  ur_counts_release(&counts);
  ur_counts_release(&wanted);
  ur_exact_free(exact);
  return compiled;
}

static bool check_example(const example *e, unsigned vector_bits) {
  test_model model = model_compile(e->model);
  model.machine.budget = BUDGET;
  ur_space space = {0};
  uint32_t next_param = model.program->state_end;
  for (size_t i = 0; i < UR_COUNT_OF(e->axes) && e->axes[i].high; i++)
    assert_true(UR_LIST_PUSH(&space.axes, axis_of(model.program, e->axes[i], &next_param)));
  ur_exact_question question = {&model.machine, &space, model.program->step, .threads = THREADS};
  question.given = e->given ? model_expression(&model, e->given) : NULL;
  question.expr = model_expression(&model, e->expr);
  bool compiled = check(&question, vector_bits);
  ur_space_release(&space);
  model_free(&model);
  return compiled;
}

TEST(examples_agree) {
  for (size_t i = 0; i < UR_COUNT_OF(examples); i++)
    if (!check_example(&examples[i], 0))
      fail_msg("no kernel for %s", examples[i].expr);
}

TEST(bytes_agree_at_narrower_widths) {
  for (unsigned bits = 128; bits < ur_cpu_vector_bits(); bits *= 2)
    assert_true(check_example(&examples[1], bits));
}

// Up to 61 values of each param, from a random one on.
static void add_random_axes(ur_space *space, const ur_program *program, test_random *random) {
  for (uint32_t at = program->state_end; at < program->param_end && space->axes.count < 2; at++) {
    ur_scalar type = program->cell_types[at];
    ur_range range = ur_cell_range(program, at);
    ur_u128 key = ur_key(type, random_value(random, type));
    if (ur_range_has(range, key))
      range.low = key;
    if (range.high - range.low > 60)
      range.high = range.low + 30 + random_below(random, 31);
    assert_true(
        UR_LIST_PUSH(&space->axes, (ur_axis){UR_AXIS_PARAM, at, type, range, ur_mask(type.bits)}));
  }
}

TEST(random_programs_agree) {
  const char *wanted = getenv("EXACT_PROGRAMS");
  uint64_t programs = wanted ? strtoull(wanted, NULL, 10) : RANDOM_PROGRAMS, compiled = 0;
  for (uint64_t seed = 0; seed < programs; seed++) {
    test_random random = {seed};
    ur_buf text = {0};
    random_program(&text, NULL, seed);
    test_model model = model_compile(text.text);
    ur_space space = {0};
    add_random_axes(&space, model.program, &random);
    ur_exact_question question = {&model.machine, &space, .threads = THREADS};
    question.given = seed % 3 ? NULL : model_expression(&model, "first < second");
    question.expr = model_expression(&model, seed % 2 ? RANDOM_PROGRAM_ENTRY
                                                      : "(int)" RANDOM_PROGRAM_ENTRY " % 11");
    compiled += check(&question, 0);
    ur_space_release(&space);
    model_free(&model);
    ur_buf_free(&text);
  }
  assert_true(compiled > programs / 2);
}

// The terms know nothing of the budget, so here the kernel gives values that the interpreter does
// not.
TEST(the_interpreter_overrules_a_kernel) {
  test_model model = model_compile("state u8 s; void g() {} int f() {"
                                   "for (int i = 0; i < 60000; i++) g(); return s & 1; }");
  model.machine.budget = BUDGET;
  ur_space space;
  ur_diag diag;
  assert_ok(ur_space_of_states(&space, model.program, &diag), &diag);
  space.axes.items[0].range.high = 31;
  ur_exact_question question = {&model.machine, &space, .expr = model_expression(&model, "f()")};
  ur_exact *exact;
  assert_ok(ur_exact_new(&exact, &question, (ur_exact_options){.always_compiles = true}, &diag),
            &diag);
  assert_ok(ur_exact_load(exact, &diag), &diag);
  assert_true(ur_exact_is_compiled(exact));
  ur_counts counts = {.most_values = SIZE_MAX};
  assert_ok(ur_exact_count(&counts, exact, 0, &diag), &diag);
  assert_int_equal(counts.stopped, 32);
  assert_int_equal(counts.value_count, 0);
  ur_counts_release(&counts);
  ur_exact_free(exact);
  ur_space_release(&space);
  model_free(&model);
}

TEST(the_interpreter_stands_in_for_a_missing_compiler) {
  setenv("CC", "/nonexistent/cc", 1);
  example uncached = {LCG, NULL, "next() % 13", {SEEDS(1, 999)}};
  assert_false(check_example(&uncached, 0));
  unsetenv("CC");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(examples_agree),
      cmocka_unit_test(bytes_agree_at_narrower_widths),
      cmocka_unit_test(random_programs_agree),
      cmocka_unit_test(the_interpreter_overrules_a_kernel),
      cmocka_unit_test(the_interpreter_stands_in_for_a_missing_compiler),
  };
  return cmocka_run_group_tests(tests, scratch_cache_set_up, scratch_tear_down);
}
