// Usage: bench_scan FIRST COUNT < DRAWS
//
// The plain-C baseline for `crack`: tries COUNT states of java.util.Random in turn, drops each at
// its first mismatch, and prints those that fit. docs/speed.md gives the form of DRAWS.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DRAWS = 4096 };

static const uint64_t MULTIPLIER = 0x5DEECE66D, INCREMENT = 11, MASK = (UINT64_C(1) << 48) - 1;

typedef struct {
  uint64_t multiplier, increment; // The unseen steps before the draw, as one.
  uint64_t bound, low, high;
  bool inside;
} draw;

static uint64_t next_int(uint64_t *state, uint64_t bound) {
  for (;;) {
    *state = (*state * MULTIPLIER + INCREMENT) & MASK;
    uint64_t bits = *state >> 17;
    if ((bound & (bound - 1)) == 0)
      return bits * bound >> 31;
    if (bits - bits % bound + bound - 1 <= INT32_MAX)
      return bits % bound;
  }
}

static bool fits(uint64_t state, const draw *draws, size_t count) {
  for (const draw *d = draws; d < draws + count; d++) {
    state = state * d->multiplier + d->increment;
    uint64_t value = next_int(&state, d->bound);
    if ((d->low <= value && value <= d->high) != d->inside)
      return false;
  }
  return true;
}

// Returns how many draws it read, or 0 if the input is malformed or too long.
static size_t read_draws(draw *draws) {
  size_t count = 0;
  draw next = {.multiplier = 1};
  char line[128];
  while (fgets(line, sizeof line, stdin)) {
    char *rest = line + strcspn(line, " ");
    uint64_t number = strtoull(rest, &rest, 10);
    if (strncmp(line, "skip ", 5) == 0) {
      for (; number > 0; number--) {
        next.multiplier *= MULTIPLIER;
        next.increment = next.increment * MULTIPLIER + INCREMENT;
      }
      continue;
    }
    next.inside = strncmp(line, "in ", 3) == 0;
    if ((!next.inside && strncmp(line, "out ", 4) != 0) || number == 0 || number > INT32_MAX ||
        count == MAX_DRAWS)
      return 0;
    next.bound = number;
    next.low = strtoull(rest, &rest, 10);
    next.high = strtoull(rest, &rest, 10);
    draws[count++] = next;
    next = (draw){.multiplier = 1};
  }
  return count;
}

int main(int argc, char **argv) {
  static draw draws[MAX_DRAWS];
  size_t count = argc == 3 ? read_draws(draws) : 0;
  if (count == 0) {
    fputs("usage: bench_scan FIRST COUNT < DRAWS (see docs/speed.md)\n", stderr);
    return 2;
  }
  uint64_t first = strtoull(argv[1], NULL, 10);
  uint64_t end = first + strtoull(argv[2], NULL, 10);
  for (uint64_t state = first; state < end; state++)
    if (fits(state, draws, count))
      printf("%" PRIu64 "\n", state);
  return 0;
}
