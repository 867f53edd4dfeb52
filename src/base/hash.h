// Hashing for tables and sampling. It does not resist an adversary.
#ifndef UR_BASE_HASH_H
#define UR_BASE_HASH_H

#include <stdint.h>

// Folds one more word into a hash, which may start at 0.
static inline uint64_t ur_hash(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ hash >> 32;
}

#endif
