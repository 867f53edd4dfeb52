#include <stdlib.h>

#include "base/sha256.h"
#include "support/testing.h"

static void check(const char *message, size_t length, const char *expected) {
  ur_digest digest = ur_sha256(message, length);
  assert_string_equal(digest.text, expected);
}

TEST(matches_the_examples_of_fips_180) {
  check("abc", 3, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  check("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq", 56,
        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
  static char million[1000000];
  memset(million, 'a', sizeof million);
  check(million, sizeof million,
        "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

// From `head -c LENGTH /dev/zero | sha256sum`.
TEST(pads_at_the_edges_of_a_block) {
  static const char zeros[64];
  check(NULL, 0, "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  check(zeros, 55, "02779466cdec163811d078815c633f21901413081449002f24aa3e80f0b88ef7");
  check(zeros, 63, "c7723fa1e0127975e49e62e753db53924c1bd84b8ac1ac08df78d09270f3d971");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(matches_the_examples_of_fips_180),
      cmocka_unit_test(pads_at_the_edges_of_a_block),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
