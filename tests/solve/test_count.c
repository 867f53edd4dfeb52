// The counter against brute force, on random problems over narrow inputs.
#include <stdio.h>

#include "solve/count/counter.h"
#include "support/testing.h"
#include "term/compute.h"

enum { MOST_POINTS = 1024, MOST_INPUTS = 3, PROBLEMS = 3000 };

typedef struct {
  test_random random;
  ur_graph graph;
  ur_term inputs[MOST_INPUTS];
  uint32_t input_count, points;
  ur_term recent; // Used again, so that terms are shared.
} maker;

#define PICK(m, list) (list)[random_below(&(m)->random, UR_COUNT_OF(list))]

static uint32_t below(maker *m, uint32_t bound) {
  return (uint32_t)random_below(&m->random, bound);
}
static ur_scalar type_of(const maker *m, ur_term term) { return ur_node_of(&m->graph, term)->type; }

static ur_scalar random_type(maker *m) {
  static const uint8_t widths[] = {8, 8, 8, 16, 32, 32, 64, 128};
  uint8_t bits = PICK(m, widths);
  return below(m, 2) ? UR_INT_TYPE(bits) : UR_UINT_TYPE(bits);
}

static void add_input(maker *m, uint32_t most) {
  ur_scalar type = random_type(m);
  uint32_t size = below(m, 2) ? 1 + below(m, most) : most >> below(m, 3);
  size = type.bits == 8 && size > 256 ? 256 : size ? size : 1;
  ur_u128 last = ur_mask(type.bits) - (size - 1);
  ur_u128 zero = ur_key(type, 0);
  const ur_u128 starts[] = {zero,
                            zero,
                            zero,
                            zero - size / 2,
                            zero + below(m, 50),
                            0,
                            last,
                            random_u128(&m->random) & last};
  ur_u128 low = PICK(m, starts);
  low = low > last ? last : low;
  m->recent = ur_term_input(&m->graph, type, (ur_range){low, low + size - 1});
  m->inputs[m->input_count++] = m->recent;
  m->points *= size;
}

static ur_term random_condition(maker *m, int depth);
static ur_term random_integer(maker *m, int depth);

static ur_term random_float(maker *m, int depth) {
  static const double constants[] = {0.5, 256, -4, 0.1, 3, 1e-3, 16777216, -0.7, 0};
  static const ur_op ops[] = {UR_OP_ADD, UR_OP_SUB, UR_OP_MUL, UR_OP_DIV};
  ur_graph *g = &m->graph;
  ur_scalar type = UR_FLOAT_TYPE(below(m, 2) ? 32 : 64);
  if (depth <= 0)
    return ur_term_convert(g, type, random_integer(m, (int)below(m, 2)));
  ur_term a = ur_term_convert(g, type, random_float(m, depth - 1));
  ur_term b = below(m, 4) ? ur_term_constant(g, type, ur_from_double(type, PICK(m, constants)))
                          : ur_term_convert(g, type, random_float(m, depth - 2));
  return ur_term_op(g, PICK(m, ops), type, a, b);
}

static ur_term with_constant(maker *m, ur_term a) {
  static const ur_op ops[] = {UR_OP_ADD, UR_OP_MUL, UR_OP_DIV, UR_OP_REM,  UR_OP_REM,
                              UR_OP_AND, UR_OP_OR,  UR_OP_XOR, UR_OP_SHL,  UR_OP_SHR,
                              UR_OP_SHR, UR_OP_MIN, UR_OP_AND, UR_OP_ROTL, UR_OP_ROTR};
  const ur_value constants[] = {
      below(m, 8),  below(m, 8), below(m, 40), ur_mask(below(m, 9)), -(ur_value)below(m, 9),
      below(m, 256)};
  ur_op op = PICK(m, ops);
  return ur_term_with(&m->graph, op, a, PICK(m, constants));
}

static ur_term combine(maker *m, ur_term a, ur_term b) {
  static const ur_op ops[] = {UR_OP_ADD, UR_OP_ADD, UR_OP_SUB, UR_OP_XOR, UR_OP_XOR, UR_OP_OR,
                              UR_OP_AND, UR_OP_MUL, UR_OP_DIV, UR_OP_REM, UR_OP_SHR, UR_OP_MAX};
  return ur_term_op(&m->graph, PICK(m, ops), type_of(m, a), a, b);
}

static ur_term congruential_step(maker *m, ur_term a) {
  ur_value mask = ur_mask(ur_bit_length(ur_range_span(ur_node_of(&m->graph, a)->range)));
  ur_term product = ur_term_with(&m->graph, UR_OP_MUL, a, below(m, 100));
  ur_term sum = ur_term_with(&m->graph, UR_OP_ADD, product, below(m, 100));
  return ur_term_with(&m->graph, UR_OP_AND, sum, mask);
}

static ur_term build_integer(maker *m, int depth) {
  static const ur_op unary[] = {UR_OP_NEG,      UR_OP_NOT, UR_OP_ABS,
                                UR_OP_POPCOUNT, UR_OP_CLZ, UR_OP_CTZ};
  ur_graph *g = &m->graph;
  ur_term a = random_integer(m, depth - 1);
  ur_scalar type = type_of(m, a);
  ur_term b = ur_term_convert(g, type, random_integer(m, depth - 2));
  ur_u128 size = ur_range_span(ur_node_of(g, b)->range) + 1;
  ur_term index = ur_term_convert(g, UR_UINT_TYPE(32), b);
  switch (below(m, 16)) {
  case 0: return ur_term_convert(g, random_type(m), a);
  case 1: return ur_term_op(g, PICK(m, unary), type, a, UR_NO_TERM);
  case 2: return ur_term_choice(g, random_condition(m, depth - 2), a, b);
  case 3: return ur_term_op(g, UR_OP_SATURATE, type, random_float(m, depth - 1), UR_NO_TERM);
  case 4: return ur_term_lookup(g, (ur_term[]){a, ur_term_constant(g, type, 7), b}, 3, index);
  case 5: return combine(m, ur_term_with(g, UR_OP_MUL, a, size), b);
  case 6: return combine(m, ur_term_with(g, UR_OP_SHL, a, ur_bit_length(size - 1)), b);
  case 7: {
    ur_term shifted = ur_term_with(g, below(m, 2) ? UR_OP_SHL : UR_OP_SHR, a, below(m, 9));
    return ur_term_op(g, UR_OP_XOR, type, a, below(m, 2) ? shifted : with_constant(m, shifted));
  }
  case 8: return congruential_step(m, a);
  case 10:
  case 9: return combine(m, a, b);
  default: return with_constant(m, a);
  }
}

static ur_term random_integer(maker *m, int depth) {
  if (depth <= 0)
    return below(m, 5) ? m->inputs[below(m, m->input_count)] : m->recent;
  return m->recent = build_integer(m, depth);
}

// A value that the term takes.
static ur_term sample(maker *m, ur_term term) {
  ur_value inputs[MOST_INPUTS];
  for (uint32_t i = 0; i < m->input_count; i++) {
    const ur_node *node = ur_node_of(&m->graph, m->inputs[i]);
    ur_u128 offset = below(m, (uint32_t)ur_range_span(node->range) + 1);
    inputs[i] = ur_from_key(node->type, node->range.low + offset);
  }
  ur_value value;
  assert_int_equal(ur_term_compute(&value, &m->graph, &term, 1, inputs, 0), UR_OK);
  return ur_term_constant(&m->graph, type_of(m, term), value);
}

static ur_term random_condition(maker *m, int depth) {
  static const ur_op tests[] = {UR_OP_EQ, UR_OP_NE, UR_OP_LT, UR_OP_LE, UR_OP_GT, UR_OP_GE};
  ur_graph *g = &m->graph;
  if (depth > 0 && below(m, 2)) {
    ur_term a = random_condition(m, depth - 1);
    ur_term b = random_condition(m, depth - 1);
    return below(m, 3) ? ur_term_and(g, a, b) : ur_term_or(g, a, b);
  }
  ur_term (*make)(maker *, int) = below(m, 5) ? random_integer : random_float;
  ur_term a = make(m, (int)below(m, depth > 0 ? 4 : 2));
  ur_term b = below(m, 4) ? sample(m, a) : make(m, (int)below(m, 2));
  return ur_term_op(g, PICK(m, tests), UR_BOOL_TYPE, a, ur_term_convert(g, type_of(m, a), b));
}

// The term's value at each point where the condition holds.
typedef struct {
  ur_value values[MOST_POINTS];
  uint32_t count, points, matched;
  bool wrong;
} truth;

static void brute_force(truth *out, maker *m, ur_term term, ur_term given) {
  *out = (truth){.points = m->points};
  for (uint32_t point = 0; point < m->points; point++) {
    ur_value inputs[MOST_INPUTS];
    for (uint32_t i = 0, rest = point; i < m->input_count; i++) {
      const ur_node *node = ur_node_of(&m->graph, m->inputs[i]);
      uint32_t size = (uint32_t)ur_range_span(node->range) + 1;
      inputs[i] = ur_from_key(node->type, node->range.low + rest % size);
      rest /= size;
    }
    ur_value got[2];
    assert_int_equal(ur_term_compute(got, &m->graph, (ur_term[]){term, given}, 2, inputs, 0),
                     UR_OK);
    if (got[1])
      out->values[out->count++] = got[0];
  }
}

static ur_status check_value(void *context, ur_value value, const mpq_t chance) {
  truth *t = context;
  uint32_t count = 0;
  for (uint32_t i = 0; i < t->count; i++)
    count += t->values[i] == value;
  t->matched += count;
  t->wrong |= count == 0 || mpq_cmp_ui(chance, count, t->points) != 0;
  return UR_OK;
}

static void print_graph(const ur_graph *graph) {
  for (ur_term term = 3; term < graph->nodes.count; term++) {
    const ur_node *n = ur_node_of(graph, term);
    printf("t%u: kind %u, type %u/%u, %s t%u t%u t%u, %lld to %lld\n", term, n->kind, n->type.kind,
           n->type.bits, n->kind == UR_TERM_OP ? ur_op_symbol(n->op) : "", n->a, n->b, n->c,
           (long long)ur_as_integer(n->type, ur_from_key(n->type, n->range.low)),
           (long long)ur_as_integer(n->type, ur_from_key(n->type, n->range.high)));
  }
}

// Shapes that have a closed form of their own, and that chance would seldom make.
static ur_term shaped_condition(maker *m) {
  ur_graph *g = &m->graph;
  ur_term a = m->inputs[0];
  ur_term b = m->inputs[m->input_count - 1];
  ur_scalar type = below(m, 2) ? type_of(m, a) : random_type(m);
  if (a == b) {
    a = congruential_step(m, a);
    b = congruential_step(m, a);
  }
  a = ur_term_with(g, UR_OP_MUL, ur_term_convert(g, type, a), (ur_value)below(m, 20) - 8);
  b = ur_term_with(g, UR_OP_MUL, ur_term_convert(g, type, b), (ur_value)below(m, 20) - 8);
  ur_term sum = ur_term_op(g, below(m, 2) ? UR_OP_ADD : UR_OP_SUB, type, a, b);
  return ur_term_op(g, below(m, 2) ? UR_OP_EQ : UR_OP_LT, UR_BOOL_TYPE, sum, sample(m, sum));
}

static void check_problem(uint64_t seed) {
  maker m = {{seed}, .points = 1};
  ur_diag diag;
  assert_ok(ur_graph_init(&m.graph, &diag), &diag);
  for (uint32_t left = 1 + below(&m, MOST_INPUTS); left > 0; left--)
    add_input(&m, left == 1 ? MOST_POINTS / m.points : 1U << (left == 3 ? 3 : 4));
  ur_term term = seed % 2 ? UR_TRUE : random_integer(&m, 1 + (int)below(&m, 3));
  ur_term given = seed % 4 == 0 ? UR_TRUE
                  : seed % 7    ? random_condition(&m, 2)
                                : shaped_condition(&m);
  truth t;
  brute_force(&t, &m, term, given);

  ur_counter *counter;
  assert_ok(ur_counter_new(&counter, &m.graph, NULL, &diag), &diag);
  counter->most_points = seed % 5 ? 0 : MOST_POINTS;
  ur_status status = ur_count_values(counter, term, given, MOST_POINTS, check_value, &t, &diag);
  if (status != UR_OK || t.wrong || t.matched != t.count) {
    print_graph(&m.graph);
    fail_msg("seed %llu: status %d for t%u given t%u", (unsigned long long)seed, status, term,
             given);
  }
  ur_counter_free(counter);
  ur_graph_release(&m.graph);
}

TEST(agrees_with_brute_force) {
  for (uint64_t seed = 1; seed <= PROBLEMS; seed++)
    check_problem(seed);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_brute_force)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
