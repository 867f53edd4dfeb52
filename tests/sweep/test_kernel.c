// Compiled kernels against the terms that they are made from, at every width. A width that this CPU
// lacks is built from narrower vectors, which compiles slowly, so only small kernels try it.
#include <math.h>

#include "support/random_program.h"
#include "support/scratch.h"
#include "sweep/cpu.h"
#include "sweep/kernel.h"
#include "term/compute.h"
#include "term/graph.h"

enum { MOST_LANES = 256, MOST_TERMS = 400 };

static const unsigned widths[] = {128, 256, 512};
static const ur_scalar types[] = {{UR_UNSIGNED, 8},   {UR_SIGNED, 16},   {UR_UNSIGNED, 32},
                                  {UR_SIGNED, 32},    {UR_UNSIGNED, 64}, {UR_SIGNED, 64},
                                  {UR_UNSIGNED, 128}, {UR_SIGNED, 128},  {UR_FLOAT, 32},
                                  {UR_FLOAT, 64},     {UR_BOOL, 1}};
static const ur_scalar u32 = {UR_UNSIGNED, 32};
static const ur_scalar u64 = {UR_UNSIGNED, 64};

static int set_up(void **fixture) {
  return scratch_set_up(fixture) || setenv("XDG_CACHE_HOME", scratch_file(fixture, "c").text, 1);
}

static ur_kernel *build(const ur_kernel_spec *spec, unsigned width) {
  ur_diag diag;
  ur_kernel *kernel = NULL;
  assert_ok(ur_kernel_new(&kernel, spec, width, &diag), &diag);
  assert_ok(ur_kernel_load(kernel, NULL, &diag), &diag);
  assert_true(ur_kernel_lanes(kernel) <= MOST_LANES);
  return kernel;
}

static ur_status no_miss(void *context, unsigned lane, uint32_t round) {
  fail_msg("lane %u missed in round %u of %p", lane, round, context);
  return UR_NO;
}

typedef struct {
  ur_graph graph;
  ur_term inputs[2];
  ur_term results[MOST_TERMS], words[MOST_TERMS];
  uint32_t count;
} catalogue;

// Lists a result as a u64 that shows all of it, but for which NaN it is.
static void list(catalogue *c, ur_term result) {
  ur_graph *g = &c->graph;
  ur_scalar type = ur_node_of(g, result)->type;
  ur_term word = result;
  if (type.kind == UR_FLOAT)
    word = ur_term_choice(g, ur_term_op(g, UR_OP_EQ, UR_BOOL_TYPE, result, result),
                          ur_term_op(g, UR_OP_BITCAST, UR_UINT_TYPE(type.bits), result, UR_NO_TERM),
                          ur_term_constant(g, UR_UINT_TYPE(type.bits), 7));
  if (type.bits == 128)
    word = ur_term_op(g, UR_OP_ADD, type, word,
                      ur_term_with(g, UR_OP_MUL, ur_term_with(g, UR_OP_SHR, word, 64), 3));
  assert_true(c->count < MOST_TERMS);
  c->results[c->count] = result;
  c->words[c->count++] = ur_term_convert(g, u64, word);
}

static bool applies(ur_op op, ur_scalar type) {
  bool float_only = op == UR_OP_POW || op == UR_OP_LDEXP || (op >= UR_OP_FLOOR && op <= UR_OP_COS);
  bool integer_only = (op >= UR_OP_AND && op <= UR_OP_ROTR) || op == UR_OP_NOT ||
                      (op >= UR_OP_POPCOUNT && op <= UR_OP_CTZ);
  if (type.kind == UR_BOOL)
    return (op >= UR_OP_AND && op <= UR_OP_XOR) || op == UR_OP_NOT || op == UR_OP_EQ;
  return type.kind == UR_FLOAT ? !integer_only : !float_only;
}

static void list_operations(catalogue *c, ur_scalar type, test_random *random) {
  ur_graph *g = &c->graph;
  ur_term x = c->inputs[0];
  for (ur_op op = 0; op < UR_OP_CONVERT; op++) {
    if (!applies(op, type))
      continue;
    bool binary = ur_op_operands(op) == 2;
    ur_scalar result = ur_op_compares(op) ? UR_BOOL_TYPE : type;
    list(c, ur_term_op(g, op, result, x, binary ? c->inputs[1] : UR_NO_TERM));
    ur_value plain = type.kind == UR_FLOAT ? ur_from_double(type, 1 << random_below(random, 3))
                                           : random_below(random, type.bits);
    if (binary)
      list(c, ur_term_with(g, op, x, random_below(random, 3) ? plain : random_value(random, type)));
  }
  for (size_t i = 0; i < UR_COUNT_OF(types); i++) {
    list(c, ur_term_convert(g, types[i], x));
    if (type.kind == UR_FLOAT && types[i].kind != UR_FLOAT && types[i].kind != UR_BOOL)
      list(c, ur_term_op(g, UR_OP_SATURATE, types[i], x, UR_NO_TERM));
  }
  ur_term constants[23];
  for (size_t i = 0; i < UR_COUNT_OF(constants); i++)
    constants[i] = ur_term_constant(g, type, random_value(random, type));
  ur_term index = ur_term_with(g, UR_OP_AND, ur_term_convert(g, u32, c->words[0]), 31);
  list(c, ur_term_lookup(g, constants, UR_COUNT_OF(constants), index));
  constants[2] = x;
  list(c, ur_term_lookup(g, constants, 5, index));
  list(c, ur_term_lookup(g, constants, 12, index));
}

// Ranges choose the instructions, so each width takes another.
static ur_range some_range(ur_scalar type, size_t kind) {
  if (kind == 0 || type.bits < 32)
    return ur_full_range(type);
  if (type.kind == UR_FLOAT)
    return (ur_range){ur_key(type, ur_from_double(type, kind == 1 ? 0 : -30000)),
                      ur_key(type, ur_from_double(type, 30000))};
  ur_value least = kind == 2 && type.kind == UR_SIGNED ? -(ur_value)INT32_MAX : 0;
  ur_value most = type.bits > 32 && kind == 1 ? ur_mask(50) : INT32_MAX;
  return (ur_range){ur_key(type, least & ur_mask(type.bits)), ur_key(type, most)};
}

static ur_value value_within(test_random *random, const ur_node *input) {
  for (;;) {
    ur_value value = random_value(random, input->type);
    if (ur_range_has(input->range, ur_key(input->type, value)))
      return value;
  }
}

static void compare_catalogue(const catalogue *c, const ur_kernel *kernel, test_random *random) {
  static uint64_t got[MOST_TERMS][MOST_LANES];
  size_t lanes = ur_kernel_lanes(kernel);
  ur_value values[3 * MOST_LANES];
  for (size_t i = 0; i < 2 * lanes; i++)
    values[i] = value_within(random, ur_node_of(&c->graph, c->inputs[0]));
  for (uint32_t which = 0; which < c->count; which++) {
    values[2 * lanes] = which;
    assert_int_equal(
        ur_kernel_values(got[which], kernel, (ur_kernel_call){values, 1}, no_miss, NULL), UR_OK);
  }
  for (size_t lane = 0; lane < lanes; lane++) {
    ur_value inputs[] = {values[lane], values[lanes + lane], 0};
    ur_value expected[MOST_TERMS];
    assert_int_equal(ur_term_compute(expected, &c->graph, c->words, c->count, inputs, 0), UR_OK);
    for (uint32_t i = 0; i < c->count; i++) {
      const ur_node *node = ur_node_of(&c->graph, c->results[i]);
      if (got[i][lane] != expected[i])
        fail_msg("%s: term %u, %s to %d bits, on %d bits of kind %d: %llx and %llx give %llx",
                 ur_kernel_describe(kernel), i, ur_op_symbol(node->op), node->type.bits,
                 ur_node_of(&c->graph, c->inputs[0])->type.bits,
                 ur_node_of(&c->graph, c->inputs[0])->type.kind, (unsigned long long)inputs[0],
                 (unsigned long long)inputs[1], (unsigned long long)got[i][lane]);
    }
  }
}

static void check_operations(ur_scalar type, size_t range_kind, unsigned width,
                             test_random *random) {
  catalogue c = {0};
  assert_int_equal(ur_graph_init(&c.graph, NULL), UR_OK);
  for (int i = 0; i < 2; i++)
    c.inputs[i] = ur_term_input(&c.graph, type, some_range(type, range_kind));
  ur_term which = ur_term_input(&c.graph, u32, ur_full_range(u32));
  list_operations(&c, type, random);
  ur_kernel_input inputs[] = {
      {c.inputs[0], c.inputs[0], 0}, {c.inputs[1], c.inputs[1], 0}, {which, 0, 0}};
  ur_kernel_spec spec = {&c.graph, inputs, 3,
                         .value = ur_term_lookup(&c.graph, c.words, c.count, which)};
  ur_kernel *kernel = build(&spec, width);
  for (int trial = 0; trial < 20; trial++)
    compare_catalogue(&c, kernel, random);
  ur_kernel_free(kernel);
  ur_graph_release(&c.graph);
}

// KERNEL_SEED in the environment picks other constants, and pairs ranges with all widths.
TEST(every_operation_on_every_type) {
  const char *chosen = getenv("KERNEL_SEED");
  size_t seed = chosen ? strtoul(chosen, NULL, 10) : 0;
  test_random random = {seed};
  size_t width_count = chosen ? UR_COUNT_OF(widths) : ur_cpu_vector_bits() / 256 + 1;
  for (size_t t = 0; t < UR_COUNT_OF(types); t++)
    for (size_t kind = 0; kind < (types[t].bits == 32 || types[t].bits == 64 ? 3 : 1); kind++)
      check_operations(types[t], kind, widths[(t + kind + seed) % width_count], &random);
}

TEST(a_product_of_which_48_bits_are_read) {
  test_random random = {4};
  for (size_t w = 0; w < UR_COUNT_OF(widths); w++) {
    ur_graph g;
    assert_int_equal(ur_graph_init(&g, NULL), UR_OK);
    uint64_t factor = random_u64(&random), got[MOST_LANES];
    ur_term x = ur_term_input(&g, u64, ur_full_range(u64));
    ur_term value =
        ur_term_with(&g, UR_OP_AND, ur_term_with(&g, UR_OP_MUL, x, factor), ur_mask(48));
    ur_kernel *kernel =
        build(&(ur_kernel_spec){&g, &(ur_kernel_input){x, x, 0}, 1, .value = value}, widths[w]);
    ur_value values[MOST_LANES];
    for (size_t lane = 0; lane < MOST_LANES; lane++)
      values[lane] = random_u64(&random);
    assert_int_equal(ur_kernel_values(got, kernel, (ur_kernel_call){values, 1}, no_miss, NULL),
                     UR_OK);
    for (size_t lane = 0; lane < ur_kernel_lanes(kernel); lane++)
      assert_int_equal(got[lane], values[lane] * factor & ur_mask(48));
    ur_kernel_free(kernel);
    ur_graph_release(&g);
  }
}

// A counter that each lane starts 1,000 after the last.
enum { ROUNDS = 300, SPACING = 1000 };

typedef struct {
  bool hit[MOST_LANES][ROUNDS];
} hits;

static ur_status note_hit(void *context, unsigned lane, uint32_t round) {
  hits *h = context;
  assert_false(h->hit[lane][round]);
  h->hit[lane][round] = true;
  return UR_OK;
}

static ur_kernel *run_filter(hits *h, ur_graph *g, ur_term counter, const ur_kernel_test *tests,
                             size_t count, unsigned width) {
  ur_kernel_input input = {counter, ur_term_with(g, UR_OP_ADD, counter, 1), UR_NO_TERM};
  ur_kernel *kernel = build(&(ur_kernel_spec){g, &input, 1, tests, count, UR_NO_TERM}, width);
  ur_value starts[MOST_LANES];
  for (unsigned lane = 0; lane < MOST_LANES; lane++)
    starts[lane] = (ur_value)lane * SPACING;
  *h = (hits){0};
  assert_int_equal(ur_kernel_filter(kernel, (ur_kernel_call){starts, ROUNDS}, note_hit, h), UR_OK);
  return kernel;
}

static uint64_t stir(uint64_t x, unsigned bits, unsigned first, unsigned end) {
  for (unsigned i = first; i < end; i++)
    x = ((x ^ x >> (bits - 2)) * 1812433253 + i) & (uint64_t)ur_mask(bits);
  return x;
}

static ur_term stir_term(ur_graph *g, ur_term x, unsigned first, unsigned end) {
  ur_scalar type = ur_node_of(g, x)->type;
  for (unsigned i = first; i < end; i++) {
    x = ur_term_op(g, UR_OP_XOR, type, x, ur_term_with(g, UR_OP_SHR, x, type.bits - 2U));
    x = ur_term_with(g, UR_OP_ADD, ur_term_with(g, UR_OP_MUL, x, 1812433253), i);
  }
  return x;
}

// The first test reads the middle of a chain too, and the second has a chain of its own.
TEST(long_chains_become_loops_again) {
  for (unsigned trial = 0; trial < 6; trial++) {
    unsigned bits = 32U << trial % 2;
    ur_graph g;
    assert_int_equal(ur_graph_init(&g, NULL), UR_OK);
    ur_term counter = ur_term_input(&g, UR_UINT_TYPE(bits), (ur_range){0, 1 << 20});
    ur_term middle = stir_term(&g, counter, 1, 90);
    ur_term late = stir_term(&g, middle, 90, 200);
    ur_term mixed = ur_term_op(&g, UR_OP_XOR, UR_UINT_TYPE(bits), middle, late);
    ur_kernel_test tests[] = {
        {ur_term_with(&g, UR_OP_LT, mixed, ur_mask(bits - 3)), 0.001},
        {ur_term_with(&g, UR_OP_LT, stir_term(&g, late, 200, 400), ur_mask(bits - 1)), 0.5}};
    static hits h;
    ur_kernel *kernel = run_filter(&h, &g, counter, tests, 2, widths[trial / 2]);
    assert_true(strlen(ur_kernel_source(kernel)) < 65000);
    for (unsigned lane = 0; lane < ur_kernel_lanes(kernel); lane++)
      for (unsigned round = 0; round < ROUNDS; round++) {
        uint64_t x = stir(lane * SPACING + round, bits, 1, 90);
        uint64_t y = stir(x, bits, 90, 200);
        assert_int_equal(h.hit[lane][round], (x ^ y) < ur_mask(bits - 3) &&
                                                 stir(y, bits, 200, 400) < ur_mask(bits - 1));
      }
    ur_kernel_free(kernel);
    ur_graph_release(&g);
  }
}

// The first test lets far more through than it claims, so the queue fills again and again.
TEST(lanes_that_pass_a_weak_test_are_packed) {
  for (unsigned trial = 2; trial < 6; trial++) {
    unsigned bits = 32U << trial % 2;
    ur_graph g;
    assert_int_equal(ur_graph_init(&g, NULL), UR_OK);
    ur_term counter = ur_term_input(&g, u32, (ur_range){0, 1 << 20});
    ur_term early = stir_term(&g, ur_term_convert(&g, UR_UINT_TYPE(bits), counter), 1, 5);
    ur_term late = ur_term_convert(&g, u32, stir_term(&g, early, 5, 12));
    late = ur_term_op(&g, UR_OP_XOR, u32, counter, late);
    ur_kernel_test tests[] = {{ur_term_with(&g, UR_OP_LT, early, (ur_value)3 << (bits - 2)), 0.1},
                              {ur_term_with(&g, UR_OP_LT, late, 1U << 31), 0.001}};
    static hits h;
    ur_kernel *kernel = run_filter(&h, &g, counter, tests, 2, widths[trial / 2]);
    assert_non_null(strstr(ur_kernel_source(kernel), "PACK(ids"));
    for (unsigned lane = 0; lane < ur_kernel_lanes(kernel); lane++)
      for (unsigned round = 0; round < ROUNDS; round++) {
        unsigned value = lane * SPACING + round;
        uint64_t x = stir(value, bits, 1, 5);
        assert_int_equal(h.hit[lane][round],
                         x >> (bits - 2) < 3 &&
                             (value ^ (uint32_t)stir(x, bits, 5, 12)) < 1U << 31);
      }
    ur_kernel_free(kernel);
    ur_graph_release(&g);
  }
}

// while (x != 0) x >>= 1, with a count of the turns; but 3,005 never changes.
TEST(a_lane_that_never_leaves_a_loop_is_reported) {
  for (size_t w = 0; w < UR_COUNT_OF(widths); w++) {
    ur_graph g;
    assert_int_equal(ur_graph_init(&g, NULL), UR_OK);
    ur_term counter = ur_term_input(&g, u32, (ur_range){0, 1 << 20});
    ur_loop head = {.entered = ur_term_with(&g, UR_OP_NE, counter, 0), .count = 2};
    uint32_t loop = ur_loop_open(&g, head, (ur_term[]){counter, ur_term_constant(&g, u64, 0)});
    ur_term x = ur_loop_variable_of(&g, loop, 0)->carried;
    ur_term next = ur_term_choice(&g, ur_term_with(&g, UR_OP_EQ, counter, 3005), x,
                                  ur_term_with(&g, UR_OP_SHR, x, 1));
    ur_term turns = ur_term_with(&g, UR_OP_ADD, ur_loop_variable_of(&g, loop, 1)->carried, 1);
    ur_loop_variable_of(&g, loop, 0)->next = next;
    ur_loop_variable_of(&g, loop, 1)->next = turns;
    g.loops.items[loop].again = ur_term_with(&g, UR_OP_NE, next, 0);
    ur_kernel_test test = {ur_term_with(&g, UR_OP_EQ, ur_loop_result(&g, loop, 1), 10), 0.1};
    static hits h;
    ur_kernel *kernel = run_filter(&h, &g, counter, &test, 1, widths[w]);
    for (unsigned lane = 0; lane < ur_kernel_lanes(kernel); lane++)
      for (unsigned round = 0; round < ROUNDS; round++) {
        unsigned value = lane * SPACING + round;
        assert_int_equal(h.hit[lane][round], ur_bit_length(value) == 10 || value == 3005);
      }
    ur_kernel_free(kernel);
    ur_graph_release(&g);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_operation_on_every_type),
      cmocka_unit_test(a_product_of_which_48_bits_are_read),
      cmocka_unit_test(long_chains_become_loops_again),
      cmocka_unit_test(lanes_that_pass_a_weak_test_are_packed),
      cmocka_unit_test(a_lane_that_never_leaves_a_loop_is_reported),
  };
  return cmocka_run_group_tests(tests, set_up, scratch_tear_down);
}
