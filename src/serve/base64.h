// Base 64 with padding, as in RFC 4648: how a file's bytes travel in JSON.
#ifndef UR_SERVE_BASE64_H
#define UR_SERVE_BASE64_H

#include <stdbool.h>
#include <stdio.h>

bool serve_is_base64(const char *text, size_t length);

// `text` must be valid, and `out` have room for `length` bytes. Gives how many it holds.
size_t serve_base64_decode(char *out, const char *text, size_t length);

void serve_base64_print(FILE *to, const char *bytes, size_t length);

#endif
