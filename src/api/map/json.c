// Grids and patterns, as nodes of an answer.
#include "api/map/request.h"
#include "api/outline.h"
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

void ur_add_traits(ur_node *object, const ur_expr *expr) {
  const ur_type *type = expr->type;
  unsigned effects = ur_expr_effects(expr);
  ur_node *traits = ur_add_node(object, "traits", UR_NODE_OBJECT);
  ur_add_string(traits, "kind", ur_type_kind_name(type));
  ur_add_value(traits, "zero", type, &(ur_value){0}, 10);
  ur_node *names = type->enumerators ? ur_add_node(traits, "enumerators", UR_NODE_LIST) : NULL;
  for (uint32_t i = 0; names && i < type->count; i++)
    ur_add_string(names, NULL, type->enumerators[i].name);
  ur_add_bool(traits, "writes_state", effects & UR_WRITES_STATE);
  ur_add_bool(traits, "writes_globals", effects & UR_WRITES_GLOBALS);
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

static void add_marking(ur_node *object, const ur_pattern *pattern) {
  static const char *const names[] = {[UR_MARK_NONZERO] = "nonzero",
                                      [UR_MARK_UNCOMMON] = "other than pivot",
                                      [UR_MARK_ABOVE_MEDIAN] = "above pivot"};
  ur_add_string(object, "marking", names[pattern->marking]);
  if (pattern->marking != UR_MARK_NONZERO)
    ur_add_value(object, "pivot", pattern->type, &pattern->pivot, 10);
  ur_add_count(object, "marked", pattern->marked);
  ur_add_measure(object, "density", pattern->density);
}

static void add_repeats(ur_node *object, const ur_repeats *repeats) {
  ur_node *list = ur_add_node(object, "repeats", UR_NODE_LIST);
  for (unsigned i = 0; i < repeats->count; i++) {
    ur_node *shift = ur_add_node(list, NULL, UR_NODE_OBJECT);
    add_coordinate(shift, "x", repeats->shifts[i].x);
    add_coordinate(shift, "y", repeats->shifts[i].y);
  }
  if (repeats->count)
    ur_add_area(ur_add_node(object, "repeats_within", UR_NODE_OBJECT), repeats->within);
}

// An object, or a null and then NULL, to which nothing is added.
static ur_node *add_if_known(ur_node *parent, const char *key, bool is_known) {
  ur_node *node = ur_add_node(parent, key, is_known ? UR_NODE_OBJECT : UR_NODE_NULL);
  return is_known ? node : NULL;
}

static void add_spacing(ur_node *parent, const ur_spacing *spacing) {
  ur_node *object = add_if_known(parent, "spacing", spacing->known);
  ur_add_measure(object, "least", spacing->least);
  ur_add_measure(object, "mean", spacing->mean);
  ur_add_measure(object, "greatest", spacing->greatest);
  ur_add_measure(object, "hole", spacing->hole);
  add_coordinate(object, "hole_x", spacing->hole_x);
  add_coordinate(object, "hole_y", spacing->hole_y);
}

static void add_clumping(ur_node *parent, const ur_clumping *clumping) {
  ur_node *object = add_if_known(parent, "clumping", clumping->spread != UR_SPREAD_UNKNOWN);
  ur_add_string(object, "spread", ur_spread_name(clumping->spread));
  ur_add_bool(object, "of_gaps", clumping->of_gaps);
  ur_add_count(object, "pairs", clumping->pairs);
  ur_add_measure(object, "expected", clumping->expected);
  ur_add_measure(object, "index", clumping->index);
  ur_add_measure(object, "chance", clumping->chance);
}

static void add_stripes(ur_node *parent, const ur_stripes *stripes) {
  ur_node *object = add_if_known(parent, "stripes", stripes->known);
  ur_add_bool(object, "found", stripes->found);
  ur_add_measure(object, "degrees", stripes->degrees);
  ur_add_measure(object, "period", stripes->period);
  ur_add_measure(object, "strength", stripes->strength);
  ur_add_measure(object, "chance", stripes->chance);
}

ur_status ur_add_pattern(ur_node *object, const ur_pattern *pattern, ur_diag *diag) {
  ur_node *node = ur_add_node(object, "pattern", UR_NODE_OBJECT);
  ur_add_bool(node, "flat", pattern->flat);
  add_marking(node, pattern);
  ur_add_count(node, "empty_rows", pattern->rows.empty);
  ur_add_count(node, "full_rows", pattern->rows.full);
  ur_add_count(node, "empty_columns", pattern->columns.empty);
  ur_add_count(node, "full_columns", pattern->columns.full);
  add_repeats(node, &pattern->repeats);
  ur_add_area(ur_add_node(node, "part", UR_NODE_OBJECT), pattern->part);
  add_spacing(node, &pattern->spacing);
  add_clumping(node, &pattern->clumping);
  add_stripes(node, &pattern->stripes);
  ur_buf words = {0};
  ur_pattern_describe(&words, pattern);
  ur_add_string(node, "description", words.text);
  ur_status status = words.failed ? ur_fail_memory(diag) : UR_OK;
  ur_buf_free(&words);
  return status;
}
