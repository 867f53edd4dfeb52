// The option "drawing": a map as characters and a legend, for a front end to lay out.
#include <stdio.h>

#include "api/map/request.h"

static ur_node *add_key(ur_node *legend, char symbol, ur_colour colour, const char *label,
                        uint64_t squares) {
  char hex[16];
  snprintf(hex, sizeof hex, "#%06x", (unsigned)colour);
  ur_node *key = ur_add_node(legend, NULL, UR_NODE_OBJECT);
  ur_add_string(key, "symbol", (char[]){symbol, '\0'});
  ur_add_string(key, "colour", hex);
  ur_add_string(key, "label", label);
  ur_add_count(key, "count", squares);
  return key;
}

static bool is_nonzero(const ur_grid *grid, size_t square) {
  ur_scalar type = grid->type->scalar;
  uint64_t value = grid->values[square];
  return type.kind == UR_FLOAT ? ur_as_double(type, value) != 0 : value != 0;
}

// A layer hides what is beneath, so over a flag its key says how many marks that is.
static void add_layer_key(ur_node *legend, const ur_map_picture *picture, size_t index) {
  const ur_map_layer *layer = &picture->layers[index];
  uint64_t squares = 0, overlap = 0;
  for (size_t i = 0; i < ur_squares_in(picture->grid->area); i++) {
    squares += is_nonzero(layer->grid, i);
    overlap += is_nonzero(layer->grid, i) && is_nonzero(picture->grid, i);
  }
  ur_node *key =
      add_key(legend, ur_map_layer_symbol(index), ur_map_layer_colour(index), layer->name, squares);
  if (picture->scale->kind == UR_SCALE_FLAG)
    ur_add_count(key, "overlap", overlap);
}

static char symbol_at(const ur_map_picture *picture, size_t square) {
  for (size_t i = picture->layer_count; i-- > 0;)
    if (is_nonzero(picture->layers[i].grid, square))
      return ur_map_layer_symbol(i);
  const ur_map_scale *scale = picture->scale;
  return scale->classes[ur_map_scale_class(scale, picture->grid->values[square])].symbol;
}

static ur_status add_lines(ur_node *lines, ur_query *query, const ur_map_picture *picture) {
  ur_area area = picture->grid->area;
  char *line = ur_arena_alloc(&query->work, (size_t)area.width + 1);
  if (!line)
    return ur_fail_memory(&query->diag);
  for (size_t row = 0; row < area.height; row++) {
    for (size_t i = 0; i < area.width; i++)
      line[i] = symbol_at(picture, row * area.width + i);
    ur_add_string(lines, NULL, line);
  }
  return UR_OK;
}

ur_status ur_add_drawing(ur_query *query, const ur_map_picture *picture, bool has_lines) {
  ur_node *drawing = ur_add_node(query->answer, "drawing", UR_NODE_OBJECT);
  ur_node *legend = ur_add_node(drawing, "legend", UR_NODE_LIST);
  for (size_t i = 0; i < picture->scale->class_count; i++) {
    const ur_map_class *shown = &picture->scale->classes[i];
    add_key(legend, shown->symbol, shown->colour, shown->label, shown->squares);
  }
  for (size_t i = 0; i < picture->layer_count; i++)
    add_layer_key(legend, picture, i);
  return has_lines ? add_lines(ur_add_node(drawing, "lines", UR_NODE_LIST), query, picture) : UR_OK;
}
