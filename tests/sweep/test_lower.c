// Lowered terms give the values of the terms that they came from, with cheaper operations.
#include <math.h>

#include "support/models.h"
#include "support/random_program.h"
#include "support/traced.h"
#include "sweep/lower.h"
#include "sweep/lower/build.h"
#include "term/compute.h"
#include "term/graph.h"

#define U32 UR_UINT_TYPE(32)
#define U64 UR_UINT_TYPE(64)

static const ur_scalar integers[] = {
    {UR_UNSIGNED, 8}, {UR_SIGNED, 8},    {UR_UNSIGNED, 16}, {UR_SIGNED, 16},    {UR_UNSIGNED, 32},
    {UR_SIGNED, 32},  {UR_UNSIGNED, 64}, {UR_SIGNED, 64},   {UR_UNSIGNED, 128}, {UR_SIGNED, 128}};

// A function of one input, before and after.
typedef struct {
  ur_graph graph;
  ur_term x, value;
  ur_lowered lowered;
} subject;

static ur_graph *begin(subject *s, ur_scalar type, ur_range range) {
  assert_int_equal(ur_graph_init(&s->graph, NULL), UR_OK);
  s->x = ur_term_input(&s->graph, type, range);
  return &s->graph;
}

static void lower(subject *s, ur_term value) {
  ur_kernel_input input = {.term = s->x};
  ur_kernel_spec spec = {.graph = &s->graph, .inputs = &input, .input_count = 1, .value = value};
  s->value = value;
  assert_int_equal(ur_lower(&s->lowered, &spec, NULL), UR_OK);
}

static void end(subject *s) {
  ur_lowered_release(&s->lowered);
  ur_graph_release(&s->graph);
}

static ur_value compute(const ur_graph *graph, ur_term term, ur_value x) {
  ur_value value = 0;
  assert_int_equal(ur_term_compute(&value, graph, &term, 1, &x, 1000), UR_OK);
  return value;
}

// Also holds the new terms to their ranges, which the emitter trusts.
static void check_at(const subject *s, ur_value x, int trial) {
  const ur_node *input = ur_node_of(&s->graph, s->x);
  const ur_graph *graph = &s->lowered.graph;
  x &= ur_mask(input->type.bits);
  if (!ur_range_has(input->range, ur_key(input->type, x)))
    return;
  if (compute(&s->graph, s->value, x) != compute(graph, s->lowered.spec.value, x))
    fail_msg("trial %d differs at %#llx", trial, (unsigned long long)x);
  ur_term terms[256];
  ur_value values[256];
  size_t count = 0;
  for (ur_term term = 1; term < graph->nodes.count && count < UR_COUNT_OF(terms); term++)
    if (!ur_node_of(graph, term)->loop)
      terms[count++] = term;
  assert_int_equal(ur_term_compute(values, graph, terms, count, &x, 1000), UR_OK);
  for (size_t i = 0; i < count; i++) {
    const ur_node *node = ur_node_of(graph, terms[i]);
    if (!ur_range_has(node->range, ur_key(node->type, values[i])))
      fail_msg("trial %d: '%s' leaves its range", trial, ur_op_symbol(node->op));
  }
}

static ur_value random_input(const subject *s, test_random *random) {
  const ur_node *input = ur_node_of(&s->graph, s->x);
  ur_u128 size = input->range.high - input->range.low + 1;
  ur_u128 offset = random_u128(random);
  return ur_from_key(input->type, input->range.low + (size ? offset % size : offset));
}

// At both ends, at random, and on both sides of a change in the value.
static void check_samples(const subject *s, test_random *random, int trial) {
  ur_node input = ur_node_at(&s->graph, s->x);
  check_at(s, ur_from_key(input.type, input.range.low), trial);
  check_at(s, ur_from_key(input.type, input.range.high), trial);
  for (int i = 0; i < 4; i++) {
    check_at(s, random_value(random, input.type), trial);
    check_at(s, random_input(s, random), trial);
  }
  ur_range keys = {ur_key(input.type, random_input(s, random)), input.range.high};
  ur_value top = compute(&s->graph, s->value, ur_from_key(input.type, keys.high));
  while (keys.high - keys.low > 1) {
    ur_u128 middle = keys.low + (keys.high - keys.low) / 2;
    bool same = compute(&s->graph, s->value, ur_from_key(input.type, middle)) == top;
    *(same ? &keys.high : &keys.low) = middle;
  }
  check_at(s, ur_from_key(input.type, keys.low), trial);
  check_at(s, ur_from_key(input.type, keys.high), trial);
}

// The lowered operations `op`, or all for UR_OP_COUNT, on `bits` bits or more. Changes of sign
// are free.
static int count_ops(const subject *s, ur_op op, unsigned bits) {
  const ur_graph *graph = &s->lowered.graph;
  int count = 0;
  for (ur_term term = 1; term < graph->nodes.count; term++) {
    const ur_node *node = ur_node_of(graph, term);
    unsigned width = ur_node_of(graph, node->a)->type.bits;
    if (node->kind == UR_TERM_OP && !(ur_is_integer_cast(graph, term) && width == node->type.bits))
      count += (op == UR_OP_COUNT || node->op == op) && width >= bits;
  }
  return count;
}

static void assert_no_division(const subject *s) {
  assert_int_equal(count_ops(s, UR_OP_DIV, 0) + count_ops(s, UR_OP_REM, 0), 0);
}

static ur_value any_size(test_random *random, ur_scalar type) {
  if (random_below(random, 3) == 0)
    return random_value(random, type);
  ur_u128 mask = ur_mask(1 + (unsigned)random_below(random, type.bits));
  return random_below(random, 4) ? random_u128(random) & mask : mask - random_below(random, 2);
}

static ur_range random_range(test_random *random, ur_scalar type) {
  ur_u128 a = ur_key(type, random_below(random, 2) ? 0 : any_size(random, type));
  ur_u128 b = ur_key(type, any_size(random, type));
  if (a == b || random_below(random, 4) == 0)
    return ur_full_range(type);
  return (ur_range){a < b ? a : b, a < b ? b : a};
}

// Form 0 is x / d, 1 is x % d, and the rest compare x % d with k.
static void lower_division(subject *s, int form, ur_term x, ur_value d, ur_value k) {
  ur_term value = ur_term_with(&s->graph, form ? UR_OP_REM : UR_OP_DIV, x, d);
  lower(s, form < 2 ? value : ur_term_with(&s->graph, form == 2 ? UR_OP_EQ : UR_OP_LT, value, k));
  assert_no_division(s);
}

TEST(small_divisions_are_right_for_every_dividend) {
  static const int divisors[] = {7, -10, 641, 255};
  for (int trial = 0; trial < 2 * 256 * 3 + 4; trial++) {
    bool wide = trial >= 2 * 256 * 3;
    ur_scalar type = integers[2 * wide + trial % 2];
    ur_value d = (ur_value)(wide ? divisors[trial % 4] : trial / 6);
    subject s;
    begin(&s, type, ur_full_range(type));
    lower_division(&s, trial % 3, s.x, d, (ur_value)(trial % 5 - 2));
    for (ur_value x = 0; x <= ur_mask(type.bits); x++)
      if (compute(&s.graph, s.value, x) != compute(&s.lowered.graph, s.lowered.spec.value, x))
        fail_msg("trial %d differs at %d", trial, (int)x);
    end(&s);
  }
}

TEST(divisions_are_right_around_the_last_multiples) {
  test_random random = {1};
  for (int trial = 0; trial < 4000; trial++) {
    ur_scalar type = integers[4 + random_below(&random, 4)];
    ur_range range = random_range(&random, type);
    ur_value d = any_size(&random, type);
    ur_value k = ur_op_eval(UR_OP_REM, type, type, any_size(&random, type), d);
    subject s;
    begin(&s, type, range);
    lower_division(&s, trial % 4, s.x, d, k);
    ur_value near[] = {ur_from_key(type, range.low), ur_from_key(type, range.high), 0,
                       random_input(&s, &random)};
    for (size_t i = 0; i < UR_COUNT_OF(near); i++) {
      ur_value multiple = near[i] - ur_op_eval(UR_OP_REM, type, type, near[i], d);
      ur_value steps[] = {0, 1, -(ur_value)1, k, k - 1, k - d, k + d, near[i] - multiple};
      for (size_t j = 0; j < UR_COUNT_OF(steps); j++)
        check_at(&s, multiple + steps[j], trial);
    }
    end(&s);
  }
}

TEST(modular_products_are_right) {
  test_random random = {2};
  for (int trial = 0; trial < 2000; trial++) {
    subject s;
    ur_graph *g = begin(&s, U32, random_range(&random, U32));
    ur_term x = ur_term_convert(g, integers[6 + trial % 2], s.x);
    x = ur_term_with(g, UR_OP_MUL, x, any_size(&random, trial % 5 ? U32 : U64));
    x = ur_term_with(g, UR_OP_ADD, x, trial % 3 ? any_size(&random, U32) : 0);
    lower_division(&s, 1, x, any_size(&random, U32), 0);
    check_samples(&s, &random, trial);
    end(&s);
  }
}

static ur_term random_test(subject *s, test_random *random, ur_term a) {
  ur_value seen = compute(&s->graph, a, random_input(s, random));
  return ur_term_with(&s->graph, (ur_op)(UR_OP_EQ + random_below(random, 6)), a, seen);
}

static ur_term through_floats(ur_graph *g, test_random *random, ur_term a) {
  static const ur_op ops[] = {UR_OP_DIV, UR_OP_MUL, UR_OP_ADD, UR_OP_SUB};
  ur_scalar type = UR_FLOAT_TYPE(32 << random_below(random, 2));
  a = ur_term_convert(g, type, a);
  for (uint64_t steps = random_below(random, 3); steps > 0; steps--) {
    double real = ldexp((double)random_below(random, 4) * 3 - 2, (int)random_below(random, 34) - 4);
    a = ur_term_with(g, ops[random_below(random, 4)], a, ur_from_double(type, real));
  }
  return a;
}

static ur_term random_step(subject *s, test_random *random, ur_term a, ur_term earlier) {
  static const ur_op ops[] = {UR_OP_ADD, UR_OP_SUB,  UR_OP_MUL,  UR_OP_DIV, UR_OP_REM, UR_OP_AND,
                              UR_OP_OR,  UR_OP_XOR,  UR_OP_SHL,  UR_OP_SHR, UR_OP_SHR, UR_OP_AND,
                              UR_OP_MIN, UR_OP_ROTL, UR_OP_ROTR, UR_OP_MAX};
  ur_graph *g = &s->graph;
  ur_scalar type = ur_node_of(g, a)->type;
  ur_scalar other = integers[random_below(random, UR_COUNT_OF(integers))];
  ur_op op = ops[random_below(random, UR_COUNT_OF(ops))];
  ur_term b = ur_term_convert(g, type, earlier);
  ur_term fixed = ur_term_with(g, op, a, any_size(random, type));
  switch (random_below(random, 16)) {
  case 0:
  case 1:
  case 2: return ur_term_convert(g, other, a);
  case 3: return ur_term_convert(g, other, through_floats(g, random, a));
  case 4: return ur_term_apply(g, op, a, b);
  case 5: return ur_term_apply(g, op, b, a);
  case 6: return ur_term_apply(g, random_below(random, 2) ? UR_OP_XOR : UR_OP_SUB, a, fixed);
  case 7: return ur_term_apply(g, (ur_op)(UR_OP_NEG + random_below(random, 6)), a, UR_NO_TERM);
  case 8: return ur_term_choice(g, random_test(s, random, b), a, fixed);
  case 9: return ur_term_choice(g, ur_term_op(g, UR_OP_LT, UR_BOOL_TYPE, a, b), b, a);
  case 10: {
    ur_term bit = ur_term_with(g, UR_OP_AND, a, 1U << random_below(random, 4));
    ur_term c = ur_term_constant(g, type, any_size(random, type));
    c = ur_term_choice(g, random_test(s, random, bit), c, ur_term_constant(g, type, 0));
    return ur_term_apply(g, UR_OP_XOR, b, c);
  }
  default: return fixed;
  }
}

static ur_term random_chain(subject *s, test_random *random, ur_term a) {
  ur_term earlier = a;
  for (uint64_t steps = 1 + random_below(random, 7); steps > 0; steps--) {
    ur_term next = random_step(s, random, a, earlier);
    earlier = random_below(random, 3) ? earlier : a;
    a = ur_is_constant(&s->graph, next) ? a : next;
  }
  return a;
}

TEST(random_terms_keep_their_values) {
  test_random random = {3};
  for (int trial = 0; trial < 9000; trial++) {
    ur_scalar type = integers[random_below(&random, 8)];
    subject s;
    ur_graph *g = begin(&s, type, random_range(&random, type));
    ur_term value = random_chain(&s, &random, s.x);
    if (trial % 5 == 0)
      value = through_floats(g, &random, value);
    ur_term test = random_test(&s, &random, value);
    if (trial % 3 == 2)
      test = (trial % 2 ? ur_term_and : ur_term_or)(g, test, random_test(&s, &random, value));
    lower(&s, trial % 3 ? test : value);
    check_samples(&s, &random, trial);
    end(&s);
  }
}

enum { MOST_CELLS = 512 };

// Lowers one root of a traced program, and compares it on random cells.
static void check_root(const traced_run *run, ur_term root, test_random *random, int seed) {
  ur_kernel_input inputs[MOST_CELLS];
  for (size_t i = 0; i < run->unknowns.count; i++)
    inputs[i] = (ur_kernel_input){.term = run->unknowns.items[i]};
  ur_kernel_test stops = {.holds = run->roots.items[0]};
  ur_kernel_spec spec = {&run->graph, inputs, run->unknowns.count, &stops, 1, root};
  ur_lowered lowered;
  assert_int_equal(ur_lower(&lowered, &spec, NULL), UR_OK);
  for (int point = 0; point < 6; point++) {
    ur_value cells[MOST_CELLS];
    ur_value values[2 * MOST_CELLS];
    random_cells(cells, random, run->program);
    for (size_t i = 0; i < run->unknowns.count; i++)
      values[ur_node_of(&run->graph, inputs[i].term)->index] = cells[i];
    ur_term before[] = {stops.holds, root};
    ur_term after[] = {lowered.spec.tests[0].holds, lowered.spec.value};
    ur_value want[2];
    ur_value got[2];
    assert_int_equal(ur_term_compute(want, &run->graph, before, 2, values, 100000), UR_OK);
    assert_int_equal(ur_term_compute(got, &lowered.graph, after, 2, values, 100000), UR_OK);
    if (want[0] != got[0] || !same_value(ur_node_of(&run->graph, root)->type, want[1], got[1]))
      fail_msg("program %d differs in term %u", seed, root);
  }
  ur_lowered_release(&lowered);
}

// These have nested loops and tables.
TEST(random_programs_keep_their_values) {
  test_random random = {5};
  for (int seed = 0; seed < 100; seed++) {
    ur_buf text = {0};
    random_program(&text, NULL, (uint64_t)seed);
    test_model model = model_compile(text.text);
    uint32_t count = model.program->global_end;
    assert_true(count < MOST_CELLS);
    random_cells(model.machine.cells, &random, model.program);
    traced_run run;
    ur_diag diag = {0};
    const ur_expr *entry = model_expression(&model, RANDOM_PROGRAM_ENTRY);
    assert_ok(traced_init(&run, model.program, entry, model.machine.cells, count, &diag), &diag);
    check_root(&run, run.roots.items[1], &random, seed);
    check_root(&run, run.roots.items[2 + random_below(&random, count)], &random, seed);
    traced_release(&run);
    model_free(&model);
    ur_buf_free(&text);
  }
}

// Five turns of x = (x * 16807 + 11) `op` constant, on 64 bits.
static ur_term looped(subject *s, ur_op op, ur_value constant) {
  ur_graph *g = &s->graph;
  ur_term initial[] = {ur_term_convert(g, U64, s->x), ur_term_constant(g, U32, 0)};
  uint32_t loop = ur_loop_open(g, (ur_loop){.entered = UR_TRUE, .count = 2}, initial);
  ur_loop_variable *v = ur_loop_variable_of(g, loop, 0);
  ur_term step = ur_term_with(g, UR_OP_ADD, ur_term_with(g, UR_OP_MUL, v[0].carried, 16807), 11);
  v[0].next = ur_term_with(g, op, step, constant);
  v[1].next = ur_term_with(g, UR_OP_ADD, v[1].carried, 1);
  g->loops.items[loop].again = ur_term_with(g, UR_OP_LT, v[1].next, 5);
  return ur_loop_result(g, loop, 0);
}

static void expect_cost(subject *s, ur_term value, unsigned bits, int most) {
  test_random random = {4};
  lower(s, value);
  for (int trial = 0; trial < 20; trial++)
    check_samples(s, &random, trial);
  assert_no_division(s);
  assert_in_range(count_ops(s, UR_OP_COUNT, bits), 0, most);
  end(s);
}

TEST(loops_narrow) {
  subject s;
  begin(&s, U32, ur_full_range(U32));
  expect_cost(&s, ur_as_unsigned(&s.graph, 32, looped(&s, UR_OP_AND, ur_mask(48))), 64, 0);
  begin(&s, U32, ur_full_range(U32));
  expect_cost(&s, looped(&s, UR_OP_REM, INT32_MAX), 64, 7);
}

TEST(high_halves_of_products_leave_128_bits) {
  for (unsigned count = 64; count < 70; count++) {
    subject s;
    ur_graph *g = begin(&s, U64, ur_full_range(U64));
    ur_term y = count % 2 ? ur_term_with(g, UR_OP_XOR, s.x, 0xe7037ed1a0b428db)
                          : ur_term_constant(g, U64, count == 64 ? 1000 : UINT64_MAX - count);
    y = ur_term_apply(g, UR_OP_MUL, ur_as_unsigned(g, 128, s.x), ur_as_unsigned(g, 128, y));
    y = ur_term_apply(g, UR_OP_XOR, y, ur_term_with(g, UR_OP_SHR, y, count));
    expect_cost(&s, ur_as_unsigned(g, 64, y), 128, 0);
  }
}

// The test reads only four bits, but the next round reads them all.
TEST(steps_of_inputs_are_lowered_whole) {
  subject s;
  ur_graph *g = begin(&s, U64, (ur_range){1, INT32_MAX - 1});
  ur_term next = ur_term_with(g, UR_OP_REM, ur_term_with(g, UR_OP_MUL, s.x, 16807), INT32_MAX);
  ur_kernel_input input = {.term = s.x, .next = next};
  ur_kernel_test test = {ur_term_with(g, UR_OP_EQ, ur_term_with(g, UR_OP_AND, next, 15), 3), 0.06};
  ur_kernel_spec spec = {g, &input, 1, &test, 1, UR_NO_TERM};
  assert_int_equal(ur_lower(&s.lowered, &spec, NULL), UR_OK);
  assert_no_division(&s);
  ur_value x = 1;
  for (int round = 0; round < 10000; round++)
    x = compute(&s.lowered.graph, s.lowered.spec.inputs[0].next, x);
  assert_int_equal(x, 1043618065); // Park and Miller's check value.
  end(&s);
}

static ur_term xor_shift(ur_graph *g, ur_term x, ur_op op, unsigned count, uint32_t mask) {
  return ur_term_apply(g, UR_OP_XOR, x,
                       ur_term_with(g, UR_OP_AND, ur_term_with(g, op, x, count), mask));
}

TEST(tempering_leaves_an_equality) {
  for (unsigned dropped = 0; dropped < 2; dropped++) {
    subject s;
    ur_graph *g = begin(&s, U32, ur_full_range(U32));
    ur_term y = xor_shift(g, s.x, UR_OP_SHR, 11, UINT32_MAX);
    y = xor_shift(g, xor_shift(g, y, UR_OP_SHL, 7, 0x9D2C5680), UR_OP_SHL, 15, 0xEFC60000);
    y = ur_term_with(g, UR_OP_SHR, xor_shift(g, y, UR_OP_SHR, 18, UINT32_MAX), dropped);
    y = ur_term_convert(g, UR_INT_TYPE(64), y);
    lower(&s, ur_term_with(g, UR_OP_EQ, y, compute(g, y, 123456789)));
    assert_true(compute(&s.lowered.graph, s.lowered.spec.value, 123456789));
    assert_false(compute(&s.lowered.graph, s.lowered.spec.value, 123456788));
    assert_int_equal(count_ops(&s, UR_OP_COUNT, 0), dropped ? 3 : 1);
    end(&s);
  }
}

TEST(common_tests_take_few_operations) {
  subject s;
  ur_scalar i32 = UR_INT_TYPE(32);
  ur_scalar f64 = UR_FLOAT_TYPE(64);
  ur_range natural = {ur_key(i32, 0), UINT32_MAX};
  ur_graph *g = begin(&s, U32, ur_full_range(U32));
  expect_cost(&s, ur_term_within(g, ur_term_with(g, UR_OP_SHR, s.x, 16), (ur_range){5, 90}), 0, 2);

  begin(&s, U32, ur_full_range(U32));
  ur_term y = ur_term_with(g, UR_OP_DIV, ur_term_convert(g, f64, s.x), ur_from_double(f64, 0x1p32));
  y = ur_term_convert(g, i32, ur_term_with(g, UR_OP_MUL, y, ur_from_double(f64, 20)));
  expect_cost(&s, ur_term_with(g, UR_OP_EQ, y, 7), 0, 2);

  begin(&s, i32, natural);
  expect_cost(&s, ur_term_with(g, UR_OP_EQ, ur_term_with(g, UR_OP_REM, s.x, 10), 0), 0, 3);

  begin(&s, i32, natural); // The retry in Java's nextInt(10).
  y = ur_term_apply(g, UR_OP_SUB, s.x, ur_term_with(g, UR_OP_REM, s.x, 10));
  expect_cost(&s, ur_term_with(g, UR_OP_LT, ur_term_with(g, UR_OP_ADD, y, 9), 0), 0, 1);

  begin(&s, U32, (ur_range){0, 32767});
  expect_cost(&s, ur_term_with(g, UR_OP_DIV, s.x, 100), 0, 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(small_divisions_are_right_for_every_dividend),
      cmocka_unit_test(divisions_are_right_around_the_last_multiples),
      cmocka_unit_test(modular_products_are_right),
      cmocka_unit_test(random_terms_keep_their_values),
      cmocka_unit_test(random_programs_keep_their_values),
      cmocka_unit_test(loops_narrow),
      cmocka_unit_test(high_halves_of_products_leave_128_bits),
      cmocka_unit_test(steps_of_inputs_are_lowered_whole),
      cmocka_unit_test(tempering_leaves_an_equality),
      cmocka_unit_test(common_tests_take_few_operations),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
