// Z3's translation of each operation, against ur_op_eval.
#include <math.h>

#include "check/prover/state.h"
#include "support/random_program.h"
#include "support/testing.h"

static const ur_scalar types[] = {
    {UR_BOOL, 1},      {UR_UNSIGNED, 8}, {UR_SIGNED, 8},    {UR_UNSIGNED, 16}, {UR_SIGNED, 16},
    {UR_UNSIGNED, 32}, {UR_SIGNED, 32},  {UR_UNSIGNED, 64}, {UR_SIGNED, 64},   {UR_UNSIGNED, 128},
    {UR_SIGNED, 128},  {UR_FLOAT, 32},   {UR_FLOAT, 64},
};

enum { POINTS = 3, ROUNDING_POINTS = 24 };

typedef struct {
  ur_graph graph;
  ur_prover *prover;
  test_random random;
  ur_diag diag;
} rig;

static bool is_exact(ur_op op, ur_scalar type) {
  bool rounds = op >= UR_OP_FLOOR && op <= UR_OP_SQRT;
  bool bitwise = (op >= UR_OP_AND && op <= UR_OP_ROTR) || op == UR_OP_NOT ||
                 (op >= UR_OP_POPCOUNT && op <= UR_OP_CTZ);
  if (op == UR_OP_POW || (op >= UR_OP_EXP && op <= UR_OP_COS))
    return false;
  if (type.kind == UR_FLOAT)
    return !bitwise && op != UR_OP_REM;
  if (type.kind == UR_BOOL)
    return (op >= UR_OP_AND && op <= UR_OP_XOR) || op == UR_OP_NOT || ur_op_compares(op);
  return !rounds && op != UR_OP_LDEXP;
}

// Two neighbouring keys, so that nothing is folded before Z3 sees it.
static ur_term near_an_edge(rig *r, ur_scalar type) {
  ur_u128 key = ur_key(type, random_value(&r->random, type));
  if (type.kind == UR_FLOAT && random_below(&r->random, 2))
    key = ur_key(type, ur_from_double(type, ((double)random_below(&r->random, 13) - 6) / 2));
  key -= key == ur_mask(type.bits) || (key && random_below(&r->random, 2));
  return ur_term_input(&r->graph, type, (ur_range){key, key + 1});
}

static ur_term has_key(rig *r, ur_term term, ur_u128 key) {
  ur_scalar type = ur_node_of(&r->graph, term)->type;
  ur_value value = ur_from_key(type, key);
  if (type.kind == UR_FLOAT)
    term = ur_term_op(&r->graph, UR_OP_BITCAST, UR_UINT_TYPE(type.bits), term, UR_NO_TERM);
  return ur_term_with(&r->graph, UR_OP_EQ, term, value);
}

// Holds where the term for `op` differs from ur_op_eval. Any NaN will do for a NaN.
static ur_term differs(rig *r, ur_op op, ur_scalar type, ur_scalar result) {
  ur_graph *graph = &r->graph;
  ur_term a = near_an_edge(r, type);
  ur_term b = ur_op_operands(op) == 2 ? near_an_edge(r, type) : UR_NO_TERM;
  ur_term value = ur_term_op(graph, op, result, a, b);
  ur_term right = UR_FALSE;
  for (unsigned i = 0; i < (b ? 4U : 2U); i++) {
    ur_u128 x = ur_node_of(graph, a)->range.low + i % 2;
    ur_u128 y = ur_node_of(graph, b)->range.low + i / 2;
    ur_value truth =
        ur_op_eval(op, type, result, ur_from_key(type, x), b ? ur_from_key(type, y) : 0);
    bool is_nan = result.kind == UR_FLOAT && isnan(ur_as_double(result, truth));
    ur_term same = is_nan ? ur_term_op(graph, UR_OP_NE, UR_BOOL_TYPE, value, value)
                          : has_key(r, value, ur_key(result, truth));
    ur_term here = ur_term_and(graph, has_key(r, a, x), b ? has_key(r, b, y) : UR_TRUE);
    right = ur_term_or(graph, right, ur_term_and(graph, here, same));
  }
  return ur_term_not(graph, right);
}

static int points_for(ur_op op, ur_scalar type) {
  bool is_costly = (op >= UR_OP_MUL && op <= UR_OP_REM) || op == UR_OP_SQRT;
  if (is_costly && (type.bits >= 64 || type.kind == UR_FLOAT))
    return 1;
  return op >= UR_OP_FLOOR && op <= UR_OP_ROUND_UP ? ROUNDING_POINTS : POINTS;
}

static void check_operation(rig *r, ur_op op, ur_scalar type, ur_scalar result) {
  ur_term wrong = UR_FALSE;
  for (int i = 0; i < points_for(op, type); i++)
    wrong = ur_term_or(&r->graph, wrong, differs(r, op, type, result));
  ur_value *inputs = calloc(r->graph.input_count, sizeof *inputs);
  ur_verdict verdict = UR_GAVE_UP;
  assert_ok(ur_prover_find(&verdict, inputs, r->prover, wrong, &r->diag), &r->diag);
  free(inputs);
  if (verdict != UR_PROVED_IMPOSSIBLE)
    fail_msg("%s from kind %d of %d bits to kind %d of %d bits", ur_op_symbol(op), type.kind,
             type.bits, result.kind, result.bits);
}

static int set_up(void **fixture) {
  rig *r = *fixture = calloc(1, sizeof *r);
  assert_ok(ur_graph_init(&r->graph, &r->diag), &r->diag);
  assert_ok(ur_prover_new(&r->prover, &r->graph, 600, NULL, &r->diag), &r->diag);
  r->prover->solver_only = true;
  return 0;
}

static int tear_down(void **fixture) {
  rig *r = *fixture;
  ur_prover_free(r->prover);
  ur_graph_release(&r->graph);
  free(r);
  return 0;
}

static void operations_agree_at_every_type(void **fixture) {
  for (size_t i = 0; i < UR_COUNT_OF(types); i++)
    for (ur_op op = 0; op < UR_OP_CONVERT; op++)
      if (is_exact(op, types[i]))
        check_operation(*fixture, op, types[i], ur_op_compares(op) ? UR_BOOL_TYPE : types[i]);
}

static void conversions_agree_between_all_types(void **fixture) {
  for (size_t i = 0; i < UR_COUNT_OF(types); i++) {
    for (size_t j = 0; j < UR_COUNT_OF(types); j++) {
      ur_scalar from = types[i];
      ur_scalar to = types[j];
      check_operation(*fixture, UR_OP_CONVERT, from, to);
      if (from.bits == to.bits)
        check_operation(*fixture, UR_OP_BITCAST, from, to);
      if (from.kind == UR_FLOAT && to.kind != UR_FLOAT && to.kind != UR_BOOL)
        check_operation(*fixture, UR_OP_SATURATE, from, to);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(operations_agree_at_every_type),
      cmocka_unit_test(conversions_agree_between_all_types),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
