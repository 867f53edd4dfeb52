#include "check/prover/samples.h"

#include "base/hash.h"

enum { MOST_PLAIN_STEPS = 1 << 19, NEARBY_KEYS = 16 };

static uint64_t next_word(uint64_t *seed) { return ur_hash(ur_hash(0, ++*seed), 1); }

static ur_u128 any_key(uint64_t *seed, ur_range range) {
  ur_u128 word = (ur_u128)next_word(seed) << 64;
  word |= next_word(seed);
  ur_u128 size = range.high - range.low + 1;
  return range.low + (size ? word % size : word);
}

ur_u128 ur_sample_key(uint64_t *seed, size_t round, ur_scalar type, ur_range range) {
  ur_u128 plain = ur_plain_key(type, range);
  if (round < 3)
    return round == 0 ? plain : round == 1 ? range.high : range.low;
  uint64_t word = next_word(seed);
  ur_u128 near = word >> 8 & (word & 64 ? 15 : 1);
  ur_u128 power = (ur_u128)1 << (word >> 16) % type.bits;
  ur_u128 key = 0;
  switch (round % 4 == 3 ? 7 : word % 8) {
  case 0: key = range.low + near; break;
  case 1: key = range.high - near; break;
  case 2: key = word & 128 ? plain + near : plain - near; break;
  case 3: key = plain + power - near; break;
  case 4: key = plain + (any_key(seed, range) & (power - 1)); break;
  default: return any_key(seed, range);
  }
  return ur_range_has(range, key) ? key : any_key(seed, range);
}

bool ur_slice_sample(ur_slice *slice, uint64_t *seed, size_t rounds) {
  for (size_t round = 0; round < rounds; round++) {
    for (size_t i = 0; i < slice->inputs.count; i++) {
      uint32_t place = slice->inputs.items[i];
      ur_scalar type = ur_slice_node(slice, place)->type;
      slice->values[place] =
          ur_from_key(type, ur_sample_key(seed, round, type, slice->ranges[place]));
    }
    if (ur_slice_compute(slice))
      return true;
  }
  return false;
}

// Keeps the key only if the slice holds with it.
static bool try_key(ur_slice *slice, uint32_t place, ur_u128 key, size_t *spent) {
  if (*spent > MOST_PLAIN_STEPS)
    return false;
  *spent += slice->steps.count;
  ur_value before = slice->values[place];
  slice->values[place] = ur_from_key(ur_slice_node(slice, place)->type, key);
  if (ur_slice_compute(slice))
    return true;
  slice->values[place] = before;
  return false;
}

// Tries the nearest keys, then bisects as if the slice held from some key on.
static void approach_zero(ur_slice *slice, uint32_t place, size_t *spent) {
  const ur_node *node = ur_slice_node(slice, place);
  ur_u128 plain = ur_plain_key(node->type, node->range);
  ur_u128 key = ur_key(node->type, slice->values[place]);
  bool above = key > plain;
  ur_u128 holds = above ? key - plain : plain - key;
  for (ur_u128 fails = 0; fails < holds;) {
    ur_u128 distance = fails < NEARBY_KEYS ? fails : fails + (holds - fails) / 2;
    if (try_key(slice, place, above ? plain + distance : plain - distance, spent))
      holds = distance;
    else
      fails = distance + 1;
  }
}

void ur_slice_make_plain(ur_slice *slice) {
  size_t spent = 0;
  for (int pass = 0; pass < 2; pass++)
    for (size_t i = slice->inputs.count; i-- > 0;)
      approach_zero(slice, slice->inputs.items[i], &spent);
}
