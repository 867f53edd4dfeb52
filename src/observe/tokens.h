// Cuts a line of a list into values.
#ifndef UR_OBSERVE_TOKENS_H
#define UR_OBSERVE_TOKENS_H

#include "base/span.h"

typedef struct {
  ur_span rest;        // Of the line.
  bool decimal_commas; // 0,731 is one token.
  unsigned delimiters; // Commas, semicolons and bars between the last token and this one.
} ur_tokens;

// Moves to the next token, past blanks, brackets and delimiters. False at the end of the line.
bool ur_tokens_seek(ur_tokens *tokens);

// Takes the token at the front, without its double quotes.
ur_span ur_tokens_take(ur_tokens *tokens);

// The length of the character literal that starts `at` bytes into `text`, or 0.
uint32_t ur_character_length(ur_span text, uint32_t at);

// Whether the comma that follows `before` and starts `rest` could be a decimal comma.
bool ur_could_be_decimal_comma(ur_span before, ur_span rest);

#endif
