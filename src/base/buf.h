// Text that is built up piece by piece.
#ifndef UR_BASE_BUF_H
#define UR_BASE_BUF_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define UR_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// Zero-initialise to get an empty buffer. `failed` sticks once memory has run out, so a writer
// checks it once, at the end.
typedef struct {
  char *text; // NUL-terminated; NULL until something is added.
  size_t length, capacity;
  bool failed;
} ur_buf;

void ur_buf_add(ur_buf *buf, const void *bytes, size_t length);
void ur_buf_puts(ur_buf *buf, const char *text);
void ur_buf_printf(ur_buf *buf, const char *format, ...) UR_PRINTF(2);
void ur_buf_vprintf(ur_buf *buf, const char *format, va_list arguments);
void ur_buf_free(ur_buf *buf);

#endif
