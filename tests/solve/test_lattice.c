#include "support/testing.h"

#include <math.h>
#include <pthread.h>

#include "base/list.h"
#include "solve/lattice/choose.h"
#include "solve/lattice/enumerate.h"
#include "solve/lattice/reduce.h"

enum { THREADS = 4, ROW_LIMIT = 256 };

#define POWER(bits) ((ur_u128)1 << (bits))

typedef struct {
  ur_u128 modulus;
  ur_lattice_row rows[ROW_LIMIT];
  size_t count;
} puzzle;

typedef UR_LIST(ur_u128) numbers;

typedef struct {
  numbers by_worker[THREADS];
  size_t limit; // For each worker; 0 for none.
} harvest;

static ur_lattice_problem as_problem(const puzzle *p) {
  return (ur_lattice_problem){p->modulus, p->rows, p->count};
}

static bool fits(const puzzle *p, ur_u128 x) {
  for (size_t i = 0; i < p->count; i++)
    if (ur_affine_apply(p->rows[i].map, x, p->modulus) > p->rows[i].slack)
      return false;
  return true;
}

static ur_status gather(void *context, unsigned worker, ur_u128 x) {
  harvest *crop = context;
  if (worker >= THREADS || !UR_LIST_PUSH(&crop->by_worker[worker], x))
    return UR_ERR_MEMORY;
  return crop->by_worker[worker].count == crop->limit ? UR_NO : UR_OK;
}

static int ascending(const void *left, const void *right) {
  ur_u128 a = *(const ur_u128 *)left;
  ur_u128 b = *(const ur_u128 *)right;
  return (a > b) - (a < b);
}

// Sorts what was gathered, and checks that each is a solution and came once.
static numbers checked(harvest *crop, const puzzle *p) {
  numbers all = {0};
  for (unsigned w = 0; w < THREADS; w++) {
    for (size_t i = 0; i < crop->by_worker[w].count; i++)
      assert_true(UR_LIST_PUSH(&all, crop->by_worker[w].items[i]));
    UR_LIST_FREE(&crop->by_worker[w]);
  }
  if (all.count)
    qsort(all.items, all.count, sizeof *all.items, ascending);
  for (size_t i = 0; i < all.count; i++) {
    assert_true(all.items[i] <= p->modulus - 1 && fits(p, all.items[i]));
    assert_true(i == 0 || all.items[i - 1] < all.items[i]);
  }
  return all;
}

// Stops after `limit` solutions on one worker, unless that is 0.
static numbers solve(const puzzle *p, unsigned threads, size_t limit) {
  harvest crop = {.limit = limit};
  ur_lattice_problem problem = as_problem(p);
  ur_diag diag = {0};
  ur_status status =
      ur_lattice_solve(NULL, &problem, &(ur_lattice_sink){gather, &crop, threads, NULL}, &diag);
  if (status != UR_NO)
    assert_ok(status, &diag);
  return checked(&crop, p);
}

// Searches a basis of all the rows, whether they help or not. Its vectors are spoilt first.
static numbers solve_by_fallback(const puzzle *p) {
  ur_basis basis;
  assert_true(ur_basis_init(&basis, p->modulus, (unsigned)p->count));
  for (size_t i = 0; i < p->count; i++) {
    ur_basis_axis axis = {p->rows[i].map.multiplier, 1 / ((double)p->rows[i].slack + 1), 0, i};
    assert_true(ur_reduce_with(&basis, axis));
  }
  ur_basis_vector *doubled = &basis.vectors[p->count - 1];
  doubled->tag = ur_mod_add(doubled->tag, doubled->tag, p->modulus);
  for (size_t i = 0; i < p->count; i++)
    doubled->at[i] *= 2;
  ur_basis_refresh(&basis);
  assert_true(isinf(ur_basis_condition(&basis)));

  ur_diag diag = {0};
  double condition = 0;
  assert_ok(ur_certify_basis(&basis, &condition, &diag), &diag);
  ur_target target;
  ur_target_place(&target, &basis, condition, p->rows);
  harvest crop = {0};
  ur_lattice_sink sink = {gather, &crop, 1, NULL};
  ur_lattice_problem problem = as_problem(p);
  double nodes = 0;
  assert_ok(ur_enumerate(&nodes, &basis, &target, &problem, &sink, &diag), &diag);
  ur_basis_free(&basis);
  return checked(&crop, p);
}

static void expect_count(numbers found, size_t count) {
  assert_int_equal(found.count, count);
  UR_LIST_FREE(&found);
}

static void expect_among(numbers found, ur_u128 x) {
  assert_true(found.count && bsearch(&x, found.items, found.count, sizeof x, ascending));
  UR_LIST_FREE(&found);
}

static size_t count_by_brute_force(const puzzle *p) {
  size_t count = 0;
  for (ur_u128 x = 0; x < p->modulus; x++)
    count += fits(p, x);
  return count;
}

static ur_u128 random_residue(test_random *random, ur_u128 m) {
  return ur_mod(random_u128(random), m);
}

// Adds a row that x fits, often at the very edge.
static void add_row(puzzle *p, test_random *random, ur_u128 multiplier, ur_u128 slack, ur_u128 x) {
  ur_u128 values[] = {0, slack, random_residue(random, slack + 1)};
  uint64_t choice = random_below(random, 6);
  ur_u128 increment = ur_mod_sub(values[choice < 2 ? choice : 2],
                                 ur_mod_mul(multiplier, x, p->modulus), p->modulus);
  p->rows[p->count++] = (ur_lattice_row){{multiplier, increment}, slack};
}

// Often repeats, negates, scales or adds up earlier ones, or shares a factor with the modulus.
static ur_u128 awkward_multiplier(const puzzle *p, test_random *random) {
  ur_u128 m = p->modulus;
  ur_u128 fresh = random_residue(random, m);
  if (p->count == 0)
    return fresh;
  ur_u128 a = p->rows[random_below(random, p->count)].map.multiplier;
  ur_u128 b = p->rows[random_below(random, p->count)].map.multiplier;
  switch (random_below(random, 12)) {
  case 0: return a;
  case 1: return ur_mod_sub(0, a, m);
  case 2: return ur_mod_mul(a, ur_mod(2 + random_below(random, 5), m), m);
  case 3: return ur_mod_add(a, b, m);
  case 4: return ur_mod(random_below(random, 10), m);
  case 5: return ur_mod_mul(fresh, ur_mod(POWER(random_below(random, ur_bit_length(m - 1))), m), m);
  default: return fresh;
  }
}

static puzzle small_puzzle(test_random *random) {
  const ur_u128 moduli[] = {POWER(1 + random_below(random, 15)), 2 + random_below(random, 30000),
                            32749, 2 * 2 * 2 * 3 * 3 * 5 * 7 * 11};
  puzzle p = {.modulus = moduli[random_below(random, UR_COUNT_OF(moduli))]};
  ur_u128 x = random_residue(random, p.modulus);
  uint64_t most_bits = 1 + random_below(random, random_below(random, 2) ? 3 : 16);
  for (uint64_t left = random_below(random, 14); left > 0; left--) {
    ur_u128 slack = random_residue(random, p.modulus) >> random_below(random, most_bits);
    if (random_below(random, 12) == 0)
      x = random_residue(random, p.modulus);
    add_row(&p, random, awkward_multiplier(&p, random), slack, x);
  }
  return p;
}

// Rows that each tell `bits` bits of x.
static puzzle even_puzzle(test_random *random, ur_u128 m, size_t rows, unsigned bits, ur_u128 x) {
  puzzle p = {.modulus = m};
  while (p.count < rows)
    add_row(&p, random, random_residue(random, m), (m - 1) >> bits, x);
  return p;
}

static const ur_u128 wide_moduli[] = {POWER(48),          POWER(61) - 1, POWER(64), POWER(127) - 1,
                                      POWER(100) * 59049, ~(ur_u128)0,   0};

TEST(small_moduli_match_brute_force) {
  test_random random = {1};
  for (unsigned i = 0; i < 4000; i++) {
    puzzle p = small_puzzle(&random);
    expect_count(solve(&p, i % 2 ? THREADS : 1, 0), count_by_brute_force(&p));
  }
}

TEST(long_searches_match_brute_force_on_any_number_of_threads) {
  test_random random = {2};
  const size_t row_counts[] = {0, 1, 2, 4, 6, 12};
  for (size_t i = 0; i < UR_COUNT_OF(row_counts); i++) {
    puzzle p = even_puzzle(&random, POWER(i < 3 ? 19 : 22), row_counts[i], 1, 12345);
    size_t count = count_by_brute_force(&p);
    expect_count(solve(&p, 1, 0), count);
    expect_count(solve(&p, THREADS, 0), count);
  }
}

// Powers of 2^k + 1 obey a short recurrence, so their points lie thick on a few planes.
static puzzle crowded_puzzle(test_random *random, unsigned width, size_t rows, ur_u128 x) {
  puzzle p = {.modulus = POWER(width)};
  ur_u128 base = POWER(width / 2 - random_below(random, 3)) + 1;
  for (ur_u128 a = 1; p.count < rows; a = ur_mod_mul(a, base, p.modulus))
    add_row(&p, random, a, (p.modulus - 1) >> (1 + random_below(random, 2)), x);
  return p;
}

TEST(crowded_lattices_match_brute_force) {
  test_random random = {9};
  for (unsigned i = 0; i < 8; i++) {
    puzzle p = crowded_puzzle(&random, 22, 4 + i, random_residue(&random, POWER(22)));
    expect_count(solve(&p, i % 2 ? THREADS : 1, 0), count_by_brute_force(&p));
  }
}

// The third multiple is twice the second less the first, so it cannot pass 2^59 here.
TEST(a_near_miss_of_a_crowded_plane_ends_at_once) {
  puzzle p = {.modulus = POWER(64), .count = 3};
  for (unsigned gap = 30; gap <= 50; gap += 20) {
    p.rows[0] = (ur_lattice_row){{1, 0}, POWER(60)};
    p.rows[1] = (ur_lattice_row){{POWER(32) + 1, 0}, POWER(58)};
    p.rows[2] = (ur_lattice_row){{POWER(33) + 1, POWER(64) - POWER(59) - POWER(gap)}, POWER(56)};
    expect_count(solve(&p, 1, 0), 0);
  }
}

// The states of java.util.Random whose next floats all exceed 0.9f.
static puzzle lucky_floats(size_t count) {
  puzzle p = {.modulus = POWER(48)};
  ur_u128 least = (ur_u128)15099495 << 24;
  for (; p.count < count; p.count++) {
    ur_affine map = ur_affine_power((ur_affine){0x5DEECE66D, 11}, p.count + 1, p.modulus);
    map.increment = ur_mod_sub(map.increment, least, p.modulus);
    p.rows[p.count] = (ur_lattice_row){map, p.modulus - 1 - least};
  }
  return p;
}

TEST(threads_share_a_deep_tree_without_loss) {
  puzzle twelve = lucky_floats(12);
  expect_count(solve(&twelve, THREADS, 0), 298); // As LattiCG finds.

  puzzle ten = lucky_floats(10);
  numbers found = solve(&ten, THREADS, 0);
  size_t still_lucky = 0;
  for (size_t i = 0; i < found.count; i++)
    still_lucky += fits(&twelve, found.items[i]);
  assert_int_equal(still_lucky, 298);
  expect_count(solve(&ten, 1, 0), found.count);
  UR_LIST_FREE(&found);
}

TEST(planted_solutions_are_found) {
  test_random random = {3};
  for (unsigned i = 0; i < 20 * UR_COUNT_OF(wide_moduli); i++) {
    ur_u128 m = wide_moduli[i % UR_COUNT_OF(wide_moduli)];
    unsigned width = ur_bit_length(m - 1);
    unsigned rows = 2 + (unsigned)random_below(&random, width / 6);
    ur_u128 x = random_residue(&random, m);
    puzzle p = even_puzzle(&random, m, rows, width / rows + 1, x);
    expect_among(solve(&p, THREADS, 0), x);
  }
}

TEST(unequal_and_dependent_rows_keep_their_solution) {
  test_random random = {4};
  for (unsigned i = 0; i < 200 * UR_COUNT_OF(wide_moduli); i++) {
    puzzle p = {.modulus = wide_moduli[i % UR_COUNT_OF(wide_moduli)]};
    unsigned width = ur_bit_length(p.modulus - 1);
    ur_u128 x = random_residue(&random, p.modulus);
    for (uint64_t left = 1 + random_below(&random, 10); left > 0; left--) {
      ur_u128 slack = random_residue(&random, p.modulus) >> random_below(&random, width);
      add_row(&p, &random, awkward_multiplier(&p, &random), slack, x);
    }
    numbers found = solve(&p, 1, 300);
    if (found.count < 300)
      expect_among(found, x);
    else
      expect_count(found, 300);
  }
}

// x -> 5x moves every row slowly, so the solutions are one run, whose ends can be worked out.
TEST(a_tiny_multiplier_gives_an_exact_run) {
  puzzle p = {.modulus = 0, .count = 2};
  ur_u128 start = POWER(126) + 77;
  p.rows[0] = (ur_lattice_row){{1, -start}, POWER(120)};
  p.rows[1] = (ur_lattice_row){{5, POWER(120) - 5 * (start + 41)}, POWER(120)};
  expect_count(solve(&p, 1, 0), 42);
  p.rows[1].map.increment += 5 * 42;
  expect_count(solve(&p, 1, 0), 0);
}

TEST(the_fallback_repairs_a_spoilt_basis) {
  test_random random = {5};
  for (unsigned i = 0; i < 40; i++) {
    puzzle p = even_puzzle(&random, i % 2 ? 27720 : 16384, 1 + i % 7, 2, 99);
    expect_count(solve_by_fallback(&p), count_by_brute_force(&p));
  }
  for (size_t i = 0; i < UR_COUNT_OF(wide_moduli); i++) {
    ur_u128 x = random_residue(&random, wide_moduli[i]);
    puzzle p = even_puzzle(&random, wide_moduli[i], 12, 16, x);
    p.rows[3].slack = ur_affine_apply(p.rows[3].map, x, p.modulus);
    expect_among(solve_by_fallback(&p), x);
  }
}

TEST(countless_solutions_stream_at_once) {
  test_random random = {6};
  for (size_t rows = 0; rows <= 61; rows += rows < 4 ? 1 : 19) {
    puzzle p = even_puzzle(&random, 0, rows, 1, 1);
    expect_count(solve(&p, 1, 1000), 1000);
  }
}

typedef struct {
  pthread_t caller;
  unsigned polls_left;
  bool strayed;
} impatience;

static bool proceed(void *context, const ur_work *work) {
  impatience *user = context;
  user->strayed |= !pthread_equal(user->caller, pthread_self());
  return strcmp(work->task, "lattice search") != 0 || --user->polls_left > 0;
}

TEST(the_host_can_cancel_a_hopeless_search) {
  test_random random = {7};
  puzzle p = {.modulus = 0};
  while (p.count < ROW_LIMIT)
    add_row(&p, &random, random_u128(&random), POWER(127) + POWER(125), 1);
  ur_lattice_problem problem = as_problem(&p);
  assert_true(ur_lattice_estimate(&problem).seconds > 1e9);
  for (unsigned threads = 1; threads <= THREADS; threads += THREADS - 1) {
    impatience user = {pthread_self(), 5, false};
    harvest crop = {0};
    ur_lattice_sink sink = {gather, &crop, threads, &(ur_host){&user, .proceed = proceed}};
    ur_diag diag = {0};
    assert_int_equal(ur_lattice_solve(NULL, &problem, &sink, &diag), UR_ERR_CANCELLED);
    assert_string_equal(diag.message, "interrupted");
    assert_int_equal(user.polls_left, 0);
    assert_false(user.strayed);
    numbers found = checked(&crop, &p);
    UR_LIST_FREE(&found);
  }
}

TEST(the_estimate_is_near_the_real_tree) {
  test_random random = {8};
  puzzle p = even_puzzle(&random, POWER(48), 13, 3, 1);
  ur_lattice_problem problem = as_problem(&p);
  harvest crop = {0};
  ur_lattice_cost spent;
  ur_diag diag = {0};
  assert_ok(ur_lattice_solve(&spent, &problem, &(ur_lattice_sink){gather, &crop, 1, NULL}, &diag),
            &diag);
  expect_among(checked(&crop, &p), 1);
  ur_lattice_cost estimate = ur_lattice_estimate(&problem);
  assert_int_equal(estimate.dimension, spent.dimension);
  assert_true(fabs(log2(estimate.nodes / spent.nodes)) < 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(small_moduli_match_brute_force),
      cmocka_unit_test(long_searches_match_brute_force_on_any_number_of_threads),
      cmocka_unit_test(crowded_lattices_match_brute_force),
      cmocka_unit_test(a_near_miss_of_a_crowded_plane_ends_at_once),
      cmocka_unit_test(threads_share_a_deep_tree_without_loss),
      cmocka_unit_test(planted_solutions_are_found),
      cmocka_unit_test(unequal_and_dependent_rows_keep_their_solution),
      cmocka_unit_test(a_tiny_multiplier_gives_an_exact_run),
      cmocka_unit_test(the_fallback_repairs_a_spoilt_basis),
      cmocka_unit_test(countless_solutions_stream_at_once),
      cmocka_unit_test(the_host_can_cancel_a_hopeless_search),
      cmocka_unit_test(the_estimate_is_near_the_real_tree),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
