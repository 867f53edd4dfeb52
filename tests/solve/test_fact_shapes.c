// Facts from the code that generators and games really have, at full width.
#include <math.h>

#include "base/modular.h"
#include "solve/facts.h"
#include "support/testing.h"

#define I32 UR_INT_TYPE(32)
#define I64 UR_INT_TYPE(64)
#define U32 UR_UINT_TYPE(32)
#define U64 UR_UINT_TYPE(64)
#define F32 UR_FLOAT_TYPE(32)
#define F64 UR_FLOAT_TYPE(64)
#define BIT(n) ((ur_u128)1 << (n))

static ur_graph graph;
static ur_facts facts;

static int set_up(__attribute__((unused)) void **fixture) {
  return (int)ur_graph_init(&graph, NULL);
}

static int tear_down(__attribute__((unused)) void **fixture) {
  ur_facts_release(&facts);
  ur_graph_release(&graph);
  return 0;
}

static ur_scalar type_of(ur_term term) { return ur_node_of(&graph, term)->type; }
static ur_term to(ur_scalar type, ur_term a) { return ur_term_convert(&graph, type, a); }
static ur_term negation(ur_term a) { return ur_term_not(&graph, a); }

static ur_term op(ur_op which, ur_term a, ur_term b) {
  return ur_term_op(&graph, which, ur_op_compares(which) ? UR_BOOL_TYPE : type_of(a), a, b);
}

static ur_term number(ur_scalar type, ur_i128 value) {
  return ur_term_constant(&graph, type, (ur_value)value & ur_mask(type.bits));
}

static ur_term with(ur_op which, ur_term a, ur_i128 value) {
  return op(which, a, number(type_of(a), value));
}

static ur_term with_real(ur_op which, ur_term a, double real) {
  return op(which, a, ur_term_constant(&graph, type_of(a), ur_from_double(type_of(a), real)));
}

static ur_term state(ur_scalar type, unsigned bits) {
  ur_u128 zero = ur_key(type, 0);
  return ur_term_input(&graph, type, (ur_range){zero, zero + ur_mask(bits)});
}

// The top bits of a 48-bit state, as an int.
static ur_term next(ur_term s, int bits) { return to(I32, with(UR_OP_SHR, s, 48 - bits)); }

static ur_term next_below(ur_term s, int bound) {
  if (bound & (bound - 1))
    return with(UR_OP_REM, next(s, 31), bound);
  return to(I32, with(UR_OP_SHR, with(UR_OP_MUL, to(I64, next(s, 31)), bound), 31));
}

static void require(ur_term condition, size_t count, bool dropped) {
  ur_facts_release(&facts);
  assert_int_equal(ur_facts_require(&facts, &graph, condition, (ur_stop){0}, NULL), UR_OK);
  assert_false(facts.impossible);
  assert_int_equal(facts.list.count, count);
  assert_int_equal(facts.dropped, dropped);
}

static const ur_fact *fact_on(ur_term term, ur_u128 modulus) {
  for (size_t i = 0; i < facts.list.count; i++)
    if (facts.list.items[i].term == term && facts.list.items[i].modulus == modulus)
      return &facts.list.items[i];
  fail_msg("no such fact about term %u", term);
  return NULL;
}

// That a fact allows just the values, or their residues, from `low` to before `end`.
static void expect(ur_term term, ur_u128 modulus, ur_u128 low, ur_u128 end) {
  ur_set wanted = {0};
  ur_set_add_arc(&wanted, ur_key(type_of(term), low), end - low - 1, modulus);
  assert_true(ur_set_equal(&fact_on(term, modulus)->set, &wanted));
}

static void expect_only(ur_term condition, ur_term term, ur_u128 modulus, ur_u128 low,
                        ur_u128 end) {
  require(condition, 1, false);
  expect(term, modulus, low, end);
}

static void expect_impossible(ur_term condition) {
  ur_facts_release(&facts);
  assert_int_equal(ur_facts_require(&facts, &graph, condition, (ur_stop){0}, NULL), UR_OK);
  assert_true(facts.impossible && ur_facts_chance(&graph, &facts) == 0);
}

TEST(bounded_draws_give_intervals_and_residues) {
  ur_term s = state(I64, 48);
  expect_only(with(UR_OP_EQ, next_below(s, 16), 5), s, 0, 5 * BIT(44), 6 * BIT(44));
  expect_only(with(UR_OP_NE, next_below(s, 4), 0), s, 0, BIT(46), BIT(48));
  expect_only(with(UR_OP_EQ, next_below(s, 6), 3), s, 6 * BIT(17), 3 * BIT(17), 4 * BIT(17));
  expect_only(with(UR_OP_LT, next_below(s, 100), 5), s, 100 * BIT(17), 0, 5 * BIT(17));
  assert_true(ur_facts_chance(&graph, &facts) == 0.05);
  expect_only(with(UR_OP_EQ, next(s, 32), -2), s, 0, BIT(48) - BIT(17), BIT(48) - BIT(16));
  expect_impossible(
      op(UR_OP_AND, with(UR_OP_EQ, next_below(s, 6), 3), with(UR_OP_EQ, next_below(s, 10), 4)));

  ur_term wide = state(U64, 64);
  ur_term die = with(UR_OP_SHR, with(UR_OP_MUL, with(UR_OP_SHR, wide, 32), 100), 32);
  expect_only(with(UR_OP_EQ, die, 1), wide, 0, 42949673 * BIT(32), 85899346 * BIT(32));
}

TEST(a_mask_stops_a_residue_but_not_its_low_bit) {
  ur_term s = state(U32, 32);
  ur_term field = with(UR_OP_AND, with(UR_OP_SHR, s, 16), 0x7fff);
  ur_term draw = to(I32, field);
  expect_only(with(UR_OP_EQ, draw, 41), s, BIT(31), 41 * BIT(16), 42 * BIT(16));
  require(with(UR_OP_EQ, with(UR_OP_ADD, with(UR_OP_REM, draw, 6), 1), 4), 2, false);
  expect(s, BIT(17), BIT(16), BIT(17));
  assert_true(fact_on(s, BIT(17))->implied && facts.list.items[1].modulus == 6);
  assert_true(ur_facts_chance(&graph, &facts) == 1.0 / 6);
}

TEST(a_signed_remainder_fixes_the_sign) {
  ur_term s = state(I64, 48);
  require(with(UR_OP_EQ, with(UR_OP_REM, next(s, 32), 7), 3), 2, false);
  expect(s, 0, 0, BIT(47));
  expect(s, 7 * BIT(16), 3 * BIT(16), 4 * BIT(16));
}

TEST(rejection_tests_are_intervals_both_ways) {
  ur_term s = state(I64, 48);
  ur_term bits = next(s, 31);
  const int bounds[] = {3, 6, 1000, 1100000000};
  for (size_t i = 0; i < UR_COUNT_OF(bounds); i++) {
    int n = bounds[i];
    ur_u128 edge = BIT(31) / n * n * BIT(17);
    ur_term rest = with(UR_OP_REM, bits, n);
    ur_term sums[] = {with(UR_OP_ADD, op(UR_OP_SUB, bits, rest), n - 1),
                      op(UR_OP_SUB, with(UR_OP_ADD, bits, n - 1), rest)};
    for (size_t k = 0; k < UR_COUNT_OF(sums); k++) {
      expect_only(with(UR_OP_LT, sums[k], 0), s, 0, edge, BIT(48));
      expect_only(with(UR_OP_GE, sums[k], 0), s, 0, 0, edge);
    }
  }
  // 1000 x = 5 * 2^32 + 520 for x = 21474837.
  ur_term x = state(U32, 32);
  ur_term product = with(UR_OP_MUL, to(U64, x), 1000);
  expect_only(op(UR_OP_AND, with(UR_OP_EQ, with(UR_OP_SHR, product, 32), 5),
                 with(UR_OP_GE, to(U32, product), 600)),
              x, 0, 21474838, 25769804);
}

TEST(a_loot_table_gives_an_exact_set) {
  ur_term s = state(I64, 48);
  ur_term roll = next_below(s, 1000);
  ur_term item = number(I32, 9);
  for (int entry = 99; entry >= 0; entry--)
    item = ur_term_choice(&graph, with(UR_OP_LT, with(UR_OP_SUB, roll, 10 * entry + 10), 0),
                          number(I32, entry / 10 * 7 % 10), item);
  expect_only(with(UR_OP_EQ, item, 1), s, 1000 * BIT(17), 300 * BIT(17), 400 * BIT(17));
  expect_only(with(UR_OP_NE, item, 1), s, 1000 * BIT(17), 400 * BIT(17), 1300 * BIT(17));

  ur_term table[] = {number(I32, 4), number(I32, 8), number(I32, 8), number(I32, 1)};
  item = ur_term_lookup(&graph, table, 4, to(U32, next_below(s, 4)));
  expect_only(with(UR_OP_EQ, item, 8), s, 0, BIT(46), 3 * BIT(46));
  expect_impossible(with(UR_OP_EQ, item, 5));
}

TEST(reservoir_sampling_constrains_the_last_draws) {
  ur_term s[8];
  ur_term slot = number(I32, 0);
  for (int i = 1; i < 8; i++) {
    s[i] = state(I64, 48);
    slot = ur_term_choice(&graph, with(UR_OP_EQ, next_below(s[i], i + 1), 0), number(I32, i), slot);
  }
  expect_only(with(UR_OP_EQ, slot, 7), s[7], 0, 0, BIT(45));
  expect_only(with(UR_OP_NE, slot, 7), s[7], 0, BIT(45), BIT(48));
  require(with(UR_OP_EQ, slot, 2), 6, false);
  assert_true(fabs(ur_facts_chance(&graph, &facts) - 0.125) < 1e-12);
}

TEST(two_draws_in_one_number_are_pinned_in_turn) {
  ur_term s = state(I64, 48);
  ur_term t = state(I64, 48);
  ur_term sum = op(UR_OP_ADD, with(UR_OP_SHL, to(I64, next(s, 26)), 27), to(I64, next(t, 27)));
  ur_term in_floats =
      op(UR_OP_ADD, with_real(UR_OP_MUL, to(F64, next(s, 26)), 0x1p27), to(F64, next(t, 27)));
  ur_term reals[] = {with_real(UR_OP_MUL, to(F64, sum), 0x1p-53),
                     with_real(UR_OP_DIV, in_floats, 0x1p53)};
  for (size_t i = 0; i < UR_COUNT_OF(reals); i++) {
    require(with_real(UR_OP_EQ, reals[i], 12345 * 0x1p-26 + 678 * 0x1p-53), 2, false);
    expect(s, 0, 12345 * BIT(22), 12346 * BIT(22));
    expect(t, 0, 678 * BIT(21), 679 * BIT(21));
    expect_only(with_real(UR_OP_LT, reals[i], 0.25), s, 0, 0, BIT(46));
    require(with_real(UR_OP_LT, reals[i], 0.1), 1, true);
    expect(s, 0, 0, 6710887 * BIT(22));
  }
  ur_term whole = op(UR_OP_ADD, with(UR_OP_SHL, to(I64, next(s, 32)), 32), to(I64, next(t, 32)));
  require(with(UR_OP_EQ, whole, 7 * BIT(32) - 1), 2, false);
  expect(s, 0, 7 * BIT(16), 8 * BIT(16));
  expect(t, 0, BIT(48) - BIT(16), BIT(48));

  ur_term halves = op(UR_OP_OR, with(UR_OP_SHL, next(s, 16), 16), next(t, 16));
  require(with(UR_OP_EQ, with(UR_OP_AND, halves, 0x7fffffff), 0x12345678), 2, false);
  expect(s, BIT(47), 0x1234 * BIT(32), 0x1235 * BIT(32));
  expect(t, 0, 0x5678 * BIT(32), 0x5679 * BIT(32));
}

TEST(floats_are_inverted_bit_for_bit) {
  ur_term s = state(I64, 48);
  ur_term single = with_real(UR_OP_DIV, to(F32, next(s, 24)), 0x1p24);
  // 0.9f is 15099494 / 2^24.
  expect_only(with_real(UR_OP_GT, single, 0.9), s, 0, 15099495 * BIT(24), BIT(48));
  expect_only(with_real(UR_OP_LT, op(UR_OP_MUL, single, single), 0.25), s, 0, 0, BIT(47));
  expect_only(with_real(UR_OP_EQ, single, -0.0), s, 0, 0, BIT(24));
  expect_impossible(with_real(UR_OP_EQ, single, 0.1));
  require(with_real(UR_OP_LT, op(UR_OP_LOG, to(F64, single), UR_NO_TERM), -1), 1, true);
  expect(s, 0, 0, 6171993 * BIT(24)); // 2^24 / e is 6171992.8.

  ur_term x = state(U64, 64);
  ur_term pattern = with(UR_OP_OR, with(UR_OP_SHR, x, 12), 0x3ff * BIT(52));
  ur_term real =
      with_real(UR_OP_SUB, ur_term_op(&graph, UR_OP_BITCAST, F64, pattern, UR_NO_TERM), 1);
  expect_only(with_real(UR_OP_EQ, real, 0.75), x, 0, 3 * BIT(62), 3 * BIT(62) + BIT(12));
  expect_only(with(UR_OP_EQ, to(I32, with_real(UR_OP_MUL, real, 8)), 3), x, 0, 3 * BIT(61),
              BIT(63));
}

TEST(digits_and_known_conditions_split_no_further) {
  ur_term tens = state(I32, 10);
  ur_term ones = with(UR_OP_REM, state(I32, 20), 101);
  ur_term sum = op(UR_OP_ADD, with(UR_OP_MUL, tens, 101), ones);
  require(with(UR_OP_EQ, sum, 101 * 77 + 5), 2, false);
  expect(tens, 0, 77, 78);

  ur_term s = state(I64, 48);
  ur_term t = state(I64, 48);
  ur_term lucky = with(UR_OP_LT, s, 1000);
  ur_term draw = next_below(ur_term_choice(&graph, lucky, t, state(I64, 48)), 2);
  require(op(UR_OP_AND, lucky, with(UR_OP_EQ, draw, 1)), 2, false);
  expect(t, 0, BIT(47), BIT(48));
}

TEST(constant_bits_may_lie_below_the_unknown_ones) {
  ur_term x = state(U32, 32);
  ur_term tagged = with(UR_OP_XOR, with(UR_OP_SHL, x, 8), 0x5a);
  expect_only(with(UR_OP_EQ, tagged, 0xffffff5a), x, BIT(24), BIT(24) - 1, BIT(24));
  tagged = with(UR_OP_OR, with(UR_OP_SHL, x, 8), 0x5a);
  expect_only(with(UR_OP_GT, tagged, 0x35a), x, BIT(24), 4, BIT(24));
}

TEST(shared_choices_take_bounded_work) {
  enum { DRAWS = 400 };
  ur_term count = number(I32, 0);
  for (int i = 0; i < DRAWS; i++)
    count = ur_term_choice(&graph, with(UR_OP_EQ, next_below(state(I64, 48), 4), 0),
                           with(UR_OP_ADD, count, 1), count);
  require(with(UR_OP_EQ, count, DRAWS), DRAWS, false);
  // This one has more cases than could ever be tried, and says nothing of any one draw.
  ur_term half = with(UR_OP_EQ, count, DRAWS / 2);
  ur_facts_release(&facts);
  assert_int_equal(ur_facts_require(&facts, &graph, half, (ur_stop){0}, NULL), UR_OK);
  assert_false(facts.impossible);
  for (size_t i = 0; i < facts.list.count; i++)
    assert_int_not_equal(ur_node_of(&graph, facts.list.items[i].term)->kind, UR_TERM_INPUT);
}

static bool is_chosen(void *chosen, ur_term term) { return term == *(ur_term *)chosen; }

TEST(facts_stop_where_asked_and_add_up) {
  ur_term s = with(UR_OP_ADD, with(UR_OP_MUL, state(U32, 32), 69069), 1);
  ur_stop stop = {is_chosen, &s};
  ur_term draw = with(UR_OP_SHR, s, 24);
  assert_int_equal(ur_facts_require(&facts, &graph, with(UR_OP_GT, draw, 9), stop, NULL), UR_OK);
  assert_int_equal(ur_facts_require(&facts, &graph, with(UR_OP_LT, draw, 20), stop, NULL), UR_OK);
  assert_int_equal(facts.list.count, 1);
  expect(s, 0, 10 * BIT(24), 20 * BIT(24));
  assert_int_equal(ur_facts_require(&facts, &graph, negation(with(UR_OP_LT, draw, 30)), stop, NULL),
                   UR_OK);
  assert_true(facts.impossible);
}

#define WITH_GRAPH(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_GRAPH(bounded_draws_give_intervals_and_residues),
      WITH_GRAPH(a_mask_stops_a_residue_but_not_its_low_bit),
      WITH_GRAPH(a_signed_remainder_fixes_the_sign),
      WITH_GRAPH(rejection_tests_are_intervals_both_ways),
      WITH_GRAPH(a_loot_table_gives_an_exact_set),
      WITH_GRAPH(reservoir_sampling_constrains_the_last_draws),
      WITH_GRAPH(two_draws_in_one_number_are_pinned_in_turn),
      WITH_GRAPH(floats_are_inverted_bit_for_bit),
      WITH_GRAPH(digits_and_known_conditions_split_no_further),
      WITH_GRAPH(constant_bits_may_lie_below_the_unknown_ones),
      WITH_GRAPH(shared_choices_take_bounded_work),
      WITH_GRAPH(facts_stop_where_asked_and_add_up),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
