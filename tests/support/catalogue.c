#include "support/catalogue.h"

#include "support/random_program.h"
#include "term/compute.h"

const ur_scalar catalogue_types[] = {{UR_UNSIGNED, 8},   {UR_SIGNED, 16},   {UR_UNSIGNED, 32},
                                     {UR_SIGNED, 32},    {UR_UNSIGNED, 64}, {UR_SIGNED, 64},
                                     {UR_UNSIGNED, 128}, {UR_SIGNED, 128},  {UR_FLOAT, 32},
                                     {UR_FLOAT, 64},     {UR_BOOL, 1}};

ur_term word_showing(ur_graph *graph, ur_term term) {
  ur_scalar type = ur_node_of(graph, term)->type;
  if (type.kind == UR_FLOAT) {
    term = ur_term_choice(graph, ur_term_op(graph, UR_OP_EQ, UR_BOOL_TYPE, term, term), term,
                          ur_term_constant(graph, type, 7));
    term = ur_term_op(graph, UR_OP_BITCAST, UR_UINT_TYPE(type.bits), term, UR_NO_TERM);
  }
  if (type.bits == 128)
    term = ur_term_op(graph, UR_OP_ADD, type, term,
                      ur_term_with(graph, UR_OP_MUL, ur_term_with(graph, UR_OP_SHR, term, 64), 3));
  return ur_term_convert(graph, UR_UINT_TYPE(64), term);
}

static void list(catalogue *c, ur_term result) {
  assert_true(c->count < CATALOGUE_TERMS);
  c->results[c->count] = result;
  c->words[c->count++] = word_showing(&c->graph, result);
}

static bool applies(ur_op op, ur_scalar type) {
  bool float_only = op == UR_OP_POW || op == UR_OP_LDEXP || (op >= UR_OP_FLOOR && op <= UR_OP_COS);
  bool integer_only = (op >= UR_OP_AND && op <= UR_OP_ROTR) || op == UR_OP_NOT ||
                      (op >= UR_OP_POPCOUNT && op <= UR_OP_CTZ);
  if (type.kind == UR_BOOL)
    return (op >= UR_OP_AND && op <= UR_OP_XOR) || op == UR_OP_NOT || op == UR_OP_EQ;
  return type.kind == UR_FLOAT ? !integer_only : !float_only;
}

static void list_operations(catalogue *c, ur_scalar type, bool with_libm, test_random *random) {
  ur_graph *g = &c->graph;
  ur_term x = c->inputs[0];
  for (ur_op op = 0; op < UR_OP_CONVERT; op++) {
    bool is_libm = op == UR_OP_POW || op >= UR_OP_EXP;
    if (!applies(op, type) || (is_libm && !with_libm))
      continue;
    bool binary = ur_op_operands(op) == 2;
    ur_scalar result = ur_op_compares(op) ? UR_BOOL_TYPE : type;
    list(c, ur_term_op(g, op, result, x, binary ? c->inputs[1] : UR_NO_TERM));
    ur_value plain = type.kind == UR_FLOAT ? ur_from_double(type, 1 << random_below(random, 3))
                                           : random_below(random, type.bits);
    if (binary)
      list(c, ur_term_with(g, op, x, random_below(random, 3) ? plain : random_value(random, type)));
  }
  for (size_t i = 0; i < CATALOGUE_TYPES; i++) {
    list(c, ur_term_convert(g, catalogue_types[i], x));
    if (type.kind == UR_FLOAT && catalogue_types[i].kind != UR_FLOAT &&
        catalogue_types[i].kind != UR_BOOL)
      list(c, ur_term_op(g, UR_OP_SATURATE, catalogue_types[i], x, UR_NO_TERM));
  }
  ur_term constants[23];
  for (size_t i = 0; i < UR_COUNT_OF(constants); i++)
    constants[i] = ur_term_constant(g, type, random_value(random, type));
  ur_term index = ur_term_with(g, UR_OP_AND, ur_term_convert(g, UR_UINT_TYPE(32), c->words[0]), 31);
  list(c, ur_term_lookup(g, constants, UR_COUNT_OF(constants), index));
  constants[2] = x;
  list(c, ur_term_lookup(g, constants, 5, index));
  list(c, ur_term_lookup(g, constants, 12, index));
}

// Ranges choose the instructions.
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

void catalogue_init(catalogue *c, ur_scalar type, size_t range_kind, bool with_libm,
                    test_random *random) {
  *c = (catalogue){0};
  assert_int_equal(ur_graph_init(&c->graph, NULL), UR_OK);
  for (int i = 0; i < 2; i++)
    c->inputs[i] = ur_term_input(&c->graph, type, some_range(type, range_kind));
  c->which = ur_term_input(&c->graph, UR_UINT_TYPE(32), ur_full_range(UR_UINT_TYPE(32)));
  list_operations(c, type, with_libm, random);
  c->chosen = ur_term_lookup(&c->graph, c->words, c->count, c->which);
}

ur_value catalogue_operand(const catalogue *c, test_random *random) {
  const ur_node *input = ur_node_of(&c->graph, c->inputs[0]);
  for (;;) {
    ur_value value = random_value(random, input->type);
    if (ur_range_has(input->range, ur_key(input->type, value)))
      return value;
  }
}

void catalogue_check(const catalogue *c, ur_value a, ur_value b, const uint64_t *got, size_t gap,
                     const char *who) {
  ur_value inputs[] = {a, b, 0}, expected[CATALOGUE_TERMS];
  ur_scalar type = ur_node_of(&c->graph, c->inputs[0])->type;
  assert_int_equal(ur_term_compute(expected, &c->graph, c->words, c->count, inputs, 0), UR_OK);
  for (uint32_t i = 0; i < c->count; i++) {
    const ur_node *node = ur_node_of(&c->graph, c->results[i]);
    if (got[i * gap] != expected[i])
      fail_msg("%s: term %u, %s to %d bits, on %d bits of kind %d: %llx and %llx give %llx, not "
               "%llx",
               who, i, ur_op_symbol(node->op), node->type.bits, type.bits, type.kind,
               (unsigned long long)a, (unsigned long long)b, (unsigned long long)got[i * gap],
               (unsigned long long)expected[i]);
  }
}
