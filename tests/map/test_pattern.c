// Marks, repeats and spacing against brute force, and how a pattern is worded and ranked.
#include <math.h>
#include <stdlib.h>

#include "support/planted.h"

static uint64_t values[80 * 50];

static void assert_says(const ur_pattern *pattern, const char *words) {
  ur_buf text = {0};
  ur_pattern_describe(&text, pattern);
  if (!strstr(text.text, words))
    fail_msg("no \"%s\" in:\n%s", words, text.text);
  ur_buf_free(&text);
}

TEST(flat_pictures_and_plain_lines) {
  PLANT(values, 9, 7, true);
  ur_pattern p = pattern_of(values, 9, 7);
  assert_true(p.flat && p.marked == 63 && p.rows.full == 7 && p.columns.full == 9);
  assert_says(&p, "flat");
  PLANT(values, 9, 7, y == 3 || (x == 2 && y > 1));
  p = pattern_of(values, 9, 7);
  assert_true(!p.flat && p.marked == 13);
  assert_says(&p, "Lines: 2 empty rows, 1 full row.");
  PLANT(values, 9, 7, x == 4 && y == 3);
  p = pattern_of(values, 9, 7);
  assert_false(p.spacing.known || p.stripes.known || p.repeats.count);
  assert_says(&p, "unknown");
}

TEST(numbers_and_enums_are_marked_as_stated) {
  ur_type type = {.kind = UR_TYPE_SCALAR, .scalar = {UR_SIGNED, 8}};
  ur_area area = {-5, 100, 40, 10};
  PLANT(values, 40, 10, (uint8_t)(x % 10 - 7));
  ur_pattern p = typed_pattern_of(values, area, &type);
  assert_says(&p, "50% of the squares are above -3");
  assert_says(&p, "every (0, 1) and (10, 0).");
  assert_says(&p, "hole: (-5, 100) is 5.0");
  PLANT(values, 40, 10, x % 4 ? 0 : x % 8 + 1);
  p = typed_pattern_of(values, area, &type);
  assert_says(&p, "25% of the squares are not 0");
  assert_says(&p, "every (0, 1) and (8, 0).");
  static const ur_enumerator terrain[] = {{"HILL", 0}, {"OCEAN", 1}, {"PLAIN", 2}};
  type.enumerators = terrain, type.count = 3;
  PLANT(values, 40, 10, x % 5 < 3 ? x % 5 : 1);
  p = typed_pattern_of(values, area, &type);
  assert_says(&p, "40% of the squares are not OCEAN");
}

static bool holds(ur_area within, int width, int dx, int dy) {
  int w = (int)within.width, h = (int)within.height;
  if ((w - abs(dx)) * (h - abs(dy)) * 8 < w * h)
    return false;
  const uint64_t *corner = values + within.y * width + within.x;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      if (x + dx >= 0 && x + dx < w && y + dy >= 0 && y + dy < h &&
          corner[y * width + x] != corner[(y + dy) * width + x + dx])
        return false;
  return true;
}

static void assert_shortest_repeats(const ur_repeats *found, int width) {
  assert_int_equal(found->count, 2);
  ur_shift a = found->shifts[0], b = found->shifts[1];
  assert_true(holds(found->within, width, a.x, a.y) && holds(found->within, width, b.x, b.y));
  assert_int_not_equal(a.x * b.y, a.y * b.x);
  for (int y = 0; y < 40; y++)
    for (int x = y ? -40 : 1; x < 40; x++) {
      ur_shift limit = a.x * y == a.y * x ? a : b;
      if (x * x + y * y < limit.x * limit.x + limit.y * limit.y)
        assert_false(holds(found->within, width, x, y));
    }
}

TEST(planted_lattices_give_their_shortest_repeats) {
  test_random random = {1};
  for (int round = 0; round < 60; round++) {
    int m = 2 + (int)random_below(&random, 22), a = (int)random_below(&random, 23);
    uint64_t tile = (random_u64(&random) | 1) & ~UINT64_C(2);
    bool cut = round % 2;
    PLANT(values, 60, 50, !(cut && (y < 3 || x > 57)) && tile >> (a * x + y) % m & 1);
    ur_pattern p = pattern_of(values, 60, 50);
    assert_shortest_repeats(&p.repeats, 60);
    values[25 * 60 + 30] ^= 1;
    p = pattern_of(values, 60, 50);
    for (unsigned i = 0; i < p.repeats.count; i++)
      assert_true(holds(p.repeats.within, 60, p.repeats.shifts[i].x, p.repeats.shifts[i].y));
  }
}

// In blocks, 13 a + 11 b is a multiple of 16 at (2, 2) and (5, -3).
TEST(cut_off_rows_do_not_hide_a_repeat) {
  PLANT(values, 80, 50, civ_special(x, y, 13, 11));
  ur_pattern p = pattern_of(values, 80, 50);
  assert_int_equal(p.marked, 230);
  assert_shortest_repeats(&p.repeats, 80);
  assert_says(&p, "every (8, 8) and (20, -12), within y = 2..47.");
  assert_says(&p, "more even than chance");
}

TEST(the_edges_of_a_mirror_image_are_no_repeat) {
  PLANT(values, 41, 7, (x * x * x / 7 + (y - 3) * (y - 3) * x / 5) % 41 < 20);
  assert_int_equal(pattern_of(values, 41, 7).repeats.count, 0);
  PLANT(values, 7, 41, (y * y * y / 7 + (x - 3) * (x - 3) * y / 5) % 41 < 20);
  assert_int_equal(pattern_of(values, 7, 41).repeats.count, 0);
}

static double distance_to_mark(int from, ur_area part, int width, bool other) {
  double best = INFINITY;
  int from_x = from % width, from_y = from / width;
  for (int y = (int)part.y; y < part.y + part.height; y++)
    for (int x = (int)part.x; x < part.x + part.width; x++)
      if (values[y * width + x] && !(other && y * width + x == from))
        best = fmin(best, hypot(x - from_x, y - from_y));
  return best;
}

static void assert_spacing(const ur_pattern *p, int width) {
  double least = INFINITY, greatest = 0, sum = 0, hole = 0, marks = 0;
  for (int y = (int)p->part.y; y < p->part.y + p->part.height; y++)
    for (int x = (int)p->part.x; x < p->part.x + p->part.width; x++) {
      double nearest = distance_to_mark(y * width + x, p->part, width, true);
      if (values[y * width + x])
        least = fmin(least, nearest), greatest = fmax(greatest, nearest), sum += nearest, marks++;
      else
        hole = fmax(hole, nearest);
    }
  const ur_spacing *s = &p->spacing;
  assert_int_equal(s->known, marks >= 2);
  if (!s->known)
    return;
  assert_float_equal(s->least, least, 1e-5);
  assert_float_equal(s->greatest, greatest, 1e-5);
  assert_float_equal(s->mean, sum / marks, 1e-5);
  assert_float_equal(s->hole, hole, 1e-5);
  int at = (int)(s->hole_y * width + s->hole_x);
  assert_float_equal(distance_to_mark(at, p->part, width, false), hole, 1e-5);
}

TEST(spacing_equals_brute_force) {
  test_random random = {2};
  for (int round = 0; round < 300; round++) {
    int width = 1 + (int)random_below(&random, 24), height = 1 + (int)random_below(&random, 24);
    uint64_t one_in = 2 + random_below(&random, 40);
    PLANT(values, width, height, random_below(&random, one_in) == 0);
    ur_pattern p = pattern_of(values, width, height);
    if (!p.flat)
      assert_spacing(&p, width);
  }
}

TEST(a_large_grid_names_the_part_measured) {
  PLANT(values, 2000, 2, (x + y) % 1500 % 7 == 0);
  ur_pattern p = pattern_of(values, 2000, 2);
  assert_says(&p, "measured within x = 488..1511.");
}

TEST(the_end_of_a_gradient_is_no_border) {
  ur_type type = {.kind = UR_TYPE_SCALAR, .scalar = {UR_UNSIGNED, 8}};
  PLANT(values, 40, 20, x);
  assert_int_equal(typed_pattern_of(values, (ur_area){0, 0, 40, 20}, &type).part.width, 40);
}

static int rank(const char *name, const ur_pattern *a, const ur_pattern *b) {
  const ur_pattern_measure *measure = ur_pattern_measure_named(name);
  assert_non_null(measure);
  return ur_pattern_measure_compare(measure, measure->of(a), measure->of(b));
}

TEST(measures_rank_the_better_first_and_the_unknown_last) {
  PLANT(values, 80, 50, civ_special(x, y, 13, 11));
  ur_pattern original = pattern_of(values, 80, 50);
  PLANT(values, 80, 50, x % 20 == 10 && y >= 2 && y <= 47);
  ur_pattern lines = pattern_of(values, 80, 50);
  PLANT(values, 80, 50, false);
  ur_pattern flat = pattern_of(values, 80, 50);
  for (size_t i = 0; i < ur_pattern_measure_count; i++) {
    const char *name = ur_pattern_measures[i].name;
    assert_int_equal(rank(name, &original, &lines), strcmp(name, "clumping") ? -1 : 1);
    assert_int_equal(rank(name, &flat, &lines), 1);
    assert_int_equal(rank(name, &flat, &flat), 0);
  }
  assert_null(ur_pattern_measure_named("beauty"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(flat_pictures_and_plain_lines),
      cmocka_unit_test(numbers_and_enums_are_marked_as_stated),
      cmocka_unit_test(planted_lattices_give_their_shortest_repeats),
      cmocka_unit_test(cut_off_rows_do_not_hide_a_repeat),
      cmocka_unit_test(the_edges_of_a_mirror_image_are_no_repeat),
      cmocka_unit_test(spacing_equals_brute_force),
      cmocka_unit_test(a_large_grid_names_the_part_measured),
      cmocka_unit_test(the_end_of_a_gradient_is_no_border),
      cmocka_unit_test(measures_rank_the_better_first_and_the_unknown_last),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
