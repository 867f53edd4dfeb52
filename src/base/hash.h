// Hashing for tables and sampling. It does not resist an adversary.
#ifndef UR_BASE_HASH_H
#define UR_BASE_HASH_H

#include <stdint.h>

// Folds one more word into a hash, which may start at 0.
static inline uint64_t ur_hash(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ hash >> 32;
}

// SplitMix64: Steele, Lea and Flood, OOPSLA 2014, with Stafford's mixer 13.
static inline uint64_t ur_splitmix64(uint64_t *state) {
  uint64_t z = *state += UINT64_C(0x9E3779B97F4A7C15);
  z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
  return z ^ z >> 31;
}

#endif
