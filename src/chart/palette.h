// Colours that stay apart for colour-blind readers.
#ifndef UR_CHART_PALETTE_H
#define UR_CHART_PALETTE_H

#include "chart/canvas.h"

enum {
  UR_PAPER = 0xffffff,
  UR_INK = 0x1f2933,       // Titles and marks.
  UR_SOFT_INK = 0x5c6773,  // Labels.
  UR_FAINT_INK = 0xe4e8ec, // Grid lines.
};

enum { UR_CATEGORY_COLOURS = 8 };

// For things with no order. They repeat after UR_CATEGORY_COLOURS.
ur_colour ur_category_colour(size_t index);

// For amounts: ever lighter as `share` goes from 0 to 1.
ur_colour ur_sequence_colour(double share);

// `share` of the way from one colour to the other.
ur_colour ur_colour_mix(ur_colour from, ur_colour to, double share);

#endif
