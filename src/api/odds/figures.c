#include "api/odds/figures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PRECISION_BITS = 128 };

double ur_ratio(const mpz_t top, const mpz_t bottom) {
  long top_scale = 0, bottom_scale = 0;
  double ratio = mpz_get_d_2exp(&top_scale, top) / mpz_get_d_2exp(&bottom_scale, bottom);
  return scalbln(ratio, top_scale - bottom_scale);
}

static void set_ratio(mpf_t out, const mpz_t top, const mpz_t bottom) {
  mpf_t divisor;
  mpf_init2(divisor, PRECISION_BITS);
  mpf_set_z(divisor, bottom);
  mpf_init2(out, PRECISION_BITS);
  mpf_set_z(out, top);
  mpf_div(out, out, divisor);
  mpf_clear(divisor);
}

// Made from the digits, since printf's decimal point depends on the locale.
static ur_figure format(const mpf_t number, int significant) {
  static const char zeros[] = "000000000";
  if (mpf_sgn(number) == 0)
    return (ur_figure){"0"};
  char buffer[20];
  mp_exp_t point = 0; // The number is 0.DIGITS times ten to this power.
  mpf_get_str(buffer, &point, 10, (size_t)significant, number);
  if (point > significant && point <= 9)
    mpf_get_str(buffer, &point, 10, (size_t)point, number);
  const char *sign = *buffer == '-' ? "-" : "", *digits = buffer + strlen(sign);
  int count = (int)strlen(digits);
  ur_figure out;
  if (point > 9 || point < -3)
    snprintf(out.text, sizeof out.text, "%s%c%s%se%ld", sign, *digits, count > 1 ? "." : "",
             digits + 1, (long)point - 1);
  else if (point <= 0)
    snprintf(out.text, sizeof out.text, "%s0.%.*s%s", sign, (int)-point, zeros, digits);
  else if (count <= point)
    snprintf(out.text, sizeof out.text, "%s%s%.*s", sign, digits, (int)point - count, zeros);
  else
    snprintf(out.text, sizeof out.text, "%s%.*s.%s", sign, (int)point, digits, digits + point);
  return out;
}

ur_figure ur_figure_of(const mpz_t top, const mpz_t bottom, int digits) {
  mpf_t ratio;
  set_ratio(ratio, top, bottom);
  ur_figure out = format(ratio, digits);
  mpf_clear(ratio);
  return out;
}

ur_figure ur_root_figure(mpq_srcptr square, int digits) {
  mpf_t ratio;
  set_ratio(ratio, mpq_numref(square), mpq_denref(square));
  mpf_sqrt(ratio, ratio);
  ur_figure out = format(ratio, digits);
  mpf_clear(ratio);
  return out;
}

ur_figure ur_percent_of(const mpz_t top, const mpz_t bottom) {
  if (mpz_cmp(top, bottom) == 0)
    return (ur_figure){"100%"};
  double ratio = ur_ratio(top, bottom);
  long hundredths = lround(ratio * 10000);
  if (hundredths == 10000)
    return (ur_figure){">99.99%"};
  ur_figure out;
  if (hundredths >= 100) {
    snprintf(out.text, sizeof out.text, "%ld.%02ld%%", hundredths / 100, hundredths % 100);
    return out;
  }
  mpf_t percent;
  set_ratio(percent, top, bottom);
  mpf_mul_ui(percent, percent, 100);
  ur_figure number = format(percent, 3);
  int digits = (int)strlen(number.text + strspn(number.text, "0."));
  int zeros = number.text[0] == '0' && digits ? 3 - digits : 0; // So that a column lines up.
  snprintf(out.text, sizeof out.text, "%.40s%.*s%%", number.text, zeros, "00");
  mpf_clear(percent);
  return out;
}

void ur_add_fraction(ur_node *parent, const char *key, mpq_srcptr fraction) {
  char usual[512];
  size_t size = ur_fraction_size(fraction);
  char *text = size <= sizeof usual ? usual : malloc(size);
  if (text)
    ur_add_string(parent, key, mpq_get_str(text, 10, fraction));
  else if (parent)
    parent->tree->failure = UR_ERR_MEMORY;
  if (text != usual)
    free(text);
}
