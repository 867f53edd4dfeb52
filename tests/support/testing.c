#include "support/testing.h"

void require_ok(ur_status status, const ur_diag *diag, const char *file, int line) {
  if (status == UR_OK)
    return;
  print_error("status %d at %s:%u: %s\n%s\n", status, diag->file, diag->line, diag->message,
              diag->excerpt);
  _fail(file, line);
}

// SplitMix64.
uint64_t random_u64(test_random *random) {
  uint64_t z = random->state += UINT64_C(0x9E3779B97F4A7C15);
  z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
  return z ^ z >> 31;
}

ur_u128 random_u128(test_random *random) {
  ur_u128 high = random_u64(random);
  return high << 64 | random_u64(random);
}

uint64_t random_below(test_random *random, uint64_t bound) { return random_u64(random) % bound; }
