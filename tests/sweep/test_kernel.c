// Compiled kernels against the terms that they are made from, at every width. A width that this CPU
// lacks is built from narrower vectors, which compiles slowly, so only small kernels try it.
#include "support/catalogue.h"
#include "support/scratch.h"
#include "sweep/cpu.h"
#include "sweep/kernel.h"
#include "term/graph.h"

enum { MOST_LANES = 256 };

static const unsigned widths[] = {128, 256, 512};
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

static void compare_catalogue(const catalogue *c, const ur_kernel *kernel, test_random *random) {
  static uint64_t got[CATALOGUE_TERMS][MOST_LANES];
  size_t lanes = ur_kernel_lanes(kernel);
  ur_value values[3 * MOST_LANES] = {0};
  for (size_t i = 0; i < 2 * lanes; i++)
    values[i] = catalogue_operand(c, random);
  for (uint32_t which = 0; which < c->count; which++) {
    values[2 * lanes] = which;
    assert_int_equal(
        ur_kernel_values(got[which], kernel, (ur_kernel_call){values, 1}, no_miss, NULL), UR_OK);
  }
  for (size_t lane = 0; lane < lanes; lane++)
    catalogue_check(c, values[lane], values[lanes + lane], &got[0][lane], MOST_LANES,
                    ur_kernel_describe(kernel));
}

static void check_operations(ur_scalar type, size_t range_kind, unsigned width,
                             test_random *random) {
  catalogue c;
  catalogue_init(&c, type, range_kind, true, random);
  ur_kernel_input inputs[] = {
      {c.inputs[0], c.inputs[0], 0}, {c.inputs[1], c.inputs[1], 0}, {c.which, 0, 0}};
  ur_kernel_spec spec = {&c.graph, inputs, 3, .value = c.chosen};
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
  for (size_t t = 0; t < CATALOGUE_TYPES; t++)
    for (size_t kind = 0;
         kind < (catalogue_types[t].bits == 32 || catalogue_types[t].bits == 64 ? 3 : 1); kind++)
      check_operations(catalogue_types[t], kind, widths[(t + kind + seed) % width_count], &random);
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
