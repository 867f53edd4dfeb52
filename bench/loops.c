// Usage: bench_loops WORK COUNT < NUMBERS
//
// The plain-C baselines for `sweep`: tries the candidates below COUNT in turn, drops each at its
// first mismatch, and prints those that fit. docs/speed.md gives each WORK and its NUMBERS.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "slime.h"

enum { MAX_NUMBERS = 64 };

typedef struct {
  int64_t at[MAX_NUMBERS];
  uint32_t count;
} numbers;

static uint32_t seeding_step(uint32_t word, uint32_t index) {
  return 1812433253U * (word ^ (word >> 30)) + index;
}

static uint32_t temper(uint32_t word) {
  word ^= word >> 11;
  word ^= (word << 7) & 0x9D2C5680U;
  word ^= (word << 15) & 0xEFC60000U;
  return word ^ (word >> 18);
}

// Works out only the words that it needs. Like php_mt_seed, it leaves out PHP's rare redraw.
static inline bool twister_fits(uint32_t seed, const numbers *seen, int shift, uint64_t bound) {
  uint32_t near = seed, far = seed;
  for (uint32_t i = 1; i < 397; i++)
    far = seeding_step(far, i);
  for (uint32_t i = 0; i < seen->count; i++) {
    uint32_t top = near & 0x80000000U;
    near = seeding_step(near, i + 1);
    far = seeding_step(far, i + 397);
    uint32_t word = far ^ ((top | (near & 0x7FFFFFFFU)) >> 1) ^ (near & 1) * 0x9908B0DFU;
    if ((int64_t)((temper(word) >> shift) % bound) != seen->at[i])
      return false;
  }
  return true;
}

static bool glibc_fits(uint32_t seed, const numbers *seen) {
  uint32_t words[344 + MAX_NUMBERS];
  words[0] = seed ? seed : 1;
  for (int i = 1; i < 34; i++)
    words[i] = i < 31 ? (uint32_t)(words[i - 1] * UINT64_C(16807) % INT32_MAX) : words[i - 31];
  for (uint32_t i = 34; i < 344 + seen->count; i++) {
    words[i] = words[i - 31] + words[i - 3];
    if (i >= 344 && words[i] >> 1 != seen->at[i - 344])
      return false;
  }
  return true;
}

static bool slime_fits(uint64_t seed, const numbers *chunks) {
  for (uint32_t i = 0; i + 1 < chunks->count; i += 2)
    if (!has_slimes(seed, (uint32_t)chunks->at[i], (uint32_t)chunks->at[i + 1]))
      return false;
  return true;
}

static uint32_t pokemon_step(uint32_t *state) {
  *state = *state * 0x41C64E6D + 0x6073;
  return *state >> 16;
}

// Tests the frame at *state, and moves on to the next.
static bool shiny_fits(uint32_t *state, const numbers *wanted) {
  uint32_t low = pokemon_step(state), ahead = *state, high = pokemon_step(&ahead);
  if ((wanted->at[1] ^ wanted->at[2] ^ low ^ high) >= 8)
    return false;
  pokemon_step(&ahead);
  return wanted->count < 5 ||
         ((high << 16 | low) % 25 == wanted->at[3] && (pokemon_step(&ahead) & 31) == wanted->at[4]);
}

// A macro, so that each test is compiled into a loop of its own.
#define SEARCH(name, fits)                                                                         \
  if (strcmp(work, name) == 0) {                                                                   \
    for (uint64_t candidate = 0; candidate < count; candidate++)                                   \
      if (fits)                                                                                    \
        printf("%" PRIu64 "\n", candidate);                                                        \
    return true;                                                                                   \
  }

// False if there is no such work.
static bool search(const char *work, uint64_t count, const numbers *given) {
  uint32_t state = (uint32_t)given->at[0];
  SEARCH("php", twister_fits((uint32_t)candidate, given, 1, UINT64_C(1) << 31))
  SEARCH("php62", twister_fits((uint32_t)candidate, given, 0, 62))
  SEARCH("mt19937", twister_fits((uint32_t)candidate, given, 0, UINT64_C(1) << 32))
  SEARCH("glibc", glibc_fits((uint32_t)candidate, given))
  SEARCH("slime", slime_fits(candidate, given))
  SEARCH("shiny", shiny_fits(&state, given))
  return false;
}

int main(int argc, char **argv) {
  numbers given = {0};
  char line[32];
  while (argc == 3 && given.count < MAX_NUMBERS && fgets(line, sizeof line, stdin))
    given.at[given.count++] = strtoll(line, NULL, 10);
  if (given.count > 0 && search(argv[1], strtoull(argv[2], NULL, 10), &given))
    return 0;
  fputs("usage: bench_loops WORK COUNT < NUMBERS (see docs/speed.md)\n", stderr);
  return 2;
}
