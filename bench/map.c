// Usage: bench_map SEED X Z WIDTH HEIGHT [SIDE]
//
// The plain-C baseline for `map`. Prints the number of slime chunks in a rectangle; or, with SIDE,
// the x, z and number of the first square of that side that has the most.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "slime.h"

typedef struct {
  uint64_t seed;
  int32_t x, z, width, height;
} region;

static bool is_slimy(region r, int32_t column, int32_t row) {
  return has_slimes(r.seed, (uint32_t)(r.x + column), (uint32_t)(r.z + row));
}

static void count(region r) {
  uint64_t total = 0;
  for (int32_t row = 0; row < r.height; row++)
    for (int32_t column = 0; column < r.width; column++)
      total += is_slimy(r, column, row);
  printf("%" PRIu64 "\n", total);
}

// Keeps the last `side` rows, and the sum of each of their columns.
static void find_densest(region r, int32_t side, uint8_t *rows, int32_t *sums) {
  int32_t best = -1, best_x = 0, best_z = 0;
  for (int32_t row = 0; row < r.height; row++) {
    uint8_t *oldest = rows + (size_t)(row % side) * (size_t)r.width;
    for (int32_t column = 0, inside = 0; column < r.width; column++) {
      bool chunk = is_slimy(r, column, row);
      sums[column] += chunk - oldest[column];
      oldest[column] = chunk;
      inside += sums[column] - (column >= side ? sums[column - side] : 0);
      if (inside > best && column >= side - 1 && row >= side - 1) {
        best = inside;
        best_x = r.x + column - side + 1;
        best_z = r.z + row - side + 1;
      }
    }
  }
  printf("%" PRId32 " %" PRId32 " %" PRId32 "\n", best_x, best_z, best);
}

int main(int argc, char **argv) {
  int32_t given[5] = {0};
  for (int i = 2; i < argc && i < 7; i++)
    given[i - 2] = (int32_t)strtol(argv[i], NULL, 10);
  if (argc > 7 || given[2] < 1 || given[3] < 1 || given[4] < 0) {
    fputs("usage: bench_map SEED X Z WIDTH HEIGHT [SIDE]\n", stderr);
    return 2;
  }
  region r = {(uint64_t)strtoll(argv[1], NULL, 10), given[0], given[1], given[2], given[3]};
  if (!given[4]) {
    count(r);
    return 0;
  }
  uint8_t *rows = calloc((size_t)given[4], (size_t)r.width);
  int32_t *sums = calloc((size_t)r.width, sizeof *sums);
  bool has_room = rows && sums;
  if (has_room)
    find_densest(r, given[4], rows, sums);
  free(rows);
  free(sums);
  return has_room ? 0 : 2;
}
