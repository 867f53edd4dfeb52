// The prover against brute force, and on questions too wide for that whose answers are known.
#include "check/prover/state.h"
#include "support/testing.h"
#include "term/compute.h"
#include "term/graph.h"

#define I32 UR_INT_TYPE(32)

typedef struct {
  ur_graph graph;
  ur_prover *prover;
  test_random random;
  ur_value inputs[8];
  ur_diag diag;
} rig;

static void start(rig *r, uint64_t seed, double seconds, const ur_host *host) {
  *r = (rig){.random = {seed}};
  assert_ok(ur_graph_init(&r->graph, &r->diag), &r->diag);
  assert_ok(ur_prover_new(&r->prover, &r->graph, seconds, host, &r->diag), &r->diag);
}

static void finish(rig *r) {
  ur_prover_free(r->prover);
  ur_graph_release(&r->graph);
}

static ur_term number(rig *r, int value) {
  return ur_term_constant(&r->graph, I32, (uint32_t)value);
}

static ur_term input(rig *r, int low, int high) {
  return ur_term_input(&r->graph, I32,
                       (ur_range){ur_key(I32, (uint32_t)low), ur_key(I32, (uint32_t)high)});
}

static ur_term op(rig *r, ur_op name, ur_term a, ur_term b) {
  ur_scalar type = ur_op_compares(name) ? UR_BOOL_TYPE : ur_node_of(&r->graph, a)->type;
  return ur_term_op(&r->graph, name, type, a, b);
}

static ur_term with(rig *r, ur_op name, ur_term a, int b) { return op(r, name, a, number(r, b)); }

static bool holds_at(rig *r, ur_term term, const ur_value *inputs) {
  ur_value value = 0;
  assert_int_equal(ur_term_compute(&value, &r->graph, &term, 1, inputs, 1 << 20), UR_OK);
  return value;
}

static ur_verdict find(rig *r, ur_term term) {
  ur_verdict verdict = UR_GAVE_UP;
  assert_ok(ur_prover_find(&verdict, r->inputs, r->prover, term, &r->diag), &r->diag);
  assert_true(verdict != UR_FOUND_POSSIBLE || holds_at(r, term, r->inputs));
  return verdict;
}

static ur_verdict find_gap(rig *r, ur_term param, ur_term value, ur_term wanted, ur_term reached) {
  ur_verdict verdict = UR_GAVE_UP;
  assert_ok(ur_prover_find_gap(&verdict, r->inputs, r->prover, (ur_term[]){param, value}, 2, wanted,
                               reached, &r->diag),
            &r->diag);
  assert_true(verdict != UR_FOUND_POSSIBLE || holds_at(r, wanted, r->inputs));
  return verdict;
}

static ur_term random_term(rig *r, const ur_term *leaves, size_t count, int depth) {
  static const ur_op ops[] = {UR_OP_ADD, UR_OP_SUB, UR_OP_MUL, UR_OP_DIV, UR_OP_REM, UR_OP_AND,
                              UR_OP_XOR, UR_OP_SHR, UR_OP_SHL, UR_OP_MIN, UR_OP_MAX};
  size_t pick = random_below(&r->random, depth ? UR_COUNT_OF(ops) + 3 : count + 1);
  if (!depth)
    return pick < count ? leaves[pick] : number(r, (int)random_below(&r->random, 12) - 3);
  ur_term a = random_term(r, leaves, count, depth - 1);
  ur_term b = random_term(r, leaves, count, (int)random_below(&r->random, (uint64_t)depth));
  if (pick < UR_COUNT_OF(ops))
    return op(r, ops[pick], a, b);
  ur_term c = random_term(r, leaves, count, 0);
  if (pick == UR_COUNT_OF(ops))
    return ur_term_choice(&r->graph, op(r, UR_OP_LT, a, c), b, a);
  if (pick == UR_COUNT_OF(ops) + 1)
    return ur_term_lookup(&r->graph, (ur_term[]){b, number(r, 7), c}, 3,
                          ur_term_convert(&r->graph, UR_UINT_TYPE(32), a));
  return ur_term_convert(&r->graph, I32, ur_term_convert(&r->graph, UR_UINT_TYPE(8), a));
}

// i = 0, x = first; while (i < limit) { x = a random term of x, i and `other`; i++; }
static ur_term random_loop(rig *r, ur_term first, ur_term limit, ur_term other) {
  ur_loop head = {.entered = op(r, UR_OP_LT, number(r, 0), limit), .count = 2};
  uint32_t loop = ur_loop_open(&r->graph, head, (ur_term[]){number(r, 0), first});
  ur_loop_variable *variables = ur_loop_variable_of(&r->graph, loop, 0);
  variables[0].next = with(r, UR_OP_ADD, variables[0].carried, 1);
  variables[1].next =
      random_term(r, (ur_term[]){variables[0].carried, variables[1].carried, other}, 3, 1);
  r->graph.loops.items[loop].again = op(r, UR_OP_LT, variables[0].next, limit);
  return ur_loop_result(&r->graph, loop, 1);
}

// Three inputs, from -2 to 5. Whether any values of those from `first` on make it hold.
static bool can_hold(rig *r, ur_term term, ur_value *inputs, size_t first) {
  if (first == 3)
    return holds_at(r, term, inputs);
  for (int value = -2; value <= 5; value++) {
    inputs[first] = (uint32_t)value;
    if (can_hold(r, term, inputs, first + 1))
      return true;
  }
  return false;
}

static void check_random_finds(bool solver_only, bool loops, uint64_t seeds) {
  size_t verdicts[3] = {0};
  for (uint64_t seed = 1; seed <= seeds; seed++) {
    rig r;
    start(&r, seed, 600, NULL);
    r.prover->solver_only = solver_only;
    ur_term leaves[] = {input(&r, -2, 5), input(&r, -2, 5), input(&r, -2, 5)};
    for (int i = 0; i < 10; i++) {
      ur_term value =
          loops ? random_loop(&r, leaves[0], leaves[1], leaves[2]) : random_term(&r, leaves, 3, 3);
      ur_term term = with(&r, UR_OP_EQ, value, (int)random_below(&r.random, 20) - 6);
      ur_verdict verdict = find(&r, term);
      assert_int_equal(verdict, can_hold(&r, term, (ur_value[3]){0}, 0) ? UR_FOUND_POSSIBLE
                                                                        : UR_PROVED_IMPOSSIBLE);
      verdicts[verdict]++;
    }
    finish(&r);
  }
  assert_true(verdicts[UR_FOUND_POSSIBLE] && verdicts[UR_PROVED_IMPOSSIBLE]);
}

TEST(random_terms_agree_with_brute_force) { check_random_finds(false, false, 60); }
TEST(random_terms_agree_through_z3_alone) { check_random_finds(true, false, 6); }
TEST(random_loops_agree_with_brute_force) { check_random_finds(false, true, 10); }
TEST(random_loops_agree_through_z3_alone) { check_random_finds(true, true, 1); }

static void check_random_gap(uint64_t seed) {
  rig r;
  start(&r, seed, 600, NULL);
  r.prover->solver_only = seed % 50 == 0;
  ur_term param = input(&r, -2, 5);
  ur_term value = input(&r, -2, 5);
  ur_term draw = input(&r, -2, 5);
  ur_term wanted =
      ur_term_and(&r.graph, with(&r, UR_OP_GE, value, 0), op(&r, UR_OP_LT, value, param));
  ur_term result = random_term(&r, (ur_term[]){param, draw, draw}, 3, 1 + (int)(seed % 2));
  ur_term reached = op(&r, UR_OP_EQ, result, value);
  bool has_gap = false;
  for (uint32_t p = 0; p <= 5; p++)
    for (uint32_t v = 0; v < p; v++)
      has_gap |= !can_hold(&r, reached, (ur_value[3]){p, v}, 2);
  assert_int_equal(find_gap(&r, param, value, wanted, reached),
                   has_gap ? UR_FOUND_POSSIBLE : UR_PROVED_IMPOSSIBLE);
  assert_false(has_gap && can_hold(&r, reached, r.inputs, 2));
  finish(&r);
}

TEST(random_gaps_agree_with_brute_force) {
  for (uint64_t seed = 1; seed <= 400; seed++)
    check_random_gap(seed);
}

TEST(wide_questions_are_settled) {
  rig r;
  start(&r, 0, 60, NULL);
  ur_term state = input(&r, INT32_MIN, INT32_MAX);
  ur_term next = with(&r, UR_OP_ADD, with(&r, UR_OP_MUL, state, 0x015A4E35), 1);
  ur_term roll = with(&r, UR_OP_REM, with(&r, UR_OP_SHR, op(&r, UR_OP_ABS, next, 0), 16), 3);
  assert_int_equal(find(&r, with(&r, UR_OP_LT, roll, 0)), UR_FOUND_POSSIBLE);
  assert_int_equal((uint32_t)r.inputs[0] * 0x015A4E35U + 1, 0x80000000U);

  ur_term odds = input(&r, 0, 1000000);
  ur_term product = with(&r, UR_OP_MUL, odds, 65536);
  assert_int_equal(find(&r, op(&r, UR_OP_NE, with(&r, UR_OP_DIV, product, 65536), odds)),
                   UR_FOUND_POSSIBLE);
  assert_int_equal(r.inputs[1], 32768);

  ur_term divisor = input(&r, 1, 1000000);
  ur_term rest = op(&r, UR_OP_REM, with(&r, UR_OP_AND, next, INT32_MAX), divisor);
  assert_int_equal(find(&r, op(&r, UR_OP_GE, rest, divisor)), UR_PROVED_IMPOSSIBLE);
  ur_term from_one = with(&r, UR_OP_ADD, rest, 1);
  assert_int_equal(find(&r, op(&r, UR_OP_GT, from_one, divisor)), UR_PROVED_IMPOSSIBLE);

  ur_term sides = input(&r, 1, 1000);
  ur_term scaled = with(&r, UR_OP_SHR, op(&r, UR_OP_MUL, input(&r, 0, 32767), sides), 15);
  assert_int_equal(find(&r, op(&r, UR_OP_GE, scaled, sides)), UR_PROVED_IMPOSSIBLE);

  ur_scalar real = UR_FLOAT_TYPE(64);
  ur_term unit =
      ur_term_with(&r.graph, UR_OP_MUL, ur_term_convert(&r.graph, real, input(&r, 0, INT32_MAX)),
                   ur_from_double(real, 0x1p-31));
  scaled = ur_term_convert(&r.graph, I32,
                           op(&r, UR_OP_MUL, unit, ur_term_convert(&r.graph, real, sides)));
  assert_int_equal(find(&r, op(&r, UR_OP_GE, scaled, sides)), UR_PROVED_IMPOSSIBLE);
  finish(&r);
}

TEST(wide_gaps_are_settled) {
  rig r;
  start(&r, 0, 60, NULL);
  ur_term most = input(&r, 1, 5000);
  ur_term value = input(&r, INT32_MIN, INT32_MAX);
  ur_term draw = input(&r, 0, 32767);
  ur_term natural = with(&r, UR_OP_GE, value, 0);
  ur_term wanted = ur_term_and(&r.graph, natural, op(&r, UR_OP_LE, value, most));
  ur_term reached = op(&r, UR_OP_EQ, op(&r, UR_OP_REM, draw, most), value);
  assert_int_equal(find_gap(&r, most, value, wanted, reached), UR_FOUND_POSSIBLE);
  assert_int_equal(r.inputs[0], r.inputs[1]);
  reached = op(&r, UR_OP_EQ, op(&r, UR_OP_REM, draw, with(&r, UR_OP_ADD, most, 1)), value);
  assert_int_equal(find_gap(&r, most, value, wanted, reached), UR_PROVED_IMPOSSIBLE);

  ur_term first = input(&r, 0, INT32_MAX);
  ur_term second = input(&r, 0, INT32_MAX);
  ur_term fit =
      ur_term_and(&r.graph, op(&r, UR_OP_LE, first, most), op(&r, UR_OP_LE, second, most));
  reached = ur_term_and(&r.graph, fit, op(&r, UR_OP_EQ, op(&r, UR_OP_ADD, first, second), value));
  wanted = ur_term_and(&r.graph, natural, op(&r, UR_OP_LE, value, with(&r, UR_OP_MUL, most, 2)));
  assert_int_equal(find_gap(&r, most, value, wanted, reached), UR_PROVED_IMPOSSIBLE);

  ur_term sides = input(&r, 1, 200);
  ur_term scaled = with(&r, UR_OP_SHR, op(&r, UR_OP_MUL, draw, sides), 15);
  wanted = ur_term_and(&r.graph, natural, op(&r, UR_OP_LT, value, sides));
  assert_int_equal(find_gap(&r, sides, value, wanted, op(&r, UR_OP_EQ, scaled, value)),
                   UR_PROVED_IMPOSSIBLE);
  finish(&r);
}

TEST(a_counter_is_bounded_by_induction) {
  rig r;
  start(&r, 0, 60, NULL);
  ur_term limit = input(&r, 1, 1000000);
  uint32_t loop =
      ur_loop_open(&r.graph, (ur_loop){.entered = UR_TRUE, .count = 1}, (ur_term[]){number(&r, 0)});
  ur_loop_variable *counter = ur_loop_variable_of(&r.graph, loop, 0);
  counter->next = with(&r, UR_OP_ADD, counter->carried, 1);
  r.graph.loops.items[loop].again = op(&r, UR_OP_LT, counter->next, limit);
  ur_term last = ur_loop_result(&r.graph, loop, 0);
  assert_int_equal(find(&r, with(&r, UR_OP_LT, counter->carried, 0)), UR_PROVED_IMPOSSIBLE);
  assert_int_equal(find(&r, op(&r, UR_OP_GE, counter->carried, limit)), UR_PROVED_IMPOSSIBLE);
  assert_int_equal(find(&r, with(&r, UR_OP_EQ, counter->carried, 999999)), UR_GAVE_UP);
  assert_int_equal(find(&r, op(&r, UR_OP_NE, last, limit)), UR_PROVED_IMPOSSIBLE);
  assert_int_equal(find(&r, with(&r, UR_OP_EQ, last, 777)), UR_FOUND_POSSIBLE);
  finish(&r);
}

// Factoring the product of two large numbers.
static ur_term hard_question(rig *r) {
  ur_scalar wide = UR_UINT_TYPE(128);
  ur_term a = ur_term_input(&r->graph, wide, (ur_range){2, UINT64_MAX});
  ur_term b = ur_term_input(&r->graph, wide, (ur_range){2, UINT64_MAX});
  return ur_term_with(&r->graph, UR_OP_EQ, op(r, UR_OP_MUL, a, b),
                      (ur_u128)12345678901234567891U * 9876543210987654329U);
}

static bool proceeds_for_a_while(void *context, const ur_work *work) {
  (void)work;
  return ++*(int *)context < 20;
}

TEST(a_hard_question_runs_out_of_time_or_is_cancelled) {
  rig r;
  start(&r, 0, 0.2, NULL);
  assert_int_equal(find(&r, hard_question(&r)), UR_GAVE_UP);
  finish(&r);

  int polls = 0;
  ur_host host = {&polls, .proceed = proceeds_for_a_while};
  start(&r, 0, 600, &host);
  ur_verdict verdict = UR_GAVE_UP;
  assert_int_equal(ur_prover_find(&verdict, r.inputs, r.prover, hard_question(&r), &r.diag),
                   UR_ERR_CANCELLED);
  finish(&r);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(wide_questions_are_settled),
      cmocka_unit_test(wide_gaps_are_settled),
      cmocka_unit_test(a_counter_is_bounded_by_induction),
      cmocka_unit_test(a_hard_question_runs_out_of_time_or_is_cancelled),
      cmocka_unit_test(random_terms_agree_with_brute_force),
      cmocka_unit_test(random_terms_agree_through_z3_alone),
      cmocka_unit_test(random_gaps_agree_with_brute_force),
      cmocka_unit_test(random_loops_agree_with_brute_force),
      cmocka_unit_test(random_loops_agree_through_z3_alone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
