// Ideal odds against running every sequence of draws on the interpreter, and against known values.
#include <stdio.h>

#include "odds/odds.h"
#include "support/models.h"
#include "support/random_program.h"

enum { MOST_DRAWS = 64 };

// Counts through the sequences of draws as an odometer does.
typedef struct {
  uint32_t picks[MOST_DRAWS], lasts[MOST_DRAWS];
  size_t length, used;
} odometer;

static ur_u128 pick(void *context, ur_u128 last) {
  odometer *o = context;
  assert_true(o->used < MOST_DRAWS);
  if (o->used == o->length)
    o->picks[o->length++] = 0;
  o->lasts[o->used] = (uint32_t)last;
  return o->picks[o->used++];
}

static bool turn_on(odometer *o) {
  while (o->length && o->picks[o->length - 1] == o->lasts[o->length - 1])
    o->length--;
  o->used = 0;
  return o->length && ++o->picks[o->length - 1];
}

static ur_status enumerate(ur_distribution *out, const ur_odds_question *question) {
  ur_machine machine;
  assert_int_equal(ur_machine_clone(&machine, question->start, NULL), UR_OK);
  odometer o = {0};
  machine.script = &(ur_script){.pick = pick, .context = &o};
  mpq_t chance;
  mpq_init(chance);
  do {
    memcpy(machine.cells, question->start->cells, machine.program->global_end * sizeof(ur_value));
    ur_value counts = true, value = 0;
    ur_status status = question->given ? ur_eval(&counts, &machine, question->given, NULL) : UR_OK;
    if (status == UR_OK && counts)
      status = ur_eval(&value, &machine, question->expr, NULL);
    mpq_set_ui(chance, 1, 1);
    for (size_t i = 0; i < o.length; i++)
      mpz_mul_ui(mpq_denref(chance), mpq_denref(chance), o.lasts[i] + 1UL);
    if (status != UR_OK)
      mpq_add(out->error_mass, out->error_mass, chance);
    else if (counts)
      assert_int_equal(
          ur_distribution_add(out, value, mpq_numref(chance), mpq_denref(chance), NULL), UR_OK);
  } while (turn_on(&o));
  mpq_clear(chance);
  ur_machine_release(&machine);
  return ur_distribution_finish(out, question->given, NULL);
}

static ur_odds_question ask(test_model *model, const char *given, const char *expr) {
  ur_odds_question question = {&model->machine, given ? model_expression(model, given) : NULL,
                               .expr = model_expression(model, expr)};
  assert_int_equal(ur_machine_grow(&model->machine, NULL), UR_OK);
  return question;
}

static void check_against_enumeration(test_model *model, const char *given, const char *expr,
                                      const char *name) {
  ur_odds_question question = ask(model, given, expr);
  ur_distribution got, expected;
  ur_distribution_init(&got, question.expr->type);
  ur_distribution_init(&expected, question.expr->type);
  ur_diag diag = {0};
  ur_status status = ur_odds_ideal(&got, &question, &diag);
  bool is_same = status == enumerate(&expected, &question) &&
                 got.outcomes.count == expected.outcomes.count &&
                 mpq_equal(got.error_mass, expected.error_mass) &&
                 mpq_equal(got.given, expected.given) && mpq_sgn(got.left_out) == 0;
  for (size_t i = 0; is_same && i < got.outcomes.count; i++)
    is_same = got.outcomes.items[i].value == expected.outcomes.items[i].value &&
              mpq_equal(got.outcomes.items[i].chance, expected.outcomes.items[i].chance);
  if (!is_same)
    fail_msg("%s: %s differs: %s", name, expr, diag.message);
  ur_distribution_release(&got);
  ur_distribution_release(&expected);
}

TEST(a_draw_that_is_only_compared_equals_enumeration) {
  static const char *const signs[] = {"<", "<=", "==", "!=", ">=", ">"};
  static const char *const sides[][2] = {
      {"uniform(-2, 2)", "x"},
      {"x", "uniform(-2, 2)"},
      {"uniform(-2, 2)", "2 * x - 1"},
      {"uniform(-2, 2)", "(x = x + 1)"},
      {"uniform(-2, 2)", "uniform(0, 3)"},
      {"uniform(-2, 2)", "(unsigned)x"},
      {"uniform(0u, 3u)", "(unsigned)x"},
      {"uniform(2147483644, 2147483647)", "2147483643 + max(x, 0)"},
  };
  for (size_t i = 0; i < UR_COUNT_OF(sides) * UR_COUNT_OF(signs); i++) {
    const char *const *side = sides[i / UR_COUNT_OF(signs)];
    char source[200];
    snprintf(source, sizeof source, "int f(int x) { bool holds = %s %s %s; return 2 * x + holds; }",
             side[0], signs[i % UR_COUNT_OF(signs)], side[1]);
    test_model model = model_compile(source);
    check_against_enumeration(&model, NULL, "f(uniform(-4, 4))", source);
    model_free(&model);
  }
}

// An ideal run may read only such state as it has set.
static void append_state_setting(ur_buf *text, const ur_program *program) {
  for (uint32_t i = 0; i < program->variable_count; i++) {
    const ur_variable *variable = program->variables[i];
    for (uint32_t cell = 0; variable->storage == UR_STORAGE_STATE && cell < variable->type->cells;
         cell++)
      ur_buf_printf(text, variable->type->kind == UR_TYPE_ARRAY ? "%s[%u] = 7, " : "%s = 9 + %u, ",
                    variable->name, cell);
  }
}

TEST(random_programs_equal_enumeration) {
  for (uint64_t seed = 0; seed < 150; seed++) {
    ur_buf source = {0}, given = {0};
    random_program(&source, NULL, seed);
    test_model model = model_compile(source.text);
    ur_buf_puts(&given, "(");
    append_state_setting(&given, model.program);
    ur_buf_puts(&given, "entry(uniform(-2, 2), uniform(0, 1)), uniform(0, 2) != 1)");
    char name[32];
    snprintf(name, sizeof name, "program %d", (int)seed);
    check_against_enumeration(&model, given.text, "entry(uniform(0, 3), uniform(0, 2))", name);
    model_free(&model);
    ur_buf_free(&source);
    ur_buf_free(&given);
  }
}

static const char games[] =
    "use dice;\n"
    "struct Hand { int cards[3]; int size; };\n"
    "int wide() draws 0..4999 { return uniform(0, 4999); }\n"
    "int last;\n"
    "void shuffle(int a[], int n) { for (int i = n - 1; i > 0; i--) {"
    "  int j = uniform(0, i), t = a[i]; a[i] = a[j]; a[j] = t; } }\n"
    "int fixed() { int a[5] = {0, 1, 2, 3, 4}, n = 0; shuffle(a, 5);"
    "  for (int i = 0; i < 5; i++) n += a[i] == i; return n; }\n"
    "struct Hand deal() { struct Hand h = {0}; while (h.size < 3 && d(3) > 1) h.cards[h.size++] = "
    "d(4); return h; }\n"
    "int best() { struct Hand h = d(2) == 1 ? deal() : deal(); return h.cards[0] * 10 + "
    "h.cards[2]; }\n"
    "int loot() { int r = wide(); if (r < 100) return r % 7; if (r % 3 == 0) return r / 1000; "
    "return -1; }\n"
    "bool below(int r, int limit) { return r < limit; }\n"
    "int tiers() { last = wide(); return below(last, 4000) + below(last, 1234) * 2 + (last & 1) * "
    "4; }\n"
    "int count_down() { int r = wide(), n = 0; while (r > 1000) { r -= 700; n++; } return n; }\n"
    "int sorted(int count, int sides, int keep) { int a[5], total = 0;"
    "  for (int i = 0; i < count; i++) a[i] = d(sides);"
    "  for (int k = 0; k < keep; k++) { int top = 0; for (int i = 1; i < count; i++) if (a[i] > "
    "a[top]) top = i;"
    "    total += a[top]; a[top] = 0; } return total; }\n"
    "const int prices[3] = {5, 0, 20};\n";

TEST(games_equal_enumeration) {
  static const char *const questions[][2] = {
      {NULL, "fixed()"},
      {NULL, "best()"},
      {NULL, "loot()"},
      {NULL, "loot() + d(3)"},
      {NULL, "count_down()"},
      {NULL, "wide()"},
      {"tiers() > 2", "last % 10"},
      {"(last = wide()) > 4500", "last / 100 + d(2)"},
      {NULL, "(int)(wide() / 5000.0f * 7)"},
      {NULL, "floor(wide() / 999.5)"},
      {NULL, "100 / prices[d(4) - 1]"},
      {NULL, "10 / (wide() / 100)"},
      {NULL, "d(d(4) - 1)"},
      {NULL, "(last = d(3)) + last++ * d(2) + last"},
      {NULL, "sorted(4, 4, 2)"},
      {NULL, "keep_lowest(3, 4, 2) + explode(3, 2)"},
      {"d(6) > 6", "1"},
  };
  test_model model = model_compile(games);
  for (size_t i = 0; i < UR_COUNT_OF(questions); i++)
    check_against_enumeration(&model, questions[i][0], questions[i][1], "games");
  model_free(&model);
}

static ur_distribution odds_of(const char *source, const char *expr, ur_status expected,
                               const char *message) {
  test_model model = model_compile(source);
  ur_odds_question question = ask(&model, NULL, expr);
  question.most_seconds = expected == UR_ERR_LIMIT ? 0.2 : 0;
  ur_distribution odds;
  ur_distribution_init(&odds, question.expr->type);
  ur_diag diag = {0};
  assert_int_equal(ur_odds_ideal(&odds, &question, &diag), expected);
  assert_non_null(strstr(expected == UR_OK ? odds.first_error.message : diag.message, message));
  assert_true(expected == UR_OK || diag.line == 2);
  model_free(&model);
  return odds;
}

static void assert_fraction(const mpq_t got, const char *expected) {
  char *text = mpq_get_str(NULL, 10, got);
  assert_string_equal(text, expected);
  free(text);
}

TEST(loops_that_come_back_are_solved) {
  static const struct {
    const char *source, *last_chance, *error_mass;
  } loops[] = {
      // The pass line in craps.
      {"use dice; bool f() { int p = roll(2, 6); if (p == 7 || p == 11) return true;"
       "if (p < 4 || p == 12) return false;"
       "for (;;) { int r = roll(2, 6); if (r == p) return true; if (r == 7) return false; } }",
       "244/495", "0"},
      // Gambler's ruin from 3 of 10: (2^3 - 1) / (2^10 - 1).
      {"bool f() { int n = 3; while (n % 10) n += uniform(1, 3) == 1 ? 1 : -1; return n; }",
       "7/1023", "0"},
      // Rejection of a wide draw, within another such loop: 4 and 6 are as likely as each other.
      {"int f() { int v; do { int r = uniform(0, 99999); while (r >= 70000) r = uniform(0, 99999);"
       "v = r % 7; } while (v != 4 && v != 6); return v; }",
       "1/2", "0"},
      // Adding 2 never reaches 0 from an odd byte.
      {"int f() { u8 x = uniform(0, 3); while (x != 0) x += 2; return 1; }", "1/2", "1/2"},
      // Each turn ends it, stops the model or goes on, all alike.
      {"int f() { for (;;) if (6 / uniform(0, 2) == 3) return 1; }", "1/2", "1/2"},
  };
  for (size_t i = 0; i < UR_COUNT_OF(loops); i++) {
    ur_distribution odds = odds_of(loops[i].source, "f()", UR_OK, "");
    assert_fraction(odds.outcomes.items[odds.outcomes.count - 1].chance, loops[i].last_chance);
    assert_fraction(odds.error_mass, loops[i].error_mass);
    assert_fraction(odds.left_out, "0");
    ur_distribution_release(&odds);
  }
}

TEST(a_loop_with_endless_outcomes_reports_what_it_left_out) {
  static const char *const questions[] = {"explode(6)", "explode(6) + explode(4)", "retry()"};
  for (size_t i = 0; i < UR_COUNT_OF(questions); i++) {
    ur_distribution odds =
        odds_of("use dice; int retry() { int r; do r = explode(6); while (r < 3); return r; }",
                questions[i], UR_OK, "");
    assert_fraction(odds.outcomes.items[0].chance, i == 0 ? "1/6" : i == 1 ? "1/24" : "1/4");
    assert_true(mpq_sgn(odds.left_out) > 0 && mpq_get_d(odds.left_out) < 1e-12);
    for (size_t j = 0; j < odds.outcomes.count; j++)
      mpq_add(odds.left_out, odds.left_out, odds.outcomes.items[j].chance);
    assert_fraction(odds.left_out, "1");
    ur_distribution_release(&odds);
  }
}

TEST(a_loop_that_fades_and_then_ends_is_exact) {
  ur_distribution odds = odds_of(
      "int f() { int n = 0; while (n < 300 && uniform(0, 1)) n++; return n; }", "f()", UR_OK, "");
  assert_int_equal(odds.outcomes.count, 301);
  assert_fraction(odds.left_out, "0");
  ur_distribution_release(&odds);
}

TEST(refusals_name_the_line) {
  ur_distribution odds = odds_of("state u32 s; int r() { s = s * 5 + 1; return s >> 16; }\n"
                                 "int f() { if (r() % 2) return 1; return 0; }",
                                 "f()", UR_ERR_INPUT, "depends on the generator's state");
  ur_distribution_release(&odds);
  odds = odds_of("float r() draws 0..1 { return 0; }\nbool f() { return r() < 0.5f; }", "f()",
                 UR_ERR_INPUT, "not evenly spaced");
  ur_distribution_release(&odds);
  odds = odds_of("int f() { u64 h = 0;\n for (int i = 0; i < 30; i++) h = h * 7 + uniform(1, 6);\n "
                 "return h % 9; }",
                 "f()", UR_ERR_LIMIT, "too large");
  ur_distribution_release(&odds);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_draw_that_is_only_compared_equals_enumeration),
      cmocka_unit_test(random_programs_equal_enumeration),
      cmocka_unit_test(games_equal_enumeration),
      cmocka_unit_test(loops_that_come_back_are_solved),
      cmocka_unit_test(a_loop_with_endless_outcomes_reports_what_it_left_out),
      cmocka_unit_test(a_loop_that_fades_and_then_ends_is_exact),
      cmocka_unit_test(refusals_name_the_line),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
