// Facts about random terms, against brute force over every input.
#include <math.h>
#include <stdio.h>

#include "base/modular.h"
#include "solve/facts.h"
#include "support/testing.h"
#include "term/compute.h"

enum { ROUNDS = 20000, MAX_TERMS = 512, POOL = 32, INPUTS = 2 };

typedef struct {
  test_random random;
  ur_graph graph;
  ur_term inputs[INPUTS];
  ur_value sample[INPUTS]; // Conditions are made to come near this input's values.
  ur_term pool[POOL];
  uint32_t count;
  bool floats;
  bool wide; // The inputs have too many keys to try them all.
} maker;

static uint64_t below(maker *m, uint64_t bound) { return random_below(&m->random, bound); }
static ur_scalar type_of(const maker *m, ur_term term) { return ur_node_of(&m->graph, term)->type; }

static ur_scalar random_type(maker *m) {
  if (m->floats && below(m, 2))
    return UR_FLOAT_TYPE(32 << below(m, 2));
  unsigned bits = 8U << below(m, 5);
  return below(m, 2) ? UR_INT_TYPE(bits) : UR_UINT_TYPE(bits);
}

static ur_value random_value(maker *m, ur_scalar type) {
  static const double reals[] = {0,      -0.0,   1,     -1,       0.5,       0.1,
                                 -2.5,   3,      100,   256,      0x1p31,    1e38,
                                 0x1p63, 0x1p64, 1e-44, INFINITY, -INFINITY, NAN};
  if (type.kind == UR_FLOAT)
    return ur_from_double(type, reals[below(m, below(m, 2) ? 10 : UR_COUNT_OF(reals))]);
  ur_value power = (ur_value)1 << below(m, below(m, 3) ? 8 : type.bits);
  ur_value kinds[] = {
      below(m, 8), below(m, 13),  -(ur_value)below(m, 8),     power,
      power - 1,   below(m, 200), (power - 1) << below(m, 4), random_u128(&m->random)};
  return kinds[below(m, UR_COUNT_OF(kinds))] & ur_mask(type.bits);
}

static ur_term random_constant(maker *m, ur_scalar type) {
  return ur_term_constant(&m->graph, type, random_value(m, type));
}

// Any type's keys, around a value where rules tend to change.
static ur_term random_input(maker *m, int number, uint64_t keys) {
  ur_scalar type = random_type(m);
  ur_u128 centre = ur_key(type, below(m, 2) ? 0 : random_value(m, type));
  ur_u128 extra = (keys - 1) & ur_mask(type.bits);
  ur_u128 before = below(m, 2) ? 0 : below(m, keys);
  ur_u128 low = centre > before ? centre - before : 0;
  if (low > ur_mask(type.bits) - extra)
    low = ur_mask(type.bits) - extra;
  m->sample[number] = ur_from_key(type, low + below(m, (uint64_t)extra + 1));
  return ur_term_input(&m->graph, type, (ur_range){low, low + extra});
}

static ur_term wide_input(maker *m, int number) {
  ur_scalar type = random_type(m);
  ur_range range = ur_full_range(type);
  if (below(m, 2))
    range = (ur_range){ur_key(type, 0), ur_key(type, ur_mask(1 + below(m, type.bits - 1)))};
  ur_u128 offset = ur_mod(random_u128(&m->random), range.high - range.low + 1);
  m->sample[number] = ur_from_key(type, range.low + offset);
  return ur_term_input(&m->graph, type, range);
}

static ur_term recent(maker *m) { return m->pool[m->count - 1 - below(m, below(m, m->count) + 1)]; }

static ur_term recent_as(maker *m, ur_scalar type) {
  return ur_term_convert(&m->graph, type, recent(m));
}

static ur_term random_test(maker *m, ur_term a) {
  ur_scalar type = type_of(m, a);
  ur_value seen = 0;
  assert_int_equal(ur_term_compute(&seen, &m->graph, &a, 1, m->sample, 0), UR_OK);
  ur_term others[] = {ur_term_constant(&m->graph, type, seen), random_constant(m, type),
                      recent_as(m, type)};
  ur_term b = others[below(m, 3) ? 0 : 1 + below(m, 2)];
  ur_op op = below(m, 3) ? (ur_op)(UR_OP_EQ + below(m, 6)) : UR_OP_EQ;
  return ur_term_op(&m->graph, op, UR_BOOL_TYPE, a, b);
}

static ur_op random_op(maker *m, ur_scalar type) {
  static const ur_op on_integers[] = {
      UR_OP_ADD, UR_OP_SUB, UR_OP_MUL, UR_OP_DIV, UR_OP_REM,  UR_OP_REM,  UR_OP_AND,     UR_OP_AND,
      UR_OP_OR,  UR_OP_XOR, UR_OP_SHL, UR_OP_SHR, UR_OP_SHR,  UR_OP_MIN,  UR_OP_MAX,     UR_OP_NEG,
      UR_OP_NOT, UR_OP_ABS, UR_OP_CLZ, UR_OP_CTZ, UR_OP_ROTL, UR_OP_ROTR, UR_OP_POPCOUNT};
  static const ur_op on_floats[] = {
      UR_OP_ADD,  UR_OP_ADD,   UR_OP_SUB,   UR_OP_MUL,   UR_OP_MUL,        UR_OP_DIV,
      UR_OP_REM,  UR_OP_MIN,   UR_OP_MAX,   UR_OP_POW,   UR_OP_LDEXP,      UR_OP_NEG,
      UR_OP_ABS,  UR_OP_FLOOR, UR_OP_CEIL,  UR_OP_TRUNC, UR_OP_ROUND_EVEN, UR_OP_ROUND_UP,
      UR_OP_SQRT, UR_OP_EXP,   UR_OP_ROUND, UR_OP_LOG,   UR_OP_SIN};
  return type.kind == UR_FLOAT ? on_floats[below(m, UR_COUNT_OF(on_floats))]
                               : on_integers[below(m, UR_COUNT_OF(on_integers))];
}

static ur_term random_operation(maker *m, ur_term a) {
  ur_scalar type = type_of(m, a);
  ur_op op = random_op(m, type);
  if (ur_op_operands(op) == 1)
    return ur_term_op(&m->graph, op, type, a, UR_NO_TERM);
  ur_term b = below(m, 4) ? random_constant(m, type) : recent_as(m, type);
  return below(m, 6) ? ur_term_op(&m->graph, op, type, a, b)
                     : ur_term_op(&m->graph, op, type, b, a);
}

static ur_term random_cast(maker *m, ur_term a) {
  ur_scalar from = type_of(m, a);
  ur_scalar to = random_type(m);
  ur_op op = UR_OP_CONVERT;
  if (from.bits == to.bits && from.kind != to.kind && below(m, 2))
    op = UR_OP_BITCAST;
  else if (from.kind == UR_FLOAT && to.kind != UR_FLOAT && below(m, 2))
    op = UR_OP_SATURATE;
  return ur_term_op(&m->graph, op, to, a, UR_NO_TERM);
}

static ur_term random_lookup(maker *m, ur_scalar type) {
  ur_term elements[12];
  uint32_t count = 1 + (uint32_t)below(m, UR_COUNT_OF(elements));
  for (uint32_t i = 0; i < count; i++)
    elements[i] = below(m, 30) ? random_constant(m, type) : recent_as(m, type);
  return ur_term_lookup(&m->graph, elements, count, recent_as(m, UR_UINT_TYPE(32)));
}

// Shapes with rules of their own, which single operations seldom add up to.
static ur_term random_idiom(maker *m, ur_term a) {
  ur_graph *g = &m->graph;
  ur_scalar type = type_of(m, a);
  ur_value c = random_value(m, type);
  if (type.kind == UR_FLOAT)
    return ur_term_op(g, UR_OP_ADD, type, ur_term_with(g, UR_OP_MUL, a, c), recent_as(m, type));
  ur_term moved = below(m, 2) ? a : ur_term_with(g, UR_OP_ADD, a, random_value(m, type));
  ur_term rounded = ur_term_with(g, UR_OP_MUL, ur_term_with(g, UR_OP_DIV, a, c), c);
  switch (below(m, 3)) {
  case 0: return ur_term_op(g, UR_OP_SUB, type, moved, ur_term_with(g, UR_OP_REM, a, c));
  case 1: return ur_term_op(g, UR_OP_SUB, type, moved, rounded);
  default:
    moved = ur_term_with(g, UR_OP_SHL, a, below(m, 7));
    return ur_term_op(g, below(m, 2) ? UR_OP_ADD : UR_OP_OR, type, moved,
                      ur_term_with(g, UR_OP_AND, recent_as(m, type), ur_mask(below(m, 6))));
  }
}

static ur_term random_term(maker *m) {
  ur_term a = recent(m);
  ur_scalar type = type_of(m, a);
  uint64_t kind = below(m, 20);
  if (kind < 4)
    return random_cast(m, a);
  if (kind < 6) {
    ur_term condition = random_test(m, recent(m));
    ur_term other = below(m, 2) ? random_constant(m, type) : recent_as(m, type);
    return ur_term_choice(&m->graph, condition, other, a);
  }
  if (kind < 8)
    return random_idiom(m, a);
  return kind == 8 ? random_lookup(m, type) : random_operation(m, a);
}

static ur_term random_condition(maker *m) {
  bool is_pair = below(m, 2);
  m->floats = below(m, 3) == 0;
  m->inputs[0] = m->pool[1] =
      m->wide ? wide_input(m, 0) : random_input(m, 0, is_pair ? 32 : 2 + below(m, 700));
  m->inputs[1] = m->pool[0] =
      m->wide && is_pair ? wide_input(m, 1) : random_input(m, 1, is_pair ? 2 + below(m, 20) : 1);
  m->count = 2;
  for (uint64_t n = 1 + below(m, 6); n > 0; n--) {
    ur_term term = random_term(m);
    m->pool[m->count++] = term;
  }
  ur_term condition = random_test(m, m->pool[m->count - 1]);
  while (below(m, 3) == 0) {
    static const ur_op joins[] = {UR_OP_AND, UR_OP_OR, UR_OP_OR, UR_OP_XOR};
    ur_term other = random_test(m, recent(m));
    condition = ur_term_op(&m->graph, joins[below(m, 4)], UR_BOOL_TYPE, condition, other);
  }
  return condition;
}

static void print_case(const ur_graph *graph, ur_term condition, const ur_facts *facts) {
  for (ur_term t = UR_TRUE + 1; t <= condition; t++) {
    const ur_node *n = ur_node_of(graph, t);
    print_error("t%u: kind %u %s %c%u (t%u t%u t%u) keys %llx..%llx\n", t, n->kind,
                n->kind == UR_TERM_OP ? ur_op_symbol(n->op) : "", "buif"[n->type.kind],
                n -> type.bits, n->a, n->b, n->c, (unsigned long long)n->range.low,
                (unsigned long long)n->range.high);
  }
  for (size_t i = 0; i < facts->list.count; i++) {
    const ur_fact *fact = &facts->list.items[i];
    for (uint32_t k = 0; k < fact->set.count; k++)
      print_error("t%u mod %llx: %llx..%llx\n", fact->term, (unsigned long long)fact->modulus,
                  (unsigned long long)fact->set.pieces[k].low,
                  (unsigned long long)fact->set.pieces[k].high);
  }
}

// Whether the facts agree with the condition for this input.
static bool agrees(const ur_graph *graph, ur_term condition, const ur_facts *facts,
                   const ur_value *inputs) {
  ur_term roots[MAX_TERMS] = {condition};
  ur_value values[MAX_TERMS];
  for (size_t i = 0; i < facts->list.count; i++)
    roots[i + 1] = facts->list.items[i].term;
  assert_int_equal(ur_term_compute(values, graph, roots, facts->list.count + 1, inputs, 0), UR_OK);
  bool allowed = !facts->impossible;
  for (size_t i = 0; i < facts->list.count; i++) {
    const ur_fact *fact = &facts->list.items[i];
    ur_u128 key = ur_key(ur_node_of(graph, fact->term)->type, values[i + 1]);
    allowed &= ur_set_has(&fact->set, ur_mod(key, fact->modulus));
  }
  return values[0] ? allowed : !allowed || facts->dropped;
}

static bool agrees_everywhere(const maker *m, ur_term condition, const ur_facts *facts) {
  const ur_node *x = ur_node_of(&m->graph, m->inputs[0]);
  const ur_node *y = ur_node_of(&m->graph, m->inputs[1]);
  for (ur_u128 i = 0; i <= x->range.high - x->range.low; i++)
    for (ur_u128 j = 0; j <= y->range.high - y->range.low; j++) {
      ur_value inputs[] = {ur_from_key(x->type, x->range.low + i),
                           ur_from_key(y->type, y->range.low + j)};
      if (!agrees(&m->graph, condition, facts, inputs))
        return false;
    }
  return true;
}

// Tries the keys around `key` for one input, with the other as in the sample.
static bool agrees_near(const maker *m, ur_term condition, const ur_facts *facts, ur_term input,
                        ur_u128 key) {
  const ur_node *node = ur_node_of(&m->graph, input);
  ur_value inputs[] = {m->sample[0], m->sample[1]};
  for (ur_u128 near = key - 1; near != key + 2; near++) {
    inputs[node->index] = ur_from_key(node->type, near);
    if (ur_range_has(node->range, near) && !agrees(&m->graph, condition, facts, inputs))
      return false;
  }
  return true;
}

static bool agrees_at_edges(const maker *m, ur_term condition, const ur_facts *facts) {
  bool agreed = true;
  for (int n = 0; n < INPUTS; n++) {
    ur_term input = m->inputs[n];
    const ur_node *node = ur_node_of(&m->graph, input);
    ur_u128 key = ur_key(node->type, m->sample[n]);
    const ur_u128 marks[] = {key, node->range.low, node->range.high, ur_key(node->type, 0)};
    for (size_t i = 0; i < UR_COUNT_OF(marks); i++)
      agreed &= agrees_near(m, condition, facts, input, marks[i]);
    for (size_t i = 0; i < facts->list.count; i++) {
      const ur_fact *fact = &facts->list.items[i];
      ur_u128 base = key - ur_mod(key, fact->modulus);
      for (uint32_t k = 0; fact->term == input && k < fact->set.count; k++)
        agreed &= agrees_near(m, condition, facts, input, base + fact->set.pieces[k].low) &&
                  agrees_near(m, condition, facts, input, base + fact->set.pieces[k].high);
    }
  }
  return agreed;
}

static bool reaches_inputs(const ur_graph *graph, const ur_facts *facts) {
  for (size_t i = 0; i < facts->list.count; i++)
    if (ur_node_of(graph, facts->list.items[i].term)->kind != UR_TERM_INPUT)
      return false;
  return !facts->dropped;
}

static bool is_chosen(void *chosen, ur_term term) { return term == *(ur_term *)chosen; }

// Gives how many conditions became exact facts about the inputs alone.
static int try_conditions(bool wide) {
  int solved = 0;
  for (int round = 0; round < ROUNDS; round++) {
    maker m = {.random = {(uint64_t)round}, .wide = wide};
    assert_int_equal(ur_graph_init(&m.graph, NULL), UR_OK);
    ur_term condition = random_condition(&m);
    ur_term chosen = round % 8 ? UR_NO_TERM : recent(&m);
    ur_facts facts = {0};
    ur_stop stop = {is_chosen, &chosen};
    assert_int_equal(ur_facts_require(&facts, &m.graph, condition, stop, NULL), UR_OK);
    if (!(wide ? agrees_at_edges : agrees_everywhere)(&m, condition, &facts)) {
      print_case(&m.graph, condition, &facts);
      fail_msg("round %d", round);
    }
    solved += reaches_inputs(&m.graph, &facts);
    ur_facts_release(&facts);
    ur_graph_release(&m.graph);
  }
  return solved;
}

// Leaving every condition where it stands would be sound and exact too, so most must be solved.
TEST(facts_are_sound_and_exact_unless_dropped) {
  int solved = try_conditions(false);
  assert_in_range(solved, ROUNDS * 3 / 4, ROUNDS);
}

TEST(facts_have_the_right_edges_at_full_width) {
  int solved = try_conditions(true);
  assert_in_range(solved, ROUNDS / 2, ROUNDS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(facts_are_sound_and_exact_unless_dropped),
      cmocka_unit_test(facts_have_the_right_edges_at_full_width),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
