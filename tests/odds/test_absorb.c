// Chains against known formulas, and random ones against iteration and their own equations.
#include <math.h>

#include "base/list.h"
#include "odds/absorb.h"
#include "support/testing.h"

enum { MOST_STATES = 1000, SMALL = 12 };

typedef struct {
  uint32_t count;
  UR_LIST(ur_transition) transitions;
  mpq_t visits[MOST_STATES], trapped;
} chain;

static void chain_init(chain *c, uint32_t count) {
  *c = (chain){.count = count};
  mpq_init(c->trapped);
  for (uint32_t i = 0; i < count; i++)
    mpq_init(c->visits[i]);
}

static void chain_release(chain *c) {
  mpq_clear(c->trapped);
  for (uint32_t i = 0; i < c->count; i++)
    mpq_clear(c->visits[i]);
  for (size_t i = 0; i < c->transitions.count; i++)
    mpq_clear(c->transitions.items[i].chance);
  UR_LIST_FREE(&c->transitions);
}

static void add_step(chain *c, uint32_t from, uint32_t to, uint64_t part, uint64_t whole) {
  assert_true(UR_LIST_PUSH(&c->transitions, (ur_transition){.from = from, .to = to}));
  mpq_ptr chance = c->transitions.items[c->transitions.count - 1].chance;
  mpq_init(chance);
  mpq_set_ui(chance, part, whole);
  mpq_canonicalize(chance);
}

static void solve(chain *c) {
  assert_int_equal(ur_absorb(c->visits, c->trapped, c->count, c->transitions.items,
                             c->transitions.count, NULL, NULL),
                   UR_OK);
}

// From k, a fair walk between 0 and n visits j <= k an expected 2 j (n - k) / n times.
TEST(fair_gamblers_ruin) {
  const uint64_t n = MOST_STATES + 1;
  const uint64_t k = 300;
  chain c;
  chain_init(&c, MOST_STATES);
  for (uint32_t i = 0; i < c.count; i++) {
    if (i > 0)
      add_step(&c, i, i - 1, 1, 2);
    if (i + 1 < c.count)
      add_step(&c, i, i + 1, 1, 2);
  }
  mpq_set_ui(c.visits[k - 1], 1, 1);
  solve(&c);
  for (uint64_t j = 1; j < n; j++)
    assert_int_equal(mpq_cmp_ui(c.visits[j - 1], j <= k ? 2 * j * (n - k) : 2 * k * (n - j), n), 0);
  chain_release(&c);
}

// With i of n coupons, the next new one takes n / (n - i) draws.
TEST(coupon_collector) {
  chain c;
  chain_init(&c, 200);
  for (uint32_t i = 0; i < c.count; i++) {
    add_step(&c, i, i, i, c.count);
    if (i + 1 < c.count)
      add_step(&c, i, i + 1, c.count - i, c.count);
  }
  mpq_set_ui(c.visits[0], 1, 1);
  solve(&c);
  for (uint32_t i = 0; i < c.count; i++)
    assert_int_equal(mpq_cmp_ui(c.visits[i], c.count, c.count - i), 0);
  chain_release(&c);
}

static void make_random(chain *c, bool *can_leave, test_random *random) {
  bool forward = random_below(random, 3) == 0;
  for (uint32_t from = 0; from < c->count; from++) {
    uint64_t whole = 2 + random_below(random, 5);
    uint64_t left = whole;
    for (uint32_t to = forward ? from : 0; to < c->count; to++) {
      if (random_below(random, c->count) > 2)
        continue;
      uint64_t part = random_below(random, left + 1);
      add_step(c, from, to, part, whole);
      left -= part;
    }
    can_leave[from] = left > 0;
    mpq_set_ui(c->visits[from], random_below(random, 2), 1 + from);
    mpq_canonicalize(c->visits[from]);
  }
  for (uint32_t round = 0; round < c->count; round++)
    for (const ur_transition *t = c->transitions.items;
         t && t < c->transitions.items + c->transitions.count; t++)
      can_leave[t->from] |= can_leave[t->to] && mpq_sgn(t->chance);
}

// What is still in the loop after 2^30 turns, by squaring.
static double mass_that_stays(const chain *c) {
  double power[SMALL][SMALL] = {0};
  for (size_t i = 0; i < c->transitions.count; i++) {
    const ur_transition *t = &c->transitions.items[i];
    power[t->from][t->to] = mpq_get_d(t->chance);
  }
  for (int round = 0; round < 30; round++) {
    double square[SMALL][SMALL] = {0};
    for (uint32_t i = 0; i < c->count; i++)
      for (uint32_t j = 0; j < c->count * c->count; j++)
        square[i][j % c->count] += power[i][j / c->count] * power[j / c->count][j % c->count];
    memcpy(power, square, sizeof power);
  }
  double mass = 0;
  for (uint32_t i = 0; i < c->count * c->count; i++)
    mass += mpq_get_d(c->visits[i / c->count]) * power[i / c->count][i % c->count];
  return mass;
}

// `start` gets the mass that arrives at each state. Equality also shows lowest terms.
static void check_equations(const chain *c, chain *start, const bool *can_leave) {
  mpq_t flow;
  mpq_init(flow);
  for (size_t i = 0; i < c->transitions.count; i++) {
    const ur_transition *t = &c->transitions.items[i];
    mpq_mul(flow, c->visits[t->from], t->chance);
    mpq_add(start->visits[t->to], start->visits[t->to], flow);
  }
  for (uint32_t i = 0; i < c->count; i++) {
    if (!can_leave[i]) {
      mpq_add(start->trapped, start->trapped, start->visits[i]);
      mpq_set_ui(start->visits[i], 0, 1);
    }
    assert_true(mpq_equal(c->visits[i], start->visits[i]));
  }
  assert_true(mpq_equal(c->trapped, start->trapped));
  mpq_clear(flow);
}

TEST(random_chains) {
  test_random random = {5};
  for (int trial = 0; trial < 1000; trial++) {
    chain c, start;
    bool can_leave[SMALL] = {0};
    chain_init(&c, 1 + (uint32_t)random_below(&random, SMALL));
    chain_init(&start, c.count);
    make_random(&c, can_leave, &random);
    for (uint32_t i = 0; i < c.count; i++)
      mpq_set(start.visits[i], c.visits[i]);
    double stays = mass_that_stays(&c);
    solve(&c);
    assert_true(fabs(mpq_get_d(c.trapped) - stays) < 1e-5);
    check_equations(&c, &start, can_leave);
    chain_release(&c);
    chain_release(&start);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(fair_gamblers_ruin),
      cmocka_unit_test(coupon_collector),
      cmocka_unit_test(random_chains),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
