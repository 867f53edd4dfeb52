#include "base/number.h"

#include <math.h>
#include <stdio.h>

#include "base/decimal.h"

typedef enum { SOUND, MALFORMED, TOO_LARGE, FRACTION, AMBIGUOUS_POINT } fault;

static bool append_digit(ur_u128 *number, unsigned radix, unsigned digit) {
  return !__builtin_mul_overflow(*number, radix, number) &&
         !__builtin_add_overflow(*number, digit, number);
}

// 16 for what is no digit.
static unsigned digit_value(char c) {
  if (ur_is_digit(c))
    return (unsigned)(c - '0');
  return ur_lower(c) >= 'a' && ur_lower(c) <= 'f' ? (unsigned)(ur_lower(c) - 'a' + 10) : 16;
}

static unsigned radix_of(ur_span text) {
  if (ur_span_at(text, 0) != '0')
    return 10;
  switch (ur_lower(ur_span_at(text, 1))) {
  case 'x': return 16;
  case 'o': return 8;
  case 'b': return 2;
  default: return 10;
  }
}

// digits = ["0x" | "0o" | "0b"] digit {["_"] digit}
static fault scan_digits(ur_u128 *out, ur_span text) {
  unsigned radix = radix_of(text);
  if (radix != 10)
    text = ur_span_from(text, 2);
  bool fits = true;
  bool after_digit = false;
  *out = 0;
  for (uint32_t i = 0; i < text.length; i++) {
    char c = ur_span_at(text, i);
    if (c == '_' ? !after_digit : digit_value(c) >= radix)
      return MALFORMED;
    after_digit = c != '_';
    fits = fits && (!after_digit || append_digit(out, radix, digit_value(c)));
  }
  if (!after_digit)
    return MALFORMED;
  return fits ? SOUND : TOO_LARGE;
}

// A decimal with a point or an exponent, whose value is whole.
static fault scan_scientific(ur_u128 *out, ur_span text) {
  ur_decimal decimal;
  char first = ur_span_at(text, 0);
  char last = ur_span_at(text, text.length - 1); // 1f is more likely hex than a float.
  if (first == '-' || first == '+' || !ur_is_digit(last) || !ur_decimal_scan(&decimal, text, '.'))
    return MALFORMED;
  // Much of the world writes a thousand as 1.000.
  if (decimal.count > 3 && decimal.count < 7 && decimal.exponent == -3 &&
      ur_span_at(text, text.length - 4) == '.')
    return AMBIGUOUS_POINT;
  int whole = decimal.count ? decimal.count + decimal.exponent : 0;
  for (int i = whole < 0 ? 0 : whole; i < decimal.count; i++)
    if (decimal.digits[i] != '0')
      return FRACTION;
  *out = 0;
  for (int i = 0; i < whole; i++)
    if (!append_digit(out, 10, i < decimal.count ? digit_value(decimal.digits[i]) : 0))
      return TOO_LARGE;
  return SOUND;
}

// Gives base^exponent - 1, so that 2^128 can be held. `base` is at least 2.
static bool power_less_one(ur_u128 *out, ur_u128 base, ur_u128 exponent) {
  *out = 0;
  for (; exponent; exponent--)
    if (__builtin_mul_overflow(*out, base, out) || __builtin_add_overflow(*out, base - 1, out))
      return false;
  return true;
}

// Adds `addend` to *sum. False when the magnitude outgrows 128 bits.
static bool add_integer(ur_integer *sum, ur_integer addend) {
  if (sum->negative == addend.negative)
    return !__builtin_add_overflow(sum->magnitude, addend.magnitude, &sum->magnitude);
  if (sum->magnitude >= addend.magnitude)
    sum->magnitude -= addend.magnitude;
  else
    *sum = (ur_integer){addend.magnitude - sum->magnitude, addend.negative, false};
  return true;
}

static uint32_t find_any(ur_span text, const char *set) {
  uint32_t at = 0;
  while (at < text.length && !strchr(set, ur_span_at(text, at)))
    at++;
  return at;
}

// power = digits "^" digits [("+" | "-") digits]
static fault scan_power(ur_integer *out, ur_span text) {
  uint32_t caret = find_any(text, "^");
  ur_span rest = ur_span_from(text, caret + 1);
  uint32_t sign = find_any(rest, "+-");
  ur_u128 base = 0;
  ur_u128 exponent = 0;
  ur_integer offset = {.negative = ur_span_at(rest, sign) == '-'};
  fault found = scan_digits(&base, ur_span_trim(ur_span_slice(text, 0, caret)));
  if (found == SOUND)
    found = scan_digits(&exponent, ur_span_trim(ur_span_slice(rest, 0, sign)));
  if (found == SOUND && sign < rest.length)
    found = scan_digits(&offset.magnitude, ur_span_trim(ur_span_from(rest, sign + 1)));
  if (found != SOUND)
    return found;
  ur_integer one = {base || !exponent, out->negative, false};
  bool fits = (base < 2 || power_less_one(&out->magnitude, base, exponent)) &&
              add_integer(&offset, one) && add_integer(out, offset);
  return fits ? SOUND : TOO_LARGE;
}

// Drops C's and Java's suffixes: 12L, 12u, 12ULL.
static ur_span without_suffix(ur_span text) {
  for (int dropped = 0; dropped < 3 && text.length > 1; dropped++, text.length--) {
    char last = ur_lower(ur_span_at(text, text.length - 1));
    if (last != 'l' && last != 'u')
      break;
  }
  return text;
}

// integer = ["+" | "-"] (power | digits [suffix] | scientific)
static fault scan_integer(ur_integer *out, ur_span text) {
  char sign = ur_span_at(text, 0);
  *out = (ur_integer){.negative = sign == '-'};
  if (sign == '-' || sign == '+')
    text = ur_span_from(text, 1);
  fault found = scan_digits(&out->magnitude, without_suffix(text));
  out->is_pattern = found == SOUND && sign != '-' && radix_of(text) != 10;
  if (found == MALFORMED) {
    out->magnitude = 0;
    found = ur_span_has(text, '^') ? scan_power(out, text) : scan_scientific(&out->magnitude, text);
  }
  out->negative = out->negative && out->magnitude;
  return found;
}

static ur_status fail_malformed(ur_span text, const char *forms, ur_diag *diag) {
  if (text.length == 0)
    return UR_FAIL(diag, UR_ERR_INPUT, text, "a number is missing");
  ur_diag_set(diag, text, "'%.*s' is not a number", UR_QUOTED(text));
  if (ur_span_has(text, ','))
    ur_diag_hint(diag, "a comma could mark thousands or a fraction; write 1_000 or 1.5");
  else
    ur_diag_hint(diag, "write it like %s", forms);
  return UR_ERR_INPUT;
}

ur_status ur_integer_parse(ur_integer *out, ur_span text, ur_diag *diag) {
  text = ur_span_trim(text);
  switch (scan_integer(out, text)) {
  case SOUND: return UR_OK;
  case TOO_LARGE:
    return UR_FAIL(diag, UR_ERR_INPUT, text, "%.*s is too large: the limit is 2^128-1",
                   UR_QUOTED(text));
  case FRACTION:
    return UR_FAIL(diag, UR_ERR_INPUT, text, "%.*s is not a whole number", UR_QUOTED(text));
  case AMBIGUOUS_POINT:
    ur_diag_set(diag, text, "%.*s is ambiguous: the point could mark thousands or a fraction",
                UR_QUOTED(text));
    ur_diag_hint(diag, "a whole number is needed; write it without the point");
    return UR_ERR_INPUT;
  default: return fail_malformed(text, "42, -7, 0x1f, 0o17, 0b101, 1_000, 1e9 or 2^48-1", diag);
  }
}

int ur_integer_compare(ur_integer a, ur_integer b) {
  if (a.negative != b.negative)
    return a.negative ? -1 : 1;
  int order = (a.magnitude > b.magnitude) - (a.magnitude < b.magnitude);
  return a.negative ? -order : order;
}

bool ur_integer_fit(ur_value *out, ur_integer number, ur_scalar type) {
  if (type.kind == UR_FLOAT) {
    double real = type.bits == 32 ? (float)number.magnitude : (double)number.magnitude;
    *out = ur_from_double(type, number.negative ? -real : real);
    return !isinf(real);
  }
  *out = (number.negative ? -number.magnitude : number.magnitude) & ur_mask(type.bits);
  if (type.kind != UR_SIGNED || number.is_pattern)
    return !number.negative && number.magnitude <= ur_mask(type.bits);
  return number.magnitude <= ur_sign_bit(type) - !number.negative;
}

bool ur_range_split(ur_span *low, ur_span *high, ur_span text) {
  for (uint32_t i = 0; i + 1 < text.length; i++) {
    if (ur_span_at(text, i) != '.' || ur_span_at(text, i + 1) != '.')
      continue;
    *low = ur_span_trim(ur_span_slice(text, 0, i));
    // Word processors make an ellipsis of the dots; 3...5 is no range from 3 to .5.
    *high = ur_span_trim(ur_span_from(text, i + (ur_span_at(text, i + 2) == '.' ? 3 : 2)));
    return true;
  }
  *low = *high = ur_span_trim(text);
  return false;
}

ur_status ur_range_check_dots(ur_span text, ur_diag *diag) {
  ur_integer low, high;
  text = ur_span_trim(text);
  uint32_t mark = text.length ? 1 + find_any(ur_span_from(text, 1), "-:") : 0;
  if (mark == text.length || scan_integer(&low, text) == SOUND) // 2^48-1 is one number.
    return UR_OK;
  ur_span first = ur_span_trim(ur_span_slice(text, 0, mark));
  ur_span last = ur_span_trim(ur_span_from(text, mark + 1));
  if (scan_integer(&low, first) != SOUND || scan_integer(&high, last) != SOUND ||
      ur_integer_compare(low, high) > 0)
    return UR_OK;
  ur_diag_set(diag, text, "'%.*s' is not a number or a range", UR_QUOTED(text));
  ur_diag_hint(diag, "write %.*s..%.*s", UR_QUOTED(first), UR_QUOTED(last));
  return UR_ERR_INPUT;
}

ur_status ur_integer_range_parse(ur_integer *low, ur_integer *high, ur_span text, ur_diag *diag) {
  UR_TRY(ur_range_check_dots(text, diag));
  ur_span first;
  ur_span last;
  ur_range_split(&first, &last, text);
  UR_TRY(ur_integer_parse(low, first, diag));
  UR_TRY(ur_integer_parse(high, last, diag));
  if (ur_integer_compare(*low, *high) <= 0)
    return UR_OK;
  ur_diag_set(diag, text, "the range %.*s is empty: it runs backwards", UR_QUOTED(text));
  ur_diag_hint(diag, "write %.*s..%.*s", UR_QUOTED(last), UR_QUOTED(first));
  return UR_ERR_INPUT;
}

static bool scan_special(ur_value *out, ur_span text, ur_scalar type) {
  char sign = ur_span_at(text, 0);
  if (sign == '-' || sign == '+')
    text = ur_span_from(text, 1);
  bool infinite = ur_span_is(text, "inf") || ur_span_is(text, "infinity");
  *out = ur_from_double(type, infinite ? INFINITY : NAN) | (sign == '-' ? ur_sign_bit(type) : 0);
  return infinite || ur_span_is(text, "nan");
}

ur_status ur_real_parse(ur_value *out, ur_span text, ur_scalar type, ur_diag *diag) {
  text = ur_span_trim(text);
  if (scan_special(out, text, type))
    return UR_OK;
  ur_decimal decimal;
  ur_integer integer;
  if (ur_decimal_scan(&decimal, text, '.'))
    *out = ur_decimal_nearest(&decimal, type);
  else if (scan_integer(&integer, text) == SOUND)
    ur_integer_fit(out, integer, type);
  else
    return fail_malformed(text, "0.731, -2 or 1.5e-3", diag);
  if (isinf(ur_as_double(type, *out)))
    return UR_FAIL(diag, UR_ERR_INPUT, text, "%.*s is too large for a %u-bit float",
                   UR_QUOTED(text), type.bits);
  return UR_OK;
}

ur_integer ur_integer_of(ur_scalar type, ur_value value) {
  bool negative = type.kind == UR_SIGNED && (value & ur_sign_bit(type));
  return (ur_integer){negative ? -value & ur_mask(type.bits) : value, negative, false};
}

ur_status ur_number_parse(ur_value *out, ur_span text, ur_scalar type, ur_diag *diag) {
  if (type.kind == UR_FLOAT)
    return ur_real_parse(out, text, type, diag);
  ur_integer number;
  UR_TRY(ur_integer_parse(&number, text, diag));
  if (ur_integer_fit(out, number, type))
    return UR_OK;
  ur_number_text least = ur_number_format(type, ur_from_key(type, 0), 10);
  ur_number_text most = ur_number_format(type, ur_from_key(type, ur_mask(type.bits)), 10);
  return UR_FAIL(diag, UR_ERR_INPUT, text, "%.*s is outside %s..%s, the range of its type",
                 UR_QUOTED(text), least.text, most.text);
}

// The usual case. Dividing one word by a constant is many times faster.
static ur_number_text format_decimal_word(bool negative, uint64_t magnitude) {
  ur_number_text out = {"-"};
  size_t end = negative + 1;
  for (uint64_t power = 1; power <= magnitude / 10; power *= 10)
    end++;
  for (; end > negative; magnitude /= 10)
    out.text[--end] = (char)('0' + magnitude % 10);
  return out;
}

ur_number_text ur_integer_format(ur_integer number, unsigned radix) {
  if (radix == 10 && number.magnitude <= UINT64_MAX)
    return format_decimal_word(number.negative, (uint64_t)number.magnitude);
  static const char *const prefixes[] = {[2] = "0b", [8] = "0o", [10] = "", [16] = "0x"};
  char digits[128];
  size_t start = sizeof digits;
  do {
    digits[--start] = "0123456789abcdef"[number.magnitude % radix];
    number.magnitude /= radix;
  } while (number.magnitude);
  ur_number_text out = {"-"};
  char *at = stpcpy(out.text + number.negative, prefixes[radix]);
  memcpy(at, digits + start, sizeof digits - start);
  return out;
}

// Positional from 0.0001 up to 1e16, as Python prints.
static ur_number_text format_finite(ur_scalar type, ur_value value) {
  static const char zeros[] = "0000000000000000";
  ur_decimal decimal;
  ur_decimal_shortest(&decimal, type, value);
  const char *digits = decimal.digits;
  int count = decimal.count;
  int whole = count + decimal.exponent; // Digits before the point.
  ur_number_text out = {"-"};
  char *at = out.text + decimal.negative;
  size_t room = sizeof out.text - 1;
  if (whole < -3 || whole > 16)
    (void)snprintf(at, room, "%c%s%.*se%d", digits[0], count > 1 ? "." : "", count - 1, digits + 1,
                   whole - 1);
  else if (whole <= 0)
    (void)snprintf(at, room, "0.%.*s%.*s", count ? -whole : 1, zeros, count, digits);
  else if (whole >= count)
    (void)snprintf(at, room, "%.*s%.*s.0", count, digits, whole - count, zeros);
  else
    (void)snprintf(at, room, "%.*s.%.*s", whole, digits, count - whole, digits + whole);
  return out;
}

ur_number_text ur_number_format(ur_scalar type, ur_value value, unsigned radix) {
  if (type.kind == UR_BOOL)
    return value ? (ur_number_text){"true"} : (ur_number_text){"false"};
  if (type.kind != UR_FLOAT)
    return ur_integer_format(ur_integer_of(type, value), radix);
  double real = ur_as_double(type, value);
  if (isnan(real))
    return (ur_number_text){"nan"};
  if (isinf(real))
    return real < 0 ? (ur_number_text){"-inf"} : (ur_number_text){"inf"};
  return format_finite(type, value);
}
