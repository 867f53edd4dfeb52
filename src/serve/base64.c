#include "base64.h"

#include <stdint.h>
#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool serve_is_base64(const char *text, size_t length) {
  size_t used = strspn(text, digits);
  size_t padding = strspn(text + used, "=");
  return length % 4 == 0 && padding <= 2 && used + padding == length;
}

size_t serve_base64_decode(char *out, const char *text, size_t length) {
  size_t count = 0;
  uint32_t bits = 0;
  for (size_t i = 0; i < length && text[i] != '='; i++) {
    bits = bits << 6 | (uint32_t)(strchr(digits, text[i]) - digits);
    if (i % 4)
      out[count++] = (char)(bits >> (6 - 2 * (i % 4)));
  }
  return count;
}

void serve_base64_print(FILE *to, const char *bytes, size_t length) {
  for (size_t at = 0; at < length; at += 3) {
    uint32_t bits = 0;
    for (size_t i = 0; i < 3; i++)
      bits = bits << 8 | (at + i < length ? (unsigned char)bytes[at + i] : 0);
    char group[] = "====";
    for (size_t i = 0; i < 4 && at + i <= length; i++)
      group[i] = digits[bits >> (18 - 6 * i) & 63];
    (void)fwrite(group, 1, 4, to);
  }
}
