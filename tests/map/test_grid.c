// Grids, counts and windows against the interpreter, run on one square at a time.
#include <stdlib.h>

#include "map/grid.h"
#include "support/models.h"

typedef struct {
  test_model model;
  ur_map_question question;
} mapping;

static void begin(mapping *m, test_model model, const char *text, ur_area area) {
  ur_diag diag;
  m->model = model;
  m->question = (ur_map_question){.start = &m->model.machine, .area = area, .threads = 3};
  assert_int_equal(ur_map_declare(&m->question.coordinates, model.program, area, &diag), UR_OK);
  m->question.expr = model_expression(&m->model, text);
}

static size_t size_of(ur_area area) { return (size_t)area.width * area.height; }

static uint64_t *interpret(const mapping *m) {
  ur_area area = m->question.area;
  ur_coordinates cells = m->question.coordinates;
  ur_value mask = ur_mask(m->model.program->cell_types[cells.x].bits), value;
  uint64_t *values = malloc(size_of(area) * sizeof *values);
  ur_machine machine;
  assert_int_equal(ur_machine_clone(&machine, &m->model.machine, NULL), UR_OK);
  assert_int_equal(ur_machine_grow(&machine, NULL), UR_OK);
  for (size_t i = 0; i < size_of(area); i++) {
    memcpy(machine.cells, m->model.machine.cells, m->model.program->global_end * sizeof value);
    machine.cells[cells.x] = (ur_value)(area.x + (int64_t)(i % area.width)) & mask;
    machine.cells[cells.y] = (ur_value)(area.y + (int64_t)(i / area.width)) & mask;
    assert_int_equal(ur_eval(&value, &machine, m->question.expr, NULL), UR_OK);
    values[i] = (uint64_t)value;
  }
  ur_machine_release(&machine);
  return values;
}

static void assert_counts(const ur_grid *grid, const uint64_t *values) {
  ur_scalar type = grid->type->scalar;
  for (size_t i = 1; i < grid->count_count; i++)
    assert_true(ur_key(type, grid->counts[i - 1].value) < ur_key(type, grid->counts[i].value));
  uint64_t *seen = calloc(grid->count_count, sizeof *seen);
  for (size_t i = 0; i < size_of(grid->area); i++) {
    size_t low = 0;
    for (size_t step = (size_t)1 << ur_bit_length(grid->count_count); step; step /= 2)
      if (low + step < grid->count_count &&
          ur_key(type, grid->counts[low + step].value) <= ur_key(type, values[i]))
        low += step;
    assert_int_equal((uint64_t)grid->counts[low].value, values[i]);
    seen[low]++;
  }
  for (size_t i = 0; i < grid->count_count; i++)
    assert_int_equal(grid->counts[i].squares, seen[i]);
  free(seen);
}

static void assert_agrees(mapping *m) {
  uint64_t *values = interpret(m);
  ur_grid grid;
  assert_int_equal(ur_grid_fill(&grid, &m->question, NULL), UR_OK);
  assert_memory_equal(grid.values, values, size_of(grid.area) * sizeof *values);
  assert_counts(&grid, values);
  ur_grid_release(&grid);
  assert_int_equal(ur_grid_count(&grid, &m->question, NULL), UR_OK);
  assert_null(grid.values);
  assert_counts(&grid, values);
  ur_grid_release(&grid);
  free(values);
  model_free(&m->model);
}

TEST(small_grids_agree_with_the_interpreter) {
  static const char *const texts[] = {"slime(x, y)", "x * y % 7", "(x - y) / 4.0", "nextInt(5) + x",
                                      "x * 3000000000L + y"};
  static const ur_area areas[] = {{-40, -25, 81, 50}, {7, -3, 1, 9}, {-5, 2, 13, 1}, {0, 0, 1, 1}};
  mapping m;
  for (size_t i = 0; i < 20; i++) {
    begin(&m, model_load("minecraft"), texts[i % 5], areas[i / 5]);
    assert_agrees(&m);
  }
}

TEST(large_grids_agree_with_the_interpreter) {
  mapping m;
  begin(&m, model_load("minecraft"), "slime(x, y)", (ur_area){-1700, -75, 3061, 151});
  assert_agrees(&m);
  begin(&m, model_load("minecraft"), "slime(x, y) ? x * y : -1", (ur_area){-30000, 5, 37, 9001});
  assert_agrees(&m);
}

TEST(over_a_million_different_values_can_be_held_but_not_counted) {
  mapping m;
  ur_grid grid;
  ur_diag diag;
  begin(&m, model_compile(""), "y * 1025 + x", (ur_area){0, -512, 1025, 1024});
  assert_int_equal(ur_grid_fill(&grid, &m.question, NULL), UR_OK);
  assert_int_equal(grid.count_count, 1025 * 1024);
  assert_int_equal((int32_t)grid.counts[0].value, -512 * 1025);
  assert_int_equal(grid.counts[grid.count_count - 1].squares, 1);
  ur_grid_release(&grid);
  assert_int_equal(ur_grid_count(&grid, &m.question, &diag), UR_ERR_LIMIT);
  assert_non_null(strstr(diag.message, "different values"));
  model_free(&m.model);
}

static bool cancel_mapping(void *context, const ur_work *work) {
  return strcmp(work->task, context) != 0;
}

TEST(the_host_can_cancel) {
  mapping m;
  ur_grid grid;
  ur_window window;
  begin(&m, model_load("minecraft"), "slime(x, y)", (ur_area){0, 0, 80, 50});
  ur_host host = {.context = "mapping", .proceed = cancel_mapping};
  m.question.host = &host;
  m.question.threads = 1;
  assert_int_equal(ur_grid_fill(&grid, &m.question, NULL), UR_ERR_CANCELLED);
  host.context = "counting";
  assert_int_equal(ur_grid_count(&grid, &m.question, NULL), UR_ERR_CANCELLED);
  host.context = "finding windows";
  assert_int_equal(ur_grid_densest(&window, &(size_t){1}, &m.question, 2, 2, NULL),
                   UR_ERR_CANCELLED);
  model_free(&m.model);
}

TEST(squares_start_from_the_machine_as_it_stands) {
  mapping m;
  begin(&m,
        model_compile("state u32 s; param int k = 2; int calls = k; int x = 100;\n"
                      "int f(int a) { s += 3; return ++calls + s + a + x; }"),
        "f(x) * 10 + y", (ur_area){-1, 4, 3, 2});
  model_eval(&m.model, "(s = 1000, calls = 20)");
  ur_grid grid;
  assert_int_equal(ur_grid_fill(&grid, &m.question, NULL), UR_OK);
  uint64_t expected[] = {11234, 11244, 11254, 11235, 11245, 11255};
  assert_memory_equal(grid.values, expected, sizeof expected);
  ur_grid_release(&grid);
  model_free(&m.model);
}

TEST(coordinates_widen_to_hold_the_area) {
  mapping m;
  begin(&m, model_compile(""), "x + y", (ur_area){INT32_MAX - 1, -2, 4, 2});
  assert_int_equal(m.question.expr->type->scalar.bits, 64);
  assert_agrees(&m);
}

// Counts every window from a table of sums, and passes over those that touch a taken square.
static bool take_densest(ur_window *best, bool *is_taken, const uint32_t *sums, ur_area area) {
  uint32_t width = best->area.width, height = best->area.height, line = area.width + 1;
  size_t found = SIZE_MAX;
  for (size_t y = 0; y + height <= area.height; y++)
    for (size_t x = 0; x + width <= area.width; x++) {
      const uint32_t *top = sums + y * line + x, *bottom = top + (size_t)height * line;
      const bool *upper = is_taken + y * area.width + x;
      const bool *lower = upper + (size_t)(height - 1) * area.width;
      uint32_t squares = bottom[width] - bottom[0] - top[width] + top[0];
      if ((found != SIZE_MAX && squares <= best->squares) || upper[0] || upper[width - 1] ||
          lower[0] || lower[width - 1])
        continue;
      found = y * area.width + x;
      *best = (ur_window){{area.x + (int64_t)x, area.y + (int64_t)y, width, height}, squares};
    }
  for (size_t y = 0; found != SIZE_MAX && y < height; y++)
    memset(is_taken + found + y * area.width, true, width);
  return found != SIZE_MAX;
}

static void assert_densest(const mapping *m, const uint64_t *values, uint32_t width,
                           uint32_t height) {
  ur_area area = m->question.area;
  size_t line = area.width + 1, count = 5, expected = 0;
  uint32_t *sums = calloc(line * (area.height + 1), sizeof *sums);
  bool *is_taken = calloc(size_of(area), 1);
  for (size_t i = 0; i < size_of(area); i++) {
    size_t at = (i / area.width + 1) * line + i % area.width + 1;
    sums[at] = (values[i] != 0) + sums[at - 1] + sums[at - line] - sums[at - line - 1];
  }
  ur_window found[5], best = {.area = {0, 0, width, height}};
  assert_int_equal(ur_grid_densest(found, &count, &m->question, width, height, NULL), UR_OK);
  for (; expected < 5 && take_densest(&best, is_taken, sums, area); expected++)
    assert_memory_equal(&found[expected], &best, sizeof best);
  assert_int_equal(count, expected);
  free(sums);
  free(is_taken);
}

TEST(densest_windows_agree_with_brute_force) {
  static const char *const texts[] = {"slime(x, y)", "true", "x * x + y * y < 400", "x * y % 3",
                                      "y > x"};
  static const uint32_t sizes[][2] = {{1, 1}, {3, 4}, {17, 1}, {2, 30}, {25, 20}, {77, 61}};
  for (size_t i = 0; i < 5; i++) {
    mapping m;
    begin(&m, model_load("minecraft"), texts[i], (ur_area){-40, -25, 77, 61});
    uint64_t *values = interpret(&m);
    for (size_t j = 0; j < 6; j++) {
      m.question.threads = 1 + (i + j) % 3;
      assert_densest(&m, values, sizes[j][0], sizes[j][1]);
    }
    free(values);
    model_free(&m.model);
  }
}

TEST(densest_windows_of_a_large_grid_agree) {
  mapping m;
  begin(&m, model_load("minecraft"), "slime(x, y)", (ur_area){-700, -150, 1531, 301});
  uint64_t *values = interpret(&m);
  assert_densest(&m, values, 15, 7);
  m.question.threads = 1;
  assert_densest(&m, values, 200, 100);
  free(values);
  model_free(&m.model);
}

static void assert_stops(mapping *m, ur_status status, const char *place) {
  ur_grid grid;
  ur_diag diag;
  assert_int_equal(ur_grid_fill(&grid, &m->question, &diag), status);
  assert_non_null(strstr(diag.message, place));
  assert_int_equal(ur_grid_count(&grid, &m->question, &diag), status);
  assert_non_null(strstr(diag.message, place));
  ur_window window;
  assert_int_equal(ur_grid_densest(&window, &(size_t){1}, &m->question, 3, 2, &diag), status);
  assert_non_null(strstr(diag.message, place));
  model_free(&m->model);
}

TEST(the_first_square_that_stops_is_named) {
  static const char text[] = "100 / (y >= 3 && x >= 5 - y ? 0 : 50)";
  mapping m;
  begin(&m, model_compile(""), text, (ur_area){-9, -4, 21, 11});
  assert_stops(&m, UR_ERR_MODEL, "x = 2, y = 3");
  begin(&m, model_compile(""), text, (ur_area){-900, -1000, 2001, 2000});
  assert_stops(&m, UR_ERR_MODEL, "x = 2, y = 3");
  begin(&m, model_compile("int f(int a) { while (a > 1) {} return a; }"), "f(x * y)",
        (ur_area){0, 0, 80, 50});
  m.model.machine.budget = 100000;
  assert_stops(&m, UR_ERR_BUDGET, "x = 2, y = 1");
}

TEST(what_is_too_large_is_refused) {
  mapping m;
  ur_grid grid;
  ur_diag diag;
  begin(&m, model_load("minecraft"), "slime(x, y)", (ur_area){0, 0, 4097, 4096});
  assert_int_equal(ur_grid_fill(&grid, &m.question, &diag), UR_ERR_INPUT);
  assert_non_null(strstr(diag.message, "too many"));
  ur_window window;
  assert_int_equal(ur_grid_densest(&window, &(size_t){1}, &m.question, 1, 4097, &diag),
                   UR_ERR_INPUT);
  assert_non_null(strstr(diag.message, "does not fit"));
  m.question.area.width = m.question.area.height = 2000000000;
  assert_int_equal(ur_grid_count(&grid, &m.question, &diag), UR_ERR_LIMIT);
  assert_non_null(strstr(diag.hint, "--force"));
  model_free(&m.model);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(small_grids_agree_with_the_interpreter),
      cmocka_unit_test(large_grids_agree_with_the_interpreter),
      cmocka_unit_test(over_a_million_different_values_can_be_held_but_not_counted),
      cmocka_unit_test(the_host_can_cancel),
      cmocka_unit_test(squares_start_from_the_machine_as_it_stands),
      cmocka_unit_test(coordinates_widen_to_hold_the_area),
      cmocka_unit_test(densest_windows_agree_with_brute_force),
      cmocka_unit_test(densest_windows_of_a_large_grid_agree),
      cmocka_unit_test(the_first_square_that_stops_is_named),
      cmocka_unit_test(what_is_too_large_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
