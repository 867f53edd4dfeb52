#include <math.h>
#include <stdio.h>

#include "base/decimal.h"
#include "base/list.h"
#include "base/number.h"
#include "support/testing.h"

#define SPAN(given)                                                                                \
  ur_span_all(&(ur_source){.name = "--option", .text = (given), .length = strlen(given)})
#define U128_MAX_TEXT "340282366920938463463374607431768211455"

static const ur_scalar f32 = {UR_FLOAT, 32};
static const ur_scalar f64 = {UR_FLOAT, 64};

static void prints(ur_number_text got, const char *expected) {
  assert_string_equal(got.text, expected);
}

static ur_value parsed(const char *text, ur_scalar type) {
  ur_value value = 0;
  ur_diag diag;
  assert_ok(ur_number_parse(&value, SPAN(text), type, &diag), &diag);
  return value;
}

static void refused(const char *text, ur_scalar type, const char *cause) {
  ur_value value = 0;
  ur_diag diag;
  assert_int_equal(ur_number_parse(&value, SPAN(text), type, &diag), UR_ERR_INPUT);
  if (!strstr(diag.message, cause))
    fail_msg("'%s' gave: %s", text, diag.message);
}

TEST(integers_as_typed) {
  static const char *const cases[][2] = {{" 42 ", "42"},
                                         {"+7", "7"},
                                         {"-0", "0"},
                                         {"017", "17"},
                                         {"0X1f", "31"},
                                         {"-0x1e", "-30"},
                                         {"0o17", "15"},
                                         {"0b101", "5"},
                                         {"1_000_000", "1000000"},
                                         {"1e9", "1000000000"},
                                         {"2.5E6", "2500000"},
                                         {"4.0", "4"},
                                         {"12ULL", "12"},
                                         {"2^48", "281474976710656"},
                                         {"2^48 - 1", "281474976710655"},
                                         {"-2^31+1", "-2147483647"},
                                         {"-2^3-1", "-9"},
                                         {"2^2-7", "-3"},
                                         {"0^0", "1"},
                                         {"0^5", "0"},
                                         {"1^99999999999999", "1"},
                                         {"0e999999", "0"},
                                         {"2^128-1", U128_MAX_TEXT},
                                         {U128_MAX_TEXT, U128_MAX_TEXT}};
  for (size_t i = 0; i < UR_COUNT_OF(cases); i++) {
    ur_integer number;
    ur_diag diag;
    assert_ok(ur_integer_parse(&number, SPAN(cases[i][0]), &diag), &diag);
    prints(ur_integer_format(number, 10), cases[i][1]);
  }
}

TEST(errors_name_the_cause) {
  static const char *const malformed[] = {"x",   "-",   "0x", "0o8",  "1f", "1__0",  "1_",
                                          "--1", "3-5", "2^", "2^-1", "1e", "1,000", "1 2"};
  for (size_t i = 0; i < UR_COUNT_OF(malformed); i++)
    refused(malformed[i], UR_UINT_TYPE(128), "not a number");
  refused("", UR_INT_TYPE(32), "missing");
  refused("1.5", UR_INT_TYPE(32), "not a whole number");
  refused("1e-3", UR_INT_TYPE(32), "not a whole number");
  refused("1.000", UR_INT_TYPE(32), "ambiguous");
  refused("2^128", UR_UINT_TYPE(128), "too large");
  refused("2^99999999999", UR_UINT_TYPE(128), "too large");
  refused("1e99999999999", UR_UINT_TYPE(128), "too large");
  refused("340282366920938463463374607431768211456", UR_UINT_TYPE(128), "too large");
  refused("1e39", f32, "too large");
  refused("0,5", f64, "not a number");
}

TEST(integers_fit_their_type) {
  assert_int_equal(parsed("-128", UR_INT_TYPE(8)), 0x80);
  assert_int_equal(parsed("127", UR_INT_TYPE(8)), 0x7f);
  assert_int_equal(parsed("0xff", UR_INT_TYPE(8)), 0xff);
  refused("128", UR_INT_TYPE(8), "-128..127");
  refused("-129", UR_INT_TYPE(8), "-128..127");
  refused("0x100", UR_INT_TYPE(8), "-128..127");
  refused("-1", UR_UINT_TYPE(8), "0..255");
}

TEST(ranges) {
  ur_integer low;
  ur_integer high;
  ur_diag diag;
  assert_ok(ur_integer_range_parse(&low, &high, SPAN("-5 .. 2^4-1"), &diag), &diag);
  assert_true(low.negative && low.magnitude == 5 && high.magnitude == 15);
  assert_ok(ur_integer_range_parse(&low, &high, SPAN("7"), &diag), &diag);
  assert_true(low.magnitude == 7 && high.magnitude == 7);
  assert_int_equal(ur_integer_range_parse(&low, &high, SPAN("-3..-5"), &diag), UR_ERR_INPUT);
  assert_string_equal(diag.hint, "write -5..-3");
}

// The digits are those of Python's repr().
TEST(floats_print_shortest) {
  static const struct {
    double value;
    const char *text;
  } cases[] = {{0.0, "0.0"},        {-0.0, "-0.0"},     {3, "3.0"},
               {1500, "1500.0"},    {-12.5, "-12.5"},   {0.1 + 0.2, "0.30000000000000004"},
               {1e-4, "0.0001"},    {1e-5, "1e-5"},     {1e16, "1e16"},
               {1e23, "1e23"},      {5e-324, "5e-324"}, {0x1p-44, "5.684341886080802e-14"},
               {-INFINITY, "-inf"}, {NAN, "nan"}};
  for (size_t i = 0; i < UR_COUNT_OF(cases); i++)
    prints(ur_number_format(f64, ur_from_double(f64, cases[i].value), 10), cases[i].text);
  prints(ur_number_format(f32, ur_from_double(f32, 0.1), 10), "0.1");
  prints(ur_number_format(UR_BOOL_TYPE, 1, 8), "true");
  prints(ur_number_format(UR_INT_TYPE(8), 0xf1, 8), "-0o17");
}

TEST(what_is_printed_reads_back) {
  const ur_scalar types[] = {f32, f64, UR_INT_TYPE(8), UR_INT_TYPE(64), UR_UINT_TYPE(128)};
  static const unsigned radixes[] = {2, 8, 10, 16};
  test_random random = {2};
  for (int round = 0; round < 20000; round++) {
    ur_scalar type = types[round % 5];
    ur_value value = random_u128(&random) & ur_mask(type.bits);
    ur_number_text text = ur_number_format(type, value, radixes[round % 4]);
    if (type.kind != UR_FLOAT || !isnan(ur_as_double(type, value)))
      assert_true(parsed(text.text, type) == value);
  }
}

static ur_range keys_of(const char *text, ur_scalar type) {
  ur_decimal decimal;
  ur_range keys;
  assert_true(ur_decimal_scan(&decimal, SPAN(text), '.'));
  assert_true(ur_decimal_keys(&keys, &decimal, type));
  return keys;
}

// Whether the key's value truncates to `text`, or rounds to it with halves away from zero, judged
// by its full decimal expansion. The whole part is one digit.
static bool shows_as(ur_scalar type, ur_u128 key, const char *text, int places) {
  char exact[128];
  double value = ur_as_double(type, ur_from_key(type, key));
  snprintf(exact, sizeof exact, "%.100f", fabs(value));
  long long shown = 0;
  long long cut = 0;
  text += *text == '-';
  for (int i = 0; i < places + 2; i++) {
    shown = i == 1 ? shown : shown * 10 + (text[i] - '0');
    cut = i == 1 ? cut : cut * 10 + (exact[i] - '0');
  }
  return shown == cut || shown == cut + (exact[places + 2] >= '5');
}

TEST(a_decimal_covers_exactly_what_shows_as_it) {
  test_random random = {3};
  for (int round = 0; round < 10000; round++) {
    ur_scalar type = round % 2 ? f32 : f64;
    int places = 1 + (int)random_below(&random, type.bits == 32 ? 6 : 15);
    double value = 0.1 + (double)random_below(&random, 1ULL << 53) * 0x1p-52;
    char text[32];
    snprintf(text, sizeof text, "%.*f", places, round % 4 < 2 ? value : -value);
    ur_range keys = keys_of(text, type);
    assert_true(shows_as(type, keys.low, text, places) && shows_as(type, keys.high, text, places));
    assert_false(shows_as(type, keys.low - 1, text, places));
    assert_false(shows_as(type, keys.high + 1, text, places));
  }
}

TEST(any_print_covers_its_value) {
  test_random random = {4};
  for (int round = 0; round < 10000; round++) {
    ur_scalar type = round % 2 ? f32 : f64;
    ur_value value = random_u64(&random) & ur_mask(type.bits);
    if (round % 5 == 0) // Powers of two, and zeros.
      value &= ~ur_mask(type.bits == 32 ? 23 : 52);
    double real = ur_as_double(type, value);
    if (!(fabs(real) < (type.bits == 32 ? 1e38 : 1e308)))
      continue;
    char text[64];
    snprintf(text, sizeof text, "%.*g", 1 + (int)random_below(&random, 25), real);
    ur_number_text own = ur_number_format(type, value, 10);
    ur_number_text wide = ur_number_format(f64, ur_from_double(f64, real), 10);
    assert_true(ur_range_has(keys_of(text, type), ur_key(type, value)));
    assert_true(ur_range_has(keys_of(own.text, type), ur_key(type, value)));
    assert_true(ur_range_has(keys_of(wide.text, type), ur_key(type, value)));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(integers_as_typed),
      cmocka_unit_test(errors_name_the_cause),
      cmocka_unit_test(integers_fit_their_type),
      cmocka_unit_test(ranges),
      cmocka_unit_test(floats_print_shortest),
      cmocka_unit_test(what_is_printed_reads_back),
      cmocka_unit_test(a_decimal_covers_exactly_what_shows_as_it),
      cmocka_unit_test(any_print_covers_its_value),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
