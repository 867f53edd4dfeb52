// Shards' ranges and the uniting of records, against brute force.
#include "base/hash.h"
#include "search/shard.h"
#include "search/unite.h"
#include "support/testing.h"

enum { CANDIDATES = 12, MOST_RECORDS = 6, ROUNDS = 2000 };

TEST(shards_tile_the_space_evenly) {
  const ur_u128 lasts[] = {0, 1, 6, 7, 99, ur_mask(64), ur_mask(128) - 1, ur_mask(128)};
  for (size_t i = 0; i < UR_COUNT_OF(lasts); i++)
    for (uint32_t count = 1; count <= 12; count++) {
      ur_u128 next = 0;
      for (uint32_t index = 1; index <= count; index++) {
        ur_range range;
        assert_int_equal(ur_shard_range(&range, (ur_shard){index, count}, lasts[i]),
                         index - 1 <= lasts[i]);
        if (index - 1 > lasts[i])
          continue;
        assert_true(range.low == next && lasts[i] / count - (range.high - range.low) <= 1);
        assert_int_equal(ur_shard_holding(range.low, count, lasts[i]), index);
        assert_int_equal(ur_shard_holding(range.high, count, lasts[i]), index);
        next = range.high + 1;
      }
      assert_true(next - 1 == lasts[i]);
    }
}

static unsigned below(uint64_t *seed, unsigned bound) {
  return (unsigned)(ur_splitmix64(seed) % bound);
}

static ur_stretch random_range(uint64_t *seed) {
  unsigned first = below(seed, CANDIDATES);
  return (ur_stretch){.first = first, .last = first + below(seed, CANDIDATES - first)};
}

// Sets of candidates are bit masks.
static unsigned set_of(const ur_stretch *s) {
  return (2U << (unsigned)s->last) - (1U << (unsigned)s->first);
}

typedef struct {
  unsigned covered, sure, matches;
} summary;

static summary sum_up(const ur_stretches *stretches) {
  summary sum = {0};
  for (size_t i = 0; i < stretches->count; i++) {
    const ur_stretch *s = &stretches->items[i];
    sum.covered |= set_of(s);
    sum.sure |= s->left_out ? 0 : set_of(s);
    for (size_t m = 0; m < s->match_count; m++)
      sum.matches |= 1U << (unsigned)s->matches[m];
  }
  return sum;
}

// The matches are the multiples of 3.
static void add_matches(ur_stretches *records, uint64_t *seed) {
  ur_u128 matches[CANDIDATES];
  ur_stretch record = random_range(seed);
  record.left_out = below(seed, 2);
  record.matches = matches;
  for (ur_u128 n = record.first; n <= record.last; n++)
    if (n % 3 == 0 && (!record.left_out || below(seed, 2)))
      matches[record.match_count++] = n;
  assert_true(ur_stretches_insert(records, records->count, &record));
}

TEST(united_matches_keep_all_that_any_record_knows) {
  for (uint64_t round = 0; round < ROUNDS; round++) {
    uint64_t seed = round;
    ur_stretches records = {0}, united = {0};
    for (unsigned i = below(&seed, MOST_RECORDS + 1); i > 0; i--)
      add_matches(&records, &seed);
    assert_int_equal(ur_unite(&united, &(ur_clash){0}, &records), UR_OK);
    summary expected = sum_up(&records), got = sum_up(&united);
    assert_memory_equal(&got, &expected, sizeof got);
    size_t count = 0;
    for (size_t i = 0; i < united.count; i++) {
      assert_true(i == 0 || united.items[i - 1].last < united.items[i].first);
      count += united.items[i].match_count;
    }
    assert_int_equal(count, ur_popcount(expected.matches));
    ur_stretches_release(&records);
    ur_stretches_release(&united);
  }
}

// Each candidate's value is its own number.
static void add_counts(ur_stretches *records, ur_stretch record) {
  ur_counts counts = {.most_values = CANDIDATES};
  for (ur_u128 n = record.first; n <= record.last; n++)
    assert_int_equal(ur_counts_add(&counts, n, 1), UR_OK);
  record.counts = &counts;
  assert_true(ur_stretches_insert(records, records->count, &record));
  ur_counts_release(&counts);
}

static unsigned most_coverable(const ur_stretches *records, size_t from, unsigned taken) {
  if (from == records->count)
    return ur_popcount(taken);
  unsigned own = set_of(&records->items[from]), without = most_coverable(records, from + 1, taken);
  unsigned with = own & taken ? 0 : most_coverable(records, from + 1, taken | own);
  return with > without ? with : without;
}

TEST(united_counts_cover_the_most_and_count_nothing_twice) {
  for (uint64_t round = 0; round < ROUNDS; round++) {
    uint64_t seed = round;
    ur_stretches records = {0}, united = {0};
    for (unsigned i = below(&seed, MOST_RECORDS + 1); i > 0; i--)
      add_counts(&records, random_range(&seed));
    assert_int_equal(ur_unite(&united, &(ur_clash){0}, &records), UR_OK);
    assert_int_equal(ur_popcount(sum_up(&united).covered), most_coverable(&records, 0, 0));
    for (size_t i = 0; i < united.count; i++)
      for (unsigned n = 0; n < CANDIDATES; n++)
        assert_int_equal(ur_counts_slot(united.items[i].counts, n)->count,
                         set_of(&united.items[i]) >> n & 1);
    ur_stretches_release(&records);
    ur_stretches_release(&united);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(shards_tile_the_space_evenly),
      cmocka_unit_test(united_matches_keep_all_that_any_record_knows),
      cmocka_unit_test(united_counts_cover_the_most_and_count_nothing_twice),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
