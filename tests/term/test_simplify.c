// Simplified terms, their ranges, and their demanded and linear bits, against the operations done
// one by one.
#include "support/testing.h"
#include "term/compute.h"
#include "term/demand.h"
#include "term/parity.h"

enum { INPUTS = 2, STEPS = 24, POINTS = 12 };

// Each term with its true value at every point.
typedef struct {
  ur_graph graph;
  test_random *random;
  size_t count;
  ur_term terms[3 * STEPS + INPUTS];
  ur_value values[3 * STEPS + INPUTS][POINTS];
} workbench;

static const ur_scalar types[] = {{UR_UNSIGNED, 8},  {UR_SIGNED, 8},     {UR_SIGNED, 16},
                                  {UR_UNSIGNED, 32}, {UR_SIGNED, 32},    {UR_UNSIGNED, 64},
                                  {UR_SIGNED, 64},   {UR_UNSIGNED, 128}, {UR_SIGNED, 128},
                                  {UR_FLOAT, 32},    {UR_FLOAT, 64},     {UR_BOOL, 1}};

static ur_value random_value(test_random *random, ur_scalar type) {
  if (type.kind == UR_FLOAT)
    return ur_from_double(type, ((double)random_below(random, 41) - 20) / 8);
  unsigned bits = (unsigned)random_below(random, type.bits + 1U);
  ur_value choices[] = {random_below(random, 9), ur_mask(bits), ur_mask(bits) + 1,
                        -(ur_value)random_below(random, 5), random_u128(random) & ur_mask(bits)};
  return choices[random_below(random, UR_COUNT_OF(choices))] & ur_mask(type.bits);
}

static ur_scalar type_at(const workbench *w, size_t i) {
  return ur_node_of(&w->graph, w->terms[i])->type;
}

static void add_input(workbench *w) {
  ur_scalar type = types[random_below(w->random, UR_COUNT_OF(types))];
  ur_u128 a = ur_key(type, random_value(w->random, type));
  ur_u128 b = ur_key(type, random_value(w->random, type));
  ur_range range = a == b ? ur_full_range(type) : (ur_range){a < b ? a : b, a < b ? b : a};
  for (size_t p = 0; p < POINTS; p++) {
    ur_u128 key = ur_key(type, random_value(w->random, type));
    key = key < range.low || p == 0 ? range.low : key;
    w->values[w->count][p] = ur_from_key(type, key > range.high || p == 1 ? range.high : key);
  }
  w->terms[w->count++] = ur_term_input(&w->graph, type, range);
}

// A recent term of this type, or else a new constant.
static size_t operand_of(workbench *w, ur_scalar type) {
  for (size_t i = w->count; i-- > 0;)
    if (ur_scalar_equal(type_at(w, i), type) && random_below(w->random, 4) == 0)
      return i;
  ur_value value = random_value(w->random, type);
  for (size_t p = 0; p < POINTS; p++)
    w->values[w->count][p] = value;
  w->terms[w->count] = ur_term_constant(&w->graph, type, value);
  return w->count++;
}

static bool applies(ur_op op, ur_scalar type) {
  bool float_only = op == UR_OP_POW || op == UR_OP_LDEXP || op == UR_OP_SATURATE ||
                    (op >= UR_OP_FLOOR && op <= UR_OP_COS);
  bool integer_only = (op >= UR_OP_AND && op <= UR_OP_ROTR) || op == UR_OP_NOT ||
                      (op >= UR_OP_POPCOUNT && op <= UR_OP_CTZ);
  if (type.kind == UR_BOOL)
    return (op >= UR_OP_AND && op <= UR_OP_XOR) || op == UR_OP_NOT || op == UR_OP_CONVERT ||
           op == UR_OP_EQ;
  return type.kind == UR_FLOAT ? !integer_only : !float_only;
}

static void add_operation(workbench *w, size_t a) {
  static const ur_op favourites[] = {UR_OP_ADD, UR_OP_MUL, UR_OP_AND, UR_OP_CONVERT, UR_OP_LT};
  ur_scalar type = type_at(w, a);
  ur_op op = UR_OP_COUNT;
  while (op == UR_OP_COUNT || !applies(op, type))
    op = random_below(w->random, 2) ? favourites[random_below(w->random, UR_COUNT_OF(favourites))]
                                    : (ur_op)random_below(w->random, UR_OP_COUNT);
  ur_scalar result = ur_op_compares(op) ? UR_BOOL_TYPE : type;
  if (op == UR_OP_CONVERT || op == UR_OP_SATURATE)
    result = types[random_below(w->random, op == UR_OP_CONVERT ? UR_COUNT_OF(types) : 9)];
  if (op == UR_OP_BITCAST && (type.bits == 32 || type.bits == 64))
    result.kind = type.kind == UR_FLOAT ? UR_SIGNED : UR_FLOAT;
  bool binary = ur_op_operands(op) == 2;
  size_t b = binary ? operand_of(w, type) : a;
  for (size_t p = 0; p < POINTS; p++)
    w->values[w->count][p] = ur_op_eval(op, type, result, w->values[a][p], w->values[b][p]);
  w->terms[w->count++] =
      ur_term_op(&w->graph, op, result, w->terms[a], binary ? w->terms[b] : UR_NO_TERM);
}

static void add_choice(workbench *w, size_t yes) {
  size_t no = operand_of(w, type_at(w, yes));
  size_t condition = operand_of(w, UR_BOOL_TYPE);
  for (size_t p = 0; p < POINTS; p++)
    w->values[w->count][p] = w->values[w->values[condition][p] ? yes : no][p];
  w->terms[w->count++] =
      ur_term_choice(&w->graph, w->terms[condition], w->terms[yes], w->terms[no]);
}

static void add_range_test(workbench *w, size_t a) {
  ur_scalar type = type_at(w, a);
  ur_u128 x = ur_key(type, w->values[a][random_below(w->random, POINTS)]);
  ur_u128 y = ur_key(type, random_value(w->random, type));
  ur_range range = {x < y ? x : y, x < y ? y : x};
  for (size_t p = 0; p < POINTS; p++)
    w->values[w->count][p] = ur_range_has(range, ur_key(type, w->values[a][p]));
  w->terms[w->count++] = ur_term_within(&w->graph, w->terms[a], range);
}

static void build(workbench *w) {
  assert_int_equal(ur_graph_init(&w->graph, NULL), UR_OK);
  for (int i = 0; i < INPUTS; i++)
    add_input(w);
  for (int step = 0; step < STEPS; step++) {
    size_t a = w->count - 1;
    while (ur_is_constant(&w->graph, w->terms[a]) || random_below(w->random, 4) == 0)
      a = random_below(w->random, w->count);
    uint64_t kind = random_below(w->random, 12);
    (kind == 0 ? add_range_test : kind < 3 ? add_choice : add_operation)(w, a);
  }
  assert_int_equal(w->graph.status, UR_OK);
}

TEST(terms_keep_their_values_and_stay_in_range) {
  test_random random = {1};
  for (int trial = 0; trial < 12000; trial++) {
    workbench w = {.random = &random};
    build(&w);
    for (size_t p = 0; p < POINTS; p++) {
      ur_value inputs[INPUTS] = {w.values[0][p], w.values[1][p]};
      ur_value got[UR_COUNT_OF(w.terms)];
      assert_int_equal(ur_term_compute(got, &w.graph, w.terms, w.count, inputs, 0), UR_OK);
      for (size_t i = 0; i < w.count; i++) {
        const ur_node *node = ur_node_of(&w.graph, w.terms[i]);
        if (got[i] != w.values[i][p] || !ur_range_has(node->range, ur_key(node->type, got[i])))
          fail_msg("trial %d, term %zu, kind %d, op %s", trial, i, node->kind,
                   ur_op_symbol(node->op));
      }
    }
    ur_graph_release(&w.graph);
  }
}

TEST(bits_that_are_not_demanded_change_nothing) {
  test_random random = {2};
  unsigned partly_demanded = 0;
  for (int trial = 0; trial < 6000; trial++) {
    workbench w = {.random = &random};
    build(&w);
    size_t root = random_below(&random, w.count);
    ur_u128 wanted = random_value(&random, UR_UINT_TYPE(type_at(&w, root).bits));
    ur_u128 *bits = calloc(w.graph.nodes.count, sizeof *bits);
    assert_non_null(bits);
    bits[w.terms[root]] = wanted;
    ur_demand_bits(bits, &w.graph);
    ur_value inputs[INPUTS];
    for (int i = 0; i < INPUTS; i++) {
      ur_u128 demanded = bits[w.terms[i]];
      ur_u128 all = ur_mask(type_at(&w, i).bits);
      inputs[i] = w.values[i][2] ^ (random_u128(&random) & all & ~demanded);
      partly_demanded += demanded && demanded != all;
    }
    ur_value got = 0;
    assert_int_equal(ur_term_compute(&got, &w.graph, &w.terms[root], 1, inputs, 0), UR_OK);
    assert_true(
        ((got ^ w.values[root][2]) & wanted) == 0 ||
        !ur_range_has(ur_node_of(&w.graph, w.terms[0])->range, ur_key(type_at(&w, 0), inputs[0])) ||
        !ur_range_has(ur_node_of(&w.graph, w.terms[1])->range, ur_key(type_at(&w, 1), inputs[1])));
    free(bits);
    ur_graph_release(&w.graph);
  }
  assert_true(partly_demanded > 200);
}

TEST(linear_bits_equal_their_expansions) {
  test_random random = {3};
  unsigned far_from_inputs = 0;
  for (int trial = 0; trial < 12000; trial++) {
    workbench w = {.random = &random};
    build(&w);
    ur_parities parities = {.graph = &w.graph};
    for (size_t i = 0; i < w.count; i++) {
      ur_parity parity = {w.terms[i], ur_linear_bits(&parities, w.terms[i]) & random_u128(&random)};
      const ur_parity_sum *sum = ur_parity_expand(&parities, parity);
      far_from_inputs += sum->parts.count && i > 8;
      for (size_t p = 0; p < POINTS; p++) {
        unsigned ones = sum->constant + ur_popcount(w.values[i][p] & parity.mask);
        for (size_t j = 0; j < sum->parts.count; j++)
          ones += ur_popcount(w.values[ur_node_of(&w.graph, sum->parts.items[j].term)->index][p] &
                              sum->parts.items[j].mask);
        if (ones % 2)
          fail_msg("trial %d, term %zu, kind %d, op %s", trial, i,
                   ur_node_of(&w.graph, w.terms[i])->kind,
                   ur_op_symbol(ur_node_of(&w.graph, w.terms[i])->op));
      }
    }
    ur_parities_release(&parities);
    ur_graph_release(&w.graph);
  }
  assert_true(far_from_inputs > 10000);
}

TEST(masked_steps_fold_into_one_multiply_add) {
  ur_graph graph;
  assert_int_equal(ur_graph_init(&graph, NULL), UR_OK);
  ur_term x = ur_term_input(&graph, UR_UINT_TYPE(64), (ur_range){0, ur_mask(48)});
  ur_term state = x;
  for (int i = 0; i < 100; i++) {
    ur_term product = ur_term_with(&graph, UR_OP_MUL, state, 0x5DEECE66D);
    state =
        ur_term_with(&graph, UR_OP_AND, ur_term_with(&graph, UR_OP_ADD, product, 11), ur_mask(48));
  }
  ur_term sum = ur_node_of(&graph, state)->a;
  assert_int_equal(ur_node_of(&graph, ur_node_of(&graph, sum)->a)->a, x);
  ur_graph_release(&graph);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(terms_keep_their_values_and_stay_in_range),
      cmocka_unit_test(bits_that_are_not_demanded_change_nothing),
      cmocka_unit_test(linear_bits_equal_their_expansions),
      cmocka_unit_test(masked_steps_fold_into_one_multiply_add),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
