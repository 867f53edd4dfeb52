// Facts from what the tracer makes of models.
#include <math.h>

#include "solve/facts.h"
#include "support/models.h"
#include "support/testing.h"
#include "term/trace.h"

// Each draw reads a state of its own, so that the share of states that fit is a plain product.
static const char draws[] =
    "dialect java;\n"
    "state long a : 48; state long b : 48;\n"
    "int top(long s, int bits) { return (int) (s >>> (48 - bits)); }\n"
    "int below(long s, int n) { return top(s, 31) % n; }\n"
    "boolean retried(int n) wraps { return top(a, 31) - below(a, n) + (n - 1) < 0; }\n"
    "float single() { return top(a, 24) / (float) (1 << 24); }\n"
    "double real() { return (((long) top(a, 26) << 27) + top(b, 27)) / (double) (1L << 53); }\n"
    "float between(float low, float high) {\n"
    "  float value = single() * (high - low) + low;\n"
    "  return value < high ? value : low;\n"
    "}\n"
    "final int[] weights = {5, 20, 10, 40, 25};\n"
    "final int[] items = {1, 2, 1, 3, 2};\n"
    "int loot() {\n"
    "  int roll = below(a, 100), row = 0;\n"
    "  for (; row < 4; row++) { roll -= weights[row]; if (roll < 0) break; }\n"
    "  return items[row];\n"
    "}\n"
    "int encounter() {\n"
    "  switch (below(a, 10)) {\n"
    "  case 0: case 7: return 1;\n"
    "  case 3: return below(b, 5) == 0 ? 2 : 3;\n"
    "  default: return 0;\n"
    "  }\n"
    "}\n";

static void expect_chance(test_model *model, const char *text, double chance) {
  ur_diag diag;
  ur_graph graph;
  ur_tracer tracer;
  assert_ok(ur_graph_init(&graph, &diag), &diag);
  const ur_expr *expr = model_expression(model, text);
  assert_ok(ur_tracer_init(&tracer, &graph, model->program, NULL, &diag), &diag);
  for (uint32_t address = 0; address < model->program->state_end; address++)
    ur_tracer_set_cell(&tracer, address, ur_tracer_unknown(&tracer, address));
  ur_term condition = UR_NO_TERM;
  assert_ok(ur_trace(&condition, &tracer, expr, &diag), &diag);

  ur_facts facts = {0};
  assert_ok(ur_facts_require(&facts, &graph, condition, (ur_stop){0}, &diag), &diag);
  double found = ur_facts_chance(&graph, &facts);
  if (facts.dropped || fabs(found - chance) > chance * 1e-12)
    fail_msg("%s has the chance %g%s", text, found, facts.dropped ? " at most" : "");
  for (size_t i = 0; i < facts.list.count && !facts.impossible; i++)
    if (ur_node_of(&graph, facts.list.items[i].term)->kind != UR_TERM_INPUT)
      fail_msg("%s does not reach the state", text);
  ur_facts_release(&facts);
  ur_tracer_release(&tracer);
  ur_graph_release(&graph);
}

TEST(game_code_gives_exact_facts_about_states) {
  static const struct {
    const char *text;
    double chance;
  } cases[] = {
      {"below(a, 6) + 1 == 6", 1.0 / 6},
      {"below(a, 100) < 5 || below(a, 100) > 97", 0.07},
      {"retried(6)", 2 * 0x1p-31},
      {"!retried(1100000000)", 1100000000 * 0x1p-31},
      {"single() >= 0.75f && below(b, 3) != 0", 1.0 / 6},
      {"between(2, 6) < 3", 0.25 + 0x1p-24}, // The greatest draw rounds up to 6.
      {"(int) (real() * 8) == 3", 0.125},
      {"real() == 0.5", 0x1p-53},
      {"loot() == 1", 0.15},
      {"loot() != 2", 0.55},
      {"encounter() == 1", 0.2},
      {"encounter() == 0", 0.7},
      {"encounter() == 2", 0.02},
      {"encounter() >= 2", 0.1},
      {"loot() == 2 && below(a, 10) == 0 && below(a, 100) > 90", 0},
  };
  test_model model = model_compile(draws);
  for (size_t i = 0; i < UR_COUNT_OF(cases); i++)
    expect_chance(&model, cases[i].text, cases[i].chance);
  model_free(&model);
}

TEST(an_xorshift_is_undone_block_by_block) {
  test_random random = {1};
  for (int trial = 0; trial < 3000; trial++) {
    ur_graph graph;
    assert_int_equal(ur_graph_init(&graph, NULL), UR_OK);
    // Too wide a range to be tried key by key.
    ur_term x = ur_term_input(&graph, UR_UINT_TYPE(16), (ur_range){0, 1023});
    unsigned shift = 1 + (unsigned)random_below(&random, 8);
    ur_term mixed = ur_term_op(&graph, UR_OP_XOR, UR_UINT_TYPE(16), x,
                               ur_term_with(&graph, UR_OP_SHR, x, shift));
    ur_u128 low = random_below(&random, 900);
    ur_range seen = {low, low + (trial % 2 ? random_below(&random, 100) : 0)};
    ur_facts facts = {0};
    assert_int_equal(
        ur_facts_require(&facts, &graph, ur_term_within(&graph, mixed, seen), (ur_stop){0}, NULL),
        UR_OK);
    assert_int_equal(facts.list.count, 1);
    assert_int_equal(facts.list.items[0].term, x);
    for (unsigned key = 0; key < 1024; key++) {
      bool fits = ur_range_has(seen, key ^ key >> shift);
      bool allowed = ur_set_has(&facts.list.items[0].set, key);
      assert_true(allowed == fits || (allowed && facts.dropped && trial % 2));
    }
    ur_facts_release(&facts);
    ur_graph_release(&graph);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(an_xorshift_is_undone_block_by_block),
                                     cmocka_unit_test(game_code_gives_exact_facts_about_states)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
