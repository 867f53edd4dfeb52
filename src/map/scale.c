#include "map/scale.h"

#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "chart/ticks.h"
#include "map/scale_marks.h"
#include "observe/value_text.h"

// A range that is cut in STEPS or fewer touches at most UR_MOST_MAP_BINS round bins.
enum { STEPS = UR_MOST_MAP_BINS - 2 };

// What occurs, apart from NaN.
typedef struct {
  uint64_t keys[UR_MOST_MAP_CLASSES]; // The least, ascending. If it is full there may be more.
  size_t key_count;
  uint64_t greatest;
  double low, high; // Of finite floats.
} survey;

static bool is_nan(ur_scalar type, uint64_t value) {
  return type.kind == UR_FLOAT && isnan(ur_as_double(type, value));
}

// Both zeros of a float have one key.
static uint64_t key_of(ur_scalar type, uint64_t value) {
  return (uint64_t)ur_key(type, type.kind == UR_FLOAT && value == ur_sign_bit(type) ? 0 : value);
}

static ur_i128 integer_at(ur_scalar type, uint64_t key) {
  return ur_as_integer(type, ur_from_key(type, key));
}

static double number_at(ur_scalar type, uint64_t key) {
  return type.kind == UR_FLOAT ? ur_as_double(type, ur_from_key(type, key))
                               : (double)integer_at(type, key);
}

static void note_key(survey *seen, uint64_t key) {
  size_t at = seen->key_count;
  while (at > 0 && seen->keys[at - 1] > key)
    at--;
  if (at == UR_MOST_MAP_CLASSES || (at > 0 && seen->keys[at - 1] == key))
    return;
  seen->key_count += seen->key_count < UR_MOST_MAP_CLASSES;
  memmove(seen->keys + at + 1, seen->keys + at, (seen->key_count - at - 1) * sizeof key);
  seen->keys[at] = key;
}

static void note_value(survey *seen, ur_map_scale *scale, uint64_t value) {
  if (is_nan(scale->scalar, value)) {
    scale->has_nan = true;
    return;
  }
  uint64_t key = key_of(scale->scalar, value);
  note_key(seen, key);
  seen->greatest = key > seen->greatest ? key : seen->greatest;
  double real = scale->scalar.kind == UR_FLOAT ? ur_as_double(scale->scalar, value) : 0;
  if (isfinite(real)) {
    seen->low = real < seen->low ? real : seen->low;
    seen->high = real > seen->high ? real : seen->high;
  }
}

// `to` is NULL for a single value.
static void add_class(ur_map_scale *scale, uint64_t least, const char *from, const char *to) {
  ur_map_class *added = &scale->classes[scale->class_count++];
  added->least = least;
  if (to)
    (void)snprintf(added->label, sizeof added->label, "%.28s to %.28s", from, to);
  else
    (void)snprintf(added->label, sizeof added->label, "%.63s", from);
}

static void add_value(ur_map_scale *scale, const ur_type *type, uint64_t key) {
  ur_value value = ur_from_key(type->scalar, key);
  const char *name = type->enumerators ? ur_enumerator_name(type, value) : NULL;
  ur_number_text number = ur_number_format(type->scalar, value, 10);
  add_class(scale, key, name ? name : number.text, NULL);
}

static void add_integer_bins(ur_map_scale *scale, const survey *seen) {
  ur_scalar type = scale->scalar;
  ur_i128 low = integer_at(type, seen->keys[0]), high = integer_at(type, seen->greatest);
  ur_i128 step = (ur_i128)ur_round_step((double)(high - low) / STEPS);
  for (ur_i128 from = low, next; from <= high; from = next) {
    next = from - (from % step + step) % step + step;
    ur_value first = (ur_value)from & ur_mask(type.bits);
    ur_value last = (ur_value)(next > high ? high : next - 1) & ur_mask(type.bits);
    ur_number_text from_text = ur_number_format(type, first, 10);
    ur_number_text to_text = ur_number_format(type, last, 10);
    add_class(scale, key_of(type, (uint64_t)first), from_text.text,
              first == last ? NULL : to_text.text);
  }
}

// Dividing gives the double nearest to 0.3, which 3 * 0.1 is not.
static double multiple_of(double step, double times) {
  return step < 1 ? times / round(1 / step) : times * step;
}

// A bin holds its lower edge, and the last holds both. Infinities join the bins at the ends.
static void add_real_bins(ur_map_scale *scale, const survey *seen) {
  ur_scalar type = scale->scalar;
  // No step is so fine that its multiples cannot be told apart.
  double finest = fmax(fmax(fabs(seen->low), fabs(seen->high)) * 1e-14, 1e-300);
  double step = ur_round_step(fmax(seen->high / STEPS - seen->low / STEPS, finest));
  double first = floor(seen->low / step);
  first -= multiple_of(step, first) > seen->low; // The quotient was rounded up.
  uint64_t least = seen->keys[0];
  ur_tick_label from = {"-inf"};
  if (isfinite(number_at(type, least)) && isfinite(first * step))
    from = ur_tick_spell(first * step, step, "");
  for (int i = 1;; i++) {
    double edge = multiple_of(step, first + i);
    uint64_t key = key_of(type, (uint64_t)ur_from_double(type, edge));
    bool is_last = number_at(type, key) >= seen->high || i == UR_MOST_MAP_BINS;
    ur_tick_label to = {"inf"};
    if (isfinite(edge) && (!is_last || isfinite(number_at(type, seen->greatest))))
      to = ur_tick_spell(edge, step, "");
    if (is_last || key > least) {
      add_class(scale, least, from.text, to.text);
      least = key;
    }
    if (is_last)
      return;
    from = to;
  }
}

// Diverges if the shorter side of zero is long enough to be seen beside the other.
static void mark_amounts(ur_map_scale *scale, const survey *seen) {
  bool is_real = scale->scalar.kind == UR_FLOAT;
  double below = -(is_real ? seen->low : number_at(scale->scalar, seen->keys[0]));
  double above = is_real ? seen->high : number_at(scale->scalar, seen->greatest);
  size_t negatives = 0;
  while (negatives < scale->class_count &&
         number_at(scale->scalar, scale->classes[negatives].least) < 0)
    negatives++;
  bool diverges = below > 0 && above > 0 && fmin(below, above) >= fmax(below, above) / 3;
  scale->kind = diverges ? UR_SCALE_DIVERGING : UR_SCALE_SEQUENTIAL;
  ur_map_mark_ramp(scale, negatives);
}

static void choose_classes(ur_map_scale *scale, const ur_type *type, const survey *seen) {
  uint64_t zero = key_of(type->scalar, 0), one = key_of(type->scalar, 1);
  if (!type->enumerators && type->scalar.kind != UR_FLOAT && seen->keys[0] >= zero &&
      seen->greatest <= one) {
    scale->kind = UR_SCALE_FLAG;
    add_value(scale, type, zero);
    add_value(scale, type, one);
    ur_map_mark_flag(scale);
  } else if (seen->key_count <= (type->enumerators ? UR_MOST_MAP_CLASSES - 1 : UR_MOST_MAP_BINS)) {
    scale->kind = UR_SCALE_CATEGORIES;
    for (size_t i = 0; i < seen->key_count; i++)
      add_value(scale, type, seen->keys[i]);
    if (type->enumerators || seen->key_count <= UR_CATEGORY_COLOURS)
      ur_map_mark_categories(scale);
    else
      mark_amounts(scale, seen);
  } else {
    (type->scalar.kind == UR_FLOAT ? add_real_bins : add_integer_bins)(scale, seen);
    mark_amounts(scale, seen);
  }
}

static size_t squares_of(const ur_grid *grid) {
  return (size_t)grid->area.width * grid->area.height;
}

void ur_map_scale_fit(ur_map_scale *out, const ur_grid *grids, size_t grid_count) {
  *out = (ur_map_scale){.scalar = grids->type->scalar};
  survey seen = {.low = INFINITY, .high = -INFINITY};
  for (const ur_grid *grid = grids; grid < grids + grid_count; grid++)
    for (size_t i = 0; i < squares_of(grid); i++)
      if (i == 0 || grid->values[i] != grid->values[i - 1])
        note_value(&seen, out, grid->values[i]);
  choose_classes(out, grids->type, &seen);
  if (out->has_nan)
    out->classes[out->class_count++] = ur_map_nan_class();
  for (const ur_grid *grid = grids; grid < grids + grid_count; grid++)
    for (size_t i = 0; i < squares_of(grid); i++)
      out->classes[ur_map_scale_class(out, grid->values[i])].squares++;
}

size_t ur_map_scale_class(const ur_map_scale *scale, uint64_t value) {
  if (is_nan(scale->scalar, value))
    return scale->class_count - 1;
  uint64_t key = key_of(scale->scalar, value);
  size_t index = 0;
  for (size_t i = 1; i < scale->class_count - scale->has_nan; i++)
    index += scale->classes[i].least <= key;
  return index;
}
