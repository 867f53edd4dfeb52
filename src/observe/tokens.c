#include "observe/tokens.h"

static bool is_delimiter(char c) { return c == ',' || c == ';' || c == '|'; }

static bool is_bracket(char c) {
  return c == '[' || c == ']' || c == '(' || c == ')' || c == '{' || c == '}';
}

static bool separates(char c) { return ur_is_space(c) || is_delimiter(c) || is_bracket(c); }

bool ur_tokens_seek(ur_tokens *tokens) {
  tokens->delimiters = 0;
  for (;;) {
    char c = ur_span_at(tokens->rest, 0);
    bool is_empty_cell = c == '"' && ur_span_at(tokens->rest, 1) == '"';
    if (!separates(c) && !is_empty_cell)
      return tokens->rest.length > 0;
    tokens->delimiters += is_delimiter(c);
    tokens->rest = ur_span_from(tokens->rest, 1U + is_empty_cell);
  }
}

uint32_t ur_character_length(ur_span text, uint32_t at) {
  if (ur_span_at(text, at) != '\'')
    return 0;
  char before = ur_span_at(text, at - 1); // After a word, a quote closes: '12','34'.
  uint32_t length = ur_span_at(text, at + 1) == '\\' ? 4 : 3;
  bool closes = ur_is_digit(before) || ur_is_letter(before) || before == '?';
  return !closes && ur_span_at(text, at + length - 1) == '\'' ? length : 0;
}

bool ur_could_be_decimal_comma(ur_span before, ur_span rest) {
  if (ur_span_at(rest, 0) != ',')
    return false;
  uint32_t start = before.length;
  while (start && ur_is_digit(ur_span_at(before, start - 1)))
    start--;
  uint32_t end = ur_span_skip_digits(rest, 1);
  bool point_before = ur_span_at(before, start - 1) == '.' && ur_span_at(before, start - 2) != '.';
  bool point_after = ur_span_at(rest, end) == '.' && ur_span_at(rest, end + 1) != '.';
  bool in_exponent = ur_lower(ur_span_at(before, start - 1)) == 'e' ||
                     ur_lower(ur_span_at(before, start - 2)) == 'e';
  return start < before.length && end > 1 && !point_before && !point_after && !in_exponent;
}

ur_span ur_tokens_take(ur_tokens *tokens) {
  ur_span rest = tokens->rest;
  const char *text = ur_span_text(rest);
  const char *close = ur_span_at(rest, 0) == '"' ? memchr(text + 1, '"', rest.length - 1) : NULL;
  if (close) {
    tokens->rest = ur_span_from(rest, (uint32_t)(close - text) + 1);
    return ur_span_trim(ur_span_slice(rest, 1, (uint32_t)(close - text)));
  }
  uint32_t end = 0;
  for (; end < rest.length; end++) {
    uint32_t literal = ur_character_length(rest, end);
    if (literal)
      end += literal - 1;
    else if (separates(text[end]) &&
             !(tokens->decimal_commas &&
               ur_could_be_decimal_comma(ur_span_slice(rest, 0, end), ur_span_from(rest, end))))
      break;
  }
  if (ur_is_digit(ur_span_at(rest, end - 1)) && ur_span_starts(ur_span_from(rest, end), " %"))
    end += 2;
  tokens->rest = ur_span_from(rest, end);
  return ur_span_slice(rest, 0, end);
}
