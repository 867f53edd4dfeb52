// Keeps text that came from outside from giving orders to the reader's terminal.
#ifndef UR_BASE_PRINTABLE_H
#define UR_BASE_PRINTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Every control character of ASCII and Latin-1, but for tab and newline.
static inline bool ur_drives_terminal(uint32_t code) {
  return (code < ' ' && code != '\t' && code != '\n') || (code >= 0x7f && code < 0xa0);
}

// How many bytes such a character takes at the start of a UTF-8 string; 0 if another is there.
static inline size_t ur_control_length(const char *text) {
  unsigned char first = (unsigned char)text[0];
  if (first == 0xc2)
    return (unsigned char)text[1] >= 0x80 && ur_drives_terminal((unsigned char)text[1]) ? 2 : 0;
  return first && first < 0x80 && ur_drives_terminal(first);
}

static inline bool ur_is_printable(const char *text) {
  while (*text && !ur_control_length(text))
    text++;
  return !*text;
}

// Makes each of them one space.
static inline void ur_make_printable(char *text) {
  char *to = text;
  while (*text) {
    size_t length = ur_control_length(text);
    *to++ = (char)(length ? ' ' : *text);
    text += length ? length : 1;
  }
  *to = '\0';
}

#endif
