// One observed value, as the set of keys that it accepts.
#include "base/decimal.h"
#include "observe/reader.h"
#include "observe/value_text.h"

#include <math.h>

typedef struct {
  const ur_type *type;
  char point;
  ur_diag *diag;
} context;

static void accept_nothing(ur_entry *entry, ur_scalar type) {
  entry->keys = ur_full_range(type);
  entry->excluded = true;
}

// For 1,234,567 and its like: the mark between the groups. Else NUL.
static char thousands_mark(ur_span text) {
  uint32_t start = ur_span_at(text, 0) == '-';
  uint32_t at = ur_span_skip_digits(text, start);
  char mark = ur_span_at(text, at);
  if (!mark || !strchr(",. '", mark) || at == start || at > start + 3 ||
      ur_span_at(text, start) == '0')
    return 0;
  while (ur_span_at(text, at) == mark && ur_span_skip_digits(text, at + 1) == at + 4)
    at += 4;
  return (char)(at == text.length ? mark : 0);
}

static ur_status fail_ambiguous_mark(const context *c, ur_span text, char mark) {
  ur_diag_set(c->diag, text, "%.*s is ambiguous: the %s could mark thousands or a fraction",
              UR_QUOTED(text), mark == ',' ? "comma" : "point");
  ur_diag_hint(c->diag, "save numbers with no thousands separator, and fractions with a point");
  return UR_ERR_INPUT;
}

// Reads an integer that a spreadsheet has formatted: 1,234,567 or 4,0. False if it is not one.
static bool scan_formatted(ur_integer *out, ur_span text, char mark) {
  char plain[64];
  ur_source source = {.name = "", .text = plain, .length = 0};
  if (text.length >= sizeof plain)
    return false;
  for (uint32_t i = 0; i < text.length; i++) {
    char c = ur_span_at(text, i);
    if (c != mark)
      plain[source.length++] = (char)(c == ',' ? '.' : c);
  }
  plain[source.length] = '\0';
  return ur_integer_parse(out, ur_span_all(&source), NULL) == UR_OK;
}

// A spreadsheet shows a long integer as 1.23457E+11, where a person would write no plus.
static bool has_lost_digits(ur_span text) {
  ur_decimal decimal;
  return ur_span_has(ur_span_from(text, 1), '+') &&
         ur_decimal_scan(&decimal, text, ur_span_has(text, ',') ? ',' : '.') &&
         decimal.exponent > 0;
}

static ur_status read_integer(ur_integer *out, const context *c, ur_span text) {
  ur_value value = 0;
  char first = ur_span_at(text, 0);
  ur_scalar type = c->type->scalar;
  if (!ur_is_digit(first) && first != '-' && first != '+') {
    UR_TRY(ur_value_parse(&value, text, c->type, c->diag));
    *out = ur_integer_of(type, value);
    return UR_OK;
  }
  if (ur_span_skip_digits(text, 1) == text.length)
    return ur_integer_parse(out, text, c->diag);

  char mark = thousands_mark(text);
  bool one_group = text.length <= 7U + (first == '-');
  if (mark == c->point && one_group)
    return fail_ambiguous_mark(c, text, mark);
  if (has_lost_digits(text)) {
    ur_diag_set(c->diag, text, "%.*s has been rounded, and its last digits are lost",
                UR_QUOTED(text));
    ur_diag_hint(c->diag, "format the spreadsheet's column as text, and enter the values again");
    return UR_ERR_INPUT;
  }
  if ((mark || ur_span_has(text, ',')) && scan_formatted(out, text, mark))
    return UR_OK;
  return ur_integer_parse(out, text, c->diag);
}

static ur_status fail_backwards(const context *c, ur_span text) {
  return UR_FAIL(c->diag, UR_ERR_INPUT, text, "the range %.*s is empty: it runs backwards",
                 UR_QUOTED(text));
}

// The part of a range that lies outside the type is dropped.
static ur_status read_integers(ur_entry *out, const context *c, ur_span text) {
  ur_scalar type = c->type->scalar;
  ur_span first;
  ur_span last;
  bool is_range = ur_range_split(&first, &last, text);
  ur_integer low;
  UR_TRY(read_integer(&low, c, first));
  ur_integer high = low;
  if (is_range)
    UR_TRY(read_integer(&high, c, last));
  if (ur_integer_compare(low, high) > 0)
    return fail_backwards(c, text);
  if (low.negative || low.magnitude < ur_sign_bit(type))
    high.is_pattern = false; // 0..0xffffffff does not end at -1.

  ur_value least = 0;
  ur_value most = 0;
  bool low_fits = ur_integer_fit(&least, low, type);
  bool high_fits = ur_integer_fit(&most, high, type);
  out->keys.low = low_fits ? ur_key(type, least) : 0;
  out->keys.high = high_fits ? ur_key(type, most) : ur_mask(type.bits);
  if ((!low_fits && !low.negative) || (!high_fits && high.negative))
    accept_nothing(out, type);
  return UR_OK;
}

// Sets *found unless the text is something other than a decimal, such as inf or 2^48.
static ur_status read_decimal(ur_decimal *out, bool *found, const context *c, ur_span text) {
  bool has_comma = ur_span_has(text, ',');
  if (has_comma && c->point != ',' && thousands_mark(text) == ',')
    return fail_ambiguous_mark(c, text, ',');
  bool percent = ur_span_at(text, text.length - 1) == '%';
  text.length -= percent;
  *found = ur_decimal_scan(out, ur_span_trim(text), has_comma ? ',' : '.');
  out->exponent -= percent ? 2 : 0;
  return UR_OK;
}

static ur_status read_real_end(double *out, const context *c, ur_span text) {
  ur_scalar type = c->type->scalar;
  ur_decimal decimal;
  bool found = false;
  ur_value value = 0;
  UR_TRY(read_decimal(&decimal, &found, c, text));
  if (found)
    value = ur_decimal_nearest(&decimal, type);
  else
    UR_TRY(ur_real_parse(&value, text, type, c->diag));
  *out = ur_as_double(type, value);
  return UR_OK;
}

static ur_range real_keys(ur_scalar type, double low, double high) {
  return (ur_range){ur_key(type, ur_from_double(type, low == 0 ? -0.0 : low)),
                    ur_key(type, ur_from_double(type, high == 0 ? 0.0 : high))};
}

// A lone decimal stands for all that is shown like it, but the ends of a range are exact.
static ur_status read_reals(ur_entry *out, const context *c, ur_span text) {
  ur_scalar type = c->type->scalar;
  ur_span first;
  ur_span last;
  bool is_range = ur_range_split(&first, &last, text);
  ur_decimal decimal;
  bool found = false;
  if (!is_range)
    UR_TRY(read_decimal(&decimal, &found, c, text));
  if (found) {
    if (!ur_decimal_keys(&out->keys, &decimal, type))
      accept_nothing(out, type);
    return UR_OK;
  }
  double low = 0;
  double high = 0;
  UR_TRY(read_real_end(&low, c, first));
  UR_TRY(read_real_end(&high, c, last));
  if (is_range && (isnan(low) || isnan(high)))
    return UR_FAIL(c->diag, UR_ERR_INPUT, text, "a range cannot end at nan");
  if (low > high)
    return fail_backwards(c, text);
  out->excluded = isnan(low);
  out->keys = isnan(low) ? real_keys(type, -INFINITY, INFINITY) : real_keys(type, low, high);
  return UR_OK;
}

// Python prints a list of strings as ['4', 'SWORD'], but '4' is 52 to a char.
static ur_span without_single_quotes(ur_span text, const ur_type *type) {
  if (text.length < 3 || ur_span_at(text, 0) != '\'' || ur_span_at(text, text.length - 1) != '\'')
    return text;
  ur_span inner = ur_span_slice(text, 1, text.length - 1);
  ur_value ignored = 0;
  bool is_digit = inner.length == 1 && ur_is_digit(ur_span_at(inner, 0));
  bool is_char = ur_scalar_equal(type->scalar, UR_INT_TYPE(8)) || strcmp(type->name, "char") == 0;
  bool is_character =
      !type->enumerators && ur_value_named(&ignored, text, type) && (!is_digit || is_char);
  bool is_range = ur_span_has(inner, '\'') && !is_character;
  return is_character || is_range ? text : inner;
}

// value = "?" | ["!"] one [".." one]
ur_status ur_value_entry(ur_entry *out, const ur_expr *of, ur_span text, char point,
                         ur_diag *diag) {
  *out = (ur_entry){.kind = UR_ENTRY_SEEN, .expr = of, .span = text};
  text = without_single_quotes(text, of->type);
  if (ur_span_is(text, "?")) {
    out->kind = UR_ENTRY_UNSEEN;
    return UR_OK;
  }
  bool negated = ur_span_at(text, 0) == '!';
  text = ur_span_trim(ur_span_from(text, negated));
  if (text.length == 0)
    return UR_FAIL(diag, UR_ERR_INPUT, out->span, "a value is missing; write ? if it went unseen");
  context c = {of->type, point, diag};
  UR_TRY(of->type->scalar.kind == UR_FLOAT ? read_reals(out, &c, text)
                                           : read_integers(out, &c, text));
  out->excluded = out->excluded != negated;
  return UR_OK;
}
