// What kind of pattern a held grid is. docs/patterns.md gives the methods and their limits.
#ifndef UR_MAP_PATTERN_H
#define UR_MAP_PATTERN_H

#include "map/grid.h"

// Spacing, clumping and stripes look at no more than the central square of this side.
enum { UR_PATTERN_SIDE = 1024 };

typedef enum {
  UR_MARK_NONZERO,      // A bool; or 0 is on half the squares, or is one of only two values.
  UR_MARK_UNCOMMON,     // Another enum: all but its commonest value.
  UR_MARK_ABOVE_MEDIAN, // Other numbers. Where the median is the greatest value, that value.
} ur_marking;

// Rows, or columns, with no square marked and with all marked.
typedef struct {
  uint32_t empty, full;
} ur_plain_lines;

typedef struct {
  int32_t x, y; // y grows downwards.
} ur_shift;

// Shifts that carry every value to an equal one, wherever both squares are `within`.
typedef struct {
  unsigned count;     // 0 for a flat picture too.
  ur_shift shifts[2]; // The shortest, and the shortest in another direction.
  ur_area within;     // The grid, less a blank border that would hide them.
} ur_repeats;

// Straight-line distances, in squares.
typedef struct {
  bool known;                   // Needs two marks.
  double least, mean, greatest; // From a mark to the nearest other.
  double hole;                  // The farthest that any square is from a mark...
  int64_t hole_x, hole_y;       // ...and the first such square.
} ur_spacing;

typedef enum {
  UR_SPREAD_UNKNOWN,
  UR_SPREAD_EVEN,
  UR_SPREAD_CHANCE,
  UR_SPREAD_CLUMPED
} ur_clump_verdict;

// Close pairs of marks, against as many marks placed at random on the same squares.
typedef struct {
  ur_clump_verdict spread; // Unknown with too few marks, and then the rest is 0.
  bool of_gaps;            // Most squares are marked, so the pairs are of the others.
  uint32_t reach;          // A pair is close if its squared distance is at most this.
  uint64_t pairs;
  double expected, variance;
  double index;  // pairs / expected: under 1 is even, over 1 clumped.
  double chance; // Of an index so far from 1, either way.
} ur_clumping;

// The most prominent family of parallel lines.
typedef struct {
  bool known;      // False with too few marks, and then the rest is 0.
  bool found;      // They are neither noise nor the faint lines that any tiling has.
  double degrees;  // Along the lines, 0 to 180 anticlockwise from a row, as drawn.
  double period;   // From one line to the next, in squares; 0 where they are irregular.
  double strength; // From 0 to 1, where every mark is on a line.
  double chance;   // At most this share of random grids have as much, in any direction.
} ur_stripes;

// Owns no memory.
typedef struct {
  ur_area area;
  const ur_type *type;
  bool flat; // One value everywhere.
  ur_marking marking;
  ur_value pivot; // The greatest unmarked number, or the unmarked enumerator.
  uint64_t marked;
  double density;
  ur_plain_lines rows, columns;
  ur_repeats repeats;
  ur_area part; // What the rest describe: the centre of a large grid, less any cut-off border.
  ur_spacing spacing;
  ur_clumping clumping;
  ur_stripes stripes;
} ur_pattern;

// `grid` has its values and its counts. Fails only for want of memory.
ur_status ur_pattern_analyse(ur_pattern *out, const ur_grid *grid, ur_diag *diag);

// Appends a few sentences, each on a line of its own.
void ur_pattern_describe(ur_buf *out, const ur_pattern *pattern);
// "more even than chance", "like chance", "clumped" or "unknown".
const char *ur_spread_name(ur_clump_verdict spread);

// A figure to rank patterns by.
typedef struct {
  const char *name, *help;
  bool higher_is_better;
  double (*of)(const ur_pattern *pattern); // Finite, or NaN where the pattern has none.
} ur_pattern_measure;

extern const ur_pattern_measure ur_pattern_measures[];
extern const size_t ur_pattern_measure_count;

// NULL for no such name.
const ur_pattern_measure *ur_pattern_measure_named(const char *name);
// Negative if figure `a` ranks before `b`, as for qsort. NaN ranks last.
int ur_pattern_measure_compare(const ur_pattern_measure *measure, double a, double b);

#endif
