#include "common.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16 };

bool serve_fail(serve_message *why, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(why->text, sizeof why->text, format, arguments);
  va_end(arguments);
  return false;
}

double serve_now(void) {
  struct timespec now;
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool serve_buffer_reserve(serve_buffer *buffer, size_t more) {
  if (buffer->bytes && buffer->room - buffer->length >= more)
    return true;
  size_t room = 2 * buffer->length + more + 1;
  char *grown = realloc(buffer->bytes, room);
  if (!grown)
    return false;
  buffer->bytes = grown;
  buffer->room = room;
  return true;
}

bool serve_buffer_add(serve_buffer *buffer, const char *bytes, size_t length) {
  if (!serve_buffer_reserve(buffer, length))
    return false;
  memcpy(buffer->bytes + buffer->length, bytes, length);
  buffer->length += length;
  return true;
}

bool serve_buffer_read(serve_buffer *buffer, int file) {
  while (serve_buffer_reserve(buffer, BLOCK_BYTES)) {
    ssize_t got = read(file, buffer->bytes + buffer->length, BLOCK_BYTES);
    if (got <= 0)
      return got == 0;
    buffer->length += (size_t)got;
  }
  return false;
}

bool serve_write_all(int file, const char *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t put = write(file, bytes + done, length - done);
    if (put < 0)
      return false;
    done += (size_t)put;
  }
  return true;
}
