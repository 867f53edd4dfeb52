// Each rule of combat, on boards worked by hand.
#include "cards/combat/combat.h"
#include "support/testing.h"

#define BODY(p, t, ...)                                                                            \
  { .power = (p), .toughness = (t), __VA_ARGS__ }
#define WITH(p, t, flags) BODY(p, t, .abilities = (flags))
#define PLAIN(p, t) WITH(p, t, 0)
// Ends at the first creature without toughness.
#define TEAM(...) ((const ur_creature[UR_MOST_CREATURES + 1]){__VA_ARGS__})
#define NOBODY TEAM(PLAIN(0, 0))

static ur_board board_of(int life, const ur_creature *own, int other_life,
                         const ur_creature *other) {
  ur_board board = {.life = {life, other_life}};
  for (; own->toughness; own++)
    board.creatures[0][board.counts[0]++] = *own;
  for (; other->toughness; other++)
    board.creatures[1][board.counts[1]++] = *other;
  return board;
}

typedef struct {
  unsigned wins_in, loses_in;
  size_t combats;
  ur_clash first, last;
} summary;

static summary ask(ur_combat_question question) {
  ur_combat_answer answer;
  ur_diag diag;
  assert_ok(ur_combat_solve(&answer, &question, &diag), &diag);
  assert_int_equal(answer.turns_searched, question.turns);
  assert_false(answer.is_line_unfinished);
  size_t count = answer.line.count;
  summary result = {answer.wins_in, answer.loses_in, count, answer.line.items[0],
                    answer.line.items[count - 1]};
  UR_LIST_FREE(&answer.line);
  return result;
}

static summary solve(ur_board board, unsigned turns) {
  return ask((ur_combat_question){.board = &board, .turns = turns});
}

static summary block(ur_board board, uint32_t attack, unsigned turns) {
  return ask(
      (ur_combat_question){.board = &board, .turns = turns, .has_attack = true, .attack = attack});
}

// The most life that one attack is sure to take from full to nothing.
static int reach(const ur_creature *attackers, const ur_creature *blockers) {
  int life = 0;
  while (solve(board_of(20, attackers, life + 1, blockers), 1).wins_in)
    life++;
  return life;
}

TEST(a_blocker_stops_one_attacker) {
  assert_int_equal(reach(TEAM(PLAIN(5, 5), PLAIN(3, 3), PLAIN(2, 2)), NOBODY), 10);
  assert_int_equal(reach(TEAM(PLAIN(5, 5), PLAIN(3, 3), PLAIN(2, 2)), TEAM(PLAIN(0, 1))), 5);
}

TEST(flying_needs_flying_or_reach) {
  const ur_creature *flier = TEAM(WITH(3, 1, UR_FLYING));
  assert_int_equal(reach(flier, TEAM(PLAIN(5, 5))), 3);
  assert_int_equal(reach(flier, TEAM(WITH(0, 1, UR_REACH))), 0);
  assert_int_equal(reach(flier, TEAM(WITH(0, 1, UR_FLYING))), 0);
}

TEST(menace_needs_two_blockers) {
  assert_int_equal(reach(TEAM(WITH(3, 1, UR_MENACE)), TEAM(PLAIN(5, 5))), 3);
  assert_int_equal(reach(TEAM(WITH(3, 1, UR_MENACE)), TEAM(PLAIN(0, 1), PLAIN(0, 1))), 0);
}

TEST(tapped_sick_and_defenders_stay_home) {
  assert_int_equal(reach(TEAM(BODY(1, 1, .is_tapped = true), BODY(2, 2, .is_sick = true),
                              WITH(4, 4, UR_CANNOT_ATTACK), PLAIN(2, 2)),
                         NOBODY),
                   2);
  assert_int_equal(reach(TEAM(PLAIN(3, 3)), TEAM(BODY(1, 1, .is_tapped = true))), 3);
  assert_int_equal(reach(TEAM(PLAIN(3, 3)), TEAM(BODY(1, 1, .is_sick = true))), 0);
  assert_int_equal(solve(board_of(5, TEAM(BODY(2, 2, .is_sick = true)), 2, NOBODY), 3).wins_in, 2);
}

TEST(trample_assigns_lethal_damage_to_every_blocker) {
  const ur_creature *red = TEAM(BODY(7, 7, .abilities = UR_TRAMPLE, .colours = UR_RED));
  assert_int_equal(reach(red, TEAM(PLAIN(1, 2), PLAIN(1, 3))), 2);
  assert_int_equal(reach(red, TEAM(WITH(1, 3, UR_INDESTRUCTIBLE))), 4);
  assert_int_equal(reach(red, TEAM(BODY(1, 3, .protection = UR_RED))), 4);
  assert_int_equal(
      reach(TEAM(WITH(7, 7, UR_TRAMPLE | UR_DEATHTOUCH)), TEAM(PLAIN(0, 8), PLAIN(0, 9))), 5);
}

TEST(first_strike_kills_before_damage_comes_back) {
  const ur_creature *trampler = TEAM(WITH(6, 2, UR_TRAMPLE));
  assert_int_equal(reach(trampler, TEAM(PLAIN(2, 1))), 5);
  assert_int_equal(reach(trampler, TEAM(WITH(2, 1, UR_FIRST_STRIKE))), 0);
  assert_int_equal(reach(trampler, TEAM(WITH(1, 1, UR_FIRST_STRIKE | UR_DEATHTOUCH))), 0);
  assert_int_equal(
      reach(TEAM(WITH(6, 2, UR_TRAMPLE | UR_INDESTRUCTIBLE)), TEAM(WITH(2, 1, UR_FIRST_STRIKE))),
      5);
}

TEST(double_strike_counts_damage_already_marked) {
  const ur_creature *red =
      TEAM(BODY(3, 3, .abilities = UR_DOUBLE_STRIKE | UR_TRAMPLE, .colours = UR_RED));
  assert_int_equal(reach(red, NOBODY), 6);
  assert_int_equal(reach(red, TEAM(PLAIN(0, 1))), 5);
  assert_int_equal(reach(red, TEAM(PLAIN(0, 4))), 2);
  assert_int_equal(reach(red, TEAM(WITH(0, 2, UR_INDESTRUCTIBLE))), 4);
  assert_int_equal(reach(red, TEAM(BODY(0, 2, .protection = UR_RED))), 2); // Nothing is marked.
  assert_int_equal(reach(TEAM(WITH(3, 3, UR_DOUBLE_STRIKE)), TEAM(PLAIN(0, 1))), 0);
}

TEST(protection_bars_blockers_of_its_colour) {
  const ur_creature *knight = TEAM(BODY(2, 2, .protection = UR_BLACK));
  assert_int_equal(reach(knight, TEAM(BODY(1, 1, .colours = UR_BLACK | UR_RED))), 2);
  assert_int_equal(reach(knight, TEAM(BODY(1, 1, .colours = UR_RED))), 0);
}

TEST(lifelink_saves_within_a_step_but_not_after_it) {
  const ur_creature *healer = TEAM(WITH(2, 9, UR_LIFELINK));
  assert_int_equal(reach(TEAM(PLAIN(3, 3), PLAIN(3, 3)), healer), 1);
  const ur_creature *quick = TEAM(WITH(3, 3, UR_FIRST_STRIKE), WITH(3, 3, UR_FIRST_STRIKE));
  assert_int_equal(reach(quick, healer), 3);
  // The game ends before the healer strikes.
  assert_int_equal(solve(board_of(20, quick, 3, healer), 1).last.life[1], 0);
}

TEST(an_attacker_stays_home_rather_than_feed_lifelink) {
  summary s = solve(
      board_of(20, TEAM(PLAIN(1, 1), WITH(3, 3, UR_FLYING)), 3, TEAM(WITH(4, 4, UR_LIFELINK))), 1);
  assert_int_equal(s.wins_in, 1);
  assert_int_equal(s.first.attackers, 2);
}

TEST(lifelink_gains_all_that_is_dealt_and_nothing_prevented) {
  const ur_creature *red = TEAM(BODY(5, 5, .abilities = UR_LIFELINK, .colours = UR_RED));
  assert_int_equal(block(board_of(10, red, 1, TEAM(PLAIN(0, 1))), 1, 1).first.life[0], 15);
  summary s = block(board_of(10, red, 1, TEAM(BODY(0, 1, .protection = UR_RED))), 1, 1);
  assert_int_equal(s.first.life[0], 10);
  assert_int_equal(s.first.died[1], 0);
  // With its blocker gone, the second strike hits nothing.
  const ur_creature *twice = TEAM(WITH(2, 2, UR_LIFELINK | UR_DOUBLE_STRIKE));
  assert_int_equal(block(board_of(10, twice, 1, TEAM(PLAIN(0, 2))), 1, 1).first.life[0], 12);
  assert_int_equal(block(board_of(10, twice, 1, TEAM(PLAIN(0, 3))), 1, 1).first.life[0], 14);
}

TEST(the_attacker_divides_its_damage_as_it_likes) {
  // Two of the three must block, and the dearer of any two dies.
  summary s = block(
      board_of(9, TEAM(WITH(3, 20, UR_MENACE)), 1, TEAM(PLAIN(1, 2), PLAIN(5, 3), PLAIN(3, 3))), 1,
      1);
  assert_int_equal(s.first.blockers[0], 5);
  assert_int_equal(s.first.died[1], 4);
}

TEST(attackers_stay_tapped_through_the_swing_back) {
  const ur_creature *ogre = TEAM(PLAIN(4, 4));
  assert_int_equal(block(board_of(4, TEAM(WITH(3, 5, UR_FLYING)), 6, ogre), 1, 2).loses_in, 1);
  summary held = solve(board_of(4, TEAM(WITH(3, 5, UR_FLYING)), 6, ogre), 2);
  assert_int_equal(held.wins_in + held.loses_in + held.first.attackers, 0);
  assert_int_equal(
      solve(board_of(4, TEAM(WITH(3, 5, UR_FLYING | UR_VIGILANCE)), 6, ogre), 2).wins_in, 2);
  assert_int_equal(solve(board_of(4, TEAM(BODY(3, 5, .is_tapped = true)), 6, ogre), 2).loses_in, 1);
}

TEST(a_race_is_won_by_one_life) {
  const ur_creature *flier = TEAM(WITH(3, 1, UR_FLYING)), *ogre = TEAM(PLAIN(4, 4));
  summary s = solve(board_of(9, flier, 9, ogre), 5);
  assert_int_equal(s.wins_in, 3);
  assert_int_equal(s.combats, 5);
  assert_int_equal(s.last.life[1], 0);
  s = solve(board_of(8, flier, 9, ogre), 5); // One chump block puts off the end.
  assert_int_equal(s.wins_in, 0);
  assert_int_equal(s.loses_in, 3);
  assert_int_equal(s.last.life[0], 0);
}

TEST(damage_wears_off) {
  const ur_creature *wall = TEAM(WITH(0, 4, UR_CANNOT_ATTACK));
  assert_int_equal(solve(board_of(1, TEAM(PLAIN(3, 3)), 1, wall), 20).wins_in, 0);
  assert_int_equal(solve(board_of(1, TEAM(PLAIN(4, 3)), 1, wall), 20).wins_in, 2);
}

static ur_board crowd(bool are_equal) {
  ur_board board = {.life = {20, 20},
                    .counts = {UR_MOST_CREATURES, are_equal ? 12 : UR_MOST_CREATURES}};
  for (int i = 0; i < UR_MOST_CREATURES; i++)
    board.creatures[0][i] = board.creatures[1][i] =
        (ur_creature)PLAIN(are_equal ? 1 : 1 + i % 6, are_equal ? 1 : 1 + i / 6);
  return board;
}

TEST(equal_creatures_count_as_one) {
  ur_board board = crowd(true);
  assert_int_equal(solve(board, 1).wins_in, 1);
  board.life[1] = 21;
  assert_int_equal(solve(board, 1).wins_in, 0);
}

TEST(a_plain_kill_needs_no_search) {
  ur_board board = crowd(false);
  board.counts[1] = 24; // The eight weakest attackers have powers 1, 1, 1, 1, 1, 1, 2 and 2.
  board.life[1] = 10;
  summary s = solve(board, 1);
  assert_int_equal(s.wins_in, 1);
  assert_int_equal(s.last.life[1], 0);
}

static bool refuse(void *context, const ur_work *work) {
  (void)context, (void)work;
  return false;
}

TEST(a_long_search_can_be_stopped) {
  ur_board board = crowd(false);
  ur_combat_question question = {.board = &board, .turns = 2, .seconds = 0.01};
  ur_combat_answer answer;
  ur_diag diag;
  assert_ok(ur_combat_solve(&answer, &question, &diag), &diag);
  assert_true(answer.turns_searched < 2 && answer.is_line_unfinished);
  assert_int_equal(answer.line.count, 1);
  UR_LIST_FREE(&answer.line);
  question.seconds = 0;
  question.host = &(ur_host){.proceed = refuse};
  assert_int_equal(ur_combat_solve(&answer, &question, &diag), UR_ERR_CANCELLED);
  UR_LIST_FREE(&answer.line);
}

TEST(an_illegal_attack_is_refused) {
  ur_board board = board_of(5, TEAM(PLAIN(1, 1), BODY(1, 1, .is_sick = true)), 5, NOBODY);
  ur_combat_question question = {.board = &board, .turns = 1, .has_attack = true, .attack = 3};
  ur_combat_answer answer;
  ur_diag diag;
  assert_int_equal(ur_combat_solve(&answer, &question, &diag), UR_ERR_INPUT);
  assert_string_equal(diag.message, "the attacker's creature 2 cannot attack");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_blocker_stops_one_attacker),
      cmocka_unit_test(flying_needs_flying_or_reach),
      cmocka_unit_test(menace_needs_two_blockers),
      cmocka_unit_test(tapped_sick_and_defenders_stay_home),
      cmocka_unit_test(trample_assigns_lethal_damage_to_every_blocker),
      cmocka_unit_test(first_strike_kills_before_damage_comes_back),
      cmocka_unit_test(double_strike_counts_damage_already_marked),
      cmocka_unit_test(protection_bars_blockers_of_its_colour),
      cmocka_unit_test(lifelink_saves_within_a_step_but_not_after_it),
      cmocka_unit_test(an_attacker_stays_home_rather_than_feed_lifelink),
      cmocka_unit_test(lifelink_gains_all_that_is_dealt_and_nothing_prevented),
      cmocka_unit_test(the_attacker_divides_its_damage_as_it_likes),
      cmocka_unit_test(attackers_stay_tapped_through_the_swing_back),
      cmocka_unit_test(a_race_is_won_by_one_life),
      cmocka_unit_test(damage_wears_off),
      cmocka_unit_test(equal_creatures_count_as_one),
      cmocka_unit_test(a_plain_kill_needs_no_search),
      cmocka_unit_test(a_long_search_can_be_stopped),
      cmocka_unit_test(an_illegal_attack_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
