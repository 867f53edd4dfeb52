// The figures that patterns are ranked by.
#include <math.h>

#include "map/marks.h"

static double density(const ur_pattern *p) { return p->density; }

static double clumping(const ur_pattern *p) {
  return p->clumping.spread == UR_SPREAD_UNKNOWN ? NAN : p->clumping.index;
}

static double evenness(const ur_pattern *p) { return 1 - clumping(p); }
static double spacing(const ur_pattern *p) { return p->spacing.known ? p->spacing.mean : NAN; }
static double closest(const ur_pattern *p) { return p->spacing.known ? p->spacing.least : NAN; }
static double hole(const ur_pattern *p) { return p->spacing.known ? p->spacing.hole : NAN; }

static double stripes(const ur_pattern *p) {
  if (!p->stripes.known)
    return NAN;
  return p->stripes.chance < UR_SIGNIFICANT ? p->stripes.strength : 0;
}

static double repeat(const ur_pattern *p) {
  if (p->flat)
    return NAN;
  return p->repeats.count ? sqrt((double)ur_shift_square(p->repeats.shifts[0]))
                          : hypot(p->area.width, p->area.height);
}

static double empty(const ur_pattern *p) { return p->rows.empty + p->columns.empty; }

const ur_pattern_measure ur_pattern_measures[] = {
    {"density", "the share of squares that are marked", true, density},
    {"evenness", "1 with no close pairs, 0 like chance, below 0 when clumped", true, evenness},
    {"clumping", "close pairs, as a multiple of what chance gives", true, clumping},
    {"spacing", "the mean distance to the nearest neighbour", true, spacing},
    {"closest", "the distance between the two closest marks", true, closest},
    {"hole", "the farthest that any square is from a mark", false, hole},
    {"stripes", "the strength of the stripes, from 0 to 1", false, stripes},
    {"repeat", "the length of the shortest repeat; the diagonal if there is none", true, repeat},
    {"empty", "the number of empty rows and columns", false, empty},
};
const size_t ur_pattern_measure_count = sizeof ur_pattern_measures / sizeof *ur_pattern_measures;

const ur_pattern_measure *ur_pattern_measure_named(const char *name) {
  for (size_t i = 0; i < ur_pattern_measure_count; i++)
    if (strcmp(name, ur_pattern_measures[i].name) == 0)
      return &ur_pattern_measures[i];
  return NULL;
}

int ur_pattern_measure_compare(const ur_pattern_measure *measure, double a, double b) {
  if (isnan(a) || isnan(b))
    return !!isnan(a) - !!isnan(b);
  int order = (a > b) - (a < b);
  return measure->higher_is_better ? -order : order;
}
