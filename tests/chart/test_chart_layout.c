#include <math.h>

#include "chart/bars.h"
#include "chart/font.h"
#include "chart/letters.h"
#include "chart/palette.h"
#include "chart/slots.h"
#include "chart/ticks.h"
#include "support/testing.h"

TEST(steps_are_round_and_ticks_are_spelt_plainly) {
  static const double steps[][2] = {{1, 1}, {1.01, 2}, {0.3, 0.5}, {51, 100}, {0.1 + 0.1, 0.2}};
  for (size_t i = 0; i < UR_COUNT_OF(steps); i++)
    assert_float_equal(ur_round_step(steps[i][0]), steps[i][1], 1e-6);
  ur_ticks ticks = ur_ticks_within(-0.15, 0.3, 0.1);
  assert_int_equal(ticks.count, 5);
  assert_string_equal(ur_tick_spell(ur_tick_at(ticks, 0), 0.1, "").text, "-0.1");
  assert_string_equal(ur_tick_spell(-1e-17, 0.1, "%").text, "0%");
  assert_string_equal(ur_tick_spell(-1250000, 50000, "").text, "-1,250,000");
  assert_string_equal(ur_tick_spell(1.5e-9, 5e-10, "").text, "1.5e-09");
}

TEST(the_sequence_only_gets_lighter) {
  double last = 0;
  for (int i = 0; i <= 16; i++) {
    ur_colour c = ur_sequence_colour(i / 16.0);
    double luma = 0.2126 * (c >> 16) + 0.7152 * (c >> 8 & 0xff) + 0.0722 * (c & 0xff);
    assert_true(luma > last);
    last = luma;
  }
}

TEST(no_ascii_letter_is_wider_than_measured) {
  ur_font *font = NULL;
  ur_diag diag;
  assert_ok(ur_font_open(&font, &diag), &diag);
  for (unsigned bold = 0; bold < 2; bold++)
    for (char text[2] = " "; *text <= '~'; ++*text) {
      ur_glyph glyph;
      assert_ok(ur_font_choose(font, 100, bold, &diag), &diag);
      assert_ok(ur_font_glyph(&glyph, font, (uint32_t)*text, &diag), &diag);
      if (glyph.advance > 0.1 + ur_letters_width(text, (ur_lettering){100, .is_bold = bold}))
        fail_msg("'%s' is %g wide (bold: %u)", text, glyph.advance, bold);
    }
  ur_font_close(font);
}

static ur_box box_of_text(const ur_canvas *canvas, const ur_drawn *shape) {
  ur_lettering l = shape->lettering;
  double length = ur_letters_width(canvas->texts.text + shape->text, l);
  double before = length * l.align / UR_ALIGN_END, ascent = 0.8 * l.size;
  if (l.is_upward)
    return (ur_box){shape->box.x - ascent, shape->box.y + before - length, l.size, length};
  return (ur_box){shape->box.x - before, shape->box.y - ascent, length, l.size};
}

static bool meet(ur_box a, ur_box b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static void assert_texts_apart(const ur_canvas *canvas, int round) {
  const ur_drawn *shapes = canvas->shapes.items;
  for (size_t i = 0; i < canvas->shapes.count; i++) {
    assert_true(isfinite(shapes[i].box.x + shapes[i].box.y + shapes[i].box.height));
    if (shapes[i].kind != UR_DRAW_TEXT)
      continue;
    ur_box box = box_of_text(canvas, &shapes[i]);
    const char *text = canvas->texts.text + shapes[i].text;
    if (box.x < 0 || box.y < 0 || box.x + box.width > canvas->width ||
        box.y + box.height > canvas->height)
      fail_msg("chart %d: '%s' is off the page", round, text);
    for (size_t j = 0; j < i; j++)
      if (shapes[j].kind == UR_DRAW_TEXT && meet(box, box_of_text(canvas, &shapes[j])))
        fail_msg("chart %d: '%s' meets '%s'", round, text, canvas->texts.text + shapes[j].text);
  }
}

enum { MOST = 100000 };

// Of up to `longest` letters, which is at most 200.
static const char *random_name(test_random *random, size_t longest) {
  static char letters[201];
  for (size_t i = 0; i < 200 && !letters[i]; i++)
    letters[i] = "Wide_name0"[i % 10];
  return letters + 199 - random_below(random, longest);
}

static ur_bar_chart random_chart(test_random *random, size_t count) {
  static double values[MOST], heights[MOST + UR_MAX_SERIES];
  static const char *labels[MOST];
  static ur_bar_series series[UR_MAX_SERIES];
  static const double steps[] = {1, 1, 7, 0.1, 1e-9, 1e14}, starts[] = {0, -50, 1e9, -9e18};
  double step = steps[random_below(random, 6)], value = starts[random_below(random, 4)];
  double scale = pow(10, -(double)random_below(random, 12)) / 1000;
  uint64_t longest = 1 + random_below(random, 30), jump = 1ULL << 2 * random_below(random, 4);
  for (size_t i = 0; i < count; i++) {
    values[i] = value += step * (double)(1 + random_below(random, jump));
    labels[i] = random_name(random, longest);
  }
  for (size_t i = 0; i < count + UR_MAX_SERIES; i++)
    heights[i] = scale * (double)random_below(random, 1000);
  for (size_t s = 0; s < UR_MAX_SERIES; s++)
    series[s] = (ur_bar_series){random_name(random, 200), heights + s,
                                .mean_label = random_name(random, 20), .mean = values[count / 2]};
  ur_bar_chart chart = {.count = count, .labels = labels, .series = series};
  chart.title = chart.subtitle = chart.x_title = chart.y_title = random_name(random, 200);
  chart.values = random_below(random, 3) ? values : NULL;
  chart.series_count = 1 + random_below(random, random_below(random, 2) ? 1 : UR_MAX_SERIES);
  chart.as_percent = random_below(random, 4);
  return chart;
}

TEST(labels_never_overlap_or_leave_the_page) {
  test_random random = {5};
  for (int round = 0; round < 1500; round++) {
    size_t count = round < 3 ? MOST : random_below(&random, 2ULL << random_below(&random, 10));
    ur_bar_chart chart = random_chart(&random, count);
    ur_canvas canvas = {0};
    ur_bar_chart_draw(&canvas, &chart);
    assert_texts_apart(&canvas, round);
    ur_canvas_free(&canvas);
  }
}

TEST(bars_share_a_slot_only_if_the_chart_says_so) {
  test_random random = {6};
  for (int round = 0; round < 1000; round++) {
    ur_bar_chart chart = random_chart(&random, 2 + random_below(&random, 300));
    size_t most = 32 + random_below(&random, 225);
    ur_slots slots = ur_slots_plan(&chart, most);
    assert_in_range(slots.count, 1, most);
    assert_int_equal(ur_slot_of_bar(&slots, chart.count - 1), slots.count - 1);
    for (size_t i = 1; i < chart.count; i++)
      assert_true(ur_slot_of_bar(&slots, i) >= ur_slot_of_bar(&slots, i - 1) + !slots.is_binned);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(steps_are_round_and_ticks_are_spelt_plainly),
      cmocka_unit_test(the_sequence_only_gets_lighter),
      cmocka_unit_test(no_ascii_letter_is_wider_than_measured),
      cmocka_unit_test(labels_never_overlap_or_leave_the_page),
      cmocka_unit_test(bars_share_a_slot_only_if_the_chart_says_so),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
