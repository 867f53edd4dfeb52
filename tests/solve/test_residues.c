// Residues: each part against brute force, and `crack` on planted states.
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

#include "solve/affine/split.h"
#include "solve/lattice/halves.h"
#include "solve/lattice/join.h"
#include "support/cracking.h"

static ur_u128 random_residue(test_random *random, ur_u128 m) {
  return ur_mod(random_u128(random), m);
}

// From 0 to `last`, and often at either end.
static ur_u128 random_up_to(test_random *random, ur_u128 last) {
  uint64_t kind = random_below(random, 4);
  return kind == 0 ? 0 : kind == 1 ? last : random_residue(random, last + 1);
}

TEST(folds_hold_for_every_number_with_the_residue) {
  test_random random = {1};
  unsigned rows = 0;
  for (int trial = 0; trial < 40000; trial++) {
    unsigned width = 8 + (unsigned)random_below(&random, 121);
    bool binary = trial % 2;
    ur_u128 m = binary ? ur_mask(width) + 1 : (random_u128(&random) & ur_mask(width)) | 128;
    unsigned dropped = (unsigned)random_below(&random, binary ? width - 6 : 1);
    unsigned shift = (unsigned)random_up_to(&random, dropped);
    ur_u128 bounds = ((m - 1) >> dropped >> random_below(&random, width - dropped)) | 7;
    ur_u128 divisor = (3 + random_residue(&random, bounds / 2)) << dropped;
    ur_u128 slack = random_residue(&random, divisor) >> random_below(&random, 8);
    ur_residue residue = {divisor, random_up_to(&random, divisor - 1), slack};
    ur_folds folds = ur_fold(residue, m, shift);
    rows += folds.count;
    for (int sample = 0; sample < 8; sample++) {
      ur_u128 rest = ur_mod_add(residue.low, random_up_to(&random, slack), divisor);
      ur_u128 y = rest + divisor * random_up_to(&random, (m - 1 - rest) / divisor);
      for (unsigned i = 0; i < folds.count; i++)
        assert_true(ur_affine_apply(folds.rows[i].map, y >> shift << shift, m) <=
                    folds.rows[i].slack);
    }
  }
  assert_true(rows > 20000);
}

enum { JOIN_BITS = 11, MOST_MEMBERS = 1500, MOST_ROWS = 20 };

typedef struct {
  uint64_t increments[MOST_MEMBERS][MOST_ROWS];
  atomic_uchar reports[MOST_MEMBERS][1 << JOIN_BITS];
} join_record;

static uint64_t recorded_increment(void *context, size_t member, size_t row) {
  return ((join_record *)context)->increments[member][row];
}

static ur_status record_solution(void *context, unsigned worker, size_t member, uint64_t x) {
  (void)worker;
  ((join_record *)context)->reports[member][x]++;
  return UR_OK;
}

static void check_join(join_record *record, test_random *random) {
  uint64_t m = (uint64_t)1 << (8 + random_below(random, JOIN_BITS - 7));
  ur_lattice_row rows[MOST_ROWS];
  ur_join join = {{m, rows, 1 + random_below(random, MOST_ROWS)},
                  1 + random_below(random, MOST_MEMBERS),
                  recorded_increment,
                  record_solution,
                  record,
                  .threads = 2};
  for (size_t i = 0; i < join.shape.row_count; i++)
    rows[i] =
        (ur_lattice_row){{random_below(random, m), 0}, m * (i + 2 + random_below(random, 3)) / 25};
  for (size_t member = 0; member < join.members; member++) {
    uint64_t planted = random_below(random, m);
    for (size_t i = 0; i < join.shape.row_count; i++)
      record->increments[member][i] =
          (uint64_t)(random_up_to(random, rows[i].slack) - rows[i].map.multiplier * planted) % m;
  }
  memset(record->reports, 0, sizeof record->reports);
  ur_lattice_cost spent;
  ur_diag diag = {0};
  assert_ok(ur_join_solve(&spent, &join, &diag), &diag);
  size_t wrong = 0;
  for (size_t member = 0; member < join.members; member++) {
    for (uint64_t x = 0; x < m; x++) {
      bool fits = true;
      for (size_t i = 0; i < join.shape.row_count && fits; i++)
        fits = ((rows[i].map.multiplier * x + record->increments[member][i]) & (m - 1)) <=
               rows[i].slack;
      wrong += record->reports[member][x] != fits;
    }
  }
  assert_int_equal(wrong, 0);
}

TEST(a_join_gives_each_member_what_brute_force_does) {
  test_random random = {2};
  join_record *record = malloc(sizeof *record);
  assert_non_null(record);
  for (int trial = 0; trial < 40; trial++)
    check_join(record, &random);
  free(record);
}

static const char draws[] =
    "int fair(int n) { int r; do r = rand(); while (r >= RANGE / n * n); return r % n; }\n"
    "int mixed() { return rand() % 6 + 6 * (rand() % 7) + 42 * (rand() / (RANGE / 4 + 1)); }\n";

static test_model compile_generator(const char *generator) {
  char code[1024];
  snprintf(code, sizeof code, "%s\n%s", generator, draws);
  return model_compile(code);
}

static ur_observations observe_from(test_model *model, ur_value state, const char *of,
                                    size_t count) {
  assert_int_equal(ur_machine_restart(&model->machine, NULL), UR_OK);
  model->machine.cells[0] = state;
  ur_buf text = {0};
  append_values(&text, model, of, count);
  ur_observations seen = observe_text(model, of, text.text);
  ur_buf_free(&text);
  return seen;
}

static const struct {
  const char *code;
  uint32_t least, most;
} small_generators[] = {
    {"const int RANGE = 512; state u16 s : 14; int rand() { s = s * 4829 + 11; return s >> 5; }", 0,
     16383},
    {"const int RANGE = 128; state u16 s; int rand() { s = s * 2893 + 7; return s >> 7 & 127; }", 0,
     16383},
    {"const int RANGE = 16381; state int s in 1..16380; int rand() { s = s * 572 % 16381; return "
     "s; }",
     1, 16380},
    {"const int RANGE = 1875; state int s in 0..14999; int rand() { s = (s * 1861 + 49) % 15000; "
     "return s / 8; }",
     0, 14999},
};

static const char *const small_questions[] = {
    "rand() % 6 + 1",     "rand() % 7",      "rand() % 100",
    "rand() % 6 < 2",     "rand() % 5 != 3", "(rand() + 4) % 9 / 3",
    "(rand() - 50) % 12", "rand() % 10 % 2", "fair(3)",
    "fair(70)",           "mixed()",
};

TEST(small_generators_give_exactly_what_brute_force_does) {
  test_random random = {3};
  for (size_t g = 0; g < UR_COUNT_OF(small_generators); g++) {
    test_model model = compile_generator(small_generators[g].code);
    uint32_t least = small_generators[g].least;
    uint32_t most = small_generators[g].most;
    for (size_t trial = 0; trial < 3 * UR_COUNT_OF(small_questions); trial++) {
      ur_observations seen =
          observe_from(&model, least + random_below(&random, most - least + 1),
                       small_questions[trial / 3], 2 + random_below(&random, 10));
      ur_search search = search_of(&model, &seen);
      search.exhaustive = true;
      ur_search_result result;
      ur_diag diag = {0};
      assert_ok(ur_search_run(&result, &search, &diag), &diag);
      size_t count = 0;
      for (ur_value state = least; state <= most; state++) {
        if (entries_that_fit(&model, &seen, state) == seen.entries.count) {
          assert_true(count < result.listed);
          assert_int_equal(result.solutions[count++].state[0], state);
        }
      }
      assert_int_equal(result.count, count);
      assert_true(result.complete);
      ur_search_result_release(&result);
      ur_observations_release(&seen);
    }
    model_free(&model);
  }
}

enum { SPLIT_BITS = 16, MOST_CLUES = 14 };

static ur_status count_report(void *context, unsigned worker, ur_u128 x) {
  (void)worker;
  ((atomic_uchar *)context)[x]++;
  return UR_OK;
}

enum { HALVES_BITS = 18, HALVES_ROWS = 60 };

TEST(halves_give_what_brute_force_does) {
  test_random random = {5};
  uint64_t m = 1 << HALVES_BITS;
  for (int trial = 0; trial < 30; trial++) {
    ur_lattice_row rows[HALVES_ROWS];
    ur_lattice_problem problem = {m, rows, 6 + random_below(&random, HALVES_ROWS - 5)};
    uint64_t planted = random_below(&random, m);
    for (size_t i = 0; i < problem.row_count; i++) {
      ur_u128 multiplier = random_below(&random, m);
      ur_u128 slack = m / 4 + random_below(&random, m / 2);
      rows[i] = (ur_lattice_row){
          {multiplier, (random_up_to(&random, slack) - multiplier * planted) % m}, slack};
    }
    assert_true(isfinite(ur_halves_seconds(&problem, INFINITY)));
    atomic_uchar reports[1 << HALVES_BITS] = {0};
    ur_lattice_sink sink = {count_report, reports, 2, NULL};
    ur_lattice_cost spent;
    ur_diag diag = {0};
    assert_ok(ur_halves_solve(&spent, &problem, &sink, &diag), &diag);
    size_t wrong = 0;
    for (uint64_t x = 0; x < m; x++) {
      bool fits = true;
      for (size_t i = 0; i < problem.row_count && fits; i++)
        fits = ur_affine_apply(rows[i].map, x, m) <= rows[i].slack;
      wrong += reports[x] != fits;
    }
    assert_int_equal(wrong, 0);
  }
}

// A clue that holds for `planted`, as a draw that discards some bits would give.
static ur_clue random_clue(ur_clue_test *test, test_random *random, unsigned dropped,
                           ur_u128 planted) {
  ur_graph graph;
  ur_linear *linear = NULL;
  ur_u128 m = 1 << SPLIT_BITS;
  assert_int_equal(ur_graph_init(&graph, NULL), UR_OK);
  ur_term y = ur_term_input(&graph, UR_UINT_TYPE(32), (ur_range){0, m - 1});
  assert_int_equal(ur_linear_new(&linear, &graph, y, m, NULL), UR_OK);
  ur_affine step = {random_residue(random, m) | 1, random_residue(random, m)};
  ur_fact fact = {y, .modulus = (3 + random_below(random, 10)) << dropped};
  ur_u128 slack = ((1 + random_below(random, 2)) << dropped) - 1;
  ur_u128 start = ur_affine_apply(step, planted, m) >> dropped << dropped;
  ur_set_add_arc(&fact.set, start % fact.modulus, slack, fact.modulus);
  ur_clue clue = {.test = test};
  assert_true(ur_clue_from_fact(&clue.map, test, &fact, &graph, linear, m));
  clue.map = ur_affine_then(step, clue.map, m);
  ur_linear_free(linear);
  ur_graph_release(&graph);
  return clue;
}

TEST(a_split_at_any_place_loses_nothing_and_repeats_nothing) {
  test_random random = {4};
  unsigned joined = 0;
  for (int trial = 0; trial < 150; trial++) {
    ur_system system = {.modulus = 1 << SPLIT_BITS};
    ur_clue_test tests[MOST_CLUES];
    ur_u128 planted = random_residue(&random, system.modulus);
    unsigned dropped = 3 + (unsigned)random_below(&random, 6);
    for (size_t i = 1 + random_below(&random, MOST_CLUES); i-- > 0;) {
      ur_clue clue = random_clue(&tests[i], &random, dropped, planted);
      assert_true(ur_system_add(&system, &clue, 1, UR_AFFINE_IDENTITY));
    }
    atomic_uchar reports[1 << SPLIT_BITS] = {0};
    ur_lattice_sink sink = {count_report, reports, 2, NULL};
    ur_system_cost spent;
    ur_diag diag = {0};
    unsigned bits = dropped - 1 + (unsigned)random_below(&random, 4);
    assert_ok(ur_split_solve(&spent, &system, bits, &sink, &diag), &diag);
    joined += spent.joined;
    assert_int_equal(reports[planted], 1);
    size_t wrong = 0;
    for (ur_u128 x = 0; x < system.modulus; x++) {
      bool fits = true;
      for (size_t i = 0; i < system.clues.count && fits; i++)
        fits = ur_clue_holds(&system.clues.items[i], x, system.modulus);
      wrong += reports[x] > 1 || reports[x] < fits;
    }
    assert_int_equal(wrong, 0);
    ur_system_release(&system);
  }
  assert_in_range(joined, 1, 149);
}

static void check_planted(test_model *model, unsigned bits, const char *of, size_t count,
                          int trials) {
  test_random random = {bits + count};
  for (int trial = 0; trial < trials; trial++) {
    ur_value state = 1 + random_residue(&random, ur_mask(bits) - 1);
    ur_observations seen = observe_from(model, state, of, count);
    ur_search search = search_of(model, &seen);
    ur_search_result result;
    ur_diag diag = {0};
    assert_ok(ur_search_run(&result, &search, &diag), &diag);
    if (!has_state(&result, model, &state) || strcmp(result.method, "lattice") != 0)
      fail_msg("%s from %llu, by %s", of, (unsigned long long)state, result.method);
    ur_search_result_release(&result);
    ur_observations_release(&seen);
  }
}

TEST(planted_states_of_library_generators_are_found) {
  test_model model = model_load("minecraft");
  check_planted(&model, 48, "nextInt(6)", 26, 30);
  check_planted(&model, 48, "nextInt(100)", 9, 30);
  check_planted(&model, 48, "nextInt(37)", 12, 30);
  check_planted(&model, 48, "nextInt(3072)", 8, 20);
  check_planted(&model, 48, "nextInt(1000003)", 4, 20);
  check_planted(&model, 48, "nextInt(1100000000)", 4, 4);
  check_planted(&model, 48, "nextInt(7)", 22, 2);
  check_planted(&model, 48, "nextInt(100) / 5", 18, 5);
  check_planted(&model, 48, "dropper(9)", 64, 5);
  model_free(&model);
  model = model_load("msvc");
  check_planted(&model, 31, "rand() % 6 + 1", 20, 30);
  check_planted(&model, 31, "rand() % 7", 16, 20);
  check_planted(&model, 31, "rand() % 100", 7, 30);
  check_planted(&model, 31, "rand() < 16384", 45, 5);
  model_free(&model);
}

TEST(planted_states_of_other_moduli_are_found) {
  test_model model =
      compile_generator("const int RANGE = 2147483647; state long s in 1..2147483646;"
                        "int rand() { s = s * 48271 % 2147483647; return s; }");
  check_planted(&model, 31, "rand() % 100", 7, 30);
  check_planted(&model, 31, "rand() % 6 + 1", 16, 30);
  check_planted(&model, 31, "mixed()", 6, 20);
  model_free(&model);
  model = compile_generator("const int RANGE = 2147483647; state u64 s;"
                            "int rand() { s = s * 6364136223846793005 + 1; return s >> 33; }");
  check_planted(&model, 64, "rand() % 1000", 10, 20);
  check_planted(&model, 64, "rand() % 100", 20, 10);
  check_planted(&model, 64, "rand() % 6", 45, 2);
  model_free(&model);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(folds_hold_for_every_number_with_the_residue),
      cmocka_unit_test(a_join_gives_each_member_what_brute_force_does),
      cmocka_unit_test(small_generators_give_exactly_what_brute_force_does),
      cmocka_unit_test(halves_give_what_brute_force_does),
      cmocka_unit_test(a_split_at_any_place_loses_nothing_and_repeats_nothing),
      cmocka_unit_test(planted_states_of_library_generators_are_found),
      cmocka_unit_test(planted_states_of_other_moduli_are_found),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
