// What kernels compute on an OpenCL device, against the terms and the interpreter.
#include <float.h>
#include <math.h>

#include "support/catalogue.h"
#include "support/models.h"
#include "support/opencl.h"
#include "support/random_program.h"
#include "support/traced.h"

enum { MOST_EDGES = 80, RANDOM_PAIRS = 1000, RANDOM_PROGRAMS = 10 };

static size_t list_real_edges(ur_value *edges, ur_scalar type) {
  static const double sizes[] = {0,       0.5,     1,        1.5,     2.5,    3,       127,
                                 128.5,   256,     32768.5,  0x1p23,  0x1p31, 0x1p32,  0x1p52,
                                 0x1p63,  0x1p64,  0x1p127,  0x1p128, 149,    1074,    FLT_MIN,
                                 FLT_MAX, DBL_MIN, INFINITY, NAN,     0.1,    0x1.8p64};
  size_t count = 0;
  for (size_t i = 0; i < UR_COUNT_OF(sizes); i++)
    edges[count++] = ur_from_double(type, sizes[i]);
  static const double exceeded[] = {0.5, 0x1p31, 0x1p63, 0x1p64, FLT_MIN, DBL_MIN, INFINITY};
  for (size_t i = 0; i < UR_COUNT_OF(exceeded); i++)
    edges[count++] = (ur_from_double(type, exceeded[i]) - 1) & ur_mask(type.bits - 1U);
  edges[count++] = 1;
  for (size_t i = 0; i < count; i++)
    edges[count + i] = edges[i] | ur_sign_bit(type);
  return 2 * count;
}

// Around each width, and where a conversion to a float is a tie or just above one.
static size_t list_integer_edges(ur_value *edges, ur_scalar type) {
  static const unsigned powers[] = {0, 3, 5, 6, 7, 15, 31, 32, 63, 64, 127};
  size_t count = 0;
  for (size_t i = 0; i < UR_COUNT_OF(powers) && powers[i] < type.bits; i++)
    for (ur_value near = 0; near < 3; near++)
      edges[count++] = ((ur_value)1 << powers[i]) + near - 1;
  for (unsigned kept = 24; kept <= 53 && kept + 2 < type.bits; kept += 29)
    for (ur_value above = 0; above < 2; above++)
      edges[count++] = (ur_sign_bit(type) >> 1) + (ur_sign_bit(type) >> (kept + 1)) + above;
  for (size_t i = 0; i < count; i++) {
    edges[i] &= ur_mask(type.bits);
    edges[count + i] = -edges[i] & ur_mask(type.bits);
  }
  return 2 * count;
}

// Each lane has a pair of operands, and each round is one of the catalogue's terms. All pairs of
// edges come first.
static void compare_catalogue(const catalogue *c, const ur_kernel *kernel, test_random *random) {
  ur_scalar type = ur_node_of(&c->graph, c->inputs[0])->type;
  ur_value edges[MOST_EDGES];
  size_t count = (type.kind == UR_FLOAT ? list_real_edges : list_integer_edges)(edges, type);
  size_t lanes = ur_kernel_lanes(kernel);
  ur_value *values = test_calloc(3 * lanes, sizeof *values);
  for (size_t pair = 0; pair < count * count + RANDOM_PAIRS;) {
    for (size_t lane = 0; lane < lanes; lane++, pair++) {
      bool is_edge = pair < count * count;
      values[lane] = is_edge ? edges[pair / count] : catalogue_operand(c, random);
      values[lanes + lane] = is_edge ? edges[pair % count] : catalogue_operand(c, random);
    }
    kernel_outcome got = opencl_run(kernel, true, (ur_kernel_call){values, c->count});
    assert_int_equal(got.report_count, 0);
    for (size_t lane = 0; lane < lanes; lane++)
      catalogue_check(c, values[lane], values[lanes + lane], &got.values[lane], lanes,
                      ur_kernel_describe(kernel));
    kernel_outcome_free(&got);
  }
  test_free(values);
}

TEST(every_operation_on_every_type_at_its_edges) {
  test_random random = {1};
  for (size_t t = 0; t < CATALOGUE_TYPES; t++) {
    catalogue c;
    catalogue_init(&c, catalogue_types[t], 0, false, &random);
    ur_kernel_input inputs[] = {{c.inputs[0], c.inputs[0], 0},
                                {c.inputs[1], c.inputs[1], 0},
                                {c.which, ur_term_with(&c.graph, UR_OP_ADD, c.which, 1), 0}};
    ur_kernel *kernel = opencl_kernel(&(ur_kernel_spec){&c.graph, inputs, 3, .value = c.chosen},
                                      &test_device, false);
    compare_catalogue(&c, kernel, &random);
    ur_kernel_free(kernel);
    ur_graph_release(&c.graph);
  }
}

typedef struct {
  test_model model;
  const ur_expr *entry;
  traced_run run;
  uint32_t cells;
} subject;

// Round 0 gives the result, and round 1 + i what is left in cell i. NULL if that takes libm.
static ur_kernel *kernel_of(subject *s) {
  ur_graph *g = &s->run.graph;
  ur_kernel_input *inputs = test_calloc(s->cells + 1, sizeof *inputs);
  ur_term *words = test_calloc(s->cells + 1, sizeof *words);
  ur_term which = ur_term_input(g, UR_UINT_TYPE(32), ur_full_range(UR_UINT_TYPE(32)));
  for (uint32_t i = 0; i < s->cells; i++)
    inputs[i] = (ur_kernel_input){s->run.unknowns.items[i], s->run.unknowns.items[i], 0};
  inputs[s->cells] = (ur_kernel_input){which, ur_term_with(g, UR_OP_ADD, which, 1), 0};
  for (uint32_t i = 0; i <= s->cells; i++)
    words[i] = word_showing(g, s->run.roots.items[1 + i]);
  ur_kernel_test runs = {ur_term_not(g, s->run.roots.items[0]), 1};
  ur_kernel_spec spec = {g,     inputs, s->cells + 1,
                         &runs, 1,      ur_term_lookup(g, words, s->cells + 1, which)};
  ur_kernel *kernel = NULL;
  ur_diag diag;
  ur_status status = ur_kernel_new_on_device(&kernel, &spec, &test_device, false, &diag);
  if (status != UR_ERR_LIMIT || !strstr(diag.message, "pow, exp"))
    assert_ok(status == UR_OK ? ur_kernel_load(kernel, NULL, &diag) : status, &diag);
  test_free(inputs);
  test_free(words);
  return kernel;
}

static uint64_t shown(subject *s, uint32_t round, ur_value value) {
  ur_graph *g = &s->run.graph;
  ur_scalar type = ur_node_of(g, s->run.roots.items[1 + round])->type;
  return (uint64_t)ur_constant_of(g, word_showing(g, ur_term_constant(g, type, value)));
}

// Gives 1 if the lane had values to compare.
static size_t compare_lane(subject *s, const ur_value *values, const kernel_outcome *got,
                           size_t lane) {
  ur_value *cells = s->model.machine.cells, result = 0;
  for (uint32_t i = 0; i < s->cells; i++)
    cells[i] = values[i * got->lanes + lane];
  if (ur_eval(&result, &s->model.machine, s->entry, NULL) != UR_OK)
    assert_true(got->reported[lane]);
  if (got->reported[lane])
    return 0;
  for (uint32_t round = 0; round <= s->cells; round++)
    assert_int_equal(got->values[round * got->lanes + lane],
                     shown(s, round, round ? cells[round - 1] : result));
  return 1;
}

static size_t compare_lanes(subject *s, const ur_kernel *kernel, test_random *random) {
  size_t lanes = ur_kernel_lanes(kernel), compared = 0;
  ur_value *values = test_calloc((s->cells + 1) * lanes, sizeof *values);
  for (size_t lane = 0; lane < lanes; lane++) {
    random_cells(s->model.machine.cells, random, s->model.program);
    for (uint32_t i = 0; i < s->cells; i++)
      values[i * lanes + lane] = s->model.machine.cells[i];
  }
  kernel_outcome got = opencl_run(kernel, true, (ur_kernel_call){values, s->cells + 1});
  for (size_t lane = 0; lane < lanes; lane++)
    compared += compare_lane(s, values, &got, lane);
  kernel_outcome_free(&got);
  test_free(values);
  return compared;
}

static bool compare_program(uint64_t seed) {
  ur_buf text = {0};
  test_random random = {seed};
  random_program(&text, NULL, seed);
  subject s = {.model = model_compile(text.text)};
  s.entry = model_expression(&s.model, RANDOM_PROGRAM_ENTRY);
  s.cells = s.model.program->global_end;
  random_cells(s.model.machine.cells, &random, s.model.program);
  ur_diag diag;
  assert_ok(traced_init(&s.run, s.model.program, s.entry, s.model.machine.cells, s.cells, &diag),
            &diag);
  ur_kernel *kernel = kernel_of(&s);
  bool has_compared = kernel && compare_lanes(&s, kernel, &random) > 0;
  ur_kernel_free(kernel);
  traced_release(&s.run);
  model_free(&s.model);
  ur_buf_free(&text);
  return has_compared;
}

// KERNEL_SEED in the environment picks other programs.
TEST(random_programs_agree_with_the_interpreter) {
  const char *chosen = getenv("KERNEL_SEED");
  uint64_t first = chosen ? 100 * strtoull(chosen, NULL, 10) : 0;
  unsigned compared = 0;
  for (uint64_t seed = first; seed < first + 100 && compared < RANDOM_PROGRAMS; seed++)
    compared += compare_program(seed);
  assert_int_equal(compared, RANDOM_PROGRAMS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_operation_on_every_type_at_its_edges),
      cmocka_unit_test(random_programs_agree_with_the_interpreter),
  };
  return cmocka_run_group_tests(tests, opencl_set_up, opencl_tear_down);
}
