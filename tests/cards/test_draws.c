// The odds of draws against enumeration and published figures.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/span.h"
#include "cards/deck/draws.h"
#include "cards/deck/formula.h"
#include "support/scratch.h"
#include "support/testing.h"

typedef struct {
  ur_deck deck;
  ur_card_index *index;
  ur_source list, texts[2];
  ur_want *wants[2];
  ur_draw_question question;
  ur_diag diag, warning;
} table;

static void note_warning(void *context, const ur_diag *warning) {
  ((table *)context)->warning = *warning;
}

static void lay_table(table *t, const char *list) {
  *t = (table){.list = {.name = "deck.txt", .text = list, .length = strlen(list)}};
  assert_ok(ur_card_index_open(&t->index, NULL, true, NULL, &t->diag), &t->diag);
  assert_ok(ur_deck_read(&t->deck, &t->list, t->index, NULL, &t->diag), &t->diag);
  t->question = (ur_draw_question){.deck = &t->deck, .first_turn = 1, .last_turn = 1};
}

static void clear_table(table *t) {
  ur_want_free(t->wants[0]);
  ur_want_free(t->wants[1]);
  ur_deck_release(&t->deck);
  ur_card_index_close(t->index);
}

static ur_status set_condition(table *t, bool is_keep, const char *text) {
  ur_host host = {.context = t, .warn = note_warning};
  ur_want_free(t->wants[is_keep]);
  t->texts[is_keep] =
      (ur_source){.name = "--want", .text = text, .length = text ? strlen(text) : 0};
  t->warning.message[0] = 0;
  ur_status status = ur_want_parse(&t->wants[is_keep], ur_span_all(&t->texts[is_keep]), &t->deck,
                                   t->index, &host, &t->diag);
  t->question.want = t->wants[0];
  t->question.keep = t->wants[1];
  return status;
}

static void ask(ur_draw_odds *odds, table *t, const char *want) {
  assert_ok(set_condition(t, false, want), &t->diag);
  assert_ok(ur_draw_odds_find(odds, &t->question, NULL, &t->diag), &t->diag);
}

static double chance(table *t, const char *want, uint32_t turn) {
  t->question.first_turn = t->question.last_turn = turn;
  ur_draw_odds odds;
  ask(&odds, t, want);
  double result = mpq_get_d(odds.by_turn[turn]);
  ur_draw_odds_release(&odds);
  return result;
}

static void assert_near(double actual, double expected, double tolerance) {
  if (!(fabs(actual - expected) <= tolerance))
    fail_msg("%.15f is not %.15f", actual, expected);
}

// Eleven cards, a bit for each, in three groups that overlap.
static const char small_deck[] = "3 Ash\n2 Ash Bog\n1 Bog\n2 Bog Elk\n1 Elk Ash\n2 Owl";
enum { CARDS = 11, ALL = (1 << CARDS) - 1, ASH = 0x11f, BOG = 0xf8, ELK = 0x1c0 };

// The C compiler is the judge of what each condition means.
#define CONDITIONS(X)                                                                              \
  X(0, count(ASH) >= 4 && count(BOG) >= 3)                                                         \
  X(1, count(ASH) >= 3 && count(ASH) <= 4)                                                         \
  X(2, count(ASH) == 3 || !(count(ELK) < 2) || count(BOG) != 4 - turn % 2)                         \
  X(3, min(count(ASH), count(BOG) + 1) > max(2 * count(ELK), 3))                                   \
  X(4, count(ASH) - 2 * count(ELK) >= turn - 1 && 3 <= min(count(BOG), count(ASH)))                \
  X(5, count(ELK) ? count(ASH) / count(ELK) == 2 : -count(BOG) < -3)                               \
  X(6, (count(ASH) > 3) + (count(BOG) > 2) + (count(ELK) > 1) >= 2)                                \
  X(7, ((count(ASH) << 1 ^ count(BOG)) & ~count(ELK) >> 1) % 3 == 1)                               \
  X(8, count(ELK) > 0 && count(ASH) * count(BOG) % count(ELK) == 0)                                \
  X(9, 2 > max(count(ELK), count(BOG) - 2) || count(ASH) > 5)

static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

static bool holds(int number, unsigned hand, int turn) {
#define count(group) __builtin_popcount(hand &(group))
#define AS_CASE(n, condition)                                                                      \
  case n: return condition;
  switch (number) {
    CONDITIONS(AS_CASE)
  default: return false;
  }
#undef count
}

#define AS_TEXT(n, condition) #condition,
static const char *const conditions[] = {CONDITIONS(AS_TEXT)};

// Puts `name:` before each group, since Ash and Bog are exact names.
static const char *spell(ur_buf *out, int number) {
  for (const char *c = conditions[number]; *c; c++) {
    ur_buf_add(out, c, 1);
    if (c - conditions[number] >= 5 && strncmp(c - 5, "count(", 6) == 0)
      ur_buf_puts(out, "name:");
  }
  return out->text;
}

// Over all ways to draw from `library`.
static double enumerate_draws(int want, unsigned hand, unsigned library, int draws, int turn) {
  double wanted = 0, all = 0;
  draws = min(draws, __builtin_popcount(library));
  for (unsigned drawn = library;; drawn = (drawn - 1) & library) {
    if (__builtin_popcount(drawn) == draws) {
      all++;
      wanted += holds(want, hand | drawn, turn);
    }
    if (!drawn)
      return wanted / all;
  }
}

static double best_bottoming(int want, int keep, unsigned seven, int size, int draws, int turn) {
  double best[2] = {-1, -1};
  for (unsigned hand = seven; hand; hand = (hand - 1) & seven)
    if (__builtin_popcount(hand) == size) {
      bool keeps = holds(keep, hand, 1);
      best[keeps] = fmax(best[keeps], enumerate_draws(want, hand, ALL & ~seven, draws, turn));
    }
  return best[best[1] >= 0];
}

static void check_mulligans(const ur_draw_odds *odds, const ur_draw_question *question, int want,
                            int keep, int turn) {
  double reached = 1, total = 0;
  for (int size = 7; size >= (int)question->least_hand; size--) {
    double sevens = 0, kept = 0, wanted = 0;
    for (unsigned seven = 0; seven <= ALL; seven++) {
      if (__builtin_popcount(seven) != 7)
        continue;
      sevens++;
      if (size > (int)question->least_hand && !holds(keep, seven, 1))
        continue;
      kept++;
      wanted += best_bottoming(want, keep, seven, size, turn - 1 + question->on_draw, turn);
    }
    assert_near(mpq_get_d(odds->kept[size]), reached * kept / sevens, 1e-12);
    if (turn == (int)question->last_turn)
      assert_near(mpq_get_d(odds->given_kept[size]), wanted / kept, 1e-12);
    total += reached * wanted / sevens;
    reached *= 1 - kept / sevens;
  }
  assert_near(mpq_get_d(odds->by_turn[turn]), total, 1e-12);
}

TEST(odds_match_enumeration) {
  table t;
  lay_table(&t, small_deck);
  t.question.last_turn = 6;
  for (int i = 0; i < 2 * (int)UR_COUNT_OF(conditions); i++) {
    ur_buf text = {0};
    ur_draw_odds odds;
    t.question.on_draw = i % 2;
    ask(&odds, &t, spell(&text, i / 2));
    for (int turn = 1; turn <= 6; turn++)
      assert_near(mpq_get_d(odds.by_turn[turn]),
                  enumerate_draws(i / 2, 0, ALL, 6 + turn + i % 2, turn), 1e-12);
    ur_draw_odds_release(&odds);
    ur_buf_free(&text);
  }
  clear_table(&t);
}

TEST(mulligans_match_enumeration) {
  static const int keeps[] = {0, 1, 3, 6, 9};
  table t;
  lay_table(&t, small_deck);
  t.question.last_turn = 5;
  for (int i = 0; i < 2 * (int)UR_COUNT_OF(conditions); i++) {
    ur_buf want = {0}, keep = {0};
    ur_draw_odds odds;
    t.question.on_draw = i % 2;
    t.question.least_hand = 1 + (uint32_t)i % 7;
    assert_ok(set_condition(&t, true, spell(&keep, keeps[i % 5])), &t.diag);
    ask(&odds, &t, spell(&want, i / 2));
    for (int turn = 1; turn <= 5; turn += 2)
      check_mulligans(&odds, &t.question, i / 2, keeps[i % 5], turn);
    ur_draw_odds_release(&odds);
    ur_buf_free(&want);
    ur_buf_free(&keep);
  }
  clear_table(&t);
}

static void write_random_condition(ur_buf *out, test_random *random, int depth) {
  static const char *const leaves[] = {
      "count(name:ash)", "count(name:bog)", "count(name:elk)", "count(Owl)", "1", "2", "3", "-1"};
  static const char *const forms[] = {
      "(#+#)",  "(#-#)",  "(#*#)",  "(#/#)",  "(#<#)",    "(#<=#)",   "(#>#)", "(#>=#)",
      "(#==#)", "(#!=#)", "(#&&#)", "(#||#)", "min(#,#)", "max(#,#)", "!#",    "(#?#:#)"};
  if (!depth || random_below(random, 6) == 0) {
    ur_buf_puts(out, leaves[random_below(random, UR_COUNT_OF(leaves))]);
    return;
  }
  for (const char *c = forms[random_below(random, UR_COUNT_OF(forms))]; *c; c++)
    if (*c == '#')
      write_random_condition(out, random, depth - 1);
    else
      ur_buf_add(out, c, 1);
}

// The share of sevens that meet the want, each judged whole; -1 if it is undefined for any.
static double judge_each_seven(const ur_want *want) {
  static const uint32_t entries[CARDS] = {0, 0, 0, 1, 1, 2, 3, 3, 4, 5, 5};
  double wanted = 0, all = 0;
  for (unsigned seven = 0; seven <= ALL; seven++) {
    if (__builtin_popcount(seven) != 7)
      continue;
    uint32_t hand[7], count = 0;
    for (unsigned rest = seven; rest; rest &= rest - 1)
      hand[count++] = entries[__builtin_ctz(rest)];
    bool is_wanted;
    if (ur_want_holds(&is_wanted, want, hand, count, 1, NULL) != UR_OK)
      return -1;
    wanted += is_wanted;
    all++;
  }
  return wanted / all;
}

TEST(merging_states_changes_no_answer) {
  table t;
  test_random random = {7};
  lay_table(&t, small_deck);
  for (int i = 0; i < 1500; i++) {
    ur_buf text = {0};
    ur_draw_odds odds;
    write_random_condition(&text, &random, 2 + i % 3);
    assert_ok(set_condition(&t, false, text.text), &t.diag);
    ur_status status = ur_draw_odds_find(&odds, &t.question, NULL, &t.diag);
    assert_near(status == UR_OK ? mpq_get_d(odds.by_turn[1]) : -1, judge_each_seven(t.wants[0]),
                1e-12);
    ur_draw_odds_release(&odds);
    ur_buf_free(&text);
  }
  clear_table(&t);
}

static double land_drop(const char *list, const char *want, uint32_t turn) {
  table t;
  lay_table(&t, list);
  t.question.on_draw = true;
  double result = chance(&t, want, turn);
  clear_table(&t);
  return result;
}

// The chance of `lands` by that turn, on the draw, given a seven with `opening` of 17 in 40.
static double land_drop_from(int opening, int lands) {
  table t;
  ur_buf keep = {0}, want = {0};
  ur_draw_odds odds;
  lay_table(&t, "17 Forest\n23 Owl");
  t.question.on_draw = true;
  t.question.least_hand = 6;
  t.question.last_turn = (uint32_t)lands;
  ur_buf_printf(&keep, "count('Forest') == %d", opening);
  ur_buf_printf(&want, "count('Forest') >= %d", lands);
  assert_ok(set_condition(&t, true, keep.text), &t.diag);
  ask(&odds, &t, want.text);
  double result = mpq_get_d(odds.given_kept[7]);
  ur_draw_odds_release(&odds);
  ur_buf_free(&keep);
  ur_buf_free(&want);
  clear_table(&t);
  return result;
}

TEST(published_figures) {
  // Deck-u-lator.
  assert_near(land_drop("20 Forest\n40 Owl", "count(Forest) >= 4", 4), 0.54, 0.005);
  assert_near(land_drop("24 Forest\n36 Owl", "count(Forest) >= turn", 5), 0.57, 0.005);
  assert_near(land_drop("28 Forest\n32 Owl", "count(Forest) >= 7", 7), 0.51, 0.005);
  // StarCityGames, "Limiting Chance: Two-Land Hands".
  assert_near(land_drop_from(2, 3), 0.850, 0.001);
  assert_near(land_drop_from(2, 4), 0.626, 0.001);
  assert_near(land_drop_from(3, 4), 0.905, 0.001);
}

TEST(counts_wider_than_128_bits) {
  table t;
  ur_draw_odds odds;
  mpq_t expected;
  lay_table(&t, "3 Ash\n4 Bog\n900 Owl");
  t.question.last_turn = 100;
  ask(&odds, &t, "count(Ash) or count(Bog)");
  mpq_init(expected);
  ur_chance_of_any(expected, 907, 7, 106);
  assert_true(mpq_equal(odds.by_turn[100], expected));
  mpq_clear(expected);
  ur_draw_odds_release(&odds);
  clear_table(&t);
}

static const char named_deck[] = "1 Island\n2 Misty Island\n4 Orla, Keeper's Heir\n"
                                 "8 Ward: Red (or Blue) Moon\n16 Rise // Sink\nSideboard\n1 Elk";

TEST(names_and_quotes) {
  static const struct {
    const char *want;
    uint32_t cards;
    const char *warning;
  } cases[] = {
      {"count(\"island\")", 1, ""},
      {"count(“Misty Island”)", 2, ""},
      {"count('name:island')", 3, ""},
      {"count( 'Orla, Keeper's Heir' )", 4, ""},
      {"count(‘Orla, Keeper’s Heir’)", 4, ""},
      {"count(\"Ward: Red (or Blue) Moon\")", 8, ""},
      {"count(Rise/Sink)", 16, ""},
      {"count('Island or Rise')", 17, ""},
      {"count(\"name:\\\"misty isl\\\"\")", 2, ""},
      {"count('Elk')", 0, "'Elk' is not in the library, so it is never drawn"},
      {"count('Islnad')", 0, "no card in the library matches 'Islnad'"},
  };
  table t;
  lay_table(&t, named_deck);
  for (size_t i = 0; i < UR_COUNT_OF(cases); i++) {
    assert_ok(set_condition(&t, false, cases[i].want), &t.diag);
    uint32_t cards = 0;
    for (size_t j = 0; j < t.deck.entries.count; j++)
      cards += ur_want_counts(t.wants[0], j) * t.deck.entries.items[j].count;
    assert_int_equal(cards, cases[i].cards);
    assert_string_equal(t.warning.message, cases[i].warning);
  }
  assert_string_equal(t.warning.hint, "did you mean 'Island'?");
  assert_near(chance(&t, "not count(Island) >= 1 and 1", 1), 24.0 / 31, 1e-12);
  clear_table(&t);
}

TEST(errors_point_at_the_place) {
  static const struct {
    const char *want, *message;
    uint32_t column;
  } cases[] = {
      {"", "but the condition ends", 1},
      {"count('Island') = 1", "expected an operator, not '='", 17},
      {"count('Island) > 1", "not closed", 7},
      {"(1 + lands)", "not 'lands'", 6},
      {"min(1)", "expected ','", 6},
      {"1 < count('Island') < 3", "do not chain", 21},
      {"turn > 99999999999", "too large", 8},
      {"count('t:land') > 1", "none for 'Misty Island'", 8},
  };
  table t;
  lay_table(&t, named_deck);
  for (size_t i = 0; i < UR_COUNT_OF(cases); i++) {
    assert_int_equal(set_condition(&t, false, cases[i].want), UR_ERR_INPUT);
    assert_non_null(strstr(t.diag.message, cases[i].message));
    assert_int_equal(t.diag.column, cases[i].column);
  }
  assert_non_null(strstr(t.diag.hint, "--cards"));
  ur_draw_odds odds;
  assert_ok(set_condition(&t, false, "4 / count(Island) > 1"), &t.diag);
  assert_int_equal(ur_draw_odds_find(&odds, &t.question, NULL, &t.diag), UR_ERR_INPUT);
  assert_non_null(strstr(t.diag.message, "divides by zero"));
  ur_draw_odds_release(&odds);
  clear_table(&t);
}

TEST(varying_trades_against_uncounted_cards) {
  static const uint32_t cases[][4] = {{2, 7, 2, 3}, {7, 2, 2, 3}, {10, 0, 1, 3}, {13, 0, 0, 3}};
  table t;
  lay_table(&t, "5 Island\n4 Forest\n2 Owl\n3 Elk");
  assert_ok(set_condition(&t, false, "count(Island) && count(Elk)"), &t.diag);
  for (size_t i = 0; i < UR_COUNT_OF(cases); i++) {
    ur_deck varied;
    assert_ok(ur_deck_vary(&varied, &t.question, 0, cases[i][0], &t.diag), &t.diag);
    for (size_t j = 0; j < 4; j++)
      assert_int_equal(varied.entries.items[j].count, cases[i][j]);
    ur_deck_release(&varied);
  }
  clear_table(&t);
}

TEST(sample_hands_follow_the_odds) {
  enum { HANDS = 3000 };
  table t;
  lay_table(&t, "8 Forest\n3 Elk\n12 Owl");
  t.question.least_hand = 4;
  assert_ok(set_condition(&t, true, "count(Forest) == 3"), &t.diag);
  double expected = chance(&t, "count(Forest) >= 3 && count(Elk) >= 1", 3), wanted = 0;
  uint64_t state = 1;
  for (int i = 0; i < HANDS; i++) {
    ur_sample_hand hand;
    assert_ok(ur_sample_hand_deal(&hand, &t.question, &state, &t.diag), &t.diag);
    assert_int_equal(hand.hand_count + hand.mulligans, 7);
    assert_in_range(hand.hand_count, 4, 7);
    assert_int_equal(hand.draw_count, 2);
    wanted += hand.is_wanted;
  }
  assert_near(wanted / HANDS, expected, 0.03);
  clear_table(&t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(odds_match_enumeration),
      cmocka_unit_test(mulligans_match_enumeration),
      cmocka_unit_test(merging_states_changes_no_answer),
      cmocka_unit_test(published_figures),
      cmocka_unit_test(counts_wider_than_128_bits),
      cmocka_unit_test(names_and_quotes),
      cmocka_unit_test(errors_point_at_the_place),
      cmocka_unit_test(varying_trades_against_uncounted_cards),
      cmocka_unit_test(sample_hands_follow_the_odds),
  };
  return cmocka_run_group_tests(tests, scratch_cache_set_up, scratch_tear_down);
}
