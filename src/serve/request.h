// The body of a POST to api/ask. The server checks it; the job reads it again and acts on it.
#ifndef UR_SERVE_REQUEST_H
#define UR_SERVE_REQUEST_H

#include <jansson.h>

#include "common.h"

typedef struct {
  json_t *root; // Owns the rest.
  const char *command;
  json_t *options, *files, *lines; // Each has the right shape, or is NULL.
  const char *output;              // The option "o", a plain name, or NULL.
  bool streams, uses_sample_cards;
} serve_request;

// False sets *why. Release the request either way.
bool serve_request_read(serve_request *out, const serve_buffer *body, serve_message *why);
void serve_request_release(serve_request *request);

#endif
