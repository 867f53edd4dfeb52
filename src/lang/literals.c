#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "lang/parser.h"

enum { LONGEST_NUMBER = 400 };

typedef struct {
  ur_u128 value;
  unsigned base, least_bits;
  bool is_unsigned;
} integer;

static unsigned digit_value(char digit) {
  if (digit >= '0' && digit <= '9')
    return (unsigned)(digit - '0');
  return digit >= 'a' && digit <= 'f' ? (unsigned)(digit - 'a' + 10) : 99;
}

static const ur_expr *malformed(ur_compiler *c, const ur_token *token) {
  return ur_error(c, token->span, "'%.60s' is not a number", token->name->text);
}

static const ur_expr *real(ur_compiler *c, const ur_token *token, const char *text) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain) {
    ur_have(c, false);
    return &c->no_expr;
  }
  char *suffix = NULL;
  double value = strtod_l(text, &suffix, plain);
  ur_scalar scalar = UR_FLOAT_TYPE(*suffix == 'f' ? 32 : 64);
  if (scalar.bits == 32)
    value = strtof_l(text, NULL, plain);
  freelocale(plain);
  if (strcmp(suffix, "l") == 0 || strcmp(suffix, "m") == 0)
    return ur_refuse(c, token->span, "write a double", "long double and decimal are not supported");
  if (suffix[0] && (suffix[1] || !strchr("fd", suffix[0])))
    return malformed(c, token);
  if (isinf(value))
    return ur_error(c, token->span, "this number is too large for its type");
  return ur_constant(c, ur_scalar_type(scalar), ur_from_double(scalar, value), token->span);
}

// suffix = "u"? ("l" | "ll" | "i" BITS)? "u"?
static bool read_suffix(const ur_compiler *c, integer *number, const char *suffix) {
  number->is_unsigned = *suffix == 'u';
  suffix += number->is_unsigned;
  number->least_bits = ur_int_bits(c);
  const struct {
    char text[4];
    unsigned bits;
  } sizes[] = {{"ll", 64}, {"l", ur_long_bits(c)}, {"i64", 64}, {"i32", 32}};
  for (size_t i = 0; i < UR_COUNT_OF(sizes); i++)
    if (strncmp(suffix, sizes[i].text, strlen(sizes[i].text)) == 0) {
      number->least_bits = sizes[i].bits;
      suffix += strlen(sizes[i].text);
      break;
    }
  if (*suffix == 'u' && !number->is_unsigned) {
    number->is_unsigned = true;
    suffix++;
  }
  return !*suffix;
}

// The first type that holds it. Java writes the bit patterns of negative numbers in hex.
static ur_scalar integer_type(const ur_compiler *c, integer number, bool is_negated) {
  for (unsigned bits = number.least_bits;; bits *= 2) {
    ur_u128 greatest = ur_mask(bits - 1) + (is_negated && !ur_in_c(c) && number.base == 10);
    if (!number.is_unsigned && number.value <= greatest)
      return UR_INT_TYPE(bits);
    if (number.value > ur_mask(bits))
      continue;
    if (ur_in_java(c) && number.base != 10 && !number.is_unsigned)
      return UR_INT_TYPE(bits);
    if (number.is_unsigned || number.base != 10 || ur_in_csharp(c) || bits >= 64)
      return UR_UINT_TYPE(bits);
  }
}

static const ur_expr *whole_number(ur_compiler *c, const ur_token *token, const char *text,
                                   bool is_negated) {
  integer number = {.base = 10};
  bool is_bare_octal = text[0] == '0' && digit_value(text[1]) < 10 && !ur_in_csharp(c);
  if (is_bare_octal) {
    number.base = 8;
  } else if (text[0] == '0' && text[1] && strchr("xob", text[1])) {
    number.base = text[1] == 'x' ? 16 : text[1] == 'o' ? 8 : 2;
    text += 2;
  }
  const char *digit = text;
  for (; digit_value(*digit) < number.base; digit++) {
    if (number.value >> 120 && number.value > (ur_mask(128) - digit_value(*digit)) / number.base)
      return ur_error(c, token->span, "this number passes the limit of 128 bits");
    number.value = number.value * number.base + digit_value(*digit);
  }
  if (is_bare_octal && digit_value(*digit) < 10)
    return ur_refuse(c, token->span, "drop the leading 0",
                     "'%s' starts with 0, so it is octal, "
                     "where %c is no digit",
                     token->name->text, *digit);
  if (digit == text || !read_suffix(c, &number, digit))
    return malformed(c, token);
  if (is_bare_octal && number.value >= 8)
    ur_warn(c, token->span, "drop the leading 0 for decimal, or write 0o for octal",
            "'%s' is octal: it means %llu", token->name->text, (unsigned long long)number.value);
  return ur_constant(c, ur_scalar_type(integer_type(c, number, is_negated)), number.value,
                     token->span);
}

const ur_expr *ur_parse_number(ur_compiler *c, const ur_token *minus) {
  const ur_token *token = ur_next(c);
  if (token->name->length > LONGEST_NUMBER)
    return ur_error(c, token->span, "this number passes the limit of %d digits", LONGEST_NUMBER);
  char text[LONGEST_NUMBER + 2];
  size_t length = 0;
  for (const char *from = token->name->text; *from; from++)
    if (*from != '_' && *from != '\'')
      text[length++] = ur_lower(*from);
  text[length] = text[length + 1] = '\0';
  bool is_real = strpbrk(text, text[1] == 'x' ? ".p" : ".efdm") != NULL;
  const ur_expr *number = is_real ? real(c, token, text) : whole_number(c, token, text, minus);
  return minus ? ur_unary(c, '-', number, ur_since(c, minus)) : number;
}

static uint32_t read_digits(const char **text, unsigned base, unsigned most) {
  uint32_t value = 0;
  for (; most && digit_value(ur_lower(**text)) < base; most--, ++*text)
    value = value * base + digit_value(ur_lower(**text));
  return value;
}

static uint32_t read_escape(ur_compiler *c, const ur_token *token, const char **text) {
  static const char letters[] = "abefnrtv\\'\"?";
  static const char meanings[] = "\a\b\033\f\n\r\t\v\\'\"?";
  if (digit_value(**text) < 8)
    return read_digits(text, 8, 3);
  char letter = *(*text)++;
  if ((letter == 'x' || (letter == 'u' && !ur_in_c(c))) && digit_value(ur_lower(**text)) < 16)
    return read_digits(text, 16, ur_in_c(c) ? 2 : 4);
  const char *known = strchr(letters, letter);
  if (!known)
    ur_error(c, token->span, "unknown escape '\\%c'", letter > ' ' ? letter : '?');
  return known ? (uint32_t)meanings[known - letters] : 0;
}

// A byte in C; a code point in the other dialects.
static uint32_t read_character(ur_compiler *c, const ur_token *token, const char **text) {
  uint32_t code = (unsigned char)*(*text)++;
  if (code == '\\')
    return read_escape(c, token, text);
  if (code < 0xC0 || ur_in_c(c))
    return code;
  code &= code < 0xE0 ? 0x1F : code < 0xF0 ? 0x0F : 0x07;
  while ((**text & 0xC0) == 0x80)
    code = code << 6 | (*(*text)++ & 0x3FU);
  return code;
}

// 'RIFF' is 0x52494646. Only plain ASCII in an int of 32 bits is taken: compilers and code pages
// differ on the rest.
static const ur_expr *packed_characters(ur_compiler *c, const ur_token *token) {
  const char *text = token->name->text;
  bool is_portable = ur_int_bits(c) == 32 && token->name->length <= sizeof "'RIFF'" - 1;
  ur_value value = 0;
  for (uint32_t i = 1; is_portable && i + 1 < token->name->length; i++) {
    is_portable = text[i] != '\\' && (unsigned char)text[i] < 0x80;
    value = value << 8 | (unsigned char)text[i];
  }
  if (!is_portable)
    return ur_refuse(c, token->span, "write the number in hex; text goes in double quotes",
                     "expected one character%s",
                     ur_int_bits(c) == 32 ? ", or up to four in ASCII with no escapes" : "");
  if (!ur_in_model(c, token->span))
    ur_warn(c, token->span, "text goes in double quotes, and an enum's value in none",
            "%s is the number 0x%x", text, (unsigned)value);
  return ur_constant(c, ur_int_type(c), value, token->span);
}

const ur_expr *ur_parse_character(ur_compiler *c) {
  const ur_token *token = ur_next(c);
  const char *text = token->name->text + 1;
  const char *end = token->name->text + token->name->length - 1;
  uint32_t code = read_character(c, token, &text);
  if (text < end && ur_in_c(c))
    return packed_characters(c, token);
  if (text != end || code > 0xFFFF)
    return ur_refuse(c, token->span, "text goes in double quotes", "expected one character");
  const ur_expr *character = ur_constant(c, ur_char_type(c), code, token->span);
  return ur_in_c(c) ? ur_promote(c, character) : character;
}

// string = STRING+
const ur_expr *ur_parse_string(ur_compiler *c) {
  const ur_token *start = ur_peek(c);
  size_t room = 1;
  for (const ur_token *token = start; token->kind == UR_TOKEN_STRING; token++)
    room += token->name->length;
  ur_value *values = room <= UR_MAX_CELLS ? ur_allocate(c, room, sizeof *values) : NULL;
  if (!values)
    return ur_error(c, start->span, "this text passes the limit of %d values", UR_MAX_CELLS);
  uint32_t count = 0;
  while (ur_peek(c)->kind == UR_TOKEN_STRING) {
    const ur_token *token = ur_next(c);
    const char *end = token->name->text + token->name->length - 1;
    for (const char *text = token->name->text + 1; text < end;) {
      uint32_t code = read_character(c, token, &text);
      if (code > 0xFFFF) {
        values[count++] = (0xD7C0 + (code >> 10)) & 0xFFFF;
        code = 0xDC00 + (code & 0x3FF);
      }
      values[count++] = code & ur_mask(ur_char_type(c)->scalar.bits);
    }
  }
  ur_span at = ur_since(c, start);
  count += ur_in_c(c);
  if (count == 0)
    return ur_error(c, at, "an empty string is not supported: an array needs an element");
  const ur_type *type = ur_array_type(c, ur_char_type(c), count, at);
  ur_variable_info *text = ur_new_variable(c, start->name->text, type, UR_STORAGE_CONSTANT, at);
  text->values = values;
  text->is_const = true;
  return ur_place(c, &text->variable, at);
}
