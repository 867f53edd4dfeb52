// A pattern in plain sentences.
#include <inttypes.h>
#include <math.h>

#include "map/marks.h"
#include "observe/value_text.h"

const char *ur_spread_name(ur_clump_verdict spread) {
  static const char *const names[] = {[UR_SPREAD_UNKNOWN] = "unknown",
                                      [UR_SPREAD_EVEN] = "more even than chance",
                                      [UR_SPREAD_CHANCE] = "like chance",
                                      [UR_SPREAD_CLUMPED] = "clumped"};
  return names[spread];
}

static void say_density(ur_buf *out, const ur_pattern *p) {
  ur_buf_printf(out, "Density: %.4g%% of the squares are ", 100 * p->density);
  if (p->type->scalar.kind == UR_BOOL) {
    ur_buf_puts(out, "true");
  } else {
    ur_buf_puts(out, p->marking == UR_MARK_ABOVE_MEDIAN ? "above " : "not ");
    ur_value_print(out, p->type, p->pivot, 10);
    ur_buf_puts(out, ", and count as marked");
  }
  if (p->marked && p->density < 0.5)
    ur_buf_printf(out, " (1 in %.1f)", 1 / p->density);
  ur_buf_puts(out, ".\n");
}

static void say_lines(ur_buf *out, const ur_pattern *p) {
  const uint32_t counts[] = {p->rows.empty, p->columns.empty, p->rows.full, p->columns.full};
  const char *const names[] = {"empty row", "empty column", "full row", "full column"};
  bool any = false;
  ur_buf_puts(out, "Lines: ");
  for (size_t i = 0; i < 4; i++)
    if (counts[i]) {
      ur_buf_printf(out, "%s%" PRIu32 " %s%s", any ? ", " : "", counts[i], names[i],
                    counts[i] == 1 ? "" : "s");
      any = true;
    }
  ur_buf_puts(out, any ? ".\n" : "no row or column is empty or full.\n");
}

static bool is_whole(const ur_pattern *p, ur_area part) {
  return part.width == p->area.width && part.height == p->area.height;
}

static void say_part(ur_buf *out, const ur_pattern *p, ur_area part) {
  bool across = part.width != p->area.width, down = part.height != p->area.height;
  if (across)
    ur_buf_printf(out, "x = %" PRId64 "..%" PRId64 "%s", part.x, part.x + (part.width - 1),
                  down ? ", " : "");
  if (down)
    ur_buf_printf(out, "y = %" PRId64 "..%" PRId64, part.y, part.y + (part.height - 1));
}

static void say_repeats(ur_buf *out, const ur_pattern *p) {
  const ur_repeats *repeats = &p->repeats;
  ur_buf_puts(out, repeats->count ? "Repeats: every " : "Repeats: none seen in this area");
  for (unsigned i = 0; i < repeats->count; i++)
    ur_buf_printf(out, "%s(%" PRId32 ", %" PRId32 ")", i ? " and " : "", repeats->shifts[i].x,
                  repeats->shifts[i].y);
  if (!is_whole(p, repeats->within)) {
    ur_buf_puts(out, ", within ");
    say_part(out, p, repeats->within);
  }
  ur_buf_puts(out, ".\n");
}

static void say_spacing(ur_buf *out, const ur_spacing *s) {
  ur_buf_printf(out, "Spacing: the nearest neighbour is %.1f to %.1f away, %.2f on average.\n",
                s->least, s->greatest, s->mean);
  if (s->hole > 0)
    ur_buf_printf(out, "Largest hole: (%" PRId64 ", %" PRId64 ") is %.1f from any mark.\n",
                  s->hole_x, s->hole_y, s->hole);
}

static void say_chance(ur_buf *out, double chance) {
  if (chance < 1e-6)
    ur_buf_puts(out, "p < 0.000001");
  else
    ur_buf_printf(out, "p = %.*f", chance < 0.1 ? 1 - (int)floor(log10(chance)) : 2, chance);
}

static void say_clumping(ur_buf *out, const ur_clumping *c) {
  ur_buf_printf(out, "Spread: %s, with %.2f times the expected close pairs%s (",
                ur_spread_name(c->spread), c->index, c->of_gaps ? " of gaps" : "");
  say_chance(out, c->chance);
  ur_buf_puts(out, ").\n");
}

static void say_stripes(ur_buf *out, const ur_stripes *s) {
  if (!s->found) {
    if (s->chance < UR_SIGNIFICANT)
      ur_buf_printf(out, "Stripes: none that stand out (strength %.2f).\n", s->strength);
    else
      ur_buf_puts(out, "Stripes: none found.\n");
    return;
  }
  long degrees = lround(s->degrees) % 180;
  if (degrees % 90 == 0)
    ur_buf_printf(out, "Stripes: %s", degrees ? "vertical" : "horizontal");
  else
    ur_buf_printf(out, "Stripes: %s to the right at %ld degrees",
                  degrees < 90 ? "rising" : "falling", degrees < 90 ? degrees : 180 - degrees);
  if (s->period > 0)
    ur_buf_printf(out, ", %.1f apart", s->period);
  else
    ur_buf_puts(out, ", unevenly spaced");
  ur_buf_printf(out, ", of strength %.2f.\n", s->strength);
}

void ur_pattern_describe(ur_buf *out, const ur_pattern *pattern) {
  if (pattern->flat) {
    ur_buf_puts(out, "The picture is flat: every square has the same value.\n");
    return;
  }
  say_density(out, pattern);
  say_lines(out, pattern);
  say_repeats(out, pattern);
  if (pattern->spacing.known)
    say_spacing(out, &pattern->spacing);
  if (pattern->stripes.known) {
    say_clumping(out, &pattern->clumping);
    say_stripes(out, &pattern->stripes);
  } else {
    ur_buf_printf(out, "Spread and stripes: unknown, with under %d marks or gaps.\n",
                  UR_FEWEST_MARKS);
  }
  if (!is_whole(pattern, pattern->part)) {
    ur_buf_puts(out, "Spacing, spread and stripes are measured within ");
    say_part(out, pattern, pattern->part);
    ur_buf_puts(out, ".\n");
  }
}
