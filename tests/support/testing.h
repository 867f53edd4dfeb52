// cmocka, and the seeded randomness that property tests draw from.
#ifndef UR_TESTS_TESTING_H
#define UR_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/diag.h"
#include "base/value.h"

// Defines a test that takes no fixture.
#define TEST(name) static void name(__attribute__((unused)) void **fixture)

// Fails the test, with the diagnostic's message, unless `status` is UR_OK.
#define assert_ok(status, diag) require_ok(status, diag, __FILE__, __LINE__)
void require_ok(ur_status status, const ur_diag *diag, const char *file, int line);

typedef struct {
  uint64_t state;
} test_random;

uint64_t random_u64(test_random *random);
ur_u128 random_u128(test_random *random);
// From 0 to bound - 1.
uint64_t random_below(test_random *random, uint64_t bound);

#endif
