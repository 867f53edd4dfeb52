// SHA-256 (FIPS 180-4), for naming and checking what is kept on disk.
#ifndef UR_BASE_SHA256_H
#define UR_BASE_SHA256_H

#include <stddef.h>

enum { UR_DIGEST_LENGTH = 64 };

typedef struct {
  char text[UR_DIGEST_LENGTH + 1]; // Lower-case hexadecimal.
} ur_digest;

ur_digest ur_sha256(const void *bytes, size_t length);

#endif
