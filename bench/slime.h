// Minecraft's slime chunk rule, for the plain-C baselines.
#ifndef UR_BENCH_SLIME_H
#define UR_BENCH_SLIME_H

#include <stdbool.h>
#include <stdint.h>

static inline bool has_slimes(uint64_t seed, uint32_t x, uint32_t z) {
  int64_t offset = (int64_t)(int32_t)(4987142 * x * x) + (int32_t)(5947611 * x) +
                   INT64_C(4392871) * (int32_t)(z * z) + (int32_t)(389711 * z);
  uint64_t state = (seed + (uint64_t)offset) ^ 987234911 ^ 0x5DEECE66D;
  uint32_t bits;
  do {
    state = state * 0x5DEECE66D + 11;
    bits = (state >> 17) & INT32_MAX;
  } while (bits >= INT32_MAX / 10 * 10);
  return bits % 10 == 0;
}

#endif
