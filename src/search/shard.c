#include "search/shard.h"

bool ur_shard_range(ur_range *out, ur_shard shard, ur_u128 last) {
  *out = (ur_range){0, last};
  if (shard.count <= 1)
    return true;
  // There may be 2^128 candidates, so their number is never formed.
  ur_u128 before = shard.index - 1, each = last / shard.count, longer = last % shard.count + 1;
  out->low = before * each + (before < longer ? before : longer);
  out->high = out->low + each + (before < longer) - 1;
  return before <= last;
}

uint32_t ur_shard_holding(ur_u128 number, uint32_t count, ur_u128 last) {
  if (count <= 1)
    return 1;
  ur_u128 each = last / count, longer = last % count + 1, place = number / (each + 1);
  return (uint32_t)(place < longer ? place : (number - longer) / each) + 1;
}
