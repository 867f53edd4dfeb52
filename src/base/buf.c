#include "base/buf.h"

#include <stdio.h>
#include <string.h>

#include "base/list.h"

static bool make_room(ur_buf *buf, size_t more) {
  size_t total = buf->length + more + 1;
  if (!buf->failed && total > buf->capacity)
    buf->failed = !ur_list_grow(&buf->text, &buf->capacity, total, 1);
  return !buf->failed;
}

void ur_buf_add(ur_buf *buf, const void *bytes, size_t length) {
  if (!make_room(buf, length))
    return;
  if (length)
    memcpy(buf->text + buf->length, bytes, length);
  buf->length += length;
  buf->text[buf->length] = '\0';
}

void ur_buf_puts(ur_buf *buf, const char *text) { ur_buf_add(buf, text, strlen(text)); }

void ur_buf_vprintf(ur_buf *buf, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, format, again);
  va_end(again);
  if (length < 0)
    buf->failed = true;
  else if (make_room(buf, (size_t)length))
    buf->length += (size_t)vsnprintf(buf->text + buf->length, length + 1UL, format, arguments);
}

void ur_buf_printf(ur_buf *buf, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  ur_buf_vprintf(buf, format, arguments);
  va_end(arguments);
}

void ur_buf_free(ur_buf *buf) {
  free(buf->text);
  *buf = (ur_buf){0};
}
