// Gives colours and characters to the classes of a scale, which have their labels.
#ifndef UR_MAP_SCALE_MARKS_H
#define UR_MAP_SCALE_MARKS_H

#include "chart/palette.h"
#include "map/scale.h"

enum { UR_MOST_MAP_BINS = 16 };

void ur_map_mark_flag(ur_map_scale *scale);
void ur_map_mark_categories(ur_map_scale *scale);
// For 1 to UR_MOST_MAP_BINS classes, of which the first `negatives` are below zero.
void ur_map_mark_ramp(ur_map_scale *scale, size_t negatives);
ur_map_class ur_map_nan_class(void);

#endif
