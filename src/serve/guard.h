// Who may use the server: whoever knows its token, from its own page or from no page at all.
#ifndef UR_SERVE_GUARD_H
#define UR_SERVE_GUARD_H

#include "common.h"

enum { SERVE_TOKEN_DIGITS = 32 };

typedef struct {
  char home[SERVE_TOKEN_DIGITS + 3]; // "/TOKEN/"
  uint16_t port;
} serve_guard;

// Draws a new token. False sets *why.
bool serve_guard_init(serve_guard *out, uint16_t port, serve_message *why);

// Each takes a header's value, or NULL if there is none. The first defeats DNS rebinding.
bool serve_allows_host(const serve_guard *guard, const char *host);
bool serve_allows_origin(const serve_guard *guard, const char *origin);

// What follows "/TOKEN" in a path, which is empty or starts with a slash; NULL for a wrong token.
const char *serve_after_token(const serve_guard *guard, const char *path);

#endif
