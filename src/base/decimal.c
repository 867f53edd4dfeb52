#include "base/decimal.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXPONENT_LIMIT = 100000000 }; // Beyond every float, and every run of zeros in a file.

// Takes digits, with single underscores between them, from the front of *text. Gives how many, or
// -1 for too many. One place stays free for ur_decimal_keys.
static int take_digits(ur_decimal *out, ur_span *text) {
  int taken = 0;
  for (;; *text = ur_span_from(*text, 1)) {
    char c = ur_span_at(*text, 0);
    if (c == '_' && taken && ur_is_digit(ur_span_at(*text, 1)))
      continue;
    if (!ur_is_digit(c))
      return taken;
    if (out->count == UR_MAX_DIGITS - 1)
      return -1;
    if (out->count || c != '0')
      out->digits[out->count++] = c;
    taken++;
  }
}

static bool take(ur_span *text, char c) {
  if (ur_lower(ur_span_at(*text, 0)) != c)
    return false;
  *text = ur_span_from(*text, 1);
  return true;
}

static bool take_minus(ur_span *text) { return !take(text, '+') && take(text, '-'); }

static bool take_exponent(ur_decimal *out, ur_span *text) {
  bool negative = take_minus(text);
  if (!ur_is_digit(ur_span_at(*text, 0)))
    return false;
  int exponent = 0;
  for (; ur_is_digit(ur_span_at(*text, 0)); *text = ur_span_from(*text, 1))
    if (exponent < EXPONENT_LIMIT)
      exponent = exponent * 10 + (ur_span_at(*text, 0) - '0');
  out->exponent += negative ? -exponent : exponent;
  return true;
}

bool ur_decimal_scan(ur_decimal *out, ur_span text, char point) {
  out->negative = take_minus(&text);
  out->count = 0;
  int whole = take_digits(out, &text);
  int fraction = take(&text, point) ? take_digits(out, &text) : 0;
  out->exponent = -fraction;
  if (whole < 0 || fraction < 0 || whole + fraction == 0)
    return false;
  if (take(&text, 'e') && !take_exponent(out, &text))
    return false;
  if (!take(&text, 'f'))
    take(&text, 'd');
  return text.length == 0;
}

// The magnitude, rounded in the present direction. strtod sees no point, so no locale matters.
static ur_value convert(const ur_decimal *decimal, ur_scalar type) {
  char text[UR_MAX_DIGITS + 16];
  text[0] = '0';
  memcpy(text + 1, decimal->digits, (size_t)decimal->count);
  (void)snprintf(text + 1 + decimal->count, 15, "e%d", decimal->exponent);
  return ur_from_double(type, type.bits == 32 ? strtof(text, NULL) : strtod(text, NULL));
}

ur_value ur_decimal_nearest(const ur_decimal *decimal, ur_scalar type) {
  return convert(decimal, type) | (decimal->negative ? ur_sign_bit(type) : 0);
}

// The least float that is not below the magnitude. C17 F.5 has strtod obey the rounding direction,
// which belongs to the thread.
static ur_value convert_upward(const ur_decimal *decimal, ur_scalar type) {
  int direction = fegetround();
  (void)fesetround(FE_UPWARD);
  ur_value value = convert(decimal, type);
  (void)fesetround(direction);
  return value;
}

// Adds one in the last place.
static void add_unit(ur_decimal *decimal) {
  int at = decimal->count - 1;
  for (; at >= 0 && decimal->digits[at] == '9'; at--)
    decimal->digits[at] = '0';
  if (at >= 0) {
    decimal->digits[at]++;
    return;
  }
  decimal->digits[decimal->count++] = '0';
  decimal->digits[0] = '1';
}

// Takes a half off the last place of a decimal that is not zero.
static void subtract_half_unit(ur_decimal *decimal) {
  int at = decimal->count - 1;
  for (; at > 0 && decimal->digits[at] == '0'; at--)
    decimal->digits[at] = '9';
  decimal->digits[at]--;
  decimal->digits[decimal->count++] = '5';
  decimal->exponent--;
}

bool ur_decimal_keys(ur_range *out, const ur_decimal *decimal, ur_scalar type) {
  ur_value nearest = convert(decimal, type);
  if (isinf(ur_as_double(type, nearest)))
    return false;

  // The bits of positive floats sort as their values do.
  ur_decimal edge = *decimal;
  add_unit(&edge);
  ur_value most = convert_upward(&edge, type) - 1;
  most = most > nearest ? most : nearest;
  ur_value sign = ur_sign_bit(type);
  if (decimal->count == 0) { // Not every printer keeps the sign of what it shows as zero.
    *out = (ur_range){ur_key(type, most | sign), ur_key(type, decimal->negative ? 0 : most)};
    return true;
  }
  edge = *decimal;
  subtract_half_unit(&edge);
  ur_value least = convert_upward(&edge, type);
  least = least < nearest ? least : nearest;
  *out = decimal->negative ? (ur_range){ur_key(type, most | sign), ur_key(type, least | sign)}
                           : (ur_range){ur_key(type, least), ur_key(type, most)};
  return true;
}

// Whether some decimal of `count` digits reads back as the magnitude.
static bool round_trips(ur_decimal *out, ur_scalar type, ur_value magnitude, int count) {
  char text[64];
  (void)snprintf(text, sizeof text, "%.*e", count - 1, ur_as_double(type, magnitude));
  const char *at = text;
  for (out->count = 0; *at != 'e'; at++)
    if (ur_is_digit(*at))
      out->digits[out->count++] = *at;
  out->exponent = (int)strtol(at + 1, NULL, 10) - (count - 1);
  ur_value read = convert(out, type);
  if (read >= magnitude)
    return read == magnitude;
  add_unit(out); // At a power of two, the decimals that read back reach further up than down.
  return convert(out, type) == magnitude;
}

void ur_decimal_shortest(ur_decimal *out, ur_scalar type, ur_value value) {
  ur_value magnitude = value & ~ur_sign_bit(type);
  int fewest = 1;
  for (int enough = type.bits == 32 ? 9 : 17; fewest < enough;) {
    int middle = (fewest + enough) / 2;
    if (round_trips(out, type, magnitude, middle))
      enough = middle;
    else
      fewest = middle + 1;
  }
  (void)round_trips(out, type, magnitude, fewest);
  out->negative = magnitude != value;
  for (; out->count && out->digits[out->count - 1] == '0'; out->count--)
    out->exponent++;
  if (out->count == 0)
    out->exponent = 0;
}
