#include "chart/palette.h"

#include <math.h>

// Okabe and Ito, "Color Universal Design" (2008), with grey for black so that marks show on it.
ur_colour ur_category_colour(size_t index) {
  static const ur_colour colours[UR_CATEGORY_COLOURS] = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                                         0x56b4e9, 0xd55e00, 0xf0e442, 0x999999};
  return colours[index % UR_CATEGORY_COLOURS];
}

// Nine even samples of viridis, by Smith and van der Walt (2015).
ur_colour ur_sequence_colour(double share) {
  static const ur_colour stops[] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                    0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
  size_t last = UR_COUNT_OF(stops) - 1;
  double place = fmin(fmax(share, 0), 1) * (double)last;
  size_t below = (size_t)fmin(place, (double)last - 1);
  return ur_colour_mix(stops[below], stops[below + 1], place - (double)below);
}

ur_colour ur_colour_mix(ur_colour from, ur_colour to, double share) {
  ur_colour mixed = 0;
  for (unsigned shift = 0; shift < 24; shift += 8) {
    double a = from >> shift & 0xff, b = to >> shift & 0xff;
    mixed |= (ur_colour)lround(a + (b - a) * share) << shift;
  }
  return mixed;
}
