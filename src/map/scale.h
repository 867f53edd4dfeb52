// Sorts a map's values into a few classes, each with a colour and a character. The terminal and
// the pictures share it.
#ifndef UR_MAP_SCALE_H
#define UR_MAP_SCALE_H

#include "chart/canvas.h"
#include "map/grid.h"

enum { UR_MOST_MAP_CLASSES = 32, UR_MOST_MAP_LAYERS = 4 };

typedef enum {
  UR_SCALE_FLAG,       // A bool, or only 0 and 1: a quiet class, then a strong one.
  UR_SCALE_CATEGORIES, // An enum, or a few numbers: a class for each value that occurs.
  UR_SCALE_SEQUENTIAL, // Bins, or up to 16 numbers, from dark to light.
  UR_SCALE_DIVERGING,  // Likewise, but blue below zero and red above.
} ur_map_scale_kind;

typedef struct {
  ur_colour colour;
  char symbol;    // ASCII, not a space, and unlike that of any other class or layer.
  char label[64]; // "true", "OCEAN", "10 to 19", "nan".
  uint64_t squares;
  uint64_t least; // The key of its least value.
} ur_map_class;

// Owns no memory.
typedef struct {
  ur_map_scale_kind kind;
  ur_scalar scalar;
  ur_map_class classes[UR_MOST_MAP_CLASSES]; // By ascending value; NaN, if it occurs, is last.
  size_t class_count;
  bool has_nan;
} ur_map_scale;

// One scale for all of `grids`, which are at least one, are of one type and have their `values`.
void ur_map_scale_fit(ur_map_scale *out, const ur_grid *grids, size_t grid_count);

// The index in `classes` of a value that one of those grids holds.
size_t ur_map_scale_class(const ur_map_scale *scale, uint64_t value);

// Whether the value at that index is not 0.
static inline bool ur_map_layer_marks(const ur_grid *layer, size_t square) {
  ur_scalar type = layer->type->scalar;
  uint64_t value = layer->values[square];
  return type.kind == UR_FLOAT ? ur_as_double(type, value) != 0 : value != 0;
}

// How a layer marks its squares. `index` is below UR_MOST_MAP_LAYERS.
ur_colour ur_map_layer_colour(size_t index);
char ur_map_layer_symbol(size_t index);

#endif
