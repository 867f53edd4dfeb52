// Cutting and comparing pieces of a source. Nothing here depends on the C locale.
#ifndef UR_BASE_SPAN_H
#define UR_BASE_SPAN_H

#include <string.h>

#include "base/diag.h"

// The arguments for a "%.*s" that quotes a span, or the start of a long one.
#define UR_QUOTED(span) ur_span_quoted_length(span), ur_span_text(span)

static inline bool ur_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool ur_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline char ur_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }
static inline bool ur_is_letter(char c) { return ur_lower(c) >= 'a' && ur_lower(c) <= 'z'; }

static inline ur_span ur_span_all(const ur_source *source) {
  return (ur_span){source, 0, (uint32_t)source->length};
}

// Not NUL-terminated.
static inline const char *ur_span_text(ur_span span) { return span.source->text + span.offset; }

// The byte at `index`, or NUL past the end.
static inline char ur_span_at(ur_span span, uint32_t index) {
  return (char)(index < span.length ? ur_span_text(span)[index] : 0);
}

// The bytes from `start` up to, but not including, `end`.
static inline ur_span ur_span_slice(ur_span span, uint32_t start, uint32_t end) {
  return (ur_span){span.source, span.offset + start, end - start};
}

static inline ur_span ur_span_from(ur_span span, uint32_t start) {
  return ur_span_slice(span, start, span.length);
}

static inline ur_span ur_span_trim(ur_span span) {
  while (ur_is_space(ur_span_at(span, 0)))
    span = ur_span_from(span, 1);
  while (span.length && ur_is_space(ur_span_at(span, span.length - 1)))
    span.length--;
  return span;
}

// Whether `span` spells `word`, with ASCII letters in either case.
static inline bool ur_span_is(ur_span span, const char *word) {
  for (uint32_t i = 0; i < span.length; i++)
    if (!word[i] || ur_lower(ur_span_at(span, i)) != ur_lower(word[i]))
      return false;
  return !word[span.length];
}

static inline bool ur_span_has(ur_span span, char c) {
  return memchr(ur_span_text(span), c, span.length) != NULL;
}

// Whether `span` begins with `word`, with ASCII letters in either case.
static inline bool ur_span_starts(ur_span span, const char *word) {
  size_t length = strlen(word);
  return length <= span.length && ur_span_is(ur_span_slice(span, 0, (uint32_t)length), word);
}

// Where the run of bytes from `set` that starts at `at` ends.
static inline uint32_t ur_span_skip(ur_span span, uint32_t at, const char *set) {
  while (ur_span_at(span, at) && strchr(set, ur_span_at(span, at)))
    at++;
  return at;
}

static inline uint32_t ur_span_skip_digits(ur_span span, uint32_t at) {
  while (ur_is_digit(ur_span_at(span, at)))
    at++;
  return at;
}

// Takes the first line off *text, and gives it without its line end.
static inline ur_span ur_span_take_line(ur_span *text) {
  const char *start = ur_span_text(*text);
  const char *end = memchr(start, '\n', text->length);
  ur_span line = ur_span_slice(*text, 0, end ? (uint32_t)(end - start) : text->length);
  *text = ur_span_from(*text, line.length + (end != NULL));
  return line;
}

static inline int ur_span_quoted_length(ur_span span) {
  uint32_t length = span.length < 60 ? span.length : 60;
  while (length && (ur_span_at(span, length) & 0xc0) == 0x80) // Never half a character.
    length--;
  return (int)length;
}

#endif
