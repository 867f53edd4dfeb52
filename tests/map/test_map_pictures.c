// Finds squares as a reader does, by the labels in the SVG, and checks their colours in both
// formats.
#include <expat.h>
#include <math.h>
#include <png.h>
#include <stdio.h>

#include "lang/types.h"
#include "map/drawing.h"
#include "support/testing.h"
#include "support/xml.h"

typedef struct {
  ur_xy at;
  char text[64];
} label;

// A painted square or rectangle.
typedef struct {
  ur_box box;
  ur_colour colour;
} patch;

typedef struct {
  double width, side, inset; // The last two are those of the grid being read.
  ur_xy corner;
  UR_LIST(label) labels;
  UR_LIST(patch) patches; // From back to front.
  bool in_text;
  png_image image;
  uint8_t *rgb;
} pictures;

static void read_path(pictures *p, const char *data, ur_colour colour) {
  long column = 0, row = 0;
  while (*data) {
    char *rest;
    long x = strtol(data + 1, &rest, 10), y = strtol(rest, &rest, 10);
    column = *data == 'M' ? x : column + x;
    row = *data == 'M' ? y : row + y;
    assert_int_equal(*rest, 'h');
    double side = p->side * (1 - 2 * p->inset);
    for (long end = column + strtol(rest + 1, &rest, 10); column < end; column++) {
      ur_box box = {p->corner.x + ((double)column + p->inset) * p->side,
                    p->corner.y + ((double)row + p->inset) * p->side, side, side};
      assert_true(UR_LIST_PUSH(&p->patches, (patch){box, colour}));
    }
    data = rest;
  }
}

static void on_start(void *context, const char *name, const char **attributes) {
  pictures *p = context;
  ur_box box = {number(attributes, "x"), number(attributes, "y"), number(attributes, "width"),
                number(attributes, "height")};
  p->in_text = strcmp(name, "text") == 0;
  if (p->in_text) {
    assert_true(UR_LIST_PUSH(&p->labels, (label){.at = {box.x, box.y}}));
  } else if (p->width == 0) {
    p->width = box.width;
  } else if (strcmp(name, "svg") == 0) {
    p->corner = (ur_xy){box.x, box.y};
    p->side = box.width / strtod(attribute(attributes, "viewBox") + strlen("0 -.5 "), NULL);
    char *gap;
    double dash = strtod(attribute(attributes, "stroke-dasharray"), &gap);
    p->inset = strtod(gap, NULL) / 2;
    assert_true(dash == 0 || fabs(dash + 2 * p->inset - 1) < 1e-9); // Else marks drift along a row.
  } else if (strcmp(name, "path") == 0) {
    read_path(p, attribute(attributes, "d"),
              (ur_colour)strtoul(attribute(attributes, "stroke") + 1, NULL, 16));
  } else {
    patch rectangle = {box, (ur_colour)strtoul(attribute(attributes, "fill") + 1, NULL, 16)};
    assert_true(UR_LIST_PUSH(&p->patches, rectangle));
  }
}

static void on_end(void *context, __attribute__((unused)) const char *name) {
  ((pictures *)context)->in_text = false;
}

static void on_text(void *context, const char *text, int length) {
  pictures *p = context;
  if (!p->in_text)
    return;
  label *last = &p->labels.items[p->labels.count - 1];
  size_t used = strlen(last->text);
  (void)snprintf(last->text + used, sizeof last->text - used, "%.*s", length, text);
}

// Of the map, or if that is NULL the sheet.
static pictures render(const ur_map_picture *map, const ur_map_sheet *sheet) {
  ur_buf files[2] = {{0}, {0}}, *svg = &files[UR_PICTURE_SVG], *png = &files[UR_PICTURE_PNG];
  ur_diag diag;
  for (ur_picture_format f = UR_PICTURE_SVG; f <= UR_PICTURE_PNG; f++)
    assert_ok(map ? ur_map_picture_render(&files[f], map, f, &diag)
                  : ur_map_sheet_render(&files[f], sheet, f, &diag),
              &diag);
  pictures p = {.image.version = PNG_IMAGE_VERSION};
  XML_Parser parser = XML_ParserCreate(NULL);
  XML_SetUserData(parser, &p);
  XML_SetElementHandler(parser, on_start, on_end);
  XML_SetCharacterDataHandler(parser, on_text);
  assert_int_equal(XML_Parse(parser, svg->text, (int)svg->length, true), XML_STATUS_OK);
  XML_ParserFree(parser);
  assert_true(png_image_begin_read_from_memory(&p.image, png->text, png->length));
  p.image.format = PNG_FORMAT_RGB;
  p.rgb = malloc((size_t)3 * p.image.width * p.image.height);
  assert_true(png_image_finish_read(&p.image, NULL, p.rgb, 0, NULL));
  ur_buf_free(svg);
  ur_buf_free(png);
  return p;
}

static void release(pictures *p) {
  UR_LIST_FREE(&p->labels);
  UR_LIST_FREE(&p->patches);
  free(p->rgb);
}

static ur_xy find(const pictures *p, const char *text) {
  size_t i = 0;
  while (i < p->labels.count && strcmp(p->labels.items[i].text, text) != 0)
    i++;
  if (i == p->labels.count)
    fail_msg("no text \"%s\"", text);
  return p->labels.items[i].at;
}

// Both formats must agree on it.
static ur_colour colour_at(const pictures *p, double x, double y) {
  double zoom = p->image.width / p->width;
  const uint8_t *rgb = p->rgb + 3 * ((size_t)(y * zoom) * p->image.width + (size_t)(x * zoom));
  ur_colour top = 0;
  for (const patch *r = p->patches.items; r < p->patches.items + p->patches.count; r++)
    if (x >= r->box.x && x < r->box.x + r->box.width && y >= r->box.y &&
        y < r->box.y + r->box.height)
      top = r->colour;
  assert_int_equal(top, rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
  return top;
}

static ur_grid random_grid(ur_area area, uint64_t bound, uint64_t seed) {
  test_random random = {seed};
  size_t squares = (size_t)area.width * area.height;
  ur_grid grid = {.area = area, .type = ur_scalar_type(UR_INT_TYPE(32))};
  grid.values = calloc(squares, sizeof *grid.values);
  for (size_t i = 0; i < squares; i++)
    grid.values[i] = random_below(&random, bound);
  return grid;
}

enum { BASELINE = 4 }; // How far a label at the side stands below what it names.

TEST(squares_and_layers_lie_at_their_ticks) {
  ur_area area = {-13, 97, 12, 7};
  ur_grid grid = random_grid(area, 5, 1);
  ur_grid marks[] = {random_grid(area, 2, 2), random_grid(area, 2, 3)};
  ur_map_layer layers[] = {{"hut", &marks[0]}, {"a < b && c", &marks[1]}};
  ur_map_scale scale;
  ur_map_scale_fit(&scale, &grid, 1);
  ur_map_picture map = {"title", "settings", &grid, &scale, layers, 2, NULL, 0};
  pictures p = render(&map, NULL);
  double side = find(&p, "101").y - find(&p, "100").y;
  for (uint32_t i = 0; i < area.width * area.height; i++) {
    int64_t column = area.x + i % area.width, row = area.y + i / area.width;
    double x = find(&p, "-10").x + (double)(column + 10) * side;
    double y = find(&p, "100").y - BASELINE + (double)(row - 100) * side, off = side * 0.4;
    ur_colour base = scale.classes[grid.values[i]].colour;
    assert_int_equal(colour_at(&p, x + off, y - off), base);
    assert_int_equal(colour_at(&p, x - off, y - off),
                     marks[0].values[i] ? ur_map_layer_colour(0) : base);
    assert_int_equal(colour_at(&p, x + off, y + off),
                     marks[1].values[i] ? ur_map_layer_colour(1) : base);
  }
  ur_xy key = find(&p, "3");
  assert_int_equal(colour_at(&p, key.x - 16, key.y - BASELINE), scale.classes[3].colour);
  assert_true(find(&p, "a < b && c").y > find(&p, "hut").y);
  release(&p);
  free(grid.values), free(marks[0].values), free(marks[1].values);
}

TEST(a_window_is_outlined_and_listed) {
  ur_grid grid = random_grid((ur_area){-30, 90, 40, 24}, 1, 1);
  ur_map_scale scale;
  ur_map_scale_fit(&scale, &grid, 1);
  ur_window window = {{-20, 100, 5, 3}, 6};
  pictures p = render(
      &(ur_map_picture){.grid = &grid, .scale = &scale, .windows = &window, .window_count = 1},
      NULL);
  double x = find(&p, "-20").x, y = find(&p, "100").y - BASELINE;
  double side = (find(&p, "-10").x - x) / 10;
  assert_int_equal(colour_at(&p, x - side / 2 - 1, y), UR_MAP_ACCENT);
  assert_int_equal(colour_at(&p, x + 4.5 * side + 1, y + 2.5 * side + 1), UR_MAP_ACCENT);
  assert_int_equal(colour_at(&p, x + 4 * side, y + 2 * side), scale.classes[0].colour);
  assert_true(find(&p, "x -20..-16, y 100..102").y == find(&p, "40.0%").y);
  release(&p);
  free(grid.values);
}

TEST(panels_lie_at_their_labels) {
  static const char *const across[] = {"a", "b", "c", "d", "e", "f"}, *const down[] = {"p", "q"};
  static const char *const captions[] = {"m0", "m1", "m2", "m3", "m4", "m5"};
  uint64_t values[6];
  ur_grid grids[6];
  ur_sheet_panel panels[6];
  for (size_t i = 0; i < 6; i++) {
    values[i] = 10 + i;
    grids[i] = (ur_grid){
        .area = {0, 0, 1, 1}, .type = ur_scalar_type(UR_INT_TYPE(32)), .values = &values[i]};
    panels[i] = (ur_sheet_panel){.grid = &grids[i], .caption = captions[i], .rank = i == 4};
  }
  ur_map_scale scale;
  ur_map_scale_fit(&scale, grids, 6);
  ur_map_sheet sheet = {
      .columns = {"u", across, 3}, .rows = {"v", down, 2}, .panels = panels, .scale = &scale};
  pictures p = render(NULL, &sheet);
  for (size_t i = 0; i < 6; i++) {
    double x = find(&p, across[i % 3]).x, y = find(&p, down[i / 3]).y - BASELINE;
    assert_int_equal(colour_at(&p, x, y), scale.classes[i].colour);
    assert_int_equal(colour_at(&p, x + 18, y), i == 4 ? UR_MAP_ACCENT : UR_PAPER);
    assert_true(fabs(find(&p, captions[i]).x - x) <= 8);
    assert_in_range(find(&p, captions[i]).y - y, 17, 40);
  }
  release(&p);

  sheet.columns.count = 6;
  sheet.rows = (ur_sheet_axis){0};
  p = render(NULL, &sheet);
  for (size_t i = 0; i < 6; i++)
    assert_int_equal(colour_at(&p, find(&p, across[i]).x, find(&p, across[i]).y + 20),
                     scale.classes[i].colour);
  assert_true(find(&p, "f").y > find(&p, "a").y);
  release(&p);
}

static void assert_refused(ur_picture_format format, ur_area area, uint64_t columns, uint64_t rows,
                           const char *cause) {
  ur_diag diag;
  assert_int_equal(ur_map_picture_check(format, area, columns, rows, &diag), UR_ERR_INPUT);
  assert_non_null(strstr(diag.message, cause));
}

TEST(limits_are_as_stated) {
  ur_area civ = {0, 0, 80, 50};
  assert_int_equal(ur_map_picture_check(UR_PICTURE_PNG, (ur_area){0, 0, 4096, 4096}, 1, 1, NULL),
                   UR_OK);
  assert_int_equal(ur_map_picture_check(UR_PICTURE_PNG, (ur_area){0, 0, 1024, 16384}, 1, 1, NULL),
                   UR_OK);
  assert_int_equal(ur_map_picture_check(UR_PICTURE_PNG, civ, 64, 64, NULL), UR_OK);
  assert_int_equal(ur_map_picture_check(UR_PICTURE_SVG, civ, 16, 16, NULL), UR_OK);
  assert_refused(UR_PICTURE_PNG, (ur_area){0, 0, 4097, 4096}, 1, 1, "4096 by 4096");
  assert_refused(UR_PICTURE_PNG, (ur_area){0, 0, 16385, 1}, 1, 1, "16384 a side");
  assert_refused(UR_PICTURE_SVG, civ, 17, 16, "272 panels of 80 by 50");
  assert_refused(UR_PICTURE_PNG, civ, UINT64_MAX, UINT64_MAX, "at most 4096 panels");
  assert_refused(UR_PICTURE_PNG, civ, 2048, 2, "65536 a side");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(squares_and_layers_lie_at_their_ticks),
      cmocka_unit_test(a_window_is_outlined_and_listed),
      cmocka_unit_test(panels_lie_at_their_labels),
      cmocka_unit_test(limits_are_as_stated),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
