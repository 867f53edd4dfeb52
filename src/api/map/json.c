// Grids and patterns, as nodes of an answer.
#include "api/map/request.h"
#include "api/values.h"

// As elsewhere, one that is wider than 32 bits is a string.
static void add_coordinate(ur_node *object, const char *key, int64_t value) {
  bool is_wide = value < INT32_MIN || value > INT32_MAX;
  ur_add_text(object, key, is_wide ? UR_NODE_STRING : UR_NODE_NUMBER,
              ur_number_format(UR_INT_TYPE(64), (uint64_t)value, 10).text);
}

void ur_add_area(ur_node *object, ur_area area) {
  add_coordinate(object, "x", area.x);
  add_coordinate(object, "y", area.y);
  ur_add_count(object, "width", area.width);
  ur_add_count(object, "height", area.height);
}

void ur_add_grid_counts(ur_node *object, const ur_grid *grid) {
  ur_node *list = ur_add_node(object, "counts", UR_NODE_LIST);
  for (size_t i = 0; i < grid->count_count; i++) {
    ur_node *item = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_value(item, "value", grid->type, &grid->counts[i].value, 10);
    ur_add_count(item, "count", grid->counts[i].squares);
  }
}

void ur_add_grid_row(ur_node *list, const ur_grid *grid, uint32_t row) {
  ur_node *items = ur_add_node(list, NULL, UR_NODE_LIST);
  const uint64_t *values = grid->values + (size_t)row * grid->area.width;
  for (uint32_t i = 0; i < grid->area.width; i++)
    ur_add_value(items, NULL, grid->type, &(ur_value){values[i]}, 10);
}

