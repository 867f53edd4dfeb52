// Casting on curve against every hand of a small deck, and every way to tap its lands.
#include "cards/deck/casting.h"
#include "cards/deck/cost.h"
#include "support/testing.h"

enum { SIZE = 14, COPIES = 2, ANY = 63 };

// Each mana that a cost needs, as the colours that pay for it.
static const struct {
  const char *text;
  unsigned count, needs[4];
} costs[] = {
    {"{W}", 1, {UR_WHITE}},
    {"{0}", 0, {0}},
    {"{1}{U}{U}", 3, {UR_BLUE, UR_BLUE, ANY}},
    {"{W}{U}{B}", 3, {UR_WHITE, UR_BLUE, UR_BLACK}},
    {"{W/U}{W/U}{B}{1}", 4, {UR_WHITE | UR_BLUE, UR_WHITE | UR_BLUE, UR_BLACK, ANY}},
    {"{X}{C}{B/P}{W}", 2, {UR_COLOURLESS, UR_WHITE}},
    {"{3}{W} // {1}{B}", 2, {UR_BLACK, ANY}},
};

static bool can_pay(const unsigned *needs, unsigned count, const unsigned *mana,
                    unsigned untapped) {
  for (unsigned i = 0; count && i < SIZE; i++)
    if (untapped >> i & 1 && mana[i] & needs[0] &&
        can_pay(needs + 1, count - 1, mana, untapped ^ 1U << i))
      return true;
  return count == 0;
}

static void assert_share(const mpq_t got, unsigned part, unsigned whole) {
  assert_int_equal(mpq_cmp_ui(got, part, whole), 0);
}

// The first cards are the spell, unless it is a commander.
static void check_hands(const ur_casting *got, size_t cost, const unsigned *mana, bool is_commander,
                        bool on_draw) {
  static const unsigned anything[] = {ANY, ANY, ANY, ANY};
  unsigned count = costs[cost].count, hands = 0, drawn = 0, enough = 0, paid = 0;
  assert_int_equal(got->turn, count ? count : 1);
  for (unsigned hand = 0; hand < 1U << SIZE; hand++) {
    if ((unsigned)__builtin_popcount(hand) != 6 + got->turn + on_draw)
      continue;
    hands++;
    if (!is_commander && hand % (1U << COPIES) == 0)
      continue;
    drawn++;
    enough += can_pay(anything, count, mana, hand);
    paid += can_pay(costs[cost].needs, count, mana, hand);
  }
  assert_share(got->cast, paid, hands);
  assert_share(got->payable, paid, drawn);
  assert_share(got->enough_lands, enough, drawn);
}

TEST(chances_equal_those_over_all_hands) {
  test_random random = {1};
  for (size_t trial = 0; trial < 140; trial++) {
    size_t cost = trial % UR_COUNT_OF(costs);
    bool is_commander = random_below(&random, 4) == 0, on_draw = random_below(&random, 2);
    ur_card cards[SIZE] = {{.mana_cost = costs[cost].text, .text = ""}};
    ur_deck_entry entries[SIZE] = {
        {.count = COPIES, .zone = is_commander ? UR_ZONE_COMMANDER : UR_ZONE_MAIN, .card = cards}};
    ur_deck deck = {.entries.items = entries, .entries.count = 1};
    unsigned mana[SIZE] = {0};
    for (unsigned at = is_commander ? 0 : COPIES; at < SIZE;) {
      unsigned copies = at + 1 < SIZE ? 2 + (unsigned)random_below(&random, 2) : 1;
      uint64_t bits = random_u64(&random);
      ur_card *card = &cards[deck.entries.count];
      *card = (ur_card){.text = "",
                        .makes = (unsigned)(bits & bits >> 8 & ANY),
                        .is_land = random_below(&random, 3) != 0};
      copies = copies < SIZE - at ? copies : SIZE - at;
      entries[deck.entries.count++] = (ur_deck_entry){.count = copies, .card = card};
      while (copies--)
        mana[at++] = card->is_land ? card->makes : 0;
    }
    ur_casting got;
    assert_int_equal(ur_casting_chance(&got, &deck, entries, on_draw, NULL), UR_OK);
    check_hands(&got, cost, mana, is_commander, on_draw);
    ur_casting_release(&got);
  }
}

TEST(a_land_that_searches_gives_what_it_can_find) {
  ur_card lands[] = {
      {.type_line = "Basic Land — Island", .text = "", .makes = UR_BLUE, .is_land = true},
      {.type_line = "Land — Swamp Forest",
       .text = "",
       .makes = UR_BLACK | UR_GREEN,
       .is_land = true},
      {.type_line = "Land", .text = "Search your library for a basic land card.", .is_land = true},
      {.type_line = "Land",
       .text = "Search your library for a Plains or Swamp card.",
       .is_land = true}};
  ur_deck_entry entries[] = {{.count = 1, .card = &lands[0]}, {.count = 1, .card = &lands[1]}};
  ur_deck deck = {.entries.items = entries, .entries.count = 2};
  assert_int_equal(ur_land_mana(&deck, &lands[2]), UR_BLUE);
  assert_int_equal(ur_land_mana(&deck, &lands[3]), UR_BLACK | UR_GREEN);
}

TEST(a_cost_that_cannot_be_read_is_refused) {
  static const char *const texts[] = {"", "{Q}", "{1", "2W", " // "};
  for (size_t i = 0; i < UR_COUNT_OF(texts); i++)
    assert_false(ur_mana_cost_read(&(ur_mana_cost){0}, texts[i]));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(chances_equal_those_over_all_hands),
      cmocka_unit_test(a_land_that_searches_gives_what_it_can_find),
      cmocka_unit_test(a_cost_that_cannot_be_read_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
