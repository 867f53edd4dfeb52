// The operations against native C, and against bit-by-bit definitions where C has none.
#include <math.h>

#include "base/list.h"
#include "support/random_program.h"

enum { TRIALS = 4000 };

#define INTEGER_TYPES(X)                                                                           \
  X(int8_t, UR_INT_TYPE(8))                                                                        \
  X(uint8_t, UR_UINT_TYPE(8))                                                                      \
  X(int16_t, UR_INT_TYPE(16))                                                                      \
  X(uint16_t, UR_UINT_TYPE(16))                                                                    \
  X(int32_t, UR_INT_TYPE(32))                                                                      \
  X(uint32_t, UR_UINT_TYPE(32))                                                                    \
  X(int64_t, UR_INT_TYPE(64))                                                                      \
  X(uint64_t, UR_UINT_TYPE(64))                                                                    \
  X(ur_i128, UR_INT_TYPE(128))                                                                     \
  X(ur_u128, UR_UINT_TYPE(128))

#define I32 UR_INT_TYPE(32)
#define F32 UR_FLOAT_TYPE(32)
#define F64 UR_FLOAT_TYPE(64)

static void expect(ur_op op, ur_scalar type, ur_scalar result, ur_value a, ur_value b,
                   ur_value wanted) {
  wanted &= ur_mask(result.bits);
  ur_value got = ur_op_eval(op, type, result, a, b);
  bool both_nan = result.kind == UR_FLOAT && isnan(ur_as_double(result, got)) &&
                  isnan(ur_as_double(result, wanted));
  if ((got != wanted && !both_nan) || ur_op_eval_inline(op, type, result, a, b) != got)
    fail_msg("%s on kind %u of %u bits, with 0x%llx and 0x%llx", ur_op_symbol(op), type.kind,
             type.bits, (unsigned long long)a, (unsigned long long)b);
}

#define EXPECT_COMPARISONS(type, a, b, x, y)                                                       \
  expect(UR_OP_EQ, type, UR_BOOL_TYPE, a, b, (x) == (y));                                          \
  expect(UR_OP_NE, type, UR_BOOL_TYPE, a, b, (x) != (y));                                          \
  expect(UR_OP_LT, type, UR_BOOL_TYPE, a, b, (x) < (y));                                           \
  expect(UR_OP_LE, type, UR_BOOL_TYPE, a, b, (x) <= (y));                                          \
  expect(UR_OP_GT, type, UR_BOOL_TYPE, a, b, (x) > (y));                                           \
  expect(UR_OP_GE, type, UR_BOOL_TYPE, a, b, (x) >= (y))

// What depends on the sign.
#define DEFINE_NATIVE_CHECK(native, type)                                                          \
  static void check_##native(ur_value a, ur_value b) {                                             \
    native x = (native)a;                                                                          \
    native y = (native)b;                                                                          \
    bool negates = (type).kind == UR_SIGNED && y == (native)-1;                                    \
    EXPECT_COMPARISONS(type, a, b, x, y);                                                          \
    expect(UR_OP_DIV, type, type, a, b, y == 0 ? 0 : negates ? -a : (ur_value)(x / y));            \
    expect(UR_OP_REM, type, type, a, b, y == 0 || negates ? 0 : (ur_value)(x % y));                \
    expect(UR_OP_SHR, type, type, a, b, (ur_value)(x >> b % (sizeof(+x) * 8)));                    \
    expect(UR_OP_MIN, type, type, a, b, x < y ? a : b);                                            \
    expect(UR_OP_MAX, type, type, a, b, x > y ? a : b);                                            \
    expect(UR_OP_ABS, type, type, a, 0, x > 0 || (type).kind == UR_UNSIGNED ? a : -a);             \
    for (unsigned bits = 8; bits <= 128; bits *= 2)                                                \
      expect(UR_OP_CONVERT, type, UR_UINT_TYPE(bits), a, 0, (ur_value)(ur_i128)x);                 \
    expect(UR_OP_CONVERT, type, UR_BOOL_TYPE, a, 0, x != 0);                                       \
    expect(UR_OP_CONVERT, type, F32, a, 0, ur_from_double(F32, (float)x));                         \
    expect(UR_OP_CONVERT, type, F64, a, 0, ur_from_double(F64, (double)x));                        \
  }
INTEGER_TYPES(DEFINE_NATIVE_CHECK) // NOLINT(bugprone-signed-char-misuse,cert-str34-c)

static void check_bits(ur_scalar type, ur_value a, ur_value b) {
  unsigned ones = 0;
  unsigned leading = type.bits;
  unsigned trailing = type.bits;
  ur_value rotated = 0;
  for (unsigned i = 0; i < type.bits; i++) {
    if (!(a >> i & 1))
      continue;
    trailing = ones++ ? trailing : i;
    leading = type.bits - 1 - i;
    rotated |= (ur_value)1 << (i + b) % type.bits;
  }
  expect(UR_OP_POPCOUNT, type, type, a, 0, ones);
  expect(UR_OP_CLZ, type, type, a, 0, leading);
  expect(UR_OP_CTZ, type, type, a, 0, trailing);
  expect(UR_OP_ROTL, type, type, a, b, rotated);
  expect(UR_OP_ROTR, type, type, rotated, b, a);
  expect(UR_OP_SHL, type, type, a, b, a << b % (type.bits < 32 ? 32 : type.bits));
  expect(UR_OP_ADD, type, type, a, b, a + b);
  expect(UR_OP_SUB, type, type, a, b, a - b);
  expect(UR_OP_MUL, type, type, a, b, a * b);
  expect(UR_OP_AND, type, type, a, b, a & b);
  expect(UR_OP_OR, type, type, a, b, a | b);
  expect(UR_OP_XOR, type, type, a, b, a ^ b);
  expect(UR_OP_NEG, type, type, a, 0, -a);
  expect(UR_OP_NOT, type, type, a, 0, ~a);
}

TEST(integers_agree_with_c) {
#define AS_ROW(native, type) {type, check_##native},
  const struct {
    ur_scalar type;
    void (*check)(ur_value a, ur_value b);
  } rows[] = {INTEGER_TYPES(AS_ROW)};
  test_random random = {1};
  for (size_t i = 0; i < TRIALS * UR_COUNT_OF(rows); i++) {
    size_t row = i % UR_COUNT_OF(rows);
    ur_value a = random_value(&random, rows[row].type);
    ur_value b = random_value(&random, rows[row].type);
    rows[row].check(a, b);
    check_bits(rows[row].type, a, b);
  }
}

TEST(a_bool_is_one_bit) {
  for (unsigned i = 0; i < 4; i++) {
    ur_value a = i & 1;
    ur_value b = i >> 1;
    EXPECT_COMPARISONS(UR_BOOL_TYPE, a, b, a, b);
    expect(UR_OP_NOT, UR_BOOL_TYPE, UR_BOOL_TYPE, a, 0, !a);
    expect(UR_OP_XOR, UR_BOOL_TYPE, UR_BOOL_TYPE, a, b, a != b);
    expect(UR_OP_CONVERT, UR_BOOL_TYPE, I32, a, 0, a);
  }
}

static void expect_real(ur_op op, ur_scalar type, double x, double y, double wanted) {
  expect(op, type, type, ur_from_double(type, x), ur_from_double(type, y),
         ur_from_double(type, wanted));
}

#define DEFINE_REAL_CHECK(native, type, suffix)                                                    \
  static void check_##native(ur_value a, ur_value b) {                                             \
    native x = (native)ur_as_double(type, a);                                                      \
    native y = (native)ur_as_double(type, b);                                                      \
    EXPECT_COMPARISONS(type, a, b, x, y);                                                          \
    expect_real(UR_OP_ADD, type, x, y, x + y);                                                     \
    expect_real(UR_OP_SUB, type, x, y, x - y);                                                     \
    expect_real(UR_OP_MUL, type, x, y, (x) * (y));                                                 \
    expect_real(UR_OP_DIV, type, x, y, x / y);                                                     \
    expect_real(UR_OP_REM, type, x, y, fmod##suffix(x, y));                                        \
    expect_real(UR_OP_POW, type, x, y, pow##suffix(x, y));                                         \
    expect_real(UR_OP_LDEXP, type, x, -140, ldexp##suffix(x, -140));                               \
    expect_real(UR_OP_NEG, type, x, 0, -x);                                                        \
    expect_real(UR_OP_ABS, type, x, 0, fabs##suffix(x));                                           \
    expect_real(UR_OP_FLOOR, type, x, 0, floor##suffix(x));                                        \
    expect_real(UR_OP_CEIL, type, x, 0, ceil##suffix(x));                                          \
    expect_real(UR_OP_TRUNC, type, x, 0, trunc##suffix(x));                                        \
    expect_real(UR_OP_ROUND, type, x, 0, round##suffix(x));                                        \
    expect_real(UR_OP_ROUND_EVEN, type, x, 0, rint##suffix(x));                                    \
    expect_real(UR_OP_SQRT, type, x, 0, sqrt##suffix(x));                                          \
    expect_real(UR_OP_EXP, type, x, 0, exp##suffix(x));                                            \
    expect_real(UR_OP_LOG, type, x, 0, log##suffix(x));                                            \
    expect_real(UR_OP_SIN, type, x, 0, sin##suffix(x));                                            \
    expect_real(UR_OP_COS, type, x, 0, cos##suffix(x));                                            \
    expect(UR_OP_CONVERT, type, UR_BOOL_TYPE, a, 0, x != 0);                                       \
    if (x > -0x1p63 && x < 0x1p63)                                                                 \
      expect(UR_OP_CONVERT, type, UR_INT_TYPE(64), a, 0, (ur_value)(int64_t)x);                    \
    if (x > -1 && x < 0x1p64)                                                                      \
      expect(UR_OP_CONVERT, type, UR_UINT_TYPE(64), a, 0, (uint64_t)x);                            \
  }
DEFINE_REAL_CHECK(float, F32, f)
DEFINE_REAL_CHECK(double, F64, )

TEST(floats_agree_with_c) {
  test_random random = {2};
  for (unsigned i = 0; i < TRIALS; i++) {
    ur_value narrow = random_value(&random, F32);
    ur_value wide = random_value(&random, F64);
    check_float(narrow, random_value(&random, F32));
    check_double(wide, random_value(&random, F64));
  }
}

TEST(min_max_and_rounding_follow_java) {
  expect_real(UR_OP_MIN, F64, 0.0, -0.0, -0.0);
  expect_real(UR_OP_MAX, F32, -0.0, 0.0, 0.0);
  expect_real(UR_OP_MIN, F64, -2, -3, -3);
  expect_real(UR_OP_MIN, F64, 1, NAN, NAN);
  expect_real(UR_OP_MAX, F64, -NAN, 1, NAN);
  expect_real(UR_OP_ROUND_UP, F64, -2.5, 0, -2);
  expect_real(UR_OP_ROUND_UP, F64, 2.5, 0, 3);
  expect_real(UR_OP_ROUND_UP, F64, 0.49999999999999994, 0, 0);
}

TEST(floats_out_of_range_convert_as_on_x86_and_saturate_as_in_java) {
  static const struct {
    double real;
    int32_t converted, saturated;
  } rows[] = {
      {2147483647.9, INT32_MAX, INT32_MAX},    {2147483648.0, INT32_MIN, INT32_MAX},
      {-2147483647.9, -INT32_MAX, -INT32_MAX}, {-1e30, INT32_MIN, INT32_MIN},
      {INFINITY, INT32_MIN, INT32_MAX},        {NAN, INT32_MIN, 0},
  };
  for (size_t i = 0; i < UR_COUNT_OF(rows); i++) {
    ur_value real = ur_from_double(F64, rows[i].real);
    expect(UR_OP_CONVERT, F64, I32, real, 0, (ur_value)rows[i].converted);
    expect(UR_OP_SATURATE, F64, I32, real, 0, (ur_value)rows[i].saturated);
  }
  expect(UR_OP_CONVERT, F64, UR_UINT_TYPE(32), ur_from_double(F64, -1), 0, UINT32_MAX);
  expect(UR_OP_SATURATE, F64, UR_UINT_TYPE(32), ur_from_double(F64, -1), 0, 0);
  expect(UR_OP_BITCAST, F32, I32, ur_from_double(F32, 1), 0, 0x3F800000);
}

TEST(keys_sort_as_values_do) {
  const ur_scalar types[] = {UR_INT_TYPE(8), UR_UINT_TYPE(32), UR_INT_TYPE(128), F32, F64};
  test_random random = {3};
  for (unsigned i = 0; i < TRIALS; i++) {
    ur_scalar type = types[i % UR_COUNT_OF(types)];
    ur_value a = random_value(&random, type);
    ur_value b = random_value(&random, type);
    assert_true(ur_from_key(type, ur_key(type, a)) == a);
    if (type.kind == UR_FLOAT ? ur_as_double(type, a) < ur_as_double(type, b)
                              : ur_as_integer(type, a) < ur_as_integer(type, b))
      assert_true(ur_key(type, a) < ur_key(type, b));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(integers_agree_with_c),
      cmocka_unit_test(a_bool_is_one_bit),
      cmocka_unit_test(floats_agree_with_c),
      cmocka_unit_test(min_max_and_rounding_follow_java),
      cmocka_unit_test(floats_out_of_range_convert_as_on_x86_and_saturate_as_in_java),
      cmocka_unit_test(keys_sort_as_values_do),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
