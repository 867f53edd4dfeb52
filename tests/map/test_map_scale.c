#include <float.h>
#include <math.h>

#include "lang/types.h"
#include "map/scale.h"
#include "support/testing.h"

static ur_grid row_of(const ur_type *type, uint64_t *values, size_t count) {
  return (ur_grid){.area = {0, 0, (uint32_t)count, 1}, .type = type, .values = values};
}

static ur_map_scale fit(ur_scalar type, uint64_t *values, size_t count) {
  ur_grid grid = row_of(ur_scalar_type(type), values, count);
  ur_map_scale scale;
  ur_map_scale_fit(&scale, &grid, 1);
  return scale;
}

static uint64_t bits_of(double real) { return (uint64_t)ur_from_double(UR_FLOAT_TYPE(64), real); }

static const char *label_of(const ur_map_scale *scale, uint64_t value) {
  return scale->classes[ur_map_scale_class(scale, value)].label;
}

static void assert_distinct(const ur_map_scale *scale) {
  for (size_t i = 0; i < scale->class_count; i++) {
    assert_in_range(scale->classes[i].symbol, '!', '~');
    for (size_t layer = 0; layer < UR_MOST_MAP_LAYERS; layer++)
      assert_int_not_equal(scale->classes[i].symbol, ur_map_layer_symbol(layer));
    for (size_t j = 0; j < i; j++) {
      assert_int_not_equal(scale->classes[i].symbol, scale->classes[j].symbol);
      assert_int_not_equal(scale->classes[i].colour, scale->classes[j].colour);
    }
  }
}

TEST(a_flag_has_both_classes_even_if_flat) {
  ur_map_scale scale = fit(UR_BOOL_TYPE, (uint64_t[]){1, 1, 1}, 3);
  assert_int_equal(scale.kind, UR_SCALE_FLAG);
  assert_string_equal(label_of(&scale, 1), "true");
  assert_int_equal(scale.classes[0].squares, 0);
  assert_int_equal(scale.classes[1].squares, 3);
  assert_int_equal(fit(UR_INT_TYPE(8), (uint64_t[]){0, 1}, 2).kind, UR_SCALE_FLAG);
  assert_int_equal(fit(UR_INT_TYPE(8), (uint64_t[]){0xff, 1}, 2).kind, UR_SCALE_CATEGORIES);
}

TEST(an_enum_is_named_across_panels) {
  ur_type type = *ur_scalar_type(UR_INT_TYPE(32));
  type.enumerators = (ur_enumerator[]){{"SAND", 0}, {"SWAMP", 1}, {"SEA", 2}, {"WATER", 3}};
  type.count = 4;
  ur_grid grids[] = {row_of(&type, (uint64_t[]){2, 0, 2}, 3),
                     row_of(&type, (uint64_t[]){1, 9, 3}, 3)};
  ur_map_scale scale;
  ur_map_scale_fit(&scale, grids, 2);
  assert_int_equal(scale.class_count, 5);
  assert_string_equal(label_of(&scale, 1), "SWAMP");
  assert_string_equal(label_of(&scale, 9), "9");
  assert_int_equal(scale.classes[2].squares, 2);
  assert_distinct(&scale);

  uint64_t many[UR_MOST_MAP_CLASSES - 1];
  for (size_t i = 0; i < UR_COUNT_OF(many); i++)
    many[i] = i;
  grids[0] = row_of(&type, many, UR_COUNT_OF(many));
  ur_map_scale_fit(&scale, grids, 1);
  assert_int_equal(scale.class_count, UR_COUNT_OF(many));
  assert_distinct(&scale);
}

TEST(reals_get_round_bins_and_nan_stands_apart) {
  uint64_t values[204] = {bits_of(NAN), bits_of(-NAN), bits_of(-0.0)};
  for (int i = 0; i <= 200; i++)
    values[3 + i] = bits_of((i - 100) / 200.0);
  ur_map_scale scale = fit(UR_FLOAT_TYPE(64), values, UR_COUNT_OF(values));
  assert_int_equal(scale.kind, UR_SCALE_DIVERGING);
  assert_string_equal(label_of(&scale, bits_of(0.3)), "0.3 to 0.4");
  assert_string_equal(label_of(&scale, bits_of(0.5)), "0.4 to 0.5");
  assert_string_equal(label_of(&scale, bits_of(-0.0)), "0 to 0.1");
  assert_string_equal(label_of(&scale, bits_of(-NAN)), "nan");
  assert_int_equal(scale.classes[scale.class_count - 1].squares, 2);
  assert_int_equal(fit(UR_FLOAT_TYPE(64), values + 100, 104).kind, UR_SCALE_SEQUENTIAL);
  assert_int_equal(fit(UR_FLOAT_TYPE(64), values, 2).class_count, 1);
}

// Reads "A" or "A to B", whose numbers may have commas.
static void read_label(long double ends[2], const char *label) {
  char plain[sizeof(ur_map_class)] = "", *rest;
  for (size_t length = 0; *label; label++)
    if (*label != ',')
      plain[length++] = *label;
  ends[0] = strtold(plain, &rest);
  ends[1] = *rest ? strtold(rest + strlen(" to "), NULL) : ends[0];
}

static uint64_t random_value(test_random *random, ur_scalar type, uint64_t base, unsigned spread) {
  static const double odd[] = {INFINITY, -INFINITY, DBL_MAX, -DBL_MAX, 0, DBL_TRUE_MIN};
  if (type.kind == UR_FLOAT && random_below(random, 200) == 0)
    return (uint64_t)ur_from_double(type, odd[random_below(random, UR_COUNT_OF(odd))]);
  return (base + (random_u64(random) >> spread)) & (uint64_t)ur_mask(type.bits);
}

static void assert_within_label(const ur_map_scale *scale, uint64_t value) {
  ur_scalar type = scale->scalar;
  long double ends[2], slack = 0, number = (long double)ur_as_integer(type, value);
  read_label(ends, label_of(scale, value));
  if (type.kind == UR_FLOAT) {
    number = ur_as_double(type, value);
    if (isfinite(number))
      slack = type.bits == 32 ? fabsl(number) * FLT_EPSILON + FLT_TRUE_MIN
                              : fabsl(number) * 4 * DBL_EPSILON + DBL_TRUE_MIN;
  }
  if (isnan(number) ? !isnan(ends[0]) : !(ends[0] <= number + slack && number - slack <= ends[1]))
    fail_msg("%.21Lg is not in %s", number, label_of(scale, value));
}

TEST(every_value_lies_within_its_label) {
  const ur_scalar types[] = {UR_INT_TYPE(8),   UR_UINT_TYPE(16),  UR_INT_TYPE(64),
                             UR_UINT_TYPE(64), UR_FLOAT_TYPE(32), UR_FLOAT_TYPE(64)};
  test_random random = {6};
  for (size_t round = 0; round < 6000; round++) {
    ur_scalar type = types[round % UR_COUNT_OF(types)];
    uint64_t values[40], base = random_below(&random, 4) ? random_u64(&random) : 0, total = 0;
    unsigned spread = (unsigned)random_below(&random, 64);
    for (size_t i = 0; i < UR_COUNT_OF(values); i++)
      values[i] = random_value(&random, type, base, spread);
    ur_map_scale scale = fit(type, values, UR_COUNT_OF(values));
    for (size_t i = 0; i < UR_COUNT_OF(values); i++)
      assert_within_label(&scale, values[i]);
    for (size_t i = 0; i < scale.class_count; i++)
      total += scale.classes[i].squares;
    assert_int_equal(total, UR_COUNT_OF(values));
    assert_distinct(&scale);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_flag_has_both_classes_even_if_flat),
      cmocka_unit_test(an_enum_is_named_across_panels),
      cmocka_unit_test(reals_get_round_bins_and_nan_stands_apart),
      cmocka_unit_test(every_value_lies_within_its_label),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
