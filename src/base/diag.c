#include "base/diag.h"

#include <stdio.h>
#include <string.h>

#include "base/printable.h"

enum { BYTES_BEFORE_CARET = 70, EXCERPT_BYTES = 160 };

static bool continues_character(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

static uint32_t count_characters(const char *from, const char *to) {
  uint32_t count = 0;
  for (; from < to; from++)
    count += !continues_character(*from);
  return count;
}

uint32_t ur_span_line(ur_span at) {
  if (!at.source)
    return 0;
  uint32_t line = 1;
  for (size_t i = 0; i < at.offset && i < at.source->length; i++)
    line += at.source->text[i] == '\n';
  return line;
}

// Control characters become spaces: they would move the caret, or drive the reader's terminal.
static void blank_controls(char *text) {
  ur_make_printable(text);
  for (; *text; text++)
    if (*text == '\t' || *text == '\n')
      *text = ' ';
}

static void quote_place(ur_diag *diag, ur_span at) {
  const char *text = at.source->text;
  const char *place = text + (at.offset < at.source->length ? at.offset : at.source->length);
  const char *start = place;
  while (start > text && start[-1] != '\n')
    start--;
  diag->column = count_characters(start, place) + 1;
  if (place - start > BYTES_BEFORE_CARET)
    start = place - BYTES_BEFORE_CARET;
  while (start < place && continues_character(*start))
    start++;
  const char *end = place;
  while (*end && *end != '\n' && end - start < EXCERPT_BYTES)
    end++;
  while (end > place && continues_character(*end))
    end--;
  memcpy(diag->excerpt, start, (size_t)(end - start));
  blank_controls(diag->excerpt);
  diag->caret = count_characters(start, place);
  diag->width = count_characters(place, at.length < end - place ? place + at.length : end);
}

// Formats into `out`; what does not fit is cut between characters.
static void format_line(char *out, size_t size, const char *format, va_list arguments) {
  if (vsnprintf(out, size, format, arguments) >= (int)size) {
    size_t end = size - 2;
    while (end > 0 && continues_character(out[end]))
      end--;
    out[end] = '\0';
  }
  blank_controls(out);
}

void ur_diag_place(ur_diag *diag, const char *file, uint64_t line, uint64_t column) {
  if (!diag)
    return;
  snprintf(diag->file, sizeof diag->file, "%s", file);
  ur_make_printable(diag->file);
  diag->line = line < UINT32_MAX ? (uint32_t)line : UINT32_MAX;
  diag->column = column < UINT32_MAX ? (uint32_t)column : UINT32_MAX;
}

void ur_diag_set(ur_diag *diag, ur_span at, const char *format, ...) {
  if (!diag)
    return;
  ur_diag fresh = {0}; // The arguments may quote the old message.
  va_list arguments;
  va_start(arguments, format);
  format_line(fresh.message, sizeof fresh.message, format, arguments);
  va_end(arguments);
  if (at.source) {
    ur_diag_place(&fresh, at.source->name, ur_span_line(at), 1);
    quote_place(&fresh, at);
  }
  *diag = fresh;
}

void ur_diag_hint(ur_diag *diag, const char *format, ...) {
  if (!diag)
    return;
  va_list arguments;
  va_start(arguments, format);
  format_line(diag->hint, sizeof diag->hint, format, arguments);
  va_end(arguments);
}
