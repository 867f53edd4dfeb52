// Reads pictures back with Expat and libpng.
#include <expat.h>
#include <math.h>
#include <png.h>
#include <string.h>

#include "chart/bars.h"
#include "chart/palette.h"
#include "support/testing.h"
#include "support/xml.h"

typedef struct {
  double width, height;
  ur_box bars[2][256]; // Rectangles in the colours of the first two series.
  size_t bar_count[2];
  double dashed_x;
  bool in_text;
  ur_buf texts, paths; // Each text between bars, "|a|b|"; each path as "colour data;".
} svg_file;

static void on_start(void *context, const char *name, const char **attributes) {
  svg_file *svg = context;
  ur_box box = {number(attributes, "x"), number(attributes, "y"), number(attributes, "width"),
                number(attributes, "height")};
  assert_false(svg->in_text);
  svg->in_text = strcmp(name, "text") == 0;
  if (svg->width == 0) {
    svg->width = box.width;
    svg->height = box.height;
  }
  if (strcmp(name, "path") == 0)
    ur_buf_printf(&svg->paths, "%s %s;", attribute(attributes, "stroke"),
                  attribute(attributes, "d"));
  if (number(attributes, "stroke-dasharray") > 0)
    svg->dashed_x = number(attributes, "x1");
  const char *fill = attribute(attributes, "fill");
  for (size_t s = 0; s < 2; s++)
    if (*fill == '#' && strtoul(fill + 1, NULL, 16) == ur_category_colour(s))
      svg->bars[s][svg->bar_count[s]++] = box;
}

static void on_end(void *context, __attribute__((unused)) const char *name) {
  svg_file *svg = context;
  ur_buf_puts(&svg->texts, svg->in_text ? "|" : "");
  svg->in_text = false;
}

static void on_text(void *context, const char *text, int length) {
  svg_file *svg = context;
  if (svg->in_text)
    ur_buf_add(&svg->texts, text, (size_t)length);
}

static svg_file read_svg(const ur_canvas *canvas) {
  ur_buf bytes = {0};
  ur_diag diag;
  assert_ok(ur_picture_render(&bytes, canvas, UR_PICTURE_SVG, &diag), &diag);
  svg_file svg = {0};
  ur_buf_puts(&svg.texts, "|");
  XML_Parser parser = XML_ParserCreate(NULL);
  XML_SetUserData(parser, &svg);
  XML_SetElementHandler(parser, on_start, on_end);
  XML_SetCharacterDataHandler(parser, on_text);
  assert_int_equal(XML_Parse(parser, bytes.text, (int)bytes.length, true), XML_STATUS_OK);
  XML_ParserFree(parser);
  ur_buf_free(&bytes);
  return svg;
}

static svg_file read_chart(const ur_bar_chart *chart) {
  ur_canvas canvas = {0};
  ur_bar_chart_draw(&canvas, chart);
  svg_file svg = read_svg(&canvas);
  ur_canvas_free(&canvas);
  return svg;
}

static void free_svg(svg_file *svg) {
  ur_buf_free(&svg->texts);
  ur_buf_free(&svg->paths);
}

typedef struct {
  png_image image;
  uint8_t *rgb;
} png_file;

static png_file read_png(const ur_canvas *canvas) {
  ur_buf bytes = {0};
  ur_diag diag;
  assert_ok(ur_picture_render(&bytes, canvas, UR_PICTURE_PNG, &diag), &diag);
  png_file png = {.image.version = PNG_IMAGE_VERSION};
  assert_true(png_image_begin_read_from_memory(&png.image, bytes.text, bytes.length));
  png.image.format = PNG_FORMAT_RGB;
  png.rgb = malloc((size_t)3 * png.image.width * png.image.height);
  assert_true(png_image_finish_read(&png.image, NULL, png.rgb, 0, NULL));
  ur_buf_free(&bytes);
  return png;
}

static ur_colour pixel(const png_file *png, size_t x, size_t y) {
  const uint8_t *rgb = png->rgb + 3 * (y * png->image.width + x);
  return (ur_colour)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
}

static double centre(ur_box box) { return box.x + box.width / 2; }

static const char *const labels[] = {"1", "2", "4"};
static const double values[] = {1, 2, 4};
static const ur_bar_series two[] = {{.heights = (const double[]){0.5, 0.375, 0.125}},
                                    {.heights = (const double[]){0.25, 0.25, 0.5}}};
static const ur_bar_chart plain = {.count = 3,
                                   .labels = labels,
                                   .values = values,
                                   .series = two,
                                   .series_count = 2,
                                   .as_percent = true};

TEST(bars_are_in_proportion_in_both_formats) {
  ur_canvas canvas = {0};
  ur_bar_chart_draw(&canvas, &plain);
  svg_file svg = read_svg(&canvas);
  png_file png = read_png(&canvas);
  assert_int_equal(png.image.width, 2 * svg.width);
  assert_int_equal(png.image.height, 2 * svg.height);
  double whole = 2 * svg.bars[0][0].height;
  assert_true(whole > svg.height);
  for (size_t s = 0; s < 2; s++) {
    assert_int_equal(svg.bar_count[s], 3);
    for (size_t i = 0; i < 3; i++) {
      size_t x = (size_t)(2 * centre(svg.bars[s][i])), filled = 0;
      for (size_t y = 0; y < png.image.height; y++)
        filled += pixel(&png, x, y) == ur_category_colour(s);
      assert_float_equal(svg.bars[s][i].height, whole * two[s].heights[i], 0.02);
      assert_float_equal(filled, 2 * whole * two[s].heights[i], 1);
    }
  }
  free(png.rgb);
  free_svg(&svg);
  ur_canvas_free(&canvas);
}

TEST(a_missing_value_leaves_a_labelled_gap_and_the_mean_lies_on_the_axis) {
  ur_bar_chart chart = plain;
  chart.series = &(ur_bar_series){.heights = two[0].heights, .mean_label = "mean", .mean = 1.75};
  chart.series_count = 1;
  svg_file svg = read_chart(&chart);
  double one = centre(svg.bars[0][0]), step = centre(svg.bars[0][1]) - one;
  assert_float_equal(centre(svg.bars[0][2]), one + 3 * step, 0.1);
  assert_float_equal(svg.dashed_x, one + 0.75 * step, 0.1);
  assert_string_equal(svg.texts.text, "|mean|0%|10%|20%|30%|40%|50%|50.0%|37.5%|0%|12.5%|1|2|3|4|");
  free_svg(&svg);
}

TEST(near_certainty_is_not_rounded_and_a_tiny_bar_shows) {
  ur_bar_chart chart = plain;
  chart.series = &(ur_bar_series){.heights = (const double[]){1 - 1e-9, 1e-9}};
  chart.series_count = 1;
  chart.count = 2;
  svg_file svg = read_chart(&chart);
  assert_non_null(strstr(svg.texts.text, "|>99.9%|<0.1%|"));
  assert_true(svg.bars[0][1].height >= 1);
  free_svg(&svg);
  chart.series = &(ur_bar_series){.heights = (const double[]){4095.0 / 4096, 1.0 / 4096}};
  svg = read_chart(&chart);
  assert_non_null(strstr(svg.texts.text, "|99.976%|0.024%|"));
  free_svg(&svg);
}

TEST(an_axis_that_is_not_to_scale_says_so) {
  ur_bar_chart chart = plain;
  chart.values = (const double[]){1, 2, 1000};
  svg_file svg = read_chart(&chart);
  assert_non_null(strstr(svg.texts.text, "not to scale"));
  free_svg(&svg);
}

TEST(any_bytes_stay_text) {
  ur_bar_chart chart = plain;
  chart.title = "</text><b a=\"1\">&amp; ]]>";
  chart.subtitle = "caf\xc3\xa9\x01\n\xff\xef\xbf\xbe\xed\xa0\x80.\xe2\x82";
  svg_file svg = read_chart(&chart);
  assert_non_null(strstr(svg.texts.text, "|</text><b a=\"1\">&amp; ]]>|"));
  assert_non_null(strstr(svg.texts.text, "|café  \ufffd\ufffd\ufffd\ufffd\ufffd.\ufffd\ufffd|"));
  free_svg(&svg);
}

TEST(even_chances_give_even_bins) {
  enum { COUNT = 100000 };
  static double many[COUNT], heights[COUNT];
  static const char *names[COUNT];
  for (size_t i = 0; i < COUNT; i++) {
    many[i] = 3.0 * (double)(i + 1);
    heights[i] = 1.0 / COUNT;
    names[i] = "x";
  }
  ur_bar_chart chart = {.count = COUNT, .labels = names, .values = many, .series_count = 1};
  chart.series = &(ur_bar_series){.heights = heights};
  svg_file svg = read_chart(&chart);
  assert_int_equal(svg.bar_count[0], 100);
  for (size_t i = 0; i < 100; i++)
    assert_float_equal(svg.bars[0][i].height, svg.bars[0][0].height, 0.02);
  assert_non_null(strstr(svg.texts.text, "|0.010|50,000|100,000|"));
  assert_non_null(strstr(svg.texts.text, "range of 3000."));
  free_svg(&svg);
  chart.count--;
  svg = read_chart(&chart);
  assert_non_null(strstr(svg.texts.text, "range of 3000; the last covers less."));
  free_svg(&svg);
}

TEST(a_grid_is_runs_in_svg_and_blocks_in_png) {
  static const uint8_t cells[] = {0, 0, 1, 0, 9, 1, 1, 1}, dot = 0;
  static const ur_colour colours[] = {0x110000, 0x002200}, black = 0;
  ur_canvas canvas = {.width = 40, .height = 20};
  ur_canvas_grid(&canvas, (ur_box){0, 0, 40, 20}, (ur_cell_grid){4, 2, cells, colours, 2, 0});
  svg_file svg = read_svg(&canvas);
  assert_string_equal(svg.paths.text, "#110000 M0 0h2m1 0h1;#002200 M2 0h1M1 1h3;");
  ur_canvas_grid(&canvas, (ur_box){0, 0, 10, 10}, (ur_cell_grid){1, 1, &dot, &black, 1, 0.25});
  png_file png = read_png(&canvas);
  for (size_t y = 0; y < 40; y++)
    for (size_t x = 0; x < 80; x++) {
      uint8_t cell = cells[y / 20 * 4 + x / 20];
      ur_colour below = cell < 2 ? colours[cell] : UR_PAPER;
      assert_int_equal(pixel(&png, x, y), x >= 5 && x < 15 && y >= 5 && y < 15 ? black : below);
    }
  free(png.rgb);
  free_svg(&svg);
  ur_canvas_free(&canvas);
}

TEST(text_is_painted_beside_its_anchor) {
  for (unsigned upward = 0; upward < 2; upward++) {
    ur_canvas canvas = {.width = 100, .height = 100};
    ur_lettering lettering = {.size = 12, .align = UR_ALIGN_END, .is_upward = upward};
    ur_canvas_text(&canvas, (ur_xy){50, 50}, "HHH", lettering);
    png_file png = read_png(&canvas);
    size_t inked = 0;
    for (size_t y = 0; y < 200; y++)
      for (size_t x = 0; x < 200; x++)
        if (pixel(&png, x, y) != UR_PAPER) {
          inked++;
          assert_in_range(x, upward ? 80 : 44, 99);
          assert_in_range(y, upward ? 100 : 80, upward ? 156 : 99);
        }
    assert_true(inked > 200);
    free(png.rgb);
    ur_canvas_free(&canvas);
  }
}

TEST(what_cannot_be_drawn_is_refused) {
  ur_buf bytes = {0};
  ur_diag diag;
  ur_canvas huge = {.width = 10000, .height = 10000};
  assert_int_equal(ur_picture_render(&bytes, &huge, UR_PICTURE_PNG, &diag), UR_ERR_INPUT);
  assert_non_null(strstr(diag.message, "would be 10000 by 10000"));
  ur_bar_chart chart = plain;
  chart.series_count = 9;
  assert_int_equal(ur_bar_chart_render(&bytes, &chart, UR_PICTURE_SVG, &diag), UR_ERR_INPUT);
  assert_string_equal(diag.message, "a chart shows from 1 to 8 series, not 9");
  chart.series_count = 1;
  chart.series = &(ur_bar_series){.heights = (const double[]){0, 1, NAN}};
  assert_int_equal(ur_bar_chart_render(&bytes, &chart, UR_PICTURE_SVG, &diag), UR_ERR_INPUT);
  assert_non_null(strstr(diag.message, "the bar for 4 is"));
  assert_null(bytes.text);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bars_are_in_proportion_in_both_formats),
      cmocka_unit_test(a_missing_value_leaves_a_labelled_gap_and_the_mean_lies_on_the_axis),
      cmocka_unit_test(near_certainty_is_not_rounded_and_a_tiny_bar_shows),
      cmocka_unit_test(an_axis_that_is_not_to_scale_says_so),
      cmocka_unit_test(any_bytes_stay_text),
      cmocka_unit_test(even_chances_give_even_bins),
      cmocka_unit_test(a_grid_is_runs_in_svg_and_blocks_in_png),
      cmocka_unit_test(text_is_painted_beside_its_anchor),
      cmocka_unit_test(what_cannot_be_drawn_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
