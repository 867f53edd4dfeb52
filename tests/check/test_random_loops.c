// On random walks through a small table, a loop is reported just when a search of the table finds a
// place that can be reached and has no way to the end, and is proved only when there is none.
#include "support/faults.h"

enum { MODELS = 40, PLACES = 7, SIDES = 2, END = 0, STARTS = 2 };

typedef struct {
  int next[PLACES][SIDES];
} board;

// A bit for each place that walks from `places` reach.
static unsigned reached_from(const board *b, unsigned places) {
  for (int round = 0; round < PLACES; round++)
    for (int at = END + 1; at < PLACES; at++)
      for (int side = 0; side < SIDES && places >> at & 1; side++)
        places |= 1U << b->next[at][side];
  return places;
}

static bool has_trap(const board *b) {
  unsigned reached = reached_from(b, ((1U << STARTS) - 1) << 1);
  for (int at = 0; at < PLACES; at++)
    if (reached >> at & 1 && !(reached_from(b, 1U << at) >> END & 1))
      return true;
  return false;
}

static board random_board(ur_buf *text, test_random *random) {
  board b;
  ur_buf_puts(text, "const int next[] = {");
  for (int at = 0; at < PLACES; at++)
    for (int side = 0; side < SIDES; side++) {
      b.next[at][side] = random_below(random, 4) ? (int)random_below(random, PLACES) : at;
      ur_buf_printf(text, "%d, ", b.next[at][side]);
    }
  ur_buf_printf(text,
                "}; void f() { int at = uniform(1, %d); while (at != %d) "
                "at = next[at %% %du * %d + uniform(0, %d)]; }",
                STARTS, END, PLACES, SIDES, SIDES - 1);
  return b;
}

static bool has_endless(const ur_bug *bugs, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (bugs[i].kind == UR_BUG_ENDLESS)
      return true;
  return false;
}

TEST(traps_agree_with_a_search_of_the_table) {
  test_random random = {7};
  int found = 0, proved = 0;
  for (int i = 0; i < MODELS; i++) {
    ur_buf text = {0};
    board b = random_board(&text, &random);
    test_model model = model_compile(text.text);
    ur_subject subject;
    ur_check_result result = faults_of(&model, &subject, "f()");
    bool is_found = has_endless(result.findings.items, result.findings.count);
    if (is_found != has_trap(&b))
      fail_msg("%s trap was found in %s", is_found ? "a false" : "no", text.text);
    found += is_found;
    proved += !is_found && !has_endless(result.undecided.items, result.undecided.count);
    ur_check_result_release(&result);
    model_free(&model);
    ur_buf_free(&text);
  }
  assert_int_equal(found + proved, MODELS);
  assert_true(found > MODELS / 6 && proved > MODELS / 6);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(traps_agree_with_a_search_of_the_table)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
