// The shortcuts in assigning damage, against every legal assignment, point by point.
#include "cards/combat/fight.h"
#include "support/testing.h"

enum { BLOCKERS = 3 };

typedef struct {
  const ur_battle *battle;
  const ur_fight *fight;
  uint64_t reached; // The fight's endings that some assignment gives.
} referee;

typedef struct {
  int marked[BLOCKERS], own_marked;
  int assigned[BLOCKERS];
  unsigned dead;
  ur_outcome outcome;
} table;

static void begin_step(referee *r, table t, bool is_first);

static bool deals(const ur_creature *c, bool is_first) {
  return c->abilities & UR_DOUBLE_STRIKE || !!(c->abilities & UR_FIRST_STRIKE) == is_first;
}

static void judge(referee *r, table t) {
  const ur_army *foes = &r->battle->armies[1];
  for (unsigned i = 0; i < BLOCKERS; i++)
    if (t.dead >> i & 1)
      t.outcome.killed =
          ur_troop_plus(foes, t.outcome.killed, 1u << ur_troop_first(foes->kinds[i]));
  if (!foes->lifelinked)
    t.outcome.early_damage = 0;
  bool is_covered = false;
  for (size_t i = 0; i < r->fight->count; i++)
    if (ur_outcome_covers(&r->fight->endings[i].whole, &t.outcome)) {
      is_covered = true;
      r->reached |= (uint64_t)ur_outcome_covers(&t.outcome, &r->fight->endings[i].whole) << i;
    }
  assert_true(is_covered);
}

static void deal_damage(referee *r, table t, bool is_first, int through) {
  const ur_creature *a = &r->battle->armies[0].members[0];
  int dealt = through;
  for (unsigned i = 0; i < BLOCKERS; i++) {
    const ur_creature *b = &r->battle->armies[1].members[i];
    if (!(r->battle->armies[1].all >> i & 1) || t.dead >> i & 1)
      continue;
    int taken = b->protection & a->colours ? 0 : t.assigned[i];
    int given = deals(b, is_first) ? b->power : 0;
    dealt += taken;
    t.marked[i] += taken;
    t.own_marked += given;
    t.outcome.damage -= b->abilities & UR_LIFELINK ? given : 0;
    if (!(b->abilities & UR_INDESTRUCTIBLE))
      t.dead |= (unsigned)(t.marked[i] >= b->toughness || (taken && a->abilities & UR_DEATHTOUCH))
                << i;
    if (!(a->abilities & UR_INDESTRUCTIBLE))
      t.outcome.lost |= t.own_marked >= a->toughness || (given && b->abilities & UR_DEATHTOUCH);
  }
  t.outcome.damage += through;
  t.outcome.gain += a->abilities & UR_LIFELINK ? dealt : 0;
  if (is_first)
    t.outcome.early_damage = t.outcome.damage;
  if (is_first && !t.outcome.lost)
    begin_step(r, t, false);
  else
    judge(r, t);
}

static void assign(referee *r, table t, bool is_first, unsigned i, int left, bool may_trample) {
  const ur_creature *a = &r->battle->armies[0].members[0];
  ur_troop standing = r->battle->armies[1].all & ~t.dead;
  if (i == BLOCKERS) {
    if (!left || may_trample || !standing)
      deal_damage(r, t, is_first, may_trample ? left : 0);
    return;
  }
  bool stands = standing >> i & 1;
  int lethal = stands ? r->battle->armies[1].members[i].toughness - t.marked[i] : 0;
  if (a->abilities & UR_DEATHTOUCH && lethal > 1)
    lethal = 1;
  for (t.assigned[i] = 0; t.assigned[i] <= (stands ? left : 0); t.assigned[i]++)
    assign(r, t, is_first, i + 1, left - t.assigned[i], may_trample && t.assigned[i] >= lethal);
}

static void begin_step(referee *r, table t, bool is_first) {
  const ur_creature *a = &r->battle->armies[0].members[0];
  assign(r, t, is_first, 0, deals(a, is_first) ? a->power : 0, a->abilities & UR_TRAMPLE);
}

static ur_creature random_fighter(test_random *random, unsigned most_power, uint64_t abilities) {
  ur_creature c = {.abilities = (unsigned)abilities, .colours = UR_RED};
  c.power = (int)random_below(random, most_power + 1);
  c.toughness = 1 + (int)random_below(random, most_power + 1);
  return c;
}

static ur_board random_fight(test_random *random) {
  ur_board board = {.counts = {1, 1 + (unsigned)random_below(random, BLOCKERS)}};
  board.creatures[0][0] = random_fighter(random, 6, random_u64(random));
  for (unsigned i = 0; i < board.counts[1]; i++) {
    ur_creature *blocker = &board.creatures[1][i];
    uint64_t bits = random_u64(random);
    *blocker = random_fighter(random, 3, bits & bits >> 32);
    blocker->protection = random_below(random, 4) ? 0 : UR_RED;
    if (i && !random_below(random, 4))
      *blocker = blocker[-1];
  }
  return board;
}

TEST(the_endings_are_legal_and_cover_every_assignment) {
  test_random random = {7};
  for (int round = 0; round < 50000; round++) {
    ur_board board = random_fight(&random);
    ur_battle battle = {0};
    ur_armies_muster(battle.armies, &board);
    referee r = {&battle, ur_fight_between(&battle, 0, 0, battle.armies[1].all), 0};
    begin_step(&r, (table){0}, true);
    assert_int_equal(r.reached, (UINT64_C(1) << r.fight->count) - 1);
    ur_battle_release(&battle);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_endings_are_legal_and_cover_every_assignment),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
