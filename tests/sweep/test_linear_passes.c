// Holds the linear passes to the kernel that they start from, round by round.
#include "support/models.h"
#include "sweep/lower/linear_passes.h"
#include "term/compute.h"
#include "term/demand.h"
#include "term/trace.h"

#define U32 UR_UINT_TYPE(32)
#define ALL_SEEDS ((ur_range){0, UINT32_MAX})

enum { MAX_SUPPLIED = 2, MAX_INPUTS = 256, MAX_TESTS = 16, PASS_COUNT = 7 };

typedef struct {
  ur_graph graph;
  ur_kernel_input inputs[MAX_SUPPLIED];
  ur_kernel_test tests[MAX_TESTS / 2];
  ur_kernel_spec spec;
  ur_lowered stages[PASS_COUNT];
  const ur_kernel_spec *lowered; // By the linear passes alone.
  ur_lowered finished;           // By all passes.
} kernel;

static void kernel_init(kernel *k) {
  *k = (kernel){.spec = {&k->graph, k->inputs, 0, k->tests, 0, UR_NO_TERM}};
  assert_int_equal(ur_graph_init(&k->graph, NULL), UR_OK);
}

static void kernel_release(kernel *k) {
  ur_graph_release(&k->graph);
  ur_lowered_release(&k->finished);
  for (size_t i = 0; i < PASS_COUNT; i++)
    ur_lowered_release(&k->stages[i]);
}

static ur_term add_input(kernel *k, ur_scalar type, ur_range range) {
  return k->inputs[k->spec.input_count++].term = ur_term_input(&k->graph, type, range);
}

static ur_term add_counter(kernel *k, ur_scalar type, ur_range range, ur_value stride) {
  ur_term counter = add_input(k, type, range);
  k->inputs[k->spec.input_count - 1].next = ur_term_with(&k->graph, UR_OP_ADD, counter, stride);
  return counter;
}

static void add_test(kernel *k, ur_term holds, double chance) {
  k->tests[k->spec.test_count++] = (ur_kernel_test){holds, chance};
}

static void lower(kernel *k) {
  const ur_rule rules[PASS_COUNT] = {
      ur_collapse_sums(),    ur_carry_overlap(), ur_carry_residues(), ur_unchain_residues(),
      ur_carry_quadratics(), ur_carry_strides(), ur_gather_uniforms()};
  ur_diag diag = {0};
  k->lowered = &k->spec;
  for (size_t i = 0; i < PASS_COUNT; i++) {
    assert_ok(ur_pass_run(&k->stages[i], k->lowered, rules[i], &diag), &diag);
    k->lowered = &k->stages[i].spec;
  }
  assert_ok(ur_lower(&k->finished, &k->spec, &diag), &diag);
}

typedef struct {
  const ur_kernel_spec *spec;
  ur_value inputs[MAX_INPUTS]; // By input number.
} lane;

typedef struct {
  bool first, all; // Whether the first test holds, and whether all do.
  ur_value value;
} outcome;

static const ur_node *input_node(const ur_kernel_spec *spec, size_t i) {
  return ur_node_of(spec->graph, spec->inputs[i].term);
}

static lane start_lane(const ur_kernel_spec *spec, const ur_value *supplied) {
  lane l = {.spec = spec};
  ur_term initial[MAX_INPUTS] = {0};
  ur_value values[MAX_INPUTS];
  for (size_t i = 0; i < spec->input_count; i++) {
    initial[i] = spec->inputs[i].initial;
    if (i < MAX_SUPPLIED && !initial[i])
      l.inputs[input_node(spec, i)->index] = supplied[i];
  }
  assert_int_equal(ur_term_compute(values, spec->graph, initial, spec->input_count, l.inputs, 0),
                   UR_OK);
  for (size_t i = 0; i < spec->input_count; i++)
    if (initial[i])
      l.inputs[input_node(spec, i)->index] = values[i];
  return l;
}

static outcome run_round(lane *l) {
  const ur_kernel_spec *spec = l->spec;
  ur_term roots[MAX_INPUTS + MAX_TESTS + 1];
  ur_value values[MAX_INPUTS + MAX_TESTS + 1];
  size_t count = 0;
  for (size_t i = 0; i < spec->input_count; i++)
    roots[count++] = spec->inputs[i].next ? spec->inputs[i].next : spec->inputs[i].term;
  for (size_t i = 0; i < spec->test_count; i++)
    roots[count++] = spec->tests[i].holds;
  roots[count++] = spec->value;
  assert_int_equal(ur_term_compute(values, spec->graph, roots, count, l->inputs, 1000), UR_OK);
  for (size_t i = 0; i < spec->input_count; i++)
    l->inputs[input_node(spec, i)->index] = values[i];
  outcome result = {values[spec->input_count] != 0, true, values[count - 1]};
  for (size_t i = 0; i < spec->test_count; i++)
    result.all &= values[spec->input_count + i] != 0;
  return result;
}

static bool is_in_range(const lane *l) {
  for (size_t i = 0; i < l->spec->input_count; i++) {
    const ur_node *node = input_node(l->spec, i);
    if (!ur_range_has(node->range, ur_key(node->type, l->inputs[node->index])))
      return false;
  }
  return true;
}

// Gives the number of rounds in which the first test was weaker than it had been.
static unsigned compare_from(const kernel *k, const ur_value *supplied, unsigned rounds) {
  lane before = start_lane(&k->spec, supplied);
  lane after = start_lane(k->lowered, supplied);
  lane finished = start_lane(&k->finished.spec, supplied);
  unsigned weaker = 0;
  for (unsigned round = 0; round < rounds && is_in_range(&before); round++) {
    assert_true(is_in_range(&after));
    outcome expected = run_round(&before);
    outcome found = run_round(&after);
    assert_int_equal(found.all, expected.all);
    assert_true(found.value == expected.value);
    outcome last = run_round(&finished);
    assert_int_equal(last.all, expected.all);
    assert_true(!expected.all || last.value == expected.value);
    weaker += k->spec.test_count && found.first != expected.first;
  }
  return weaker;
}

typedef struct {
  unsigned operations, products, divisions;
} work;

// What every round computes: the first test, or else the value, and each `next`.
static work work_of(const ur_kernel_spec *spec) {
  const ur_graph *graph = spec->graph;
  bool *needed = calloc(graph->nodes.count, sizeof *needed);
  assert_non_null(needed);
  for (size_t i = 0; i < spec->input_count; i++)
    needed[spec->inputs[i].next] = true;
  ur_demand_terms(needed, graph, spec->test_count ? &spec->tests[0].holds : &spec->value, 1);
  work sum = {0};
  for (ur_term term = 1; term < graph->nodes.count; term++) {
    if (!needed[term] || !ur_node_of(graph, term)->a || ur_is_op(graph, term, UR_OP_CONVERT))
      continue;
    sum.operations++;
    sum.products += ur_is_op(graph, term, UR_OP_MUL);
    sum.divisions += ur_is_op(graph, term, UR_OP_DIV) || ur_is_op(graph, term, UR_OP_REM);
  }
  free(needed);
  return sum;
}

static ur_term trace(ur_tracer *tracer, test_model *model, const char *text) {
  ur_term term = UR_NO_TERM;
  ur_diag diag = {0};
  assert_ok(ur_trace(&term, tracer, model_expression(model, text), &diag), &diag);
  return term;
}

// Over seeds: `count` tests of `text`, one after another, or its value when `count` is 0.
static void sweep_seeds(kernel *k, const char *name, ur_range seeds, const char *text,
                        unsigned count, double chance) {
  test_model model = model_load(name);
  kernel_init(k);
  ur_term seed = add_counter(k, U32, seeds, 1);
  ur_tracer tracer;
  ur_term nothing = UR_NO_TERM;
  assert_int_equal(ur_tracer_init(&tracer, &k->graph, model.program, NULL, NULL), UR_OK);
  assert_int_equal(ur_trace_call(&nothing, &tracer, model.program->seed, &seed, NULL), UR_OK);
  for (unsigned i = 0; i < count; i++)
    add_test(k, trace(&tracer, &model, text), chance);
  if (count == 0)
    k->spec.value = trace(&tracer, &model, text);
  ur_tracer_release(&tracer);
  model_free(&model);
  lower(k);
}

// Over frames: the value of `text`, where `step` moves on the model's `cells` cells of state.
static void walk_frames(kernel *k, test_model model, uint32_t cells, const char *step,
                        const char *text) {
  kernel_init(k);
  ur_tracer tracer;
  assert_int_equal(ur_tracer_init(&tracer, &k->graph, model.program, NULL, NULL), UR_OK);
  for (uint32_t i = 0; i < cells; i++) {
    k->inputs[k->spec.input_count++].term = ur_tracer_unknown(&tracer, i);
    ur_tracer_set_cell(&tracer, i, k->inputs[i].term);
  }
  trace(&tracer, &model, step);
  for (uint32_t i = 0; i < cells; i++) {
    k->inputs[i].next = ur_tracer_cell(&tracer, i);
    ur_tracer_set_cell(&tracer, i, k->inputs[i].term);
  }
  k->spec.value = trace(&tracer, &model, text);
  ur_tracer_release(&tracer);
  model_free(&model);
  lower(k);
}

TEST(a_filter_over_all_glibc_seeds_is_exact_and_short) {
  kernel k;
  // The tests hold more often than their stated chance, so that wrong answers show.
  sweep_seeds(&k, "glibc", ALL_SEEDS, "rand() % 100 < 70", 3, 0.01);
  static const ur_value steady[] = {1, 127700, 0x7FFFFF00, 0x80000000, 0xC0000000, 0xFFFFFF80};
  for (size_t i = 0; i < UR_COUNT_OF(steady); i++)
    assert_int_equal(compare_from(&k, (ur_value[MAX_SUPPLIED]){steady[i]}, 128), 0);
  static const ur_value jumping[] = {0, 0x7FFFFFF0, 0xFFFFFFF0};
  for (size_t i = 0; i < UR_COUNT_OF(jumping); i++)
    assert_true(compare_from(&k, (ur_value[MAX_SUPPLIED]){jumping[i]}, 128) > 0);
  assert_in_range(work_of(k.lowered).operations, 1, 170);
  assert_in_range(work_of(k.lowered).products, 1, 31);
  kernel_release(&k);
}

TEST(glibc_values_are_exact_where_the_seed_jumps) {
  kernel k;
  sweep_seeds(&k, "glibc", ALL_SEEDS, "rand()", 0, 0);
  static const ur_value starts[] = {0, 0x7FFFFFF0, 0xFFFFFFF0};
  for (size_t i = 0; i < UR_COUNT_OF(starts); i++)
    compare_from(&k, (ur_value[MAX_SUPPLIED]){starts[i]}, 64);
  assert_in_range(work_of(k.lowered).divisions, 0, 1);
  kernel_release(&k);
}

TEST(ordinary_glibc_seeds_need_no_guard) {
  kernel k;
  sweep_seeds(&k, "glibc", (ur_range){1, 0x7FFFFFFE}, "rand()", 0, 0);
  compare_from(&k, (ur_value[MAX_SUPPLIED]){1}, 100);
  compare_from(&k, (ur_value[MAX_SUPPLIED]){0x7FFFFFF0}, 100);
  assert_in_range(work_of(k.lowered).operations, 1, 160);
  assert_int_equal(work_of(k.lowered).divisions, 0);
  kernel_release(&k);
}

TEST(only_the_first_tests_of_an_lcg_get_counters) {
  kernel k;
  sweep_seeds(&k, "msvc", ALL_SEEDS, "rand() < 30000", 4, 0.001);
  compare_from(&k, (ur_value[MAX_SUPPLIED]){0xFFFFFF00}, 500);
  assert_int_equal(work_of(k.lowered).products, 0);
  assert_int_equal(k.lowered->input_count, 2);
  kernel_release(&k);
}

TEST(a_shiny_search_takes_one_product_a_frame) {
  kernel k;
  walk_frames(&k, model_load("pokemon_gen3"), 1, "next()", "shiny(method1())");
  assert_int_equal(work_of(&k.spec).products, 2);
  assert_int_equal(work_of(k.lowered).products, 1);
  compare_from(&k, (ur_value[MAX_SUPPLIED]){0}, 30000);
  kernel_release(&k);
}

TEST(java_frames_share_their_steps) {
  kernel k;
  walk_frames(&k, model_load("java"), 1, "nextInt()", "nextInt() ^ nextInt() ^ nextInt()");
  assert_int_equal(work_of(k.lowered).products, 1);
  compare_from(&k, (ur_value[MAX_SUPPLIED]){0x5DEECE66D}, 500);
  kernel_release(&k);
}

TEST(frames_of_any_generator_share_their_steps) {
  kernel k;
  test_model model = model_compile("state u32 x; state u32 y in 0..30268;\n"
                                   "u32 next() {\n"
                                   "  x ^= x << 13; x ^= x >> 17; x ^= x << 5;\n"
                                   "  y = y * 171 % 30269;\n"
                                   "  return x + y;\n"
                                   "}\n");
  walk_frames(&k, model, 2, "next()", "next() ^ next() ^ next() ^ next()");
  assert_int_equal(work_of(k.lowered).divisions, 1);
  assert_in_range(work_of(k.lowered).operations, 1, 15);
  compare_from(&k, (ur_value[MAX_SUPPLIED]){1, 2}, 500);
  kernel_release(&k);
}

static ur_scalar random_type(test_random *random) {
  return (ur_scalar){random_below(random, 2) ? UR_SIGNED : UR_UNSIGNED,
                     (uint8_t)(8 << random_below(random, 4))};
}

static ur_value random_size(test_random *random, unsigned bits) {
  return random_u64(random) & ur_mask(1 + (unsigned)random_below(random, bits));
}

static ur_range random_range(test_random *random, ur_scalar type) {
  if (random_below(random, 3) == 0)
    return ur_full_range(type);
  ur_u128 low = random_below(random, 2) ? ur_key(type, 0) : random_size(random, type.bits - 1U);
  return (ur_range){low, low + (random_size(random, type.bits - 1U) | 63)};
}

// Its constants need not meet the method's conditions.
static ur_term schrage_step(ur_graph *graph, ur_term x, ur_value a, ur_value m) {
  x = ur_term_convert(graph, UR_INT_TYPE(32), x);
  ur_term low = ur_term_with(graph, UR_OP_MUL, ur_term_with(graph, UR_OP_REM, x, m / a), a);
  ur_term high = ur_term_with(graph, UR_OP_MUL, ur_term_with(graph, UR_OP_DIV, x, m / a), m % a);
  ur_term t = ur_term_op(graph, UR_OP_SUB, UR_INT_TYPE(32), low, high);
  return ur_term_choice(graph, ur_term_with(graph, UR_OP_LT, t, 0),
                        ur_term_with(graph, UR_OP_ADD, t, m), t);
}

static ur_term random_term(test_random *random, ur_graph *graph, ur_term a, ur_term b, ur_value m) {
  static const ur_op ops[] = {UR_OP_ADD, UR_OP_ADD, UR_OP_SUB, UR_OP_MUL, UR_OP_SHL, UR_OP_XOR};
  ur_op op = ops[random_below(random, UR_COUNT_OF(ops))];
  ur_scalar type = ur_node_of(graph, a)->type;
  switch (random_below(random, 10)) {
  case 0: return ur_term_convert(graph, random_type(random), a);
  case 1: return ur_term_op(graph, op == UR_OP_ADD ? UR_OP_NEG : UR_OP_NOT, type, a, UR_NO_TERM);
  case 2: return ur_term_with(graph, UR_OP_REM, a, m);
  case 3: return schrage_step(graph, a, 2 + random_size(random, 20) % (m - 1), m);
  case 4:
  case 5: return ur_term_with(graph, op, a, random_size(random, type.bits));
  case 6: return ur_term_with(graph, UR_OP_MUL, a, random_size(random, type.bits));
  case 7:
    return ur_term_lookup(graph, (ur_term[]){a, ur_term_convert(graph, type, b)}, 2,
                          ur_term_with(graph, UR_OP_AND, ur_term_convert(graph, U32, a), 1));
  default: return ur_term_op(graph, op, type, a, ur_term_convert(graph, type, b));
  }
}

static void random_kernel(kernel *k, test_random *random) {
  kernel_init(k);
  ur_term terms[16];
  ur_scalar type = random_type(random);
  ur_value stride = random_below(random, 2) ? 1 : random_size(random, type.bits) - 2;
  terms[0] = add_input(k, U32, ALL_SEEDS);
  terms[1] = add_counter(k, type, random_range(random, type), stride);
  ur_value m = random_size(random, 31) | 3;
  size_t count = 4 + random_below(random, UR_COUNT_OF(terms) - 4);
  for (size_t i = 2; i < count; i++)
    terms[i] = random_term(random, &k->graph, terms[i - 1 - random_below(random, 2) * (i > 2)],
                           terms[random_below(random, i)], m);
  k->spec.value = ur_term_constant(&k->graph, UR_UINT_TYPE(64), 0);
  for (size_t i = count - 3; i < count; i++)
    k->spec.value = ur_term_op(&k->graph, UR_OP_XOR, UR_UINT_TYPE(64), k->spec.value,
                               ur_term_convert(&k->graph, UR_UINT_TYPE(64), terms[i]));
  lower(k);
}

TEST(random_kernels_keep_their_values) {
  test_random random = {3};
  unsigned carrying = 0;
  for (unsigned trial = 0; trial < 3000; trial++) {
    kernel k;
    random_kernel(&k, &random);
    const ur_node *counter = input_node(&k.spec, 1);
    ur_range range = counter->range;
    const ur_u128 starts[] = {range.low, range.low + (range.high - range.low) / 2 - 5,
                              range.high - 5};
    for (size_t i = 0; i < UR_COUNT_OF(starts); i++)
      compare_from(
          &k,
          (ur_value[MAX_SUPPLIED]){random_size(&random, 32), ur_from_key(counter->type, starts[i])},
          12);
    carrying += k.lowered->input_count > k.spec.input_count;
    kernel_release(&k);
  }
  assert_true(carrying > 500);
}

TEST(random_networks_collapse_to_their_leaves) {
  test_random random = {4};
  for (unsigned trial = 0; trial < 100; trial++) {
    kernel k;
    kernel_init(&k);
    ur_scalar type = random_type(&random);
    ur_term counter = add_counter(&k, type, ur_full_range(type), 1);
    ur_term words[3] = {add_input(&k, type, ur_full_range(type)),
                        ur_term_with(&k.graph, UR_OP_XOR, counter, 0x55),
                        ur_term_with(&k.graph, UR_OP_SHR, counter, 1)};
    for (unsigned i = 0; i < 90; i++) {
      static const ur_op scalings[] = {UR_OP_MUL, UR_OP_SHL, UR_OP_ADD};
      ur_term other = ur_term_with(&k.graph, scalings[random_below(&random, 3)], words[(i + 2) % 3],
                                   random_u64(&random));
      words[i % 3] = ur_term_op(&k.graph, random_below(&random, 2) ? UR_OP_ADD : UR_OP_SUB, type,
                                words[i % 3], other);
    }
    k.spec.value = words[2];
    lower(&k);
    compare_from(
        &k, (ur_value[MAX_SUPPLIED]){random_size(&random, 8), random_size(&random, type.bits)}, 20);
    assert_in_range(work_of(k.lowered).operations, 1, 10);
    kernel_release(&k);
  }
}

TEST(quadratics_are_carried_exactly) {
  test_random random = {11};
  for (unsigned trial = 0; trial < 200; trial++) {
    ur_scalar type = trial % 2 ? UR_INT_TYPE(8 << trial / 2 % 4) : UR_UINT_TYPE(8 << trial / 2 % 4);
    ur_value mask = ur_mask(type.bits);
    kernel k;
    kernel_init(&k);
    ur_graph *g = &k.graph;
    ur_term x = add_counter(&k, type, ur_full_range(type), 1 + random_below(&random, 9));
    ur_term y = add_input(&k, type, ur_full_range(type));
    ur_term left = ur_term_with(g, UR_OP_MUL, x, random_u64(&random) & mask);
    ur_term sum = ur_term_op(g, UR_OP_MUL, type, left, ur_term_op(g, UR_OP_SUB, type, y, x));
    sum = ur_term_op(g, UR_OP_MUL, type, y, ur_term_with(g, UR_OP_SHL, sum, trial % 3));
    sum = ur_term_op(g, UR_OP_SUB, type, left, ur_term_op(g, UR_OP_MUL, type, sum, y));
    sum = ur_term_op(g, UR_OP_ADD, type, ur_term_with(g, UR_OP_XOR, sum, 5), y);
    k.spec.value = ur_term_op(g, UR_OP_ADD, type, sum, ur_term_with(g, UR_OP_XOR, y, 9));
    lower(&k);
    compare_from(
        &k, (ur_value[MAX_SUPPLIED]){random_u64(&random) & mask, random_u64(&random) & mask}, 40);
    assert_true(k.lowered->input_count >= 4 || left == ur_term_constant(g, type, 0));
    kernel_release(&k);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_filter_over_all_glibc_seeds_is_exact_and_short),
      cmocka_unit_test(glibc_values_are_exact_where_the_seed_jumps),
      cmocka_unit_test(ordinary_glibc_seeds_need_no_guard),
      cmocka_unit_test(only_the_first_tests_of_an_lcg_get_counters),
      cmocka_unit_test(a_shiny_search_takes_one_product_a_frame),
      cmocka_unit_test(java_frames_share_their_steps),
      cmocka_unit_test(frames_of_any_generator_share_their_steps),
      cmocka_unit_test(random_kernels_keep_their_values),
      cmocka_unit_test(quadratics_are_carried_exactly),
      cmocka_unit_test(random_networks_collapse_to_their_leaves),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
