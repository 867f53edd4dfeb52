// One of N equal, contiguous parts of a search space.
#ifndef UR_SEARCH_SHARD_H
#define UR_SEARCH_SHARD_H

#include "base/value.h"

// Zero-initialise for a search that is not cut up.
typedef struct {
  uint32_t index, count; // `index` is from 1.
} ur_shard;

// A shard's candidates, as people read them: "seed=0 to seed=255". Empty text if it has none.
typedef struct {
  bool is_known, is_empty;
  ur_range numbers;
  char text[512];
} ur_shard_place;

// Its share of the candidates 0 to `last`; false if it has none. Where they do not divide evenly,
// the first shards get one more. Journals rely on this rule, so it must never change.
bool ur_shard_range(ur_range *out, ur_shard shard, ur_u128 last);

// The index of the one among `count` shards that has this candidate.
uint32_t ur_shard_holding(ur_u128 number, uint32_t count, ur_u128 last);

#endif
