// The sweep must propose every candidate that the interpreter accepts or gives up on.
#include "lang/cells.h"
#include "observe/replay.h"
#include "solve/candidate.h"
#include "support/cracking.h"
#include "support/random_program.h"
#include "support/scratch.h"
#include "sweep/cpu.h"
#include "sweep/sweep.h"
#include "sweep/walk/filter.h"
#include "sweep/walk/walker.h"
#include "term/compute.h"

enum { MOST_AXES = 16, MOST_INPUTS = 128, BUDGET = 100000, TERM_LANES = 7 };

typedef struct {
  const char *model;   // A model's text.
  const char *entries; // One event a line.
  struct {
    ur_axis_kind kind;
    uint32_t cell; // Counted from the first of its kind.
    int64_t low, high;
    ur_u128 live; // If not 0, it stands for the range.
  } axes[3];
  size_t axis_count;
  uint64_t first, count; // The candidates to check.
  uint64_t most_wrong;   // Of those proposed.
} example;

typedef struct {
  test_model model;
  ur_observations seen;
  ur_space space;
  ur_stream *stream;
  ur_problem problem;
  uint64_t first, count;
  bool *wanted, *proposed; // From `first` on.
  uint64_t wanted_count;
} trial;

#define LCG                                                                                        \
  "state u32 s; void step() { s = s * 1103515245 + 24691; }"                                       \
  "int next() { step(); return s >> 16; }"
#define SEEDS(low, high)                                                                           \
  { UR_AXIS_SEED, 0, low, high, 0 }
#define PARAM(cell, low, high)                                                                     \
  { UR_AXIS_PARAM, cell, low, high, 0 }
#define STATE(cell, low, high, live)                                                               \
  { UR_AXIS_STATE, cell, low, high, live }
#define WITHIN(low, high)                                                                          \
  { UR_AXIS_ADVANCE, 0, low, high, 0 }

static const example examples[] = {
    {LCG, "next() % 6 == 1\nnext()\nskip 70\nnext() % 5 != 2", {SEEDS(17, 90000)}, 1, 3, 9001, 0},
    {LCG, "skip 123456789\nnext() % 5 == 2", {SEEDS(0, 9999)}, 1, 0, 3001, 0},
    {"use java;",
     "skip 1000000\nnextInt(5) == 2\nnextInt(3) == 0 && nextInt(7) == 1",
     {SEEDS(-5000, 1LL << 40)},
     1,
     0,
     9001,
     0},
    // Conjuncts, through && and early returns.
    {LCG "bool f() { if (next() & 1) return false; if (next() & 2) return false;"
         "  return next() % 3 == 0; }",
     "next() & 1 && next() & 2 && f()\nnext() & 4 || next() & 8",
     {SEEDS(0, 9999)},
     1,
     0,
     10000,
     0},
    // A rare retry, and a rare path that alone fits.
    {LCG "int f() { int x; do x = next(); while (x < 20); return x % 3; }",
     "f() == 1\nf() == 2",
     {SEEDS(0, 1 << 30)},
     1,
     1000,
     30011,
     40},
    {LCG "bool f() { if (next() < 20) return next() & 1; return false; }",
     "f()",
     {SEEDS(0, 1 << 30)},
     1,
     0,
     30011,
     0},
    // A common retry, and stops.
    {LCG "int f() { int t = 0, d; do { d = next() % 4; t += d; } while (d == 3); return t; }",
     "f() == 4\n12 / f() == 6",
     {SEEDS(0, 9999)},
     1,
     5,
     9990,
     0},
    // Loops that never end, though no test reads what they leave. A kernel that gives up on an
    // inner loop may pass the lanes beside it too.
    {LCG "int f() { int x = next(); while (x % 1000 == 5) {} return next() & 7; }",
     "f() == 3",
     {SEEDS(0, 9999)},
     1,
     0,
     10000,
     0},
    {LCG "void f() { int x = next(); for (int i = next() & 3; i; i--) { next();"
         "  while (x % 1000 == 5) {} } s = x; }",
     "f()\nnext() % 7 == 3",
     {SEEDS(0, 9999)},
     1,
     0,
     10000,
     100},
    // Products: short rows, a short last axis, and a long one. The setup reads a param.
    {LCG "param int p; param i8 q; int g = p * 3;",
     "(next() + g + q) % 9 == 0",
     {PARAM(0, -9, 9), PARAM(1, -3, 3), SEEDS(5, 65)},
     3,
     11,
     8000,
     0},
    {LCG "param long p;",
     "(next() ^ p) % 9 == 0",
     {PARAM(0, -(1LL << 40), 1LL << 40), SEEDS(1, 7)},
     2,
     (7ULL << 40) - 4000,
     9001,
     0},
    {LCG "param bool p;", "next() % 9 == p", {PARAM(0, 0, 1), SEEDS(0, 19999)}, 2, 15001, 9000, 0},
    // Live bits over several cells, and floats.
    {"state u16 a; state i32 b;",
     "(a * 31 + b) % 7 == 0",
     {STATE(0, 0, 0, 0x8031), STATE(1, 0, 0, 0x80F0001C)},
     2,
     0,
     4096,
     0},
    {"state float x;",
     "(int) (x * 0x1p100f * 0x1p49f) % 3 == -1 || x > 0x1.8p-139f",
     {STATE(0, 0, 0, 0xFFFFFFFF)},
     1,
     (1U << 31) - 2000,
     4001,
     0},
    // Advances: one row, many short rows, long rows, no jump, and a step that stops.
    {LCG, "next() % 9 == 0 && next() & 1", {WITHIN(1000000, 2000000)}, 1, 77, 9001, 0},
    {LCG "param int p;",
     "next() % 9 == p",
     {PARAM(0, 0, 3), SEEDS(0, 99), WITHIN(2, 24)},
     3,
     5,
     9001,
     0},
    {LCG "param int p;", "next() % 9 == p", {PARAM(0, 0, 3), WITHIN(0, 69999)}, 2, 66000, 9001, 0},
    {"state u32 s = 5; int n; void step() { s = s * s + (s >> 7) + 1; n++; assert(n < 900); }",
     "(s + n) % 5 == 0",
     {WITHIN(0, 1200)},
     1,
     0,
     1201,
     0},
    {"state int a = 100; state int b = 100;"
     "void step() { a = a * 171 % 30269; b = b * 172 % 30307; }"
     "double unit() { step(); return fmod(a / 30269.0 + b / 30307.0, 1.0); }"
     "int f() { for (;;) { int x = (int) (unit() * 8); if (x < 5) return x; } }",
     "f() + f() == 7",
     {WITHIN(0, 1 << 20)},
     1,
     9,
     5003,
     0},
    // States too large to carry round a loop.
    {"use php;", "mt_rand(0, 5) == 1 && mt_rand(0, 2) == 0", {SEEDS(0, 1 << 20)}, 1, 3, 701, 0},
    {"use glibc; int f() { int n = 0; while (rand() % 4 == 0) n++; return n; }",
     "f() == 1\nf() == 0",
     {SEEDS(0, 1 << 20)},
     1,
     0,
     701,
     5},
};

static ur_axis axis_on(const ur_program *program, ur_axis_kind kind, uint32_t cell) {
  ur_axis axis = {kind, cell + (kind == UR_AXIS_PARAM ? program->state_end : 0),
                  .type = UR_UINT_TYPE(128)};
  if (kind == UR_AXIS_SEED)
    axis.type = program->seed->arguments[0]->type->scalar;
  else if (kind != UR_AXIS_ADVANCE)
    axis.type = program->cell_types[axis.address];
  axis.range = ur_full_range(axis.type);
  axis.live = ur_mask(axis.type.bits);
  return axis;
}

static ur_status replay(trial *t, ur_machine *machine, uint64_t number) {
  ur_value candidate[MOST_AXES];
  ur_replay outcome;
  ur_space_candidate(candidate, &t->space, number);
  UR_TRY(ur_candidate_load(machine, &t->problem, candidate, NULL));
  return ur_replay_entries(&outcome, machine, t->stream, t->problem.entries, t->problem.entry_count,
                           NULL);
}

// Given the model and the space.
static void ask_interpreter(trial *t, const char *entries) {
  ur_diag diag = {0};
  const ur_expr *step = t->model.program->step;
  t->seen = observe_text(&t->model, NULL, entries);
  t->model.machine.budget = BUDGET;
  assert_ok(ur_machine_grow(&t->model.machine, &diag), &diag);
  if (step)
    assert_ok(ur_stream_new(&t->stream, &t->model.machine, step, &diag), &diag);
  t->problem =
      (ur_problem){&t->model.machine,     step,        t->stream, &t->space, t->seen.entries.items,
                   t->seen.entries.count, .threads = 1};
  t->wanted = calloc(t->count, sizeof(bool));
  t->proposed = calloc(t->count, sizeof(bool));
  ur_machine machine;
  assert_ok(ur_machine_clone(&machine, &t->model.machine, &diag), &diag);
  for (uint64_t i = 0; i < t->count; i++) {
    ur_status status = replay(t, &machine, t->first + i);
    t->wanted[i] = status == UR_OK || status == UR_ERR_BUDGET;
    t->wanted_count += t->wanted[i];
  }
  ur_machine_release(&machine);
}

static void begin_example(trial *t, const example *e) {
  *t = (trial){model_compile(e->model), .first = e->first, .count = e->count};
  for (size_t i = 0; i < e->axis_count; i++) {
    ur_axis axis = axis_on(t->model.program, e->axes[i].kind, e->axes[i].cell);
    if (e->axes[i].live)
      axis.live = e->axes[i].live;
    else
      axis.range = (ur_range){ur_key(axis.type, (ur_value)e->axes[i].low & axis.live),
                              ur_key(axis.type, (ur_value)e->axes[i].high & axis.live)};
    assert_true(UR_LIST_PUSH(&t->space.axes, axis));
  }
  ask_interpreter(t, e->entries);
  assert_in_range(t->wanted_count, 1, t->count / 2);
}

// Its params take a few values each, from random places in their ranges.
static void begin_random(trial *t, uint64_t seed) {
  ur_buf text = {0};
  test_random random = {seed};
  random_program(&text, NULL, seed);
  *t = (trial){model_compile(text.text), .count = 1};
  ur_buf_free(&text);
  const ur_program *program = t->model.program;
  for (uint32_t cell = 0; cell < program->param_end - program->state_end && cell < 3; cell++) {
    ur_axis axis = axis_on(program, UR_AXIS_PARAM, cell);
    ur_range all = ur_cell_range(program, axis.address);
    ur_u128 low = ur_key(axis.type, random_value(&random, axis.type));
    low = ur_range_has(all, low) ? low : all.low;
    ur_u128 last = 4 + random_below(&random, 9);
    axis.range = (ur_range){low, all.high - low > last ? low + last : all.high};
    t->count *= (uint64_t)ur_axis_last(&axis) + 1;
    assert_true(UR_LIST_PUSH(&t->space.axes, axis));
  }
  ask_interpreter(t, "(u32) " RANDOM_PROGRAM_ENTRY " % 3 != 1\n"
                     "(u32) " RANDOM_PROGRAM_ENTRY " % 2 == (u32) first % 2");
}

static void end_trial(trial *t) {
  free(t->wanted);
  free(t->proposed);
  ur_stream_free(t->stream);
  ur_space_release(&t->space);
  ur_observations_release(&t->seen);
  model_free(&t->model);
}

static void mark(trial *t, ur_u128 number) {
  assert_true(number >= t->first && number - t->first < t->count);
  assert_false(t->proposed[number - t->first]);
  t->proposed[number - t->first] = true;
}

// Gives the number of wrong proposals, and forgets all.
static uint64_t check_proposals(trial *t, const char *kind, uint64_t which) {
  uint64_t wrong = 0;
  for (uint64_t i = 0; i < t->count; i++) {
    if (t->wanted[i] && !t->proposed[i])
      fail_msg("%s %llu lost candidate %llu", kind, (unsigned long long)which,
               (unsigned long long)(t->first + i));
    wrong += t->proposed[i] && !t->wanted[i];
    t->proposed[i] = false;
  }
  return wrong;
}

// Stands in for a kernel, so that many models can be tried without compiling.
typedef struct {
  trial *trial;
  ur_filter filter;
  ur_walker walker;
} on_terms;

static bool passes(const ur_filter *filter, const ur_value *inputs) {
  ur_value holds = true;
  for (size_t i = 0; i < filter->tests.count && holds; i++)
    if (ur_term_compute(&holds, &filter->graph, &filter->tests.items[i].holds, 1, inputs, 5000))
      return true;
  return holds;
}

static void compute_lane(on_terms *c, const ur_value *values, unsigned lane) {
  ur_kernel_spec spec = ur_filter_spec(&c->filter, 0);
  ur_value inputs[MOST_INPUTS], next[MOST_INPUTS];
  ur_term roots[MOST_INPUTS];
  for (size_t i = 0; i < spec.input_count; i++) {
    roots[i] = spec.inputs[i].next ? spec.inputs[i].next : spec.inputs[i].term;
    next[i] = values[i * TERM_LANES + (spec.inputs[i].next ? lane : 0)];
  }
  ur_u128 number;
  for (uint32_t round = 0; ur_walker_number(&number, &c->walker, lane, round); round++) {
    for (size_t i = 0; i < spec.input_count; i++)
      inputs[ur_node_of(spec.graph, spec.inputs[i].term)->index] = next[i];
    if (passes(&c->filter, inputs))
      mark(c->trial, number);
    assert_int_equal(ur_term_compute(next, spec.graph, roots, spec.input_count, inputs, 0), UR_OK);
  }
}

static ur_status compute_call(void *context, ur_kernel_call call) {
  for (unsigned lane = 0; lane < TERM_LANES; lane++)
    compute_lane(context, call.values, lane);
  return UR_OK;
}

static ur_status expect_stop(void *context, ur_u128 first, uint32_t count, ur_status reason) {
  (void)context, (void)first, (void)count;
  assert_int_equal(reason, UR_ERR_MODEL);
  return UR_OK;
}

static void filter_on_terms(trial *t) {
  ur_diag diag = {0};
  on_terms c = {.trial = t};
  assert_ok(ur_filter_trace(&c.filter, &t->problem, &diag), &diag);
  assert_ok(ur_walker_init(&c.walker, &c.filter.layout, TERM_LANES, 100, &diag), &diag);
  ur_visitor visitor = {compute_call, expect_stop, &c};
  assert_int_equal(ur_walker_visit(&c.walker, t->first, t->count, visitor), UR_OK);
  ur_walker_release(&c.walker);
  ur_filter_release(&c.filter);
}

static ur_u128 index_on(const ur_axis *axis, ur_value value) {
  if (axis->live == ur_mask(axis->type.bits))
    return ur_key(axis->type, value) - axis->range.low;
  ur_u128 index = 0;
  for (unsigned bit = axis->type.bits; bit-- > 0;)
    if (axis->live >> bit & 1)
      index = index << 1 | (value >> bit & 1);
  return index;
}

static ur_status mark_candidate(void *context, unsigned worker, const ur_value *candidate) {
  (void)worker;
  trial *t = context;
  ur_u128 number = 0;
  for (size_t i = 0; i < t->space.axes.count; i++) {
    const ur_axis *axis = &t->space.axes.items[i];
    number = number * (ur_axis_last(axis) + 1) + index_on(axis, candidate[i]);
  }
  mark(t, number);
  return UR_OK;
}

// Scans the later part first. False if the sweep does not apply.
static bool filter_on_kernel(trial *t, unsigned vector_bits) {
  ur_diag diag = {0};
  ur_plan plan = {0};
  ur_status status = ur_sweep_plan(&plan, &t->problem, vector_bits, &diag);
  if (status != UR_ERR_LIMIT) {
    ur_sink sink = {mark_candidate, NULL, t, NULL};
    uint64_t part = t->count / 3;
    assert_ok(status, &diag);
    assert_ok(ur_method_sweep.run(&(ur_coverage){0}, plan.work, &sink, &diag), &diag);
    assert_int_equal(ur_method_sweep.scan(plan.work, 0, t->first + part, t->count - part, &sink),
                     UR_OK);
    assert_int_equal(ur_method_sweep.scan(plan.work, 0, t->first, part, &sink), UR_OK);
  }
  ur_method_sweep.release(plan.work);
  return status == UR_OK;
}

static void check_example(trial *t, size_t which) {
  uint64_t wrong = check_proposals(t, "example", which);
  if (wrong > examples[which].most_wrong)
    fail_msg("example %zu passed %llu wrong candidates", which, (unsigned long long)wrong);
}

TEST(tests_pass_what_the_interpreter_does) {
  for (size_t i = 0; i < UR_COUNT_OF(examples); i++) {
    trial t;
    begin_example(&t, &examples[i]);
    filter_on_terms(&t);
    check_example(&t, i);
    end_trial(&t);
  }
}

TEST(tests_of_random_models_lose_nothing) {
  uint64_t wrong = 0, unwanted = 0;
  for (uint64_t seed = 0; seed < 100; seed++) {
    trial t;
    begin_random(&t, seed);
    filter_on_terms(&t);
    wrong += check_proposals(&t, "random model", seed);
    unwanted += t.count - t.wanted_count;
    end_trial(&t);
  }
  assert_true(wrong < unwanted / 4);
}

// The filter's estimate of the share of candidates that pass it.
static double survivors_of(const example *e) {
  trial t;
  ur_diag diag = {0};
  ur_filter filter;
  begin_example(&t, e);
  assert_ok(ur_filter_trace(&filter, &t.problem, &diag), &diag);
  double survivors = filter.marks.items[filter.marks.count - 1].survivors;
  ur_filter_release(&filter);
  end_trial(&t);
  return survivors;
}

TEST(rare_chances_are_estimated_within_reason) {
  // One in 100,000, since retries are far rarer.
  example draws = {
      "use java;", "nextInt(100) == 60\nnextInt(1000) == 948", {SEEDS(0, 1 << 26)}, 1, 0, 2, 0};
  double survivors = survivors_of(&draws);
  assert_true(survivors > 1e-6 && survivors < 1e-4);
  // 3 in 1024, although the total's type has 2^32 values.
  example total = {LCG "int f() { int t = 0; while (next() % 4 == 0) t++; return t; }",
                   "f() == 4",
                   {SEEDS(0, 1 << 26)},
                   1,
                   0,
                   5000,
                   0};
  survivors = survivors_of(&total);
  assert_true(survivors > 1e-3 && survivors < 0.05);
}

// Each example gets one width, in turn, and the widest as well.
static void kernels_pass_what_the_interpreter_does(void **fixture) {
  setenv("XDG_CACHE_HOME", scratch_file(fixture, "").text, true);
  unsigned widest = ur_cpu_vector_bits();
  for (size_t i = 0; i < UR_COUNT_OF(examples); i++) {
    trial t;
    begin_example(&t, &examples[i]);
    for (unsigned bits = 128; bits <= widest; bits *= 2) {
      if (bits != widest && bits != 128U << i % 2)
        continue;
      assert_true(filter_on_kernel(&t, bits));
      check_example(&t, i);
    }
    end_trial(&t);
  }
}

static void kernels_of_random_models_lose_nothing(void **fixture) {
  setenv("XDG_CACHE_HOME", scratch_file(fixture, "").text, true);
  uint64_t seed = 0;
  for (unsigned bits = 128; bits <= ur_cpu_vector_bits(); bits *= 2) {
    for (unsigned compiled = 0; compiled < 6; seed++) {
      trial t;
      assert_true(seed < 200);
      begin_random(&t, seed);
      if (t.wanted_count > 0 && t.wanted_count < t.count && filter_on_kernel(&t, bits)) {
        check_proposals(&t, "random model", seed);
        compiled++;
      }
      end_trial(&t);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(tests_pass_what_the_interpreter_does),
      cmocka_unit_test(tests_of_random_models_lose_nothing),
      cmocka_unit_test(rare_chances_are_estimated_within_reason),
      scratch_test(kernels_pass_what_the_interpreter_does),
      scratch_test(kernels_of_random_models_lose_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
