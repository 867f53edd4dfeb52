// Grids made square by square, and their patterns.
#ifndef UR_TESTS_PLANTED_H
#define UR_TESTS_PLANTED_H

#include "map/pattern.h"
#include "support/testing.h"

// Sets `values`, row by row, to `rule`: an expression of x and y from 0 to 255.
#define PLANT(values, width, height, rule)                                                         \
  for (int y = 0; y < (height); y++)                                                               \
    for (int x = 0; x < (width); x++)                                                              \
  (values)[y * (width) + x] = (uint64_t)(rule)

// As bools at the origin.
ur_pattern pattern_of(uint64_t *values, int width, int height);
ur_pattern typed_pattern_of(uint64_t *values, ur_area area, const ur_type *type);

// Civilization's special resources and darkpanda's replacement, from the published formulas.
bool civ_special(int x, int y, int x_mul, int y_mul);
bool darkpanda_special(int x, int y, int seed);

#endif
