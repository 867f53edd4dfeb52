// Small things that the server and its jobs both need.
#ifndef UR_SERVE_COMMON_H
#define UR_SERVE_COMMON_H

#include <stddef.h>

#include "serve.h"

// Sets *why, and gives false.
__attribute__((format(printf, 2, 3))) bool serve_fail(serve_message *why, const char *format, ...);

// Seconds on a clock that never goes back.
double serve_now(void);

// Zero-initialise, and free `bytes`.
typedef struct {
  char *bytes;
  size_t length, room;
} serve_buffer;

// Both give false when memory runs out.
bool serve_buffer_reserve(serve_buffer *buffer, size_t more);
bool serve_buffer_add(serve_buffer *buffer, const char *bytes, size_t length);

// Adds all that is left of a file. False sets errno.
bool serve_buffer_read(serve_buffer *buffer, int file);

// False sets errno.
bool serve_write_all(int file, const char *bytes, size_t length);

#endif
