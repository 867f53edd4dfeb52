// Sets against bit masks over the keys 0 to 63.
#include "solve/set.h"
#include "support/testing.h"

enum { KEYS = 64, ROUNDS = 20000 };

static uint64_t mask_of(const ur_set *set) {
  uint64_t mask = 0;
  for (uint32_t i = 0; i < set->count; i++) {
    ur_range piece = set->pieces[i];
    assert_true(piece.low <= piece.high && piece.high < KEYS);
    assert_true(i == 0 || set->pieces[i - 1].high + 1 < piece.low);
    mask |= (uint64_t)(ur_mask((unsigned)piece.high + 1) ^ ur_mask((unsigned)piece.low));
  }
  return mask;
}

static void expect_members(ur_set set, uint64_t members) {
  assert_int_equal(set.widened ? mask_of(&set) & members : mask_of(&set), members);
}

static ur_range random_range(test_random *random, uint64_t keys) {
  uint64_t low = random_below(random, keys);
  return (ur_range){low, low + random_below(random, random_below(random, keys - low) / 3 + 1)};
}

static ur_set random_set(test_random *random, uint64_t keys) {
  ur_set set = {0};
  for (uint64_t n = random_below(random, UR_SET_PIECES + 1); n > 0; n--)
    ur_set_add(&set, random_range(random, keys));
  return set;
}

TEST(algebra_matches_bit_masks) {
  test_random random = {1};
  for (int round = 0; round < ROUNDS; round++) {
    ur_set a = random_set(&random, KEYS);
    ur_set b = random_set(&random, KEYS);
    ur_range range = random_range(&random, KEYS);
    ur_set within = ur_set_of(range);
    uint64_t x = mask_of(&a);
    uint64_t y = mask_of(&b);
    uint64_t r = mask_of(&within);
    expect_members(ur_set_intersection(&a, &b), x & y);
    expect_members(ur_set_clip(&a, range), x & r);
    expect_members(ur_set_complement(&a, range), ~x & r);
    assert_int_equal(ur_set_covers(&a, range), (x & r) == r);
    assert_int_equal(ur_set_meets(&a, range), (x & r) != 0);
    assert_int_equal(ur_set_includes(&a, &b), (x & y) == y);
    assert_int_equal(ur_set_equal(&a, &b), x == y);
    assert_true(ur_set_size(&a) == ur_popcount(x));
    ur_set_unite(&a, &b);
    expect_members(a, x | y);
  }
}

TEST(residues_match_bit_masks) {
  test_random random = {2};
  for (int round = 0; round < ROUNDS; round++) {
    uint64_t modulus = 1 + random_below(&random, KEYS);
    uint64_t by = random_below(&random, 200);
    ur_set keys = random_set(&random, KEYS);
    ur_set residues = random_set(&random, modulus);
    uint64_t rotated = 0;
    uint64_t negated = 0;
    uint64_t unfolded = 0;
    uint64_t divided = 0;
    for (uint64_t key = 0; key < KEYS; key++) {
      uint64_t member = ur_set_has(&keys, key);
      rotated |= member << (key + by) % modulus;
      negated |= member << (modulus - key % modulus) % modulus;
      unfolded |= (member & ur_set_has(&residues, key % modulus)) << key;
      divided |= (uint64_t)(member && key % modulus == 0) << key / modulus;
    }
    expect_members(ur_set_rotate(&keys, by, modulus), rotated);
    expect_members(ur_set_negate(&keys, modulus), negated);
    expect_members(ur_set_unfold(&residues, modulus, &keys), unfolded);
    expect_members(ur_set_divide(&keys, modulus), divided);
  }
}

TEST(a_ninth_piece_fills_the_narrowest_gap) {
  ur_set set = {0};
  for (ur_u128 key = 0; key < 40; key += 5)
    ur_set_add(&set, (ur_range){key, key});
  assert_false(set.widened);
  ur_set_add(&set, (ur_range){17, 17});
  assert_true(set.widened);
  assert_true(ur_set_has(&set, 16) && ur_set_size(&set) == 10);
}

TEST(the_greatest_key_does_not_wrap) {
  ur_u128 top = ur_mask(128);
  ur_set set = {0};
  ur_set_add_arc(&set, top - 1, 3, 0);
  assert_int_equal(set.count, 2);
  assert_true(ur_set_size(&set) == 4 && ur_set_has(&set, top) && ur_set_has(&set, 1));
  ur_set rest = ur_set_complement(&set, (ur_range){0, top});
  assert_true(rest.count == 1 && ur_set_covers(&rest, (ur_range){2, top - 2}));
  ur_set_unite(&set, &rest);
  assert_true(set.count == 1 && ur_set_size(&set) == 0x1p128);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(algebra_matches_bit_masks),
      cmocka_unit_test(residues_match_bit_masks),
      cmocka_unit_test(a_ninth_piece_fills_the_narrowest_gap),
      cmocka_unit_test(the_greatest_key_does_not_wrap),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
