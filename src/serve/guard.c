#include "guard.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

#define SCHEME "http://"
enum { SCHEME_PORT = 80 };

bool serve_guard_init(serve_guard *out, uint16_t port, serve_message *why) {
  uint64_t bits[2];
  if (getrandom(bits, sizeof bits, 0) != sizeof bits)
    return serve_fail(why, "cannot draw a random token: %s", strerror(errno));
  (void)snprintf(out->home, sizeof out->home, "/%016" PRIx64 "%016" PRIx64 "/", bits[0], bits[1]);
  out->port = port;
  return true;
}

// Browsers leave out the scheme's own port.
static bool is_named(const serve_guard *guard, const char *host, const char *name) {
  char whole[32];
  (void)snprintf(whole, sizeof whole, "%s:%u", name, guard->port);
  return strcasecmp(host, whole) == 0 || (guard->port == SCHEME_PORT && !strcasecmp(host, name));
}

bool serve_allows_host(const serve_guard *guard, const char *host) {
  return host && (is_named(guard, host, "127.0.0.1") || is_named(guard, host, "localhost"));
}

bool serve_allows_origin(const serve_guard *guard, const char *origin) {
  return !origin || (strncmp(origin, SCHEME, strlen(SCHEME)) == 0 &&
                     serve_allows_host(guard, origin + strlen(SCHEME)));
}

// It takes the same time however much of the token is right.
const char *serve_after_token(const serve_guard *guard, const char *path) {
  if (*path != '/' || strcspn(path + 1, "/") != SERVE_TOKEN_DIGITS)
    return NULL;
  volatile unsigned difference = 0;
  for (size_t i = 1; i <= SERVE_TOKEN_DIGITS; i++)
    difference |= (unsigned char)(path[i] ^ guard->home[i]);
  return difference ? NULL : path + 1 + SERVE_TOKEN_DIGITS;
}
