// Whatever the reader claims of a term must hold for the values that the term computes.
#include "stream/form.h"
#include "stream/linear.h"
#include "support/testing.h"
#include "term/compute.h"

enum { TERMS = 24, SAMPLES = 24 };

typedef struct {
  test_random random;
  ur_graph graph;
  ur_term x, y;
  ur_u128 modulus;
  ur_term terms[TERMS];
  size_t count;
} maker;

static ur_scalar type_of(const maker *make, ur_term term) {
  return ur_node_of(&make->graph, term)->type;
}

static ur_scalar random_type(test_random *random) {
  unsigned bits = 8U << random_below(random, 5);
  return random_below(random, 2) ? UR_UINT_TYPE(bits) : UR_INT_TYPE(bits);
}

static ur_u128 random_bits(test_random *random, unsigned most) {
  return random_u128(random) & ur_mask(1 + (unsigned)random_below(random, most));
}

static ur_value random_constant(maker *make, ur_scalar type) {
  test_random *random = &make->random;
  ur_u128 power = (ur_u128)1 << random_below(random, type.bits);
  const ur_u128 kinds[] = {make->modulus,
                           -make->modulus,
                           make->modulus - 1,
                           power,
                           power - 1,
                           -power,
                           0,
                           random_below(random, 9),
                           random_bits(random, type.bits),
                           -random_bits(random, type.bits)};
  return kinds[random_below(random, UR_COUNT_OF(kinds))] & ur_mask(type.bits);
}

static ur_term random_input(maker *make) {
  test_random *random = &make->random;
  ur_scalar type = random_type(random);
  ur_u128 a = random_below(random, 2) ? ur_key(type, 0) : ur_key(type, random_constant(make, type));
  ur_u128 b = ur_key(type, random_constant(make, type));
  ur_range range = a < b ? (ur_range){a, b} : (ur_range){b, a};
  return ur_term_input(&make->graph, type, random_below(random, 3) ? range : ur_full_range(type));
}

static ur_term recent_term(maker *make) {
  size_t reach = random_below(&make->random, 3) && make->count > 3 ? 3 : make->count;
  return make->terms[make->count - 1 - random_below(&make->random, reach)];
}

static ur_term with_constant(maker *make, ur_op op, ur_term a) {
  return ur_term_with(&make->graph, op, a, random_constant(make, type_of(make, a)));
}

static ur_term random_side(maker *make, ur_term a) {
  ur_graph *graph = &make->graph;
  ur_scalar type = type_of(make, a);
  switch (random_below(&make->random, 6)) {
  case 0: return with_constant(make, UR_OP_ADD, with_constant(make, UR_OP_AND, a));
  case 1: return ur_term_constant(graph, type, random_constant(make, type));
  case 2:
    return ur_term_convert(graph, type, ur_term_convert(graph, random_type(&make->random), a));
  case 3: return a;
  default: return with_constant(make, UR_OP_ADD, a);
  }
}

static ur_term random_choice(maker *make, ur_term a) {
  ur_graph *graph = &make->graph;
  static const ur_op tests[] = {UR_OP_LT, UR_OP_GT, UR_OP_GE, UR_OP_EQ};
  ur_term tested = random_side(make, a);
  if (!random_below(&make->random, 3))
    tested = ur_term_convert(graph, random_type(&make->random), tested);
  ur_term condition = with_constant(make, tests[random_below(&make->random, 4)], tested);
  if (!random_below(&make->random, 5))
    condition = ur_term_with(graph, UR_OP_EQ, with_constant(make, UR_OP_AND, a), 0);
  ur_term yes = random_side(make, a);
  return ur_term_choice(graph, condition, yes, random_side(make, a));
}

// A sum of two parts of one term.
static ur_term random_idiom(maker *make, ur_term a) {
  ur_graph *graph = &make->graph;
  ur_scalar type = type_of(make, a);
  unsigned bits = (unsigned)random_below(&make->random, type.bits);
  ur_value divisor = random_constant(make, type);
  ur_value factor = random_below(&make->random, 2) ? 1 : random_constant(make, type);
  ur_op op = random_below(&make->random, 3) ? UR_OP_ADD : UR_OP_SUB;
  ur_term left = a;
  ur_term right;
  switch (random_below(&make->random, 3)) {
  case 0:
    left = ur_term_with(graph, UR_OP_AND, a, ur_mask(bits));
    right = ur_term_with(graph, UR_OP_SHR, a, bits);
    break;
  case 1:
    right = with_constant(make, UR_OP_AND, ur_term_with(graph, UR_OP_SHR, a, type.bits - 1U));
    break;
  default:
    left = ur_term_with(graph, UR_OP_MUL, a, factor);
    factor = factor * divisor + random_below(&make->random, 3);
    right = ur_term_with(graph, UR_OP_MUL, ur_term_with(graph, UR_OP_DIV, a, divisor),
                         op == UR_OP_ADD ? -factor : factor);
  }
  return ur_term_op(graph, op, type, left, right);
}

static ur_term random_term(maker *make) {
  static const ur_op constant_ops[] = {UR_OP_ADD, UR_OP_MUL, UR_OP_MUL, UR_OP_AND, UR_OP_AND,
                                       UR_OP_REM, UR_OP_DIV, UR_OP_OR,  UR_OP_XOR};
  static const ur_op binary_ops[] = {UR_OP_ADD, UR_OP_SUB, UR_OP_OR, UR_OP_XOR};
  ur_graph *graph = &make->graph;
  test_random *random = &make->random;
  ur_term a = recent_term(make);
  ur_scalar type = type_of(make, a);
  switch (random_below(random, 11)) {
  case 7: return random_idiom(make, a);
  case 0:
  case 1: return ur_term_convert(graph, random_type(random), a);
  case 2: return random_choice(make, a);
  case 3: {
    ur_op op = random_below(random, 2) ? UR_OP_SHL : UR_OP_SHR;
    return ur_term_with(graph, op, a, random_below(random, 2) ? 8 : random_below(random, 128));
  }
  case 4: return ur_term_op(graph, random_below(random, 2) ? UR_OP_NEG : UR_OP_NOT, type, a, 0);
  case 5:
  case 6: {
    ur_term b = ur_term_convert(graph, type, recent_term(make));
    return ur_term_op(graph, binary_ops[random_below(random, 4)], type, a, b);
  }
  default:
    return with_constant(make, constant_ops[random_below(random, UR_COUNT_OF(constant_ops))], a);
  }
}

static ur_value random_value(maker *make, ur_term input) {
  const ur_node *node = ur_node_of(&make->graph, input);
  ur_u128 span = node->range.high - node->range.low;
  ur_u128 key = ur_key(node->type, random_constant(make, node->type));
  if (random_below(&make->random, 3) || !ur_range_has(node->range, key)) {
    ur_u128 offset = ur_mod(random_bits(&make->random, node->type.bits), span + 1);
    key = random_below(&make->random, 2) ? node->range.low + offset : node->range.high - offset;
  }
  return ur_from_key(node->type, key);
}

// Gives how many terms had a form that depends on x.
static unsigned check_terms(maker *make, unsigned round) {
  ur_u128 m = make->modulus;
  ur_linear *linear;
  assert_int_equal(ur_linear_new(&linear, &make->graph, make->x, m, NULL), UR_OK);
  unsigned proved = 0;
  for (unsigned sample = 0; sample < SAMPLES; sample++) {
    const ur_value inputs[] = {random_value(make, make->x), random_value(make, make->y)};
    ur_value values[TERMS];
    assert_int_equal(ur_term_compute(values, &make->graph, make->terms, TERMS, inputs, 0), UR_OK);
    ur_u128 x = ur_residue(type_of(make, make->x), inputs[0], m);
    for (size_t i = 0; i < TERMS; i++) {
      ur_scalar type = type_of(make, make->terms[i]);
      if (!ur_range_has(ur_linear_range(linear, make->terms[i]), ur_key(type, values[i])))
        fail_msg("round %u: term %zu leaves its range", round, i);
      ur_affine map;
      if (!ur_linear_form(&map, linear, make->terms[i]))
        continue;
      if (ur_affine_apply(map, x, m) != ur_residue(type, values[i], m))
        fail_msg("round %u: term %zu has a wrong form", round, i);
      proved += sample == 0 && map.multiplier && make->terms[i] != make->x;
    }
  }
  ur_linear_free(linear);
  return proved;
}

TEST(forms_and_ranges_hold_on_random_terms) {
  enum { ROUNDS = 10000 };
  unsigned proved = 0;
  for (unsigned round = 0; round < ROUNDS; round++) {
    maker make = {.random = {round}};
    unsigned bits = 1 + (unsigned)random_below(&make.random, 4U << random_below(&make.random, 6));
    const ur_u128 moduli[] = {ur_mask(bits) + 1, ur_mask(bits), random_bits(&make.random, bits)};
    make.modulus = moduli[random_below(&make.random, 3)];
    make.modulus += make.modulus == 1;
    assert_int_equal(ur_graph_init(&make.graph, NULL), UR_OK);
    make.x = random_input(&make);
    make.y = random_input(&make);
    make.terms[make.count++] = round % 4 ? make.x : make.y;
    make.terms[make.count++] = make.x;
    while (make.count < TERMS) {
      ur_term term = random_term(&make);
      make.terms[make.count++] = term;
    }
    proved += check_terms(&make, round);
    ur_graph_release(&make.graph);
  }
  assert_true(proved > ROUNDS);
}

TEST(reads_a_chain_a_million_terms_deep_as_it_grows) {
  enum { STEPS = 350000, MODULUS = 2147483647, MULTIPLIER = 48271 };
  ur_graph graph;
  assert_int_equal(ur_graph_init(&graph, NULL), UR_OK);
  ur_term x = ur_term_input(&graph, UR_UINT_TYPE(64), (ur_range){0, MODULUS - 1});
  ur_linear *linear;
  assert_int_equal(ur_linear_new(&linear, &graph, x, MODULUS, NULL), UR_OK);
  ur_term term = x;
  ur_affine expected = UR_AFFINE_IDENTITY;
  for (unsigned i = 1; i <= STEPS; i++) {
    term = ur_term_with(&graph, UR_OP_ADD, ur_term_with(&graph, UR_OP_MUL, term, MULTIPLIER), 1);
    term = ur_term_with(&graph, UR_OP_REM, term, MODULUS);
    expected.multiplier = expected.multiplier * MULTIPLIER % MODULUS;
    expected.increment = (expected.increment * MULTIPLIER + 1) % MODULUS;
    if (i != 10 && i != STEPS)
      continue;
    ur_affine map;
    assert_true(ur_linear_form(&map, linear, term));
    assert_true(map.multiplier == expected.multiplier && map.increment == expected.increment);
  }
  assert_true(graph.nodes.count > 1000000);
  ur_linear_free(linear);
  ur_graph_release(&graph);
}

TEST(a_modulus_must_fix_the_value) {
  ur_graph graph;
  assert_int_equal(ur_graph_init(&graph, NULL), UR_OK);
  ur_scalar type = UR_INT_TYPE(32);
  ur_term x = ur_term_input(&graph, type, ur_full_range(type));
  ur_u128 modulus;
  assert_false(ur_linear_modulus(&modulus, &graph, x, ur_term_with(&graph, UR_OP_REM, x, 100)));
  assert_true(ur_linear_modulus(&modulus, &graph, x, ur_term_with(&graph, UR_OP_AND, x, 255)));
  assert_true(modulus == 256);
  ur_graph_release(&graph);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(forms_and_ranges_hold_on_random_terms),
      cmocka_unit_test(reads_a_chain_a_million_terms_deep_as_it_grows),
      cmocka_unit_test(a_modulus_must_fix_the_value),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
