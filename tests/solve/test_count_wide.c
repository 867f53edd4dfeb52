// The counter on wide inputs. The expected chances come from tests/solve/wide_counts.py.
#include <stdio.h>

#include "solve/count.h"
#include "support/models.h"
#include "term/trace.h"

static const char inputs[] =
    "state u32 x; state u32 y; state u32 z; state i32 i;\n"
    "state u64 a; state u64 b; state u128 w; state i32 r : 31;\n"
    "float unit(u32 v) { return (v >> 8) / 16777216.0f; }\n"
    "double two() { return (((i64)(x >> 6) << 27) + (y >> 5)) / 0x1p53; }\n"
    "double py() { return ((u64)(x >> 5) << 26 | y >> 6) / 0x1p53; }\n"
    "u32 temper(u32 v) { v ^= v >> 11; v ^= v << 7 & 0x9d2c5680;\n"
    "  v ^= v << 15 & 0xefc60000; return v ^ v >> 18; }\n"
    "u64 mix(u64 v) { v = (v ^ v >> 30) * 0xbf58476d1ce4e5b9;\n"
    "  return v ^ v >> 27; }\n";

typedef struct {
  test_model model;
  ur_graph graph;
  ur_tracer tracer;
  ur_counter *counter;
  ur_diag diag;
} question;

static void open_question(question *q, const char *model) {
  q->model = model ? model_load(model) : model_compile(inputs);
  assert_ok(ur_graph_init(&q->graph, &q->diag), &q->diag);
  assert_ok(ur_tracer_init(&q->tracer, &q->graph, q->model.program, NULL, &q->diag), &q->diag);
  ur_tracer_forget(&q->tracer);
  assert_ok(ur_counter_new(&q->counter, &q->graph, NULL, &q->diag), &q->diag);
}

static void close_question(question *q) {
  ur_counter_free(q->counter);
  ur_tracer_release(&q->tracer);
  ur_graph_release(&q->graph);
  model_free(&q->model);
}

static ur_term trace(question *q, const char *text) {
  ur_term term;
  assert_ok(ur_trace(&term, &q->tracer, model_expression(&q->model, text), &q->diag), &q->diag);
  return term;
}

static ur_term trace_condition(question *q, const char *text) {
  return ur_term_convert(&q->graph, UR_BOOL_TYPE, trace(q, text));
}

static void assert_chance(const char *model, const char *condition, const char *expected) {
  question q;
  open_question(&q, model);
  ur_term holds = trace_condition(&q, condition);
  mpq_t chance;
  mpq_init(chance);
  ur_status status = ur_count_chance(chance, q.counter, holds, &q.diag);
  char got[256];
  gmp_snprintf(got, sizeof got, "%Qd", chance);
  if (status != UR_OK || strcmp(got, expected) != 0)
    fail_msg("%s: status %d and chance %s, not %s", condition, status, got, expected);
  mpq_clear(chance);
  close_question(&q);
}

TEST(gives_the_recorded_chances) {
  FILE *file = fopen("tests/solve/wide_counts.txt", "r");
  assert_non_null(file);
  char model[32], condition[256], chance[256];
  int lines = 0;
  assert_int_equal(fscanf(file, "%*[^\n]"), 0);
  for (; fscanf(file, "%31s %255s %255[^\n]", model, chance, condition) == 3; lines++)
    assert_chance(strcmp(model, "-") ? model : NULL, condition, chance);
  assert_true(lines > 20 && feof(file));
  fclose(file);
}

typedef struct {
  size_t count;
  mpq_t sum, of_zero;
} summary;

static ur_status sum_up(void *context, ur_value value, const mpq_t chance) {
  summary *s = context;
  s->count++;
  mpq_add(s->sum, s->sum, chance);
  if (value == 0)
    mpq_set(s->of_zero, chance);
  return UR_OK;
}

// `expected` has the number of values, their total chance, and the chance of 0.
static void assert_values(const char *text, const char *given, const char *expected) {
  question q;
  open_question(&q, NULL);
  ur_term term = trace(&q, text);
  ur_term holds = trace_condition(&q, given);
  summary s = {0};
  mpq_inits(s.sum, s.of_zero, NULL);
  assert_int_equal(ur_count_values(q.counter, term, holds, 1000, sum_up, &s, &q.diag), UR_OK);
  char got[256];
  gmp_snprintf(got, sizeof got, "%zu %Qd %Qd", s.count, s.sum, s.of_zero);
  assert_string_equal(got, expected);
  assert_int_equal(ur_count_values(q.counter, term, holds, s.count - 1, sum_up, &s, &q.diag),
                   UR_ERR_LIMIT);
  mpq_clears(s.sum, s.of_zero, NULL);
  close_question(&q);
}

TEST(lists_values) {
  // 2^32 is 4294967 * 1000 + 296, so 0 comes 4294968 times.
  assert_values("x % 1000", "true", "1000 1 536871/536870912");
  assert_values("(u64)x * 1000 >> 32", "true", "1000 1 536871/536870912");
  assert_values("x % 1000", "x < 4294967000", "1000 536870875/536870912 4294967/4294967296");
  assert_values("x % 1000", "x % 3 == 0", "1000 715827883/2147483648 178957/536870912");
  assert_values("i % 4", "true", "7 1 1/4");
  assert_values("x & 0x5050", "true", "16 1 1/16");
  assert_values("x >> 8 & 15", "(x & 3) == 1 && x >> 31", "16 1/8 1/128");
  assert_values("(int)(two() * 512)", "true", "512 1 1/512");
  assert_values("(int)(unit(x) * 4) + (int)(unit(y) * 8)", "true", "11 1 1/32");
  assert_values("(int)(unit(x) * 8)", "x < y", "8 4294967295/8589934592 8053063679/68719476736");
}

TEST(gives_up_on_a_tangle) {
  question q;
  open_question(&q, NULL);
  ur_term holds = trace_condition(&q, "mix(a) % 1000003 < mix(~a) % 999983");
  mpq_t chance;
  mpq_init(chance);
  assert_int_equal(ur_count_chance(chance, q.counter, holds, &q.diag), UR_ERR_LIMIT);
  assert_int_equal(ur_count_chance(chance, q.counter, trace_condition(&q, "i < 0"), NULL), UR_OK);
  assert_int_equal(mpq_cmp_ui(chance, 1, 2), 0);
  mpq_clear(chance);
  close_question(&q);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(gives_the_recorded_chances),
      cmocka_unit_test(lists_values),
      cmocka_unit_test(gives_up_on_a_tangle),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
